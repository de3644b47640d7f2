"""The options of each command."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, Literal

from regbench.core.choices import Budget, Folds, Interval, ShownSpread
from regbench.data.options import DataOptions, FindingOptions
from regbench.request.options import shared
from regbench.request.options.cells import CellOptions, Filters, ScoreOptions, TextOptions
from regbench.request.options.shared import (
    Dataset,
    Datasets,
    Model,
    Models,
    Place,
    output,
    passing,
    running,
)

PlotKind = Literal["calibration", "cost", "ranks", "agreement", "residuals", "curve"]
Prose = Literal["text", "latex"]


@dataclass(frozen=True, kw_only=True)
class RunOptions(CellOptions):
    folds: Folds | None = shared.folds()
    jobs: int | None = shared.jobs()
    force: bool = running(False, "Run finished folds again.")
    reuse_reference: bool = running(
        False, "Skip any work whose result already ships with regbench."
    )
    keep_predictions: bool = running(False, "Store each test row's forecast, for export and plot.")
    device: str = running("cpu", "The device that models train on.", "cpu|cuda|cuda:N")
    scheduler: str | None = running(None, "Run on this Dask cluster.", "ADDRESS")
    timeout: float | None = running(
        None, "Fail any fold that takes longer than this.", "SECONDS", kind=float
    )


@dataclass(frozen=True, kw_only=True)
class ReportOptions(ScoreOptions):
    interval: Interval = shared.interval()


@dataclass(frozen=True, kw_only=True)
class TableOptions(TextOptions):
    interval: Interval = shared.interval()
    published: bool = output(
        True, "Show the paper's figures and the verdicts, or only what a manuscript needs."
    )
    evidence: bool = output(False, "Give the notes on the paper's figures in full.")
    combine: bool = output(False, "Put all the metrics in one table, as groups of columns.")
    rank: bool = output(False, "Add the mean rank, and sort by it.")
    versus: Model | None = output(
        None, "Mark each score that differs significantly from this model's.", "MODEL"
    )
    digits: int | None = output(
        None,
        "The number of significant digits. By default it depends on the uncertainty.",
        "N",
        kind=int,
        least=1,
    )
    spread: ShownSpread | None = output(
        None,
        "What follows a mean: standard deviation, standard error or nothing.",
        kind=ShownSpread,
    )
    transpose: bool = output(False, "Exchange the rows and the columns.")
    width: str | float | None = output(
        None, "The width available to a LaTeX table, such as 5.5in.", "column|page|LENGTH"
    )
    caption: str | None = output(
        None, "Your own caption. The usual caption then becomes the first note.", "TEXT"
    )
    bare: bool = output(
        False, "Write only the LaTeX tabular, and print its notes on standard error."
    )
    raw_labels: bool = output(
        False, "Treat labels, groups and the caption as LaTeX, without escaping them."
    )


@dataclass(frozen=True)
class _ModelFirst:
    """Puts `model` before `dataset` among the arguments."""

    model: object = None


@dataclass(frozen=True, kw_only=True)
class CompareOptions(TextOptions, _ModelFirst):
    all_pairs: bool = output(
        False, "Test every pair of models, not only the first against the others."
    )
    diagram: Place = output(
        None, "Draw the critical-difference diagram: .pdf, .png or .svg.", "FILE", kind=Path
    )


@dataclass(frozen=True, kw_only=True)
class LeaderboardOptions(TextOptions):
    all_rows: bool = output(
        False, "Show every model, not only the best ones and yours.", name="all"
    )


@dataclass(frozen=True, kw_only=True)
class CiteOptions(ScoreOptions):
    methods: bool = output(False, "Write the paragraph that describes the experiment.")
    format: Prose | None = None
    """The paragraph's format, by default `text`."""


@dataclass(frozen=True, kw_only=True)
class CheckOptions(ScoreOptions):
    folds: Folds | None = shared.folds()
    against: Place = passing(
        None,
        "Test, fold by fold, whether any score is worse than in these earlier results.",
        "reference|DIR",
    )
    tolerance: float | None = passing(
        None,
        "How much worse a score may get: a share of RMSE or CRPS (by default 0.03), or nats of "
        "NLL (by default 0.05).",
        "X",
        kind=float,
    )
    allow_better: bool = passing(False, "Pass a score that is better than expected.")


@dataclass(frozen=True)
class _KindFirst:
    """Puts `kind` first among the arguments."""

    kind: PlotKind


@dataclass(frozen=True, kw_only=True)
class PlotOptions(ScoreOptions, _KindFirst):
    over: str | None = output(
        None,
        "The setting on a curve's horizontal axis, by default train-fraction.",
        "SETTING",
    )
    width: str | float | None = output(
        None,
        "The figure's width: a column is 3.25 inches and a page is 6.75. By default, a small "
        "figure takes a column.",
        "column|page|INCHES",
    )
    raw_labels: bool = output(False, "Typeset text between $ signs in a label as mathematics.")
    out: Place = None
    """A .pdf, .svg or .png file. Without one, nothing is written."""


@dataclass(frozen=True, kw_only=True)
class ExportOptions(Filters):
    predictions: bool = output(
        False, "Write each test row's prediction, as stored by `run --keep-predictions`."
    )


@dataclass(frozen=True)
class StudyOptions(DataOptions):
    name: str
    dataset: Datasets | None = shared.dataset()
    model: Models | None = shared.model()
    _: KW_ONLY
    budget: Budget = shared.budget()
    folds: int | None = shared.selecting(
        None, "Use only the first N folds or seeds.", "N", kind=int, least=1
    )
    seed: int = shared.one_seed()
    results: Place = shared.results()
    jobs: int | None = shared.jobs()
    quiet: bool = False
    out: Place = None
    """The folder for its figures and tables. Without one, nothing is written."""


@dataclass(frozen=True)
class ExplainOptions(DataOptions):
    dataset: Dataset = shared.one_dataset()
    model: Model = shared.selecting("cgclr", "A model made of linear rules.", "NAME")
    _: KW_ONLY
    params: Mapping[str, Any] | None = shared.params()
    budget: Budget = shared.budget()
    seed: int = shared.one_seed()
    quiet: bool = False


@dataclass(frozen=True)
class LoadOptions(DataOptions):
    dataset: Dataset = shared.one_dataset()
    _: KW_ONLY
    protocol: str | None = shared.protocol()
    quiet: bool = False


@dataclass(frozen=True, kw_only=True)
class FetchOptions(FindingOptions):
    dataset: Datasets | None = shared.dataset()
    paper: Place = shared.paper()
    to: Path | None = output(
        None, "Save the datasets in this folder, for use with --data-dir.", "DIR", kind=Path
    )
