"""The methods that a paper's file lists with published scores, and that enter the ranks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from regbench.papers.paper import Paper


@dataclass(frozen=True)
class PublishedRow:
    """A method that someone else scored on the very same test rows, once for each dataset."""

    label: str
    source: str
    scores: Mapping[str, float]
    """The matrix's metric, by dataset."""
    seconds: Mapping[str, float] = field(default_factory=dict)
    """The time that training took on the source's hardware, by dataset."""
    model: str | None = None
    """The built-in model that it is the default form of, if any."""
    rerun: str | None = None
    """The id of the paper's row that reruns it. That row is not ranked, so each enters once."""


def published_rows(paper: Paper, metric: str) -> list[PublishedRow]:
    """List the methods of the paper's leaderboard, if their scores are of this metric."""
    board = paper.leaderboard
    if board is None or board.metric != metric:
        return []

    def by_dataset(values: Sequence[float | None]) -> dict[str, float]:
        return {name: x for name, x in zip(paper.datasets, values, strict=False) if x is not None}

    return [
        PublishedRow(
            label, board.source, by_dataset(x.scores), by_dataset(x.seconds), x.model, x.rerun
        )
        for label, x in board.methods.items()
    ]
