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
    search: str | None = selecting(None, "How settings are tried: grid, race or random:N.", "NAME")
    bag: int | None = selecting(
        None, "Fit on K inner folds, and average the fits.", "K", kind=int, least=1
    )
    seed: int | Iterable[int] | None = selecting(
        None,
        "Seeds the models; the folds are fixed. Several, as in 0,1,2, are averaged within a fold.",
        "N",
        kind=list[str],
        parse=shared.parse_seeds,
    )
    train_fraction: float | Iterable[float] | None = selecting(
        None,
        "Train on this share of the rows, or on each of several, as in 0.1,0.5,1.",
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
        "A model to add to the paper's, on its datasets and protocol. Repeats.",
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
    label: Texts | None = naming("A name for each model, or for each of your own.", "TEXT")
    group: Texts | None = naming("The group of all your rows, or of each in order.", "TEXT")
    fallback: bool = True
    """Whether to use the shipped results for cells that were never tried."""


@dataclass(frozen=True, kw_only=True)
class TextOptions(ScoreOptions):
    """The options of every command that prints tables of scores."""

    format: Format | Literal["frame"] = "terminal"
    """The format of the output. `frame` gives a DataFrame of what `csv` would hold."""
    standalone: bool = shared.output(False, "A whole LaTeX document.")
    colour: bool = False
