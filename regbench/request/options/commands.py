"""Each command's own options, over those that select cells."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from regbench.core.choices import Format, Interval
from regbench.core.flags import Options, option
from regbench.data.options import DataOptions, FindingOptions
from regbench.request.options.cells import (
    BudgetOption,
    CellOptions,
    Dataset,
    DatasetOption,
    Filters,
    Model,
    ModelOption,
    PaperOption,
    ParamsOption,
    Place,
    ProtocolOption,
    ResultsOption,
    Selecting,
    ViewOptions,
)

OUTPUT = "Output"


@dataclass(frozen=True, kw_only=True)
class _Folds(Selecting):
    folds: int | None = option(None, "Only the first N folds.", "N", kind=int, least=1)


@dataclass(frozen=True, kw_only=True)
class _OneSeed(Selecting):
    seed: int = option(0, "Seeds the models; the folds are fixed.", "N", kind=int, least=0)


@dataclass(frozen=True, kw_only=True)
class _Working(Options):
    subject = "How it runs"

    jobs: int | None = option(
        None, "Worker processes; by default one per core.", "N", kind=int, least=1
    )
    quiet: bool = False


@dataclass(frozen=True, kw_only=True)
class RunOptions(_Working, _Folds, CellOptions):
    force: bool = option(False, "Run finished folds again.")
    reuse_reference: bool = option(False, "Skip the cells that the shipped results answer.")
    keep_predictions: bool = option(False, "Store each test row's forecast, for export and plot.")
    device: str = option("cpu", "Where models train.", "cpu|cuda|cuda:N")
    scheduler: str | None = option(None, "Run on this Dask cluster.", "ADDRESS")
    timeout: float | None = option(None, "Fail a fold that takes longer.", "SECONDS", kind=float)


@dataclass(frozen=True, kw_only=True)
class TextOptions(Options):
    subject = OUTPUT

    format: Format | Literal["frame"] = "terminal"
    """`frame` gives a DataFrame of what `csv` would hold."""
    standalone: bool = option(False, "A whole LaTeX document.")
    colour: bool = False


@dataclass(frozen=True, kw_only=True)
class ReportOptions(ViewOptions):
    subject = OUTPUT

    interval: Interval = option(
        "paper", "The paper's own spread, or Nadeau and Bengio's interval.", kind=Interval
    )


@dataclass(frozen=True, kw_only=True)
class TableOptions(TextOptions, ReportOptions):
    published: bool = option(
        True, "Show the paper's figures and the verdicts, or only what a manuscript needs."
    )
    evidence: bool = option(False, "Give the notes on the paper's figures in full.")
    combine: bool = option(False, "The metrics as column groups of one table.")
    rank: bool = option(False, "Add the mean rank, and sort by it.")
    versus: Model | None = option(
        None, "Mark each cell that differs significantly from this row's.", "MODEL"
    )
    caption: str | None = option(None, "Your caption. regbench's becomes the first note.", "TEXT")
    bare: bool = option(False, "LaTeX's tabular alone. Its notes go to standard error.")
    raw_labels: bool = option(False, "Take labels, groups and the caption as LaTeX.")


@dataclass(frozen=True)
class _ModelFirst(Options):
    """It only fixes the order of the arguments."""

    model: object = None


@dataclass(frozen=True, kw_only=True)
class CompareOptions(TextOptions, ViewOptions, _ModelFirst):
    all_pairs: bool = option(False, "Test every pair, not only the first model's.")
    diagram: Place = option(
        None, "Draw the critical-difference diagram: .pdf, .png or .svg.", "FILE", kind=Path
    )


@dataclass(frozen=True, kw_only=True)
class CheckOptions(_Folds, ViewOptions):
    subject = "What passes"

    against: Place = option(
        None, "Test every cell for regression, paired by fold.", "reference|DIR"
    )
    tolerance: float | None = option(
        None,
        "Of a regression: a share of RMSE and CRPS (by default 0.03), nats of NLL (0.05).",
        "X",
        kind=float,
    )
    allow_better: bool = option(False, "An improvement passes.")


@dataclass(frozen=True, kw_only=True)
class ExportOptions(Filters):
    subject = OUTPUT

    predictions: bool = option(False, "One row for each test row, from run --keep-predictions.")


@dataclass(frozen=True)
class _StudyName(Options):
    name: str


@dataclass(frozen=True, kw_only=True)
class StudyOptions(
    _Working,
    DataOptions,
    ResultsOption,
    _OneSeed,
    _Folds,
    BudgetOption,
    ModelOption,
    DatasetOption,
    _StudyName,
):
    out: Place = None
    """The folder for its figures and tables. Without one, nothing is written."""


@dataclass(frozen=True)
class _OneDataset(Selecting):
    dataset: Dataset = option(..., "A dataset or your own file.", "NAME")


@dataclass(frozen=True)
class _OneModel(_OneDataset):
    model: Model = option("cgclr", "A model made of linear rules.", "NAME")


@dataclass(frozen=True, kw_only=True)
class ExplainOptions(DataOptions, _OneSeed, BudgetOption, ParamsOption, _OneModel):
    quiet: bool = False


@dataclass(frozen=True, kw_only=True)
class LoadOptions(DataOptions, ProtocolOption, _OneDataset):
    quiet: bool = False


@dataclass(frozen=True, kw_only=True)
class FetchOptions(FindingOptions, PaperOption, DatasetOption):
    subject = OUTPUT

    to: Path | None = option(None, "Write a mirror for --data-dir.", "DIR", kind=Path)
