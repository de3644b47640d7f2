"""Scores, fold by fold."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from regbench.core.cell import Cell, Fingerprint, Settings, Shape
from regbench.core.choices import Metric

LEVELS = (50, 90, 95)
"""The central prediction intervals that are scored, in per cent."""

PIT_BINS = 20


@dataclass(frozen=True)
class Scores:
    """One output on one fold's test rows, in the target's original units."""

    rmse: float
    nll: float | None
    """None where the distribution has no density."""
    nll_z: float | None
    """NLL of the target divided by the standard deviation of the fold's non-test targets."""
    crps: float
    coverage: tuple[float, ...]
    """Share of targets inside the central interval, for each of `LEVELS`."""
    width: tuple[float, ...]
    pit: tuple[int, ...]
    """Counts of the predicted cdf at the target, in `PIT_BINS` equal bins of [0, 1]."""
    from_residuals: bool
    """The distribution is a Normal with the spread of the validation residuals."""


@dataclass(frozen=True)
class FoldResult:
    """A finished fold: its scores by output (the main one first), or why it failed."""

    fold: int
    scores: Mapping[str, Scores] = field(default_factory=dict)
    error: str | None = None
    chosen: Settings = field(default_factory=dict)
    """What the search and the stopping rule settled on."""
    fit_seconds: float = 0.0
    """By the clock, search and refit included."""
    cpu_seconds: float = 0.0
    environment: Mapping[str, str] = field(default_factory=dict)
    """Library versions, processor, device and data checksums."""


@dataclass(frozen=True)
class Experiment:
    """A cell with the folds that have been run."""

    cell: Cell
    fingerprint: Fingerprint
    shape: Shape
    origin: Mapping[str, str] = field(default_factory=dict)
    """Where a user's own `dataset`, `catalogue` or `model` file was, to notice later edits."""
    folds: Mapping[int, FoldResult] = field(default_factory=dict)

    @property
    def done(self) -> list[FoldResult]:
        return [result for _, result in sorted(self.folds.items()) if result.error is None]

    @property
    def failed(self) -> list[FoldResult]:
        return [result for _, result in sorted(self.folds.items()) if result.error is not None]

    @property
    def outputs(self) -> list[str]:
        return next((list(result.scores) for result in self.done), [])

    def values(self, metric: Metric, output: str | None = None) -> dict[int, float]:
        """A metric by fold number, for the main output unless another is named."""
        values = {
            result.fold: getattr(result.scores[output or next(iter(result.scores))], metric)
            for result in self.done
        }
        return {fold: value for fold, value in values.items() if value is not None}
