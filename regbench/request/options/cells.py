"""The options that say which cells are meant. A field added here reaches every command."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from regbench.core.choices import Budget, Format
from regbench.core.syntax import distinct, parse_value, split
from regbench.data.options import DataOptions, Texts
from regbench.request.options import shared
from regbench.request.options.shared import Datasets, Models, Place, naming, selecting, several


@dataclass(frozen=True)
class Filters(DataOptions):
    """The options that narrow the stored results."""

    dataset: Datasets | None = shared.dataset()
    model: Models | None = shared.model()
    _: KW_ONLY
    params: Mapping[str, Any] | None = shared.params()
    protocol: str | None = shared.protocol()
    results: Place = shared.results()
    search: str | None = selecting(
        None,
        "How to tune: grid tries every combination, race drops poor ones early, and random:N "
        "tries N at random.",
        "NAME",
    )
    bag: int | None = selecting(
        None, "Fit the model on K inner folds, and average its predictions.", "K", kind=int, least=1
    )
    seed: int | Iterable[int] | None = selecting(
        None,
        "The models' random seed, which does not change the folds. With several, as in 0,1,2, "
        "each fold's scores are averaged.",
        "N",
        kind=list[str],
        parse=shared.parse_seeds,
    )
    train_fraction: float | Iterable[float] | None = selecting(
        None,
        "Train on this share of the training rows, or on each of several, as in 0.1,0.5,1.",
        "SHARE",
        kind=list[str],
        parse=lambda texts: list(map(parse_value, distinct(texts))),
    )
    quiet: bool = False
    """Whether to print no remarks and no progress on standard error."""


@dataclass(frozen=True, kw_only=True)
class CellOptions(Filters):
    """The options that select cells: models on datasets, or some of a paper's cells."""

    paper: Place = shared.paper()
    budget: Budget = shared.budget()
    table: Texts | int | None = several("One of the paper's tables, or all.", "ID", parse=distinct)
    with_model: Models | None = several(
        "Add a model to the paper's tables, on the same datasets and folds. Can be repeated.",
        "MODEL",
        name="with",
        parse=split,
    )


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(CellOptions):
    """The options of every command that reads scores."""

    metric: Texts | None = naming(
        "The score to read, such as rmse, nll, crps, mae, r2, coverage_90 or cpu_seconds.",
        "NAME",
        parse=distinct,
    )
    label: Texts | None = naming(
        "The name to show for a model. Give one for each model, or for each of your own.", "TEXT"
    )
    group: Texts | None = naming(
        "The heading to put your rows under. Give one for all of them, or one for each.", "TEXT"
    )
    fallback: bool = True
    """Whether to use the shipped results for cells that were never tried."""


@dataclass(frozen=True, kw_only=True)
class TextOptions(ScoreOptions):
    """The options of every command that prints tables of scores."""

    format: Format | Literal["frame"] = "terminal"
    """The format of the output. `frame` gives a DataFrame of what `csv` would hold."""
    standalone: bool = shared.output(False, "Write a whole LaTeX document, ready to compile.")
    colour: bool = False
