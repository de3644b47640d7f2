"""Scores, fold by fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, Literal

from regbench.core.cell import Cell, Fingerprint, Settings, Shape
from regbench.core.origin import Origin

if TYPE_CHECKING:
    from numpy.typing import NDArray

LEVELS = (50, 90, 95)
"""The central prediction intervals that are scored, in per cent."""

PIT_BINS = 20


@dataclass(frozen=True)
class Scores:
    """One output on one fold's test rows, in the target's original units.

    A score is None where it does not exist, as an NLL without a density, or is `infinite`.
    """

    rmse: float
    nll: float | None
    nll_z: float | None
    """NLL of the target divided by the standard deviation of the fold's non-test targets."""
    crps: float | None
    coverage: tuple[float | None, ...]
    """Share of targets inside the central interval, for each of `LEVELS`."""
    width: tuple[float | None, ...]
    pit: tuple[int, ...]
    """Counts of the predicted cdf at the target, in `PIT_BINS` equal bins of [0, 1]."""
    from_residuals: bool
    """Whether the distribution is a Normal with the spread of the validation residuals."""
    further: Mapping[str, float | None] = field(default_factory=dict)
    """Every other metric, by name."""
    infinite: tuple[str, ...] = ()
    """The names of the scores that are infinite, which JSON cannot hold."""
    rows: int | None = None
    """The number of test rows. Formats 1 and 2 lack this field and those after it."""
    target_mean: float | None = None
    target_variance: float | None = None
    """The variance of the test targets. With their mean, it lets several folds be pooled."""
    draws: int | None = None
    """The number of values for each row, if the forecast is a set of draws."""
    revisions: Mapping[str, int] = field(default_factory=dict)
    """The revision of each metric whose definition has changed for this kind of forecast."""

    @classmethod
    def of(
        cls, values: Mapping[str, float | None], pit: tuple[int, ...], from_residuals: bool
    ) -> "Scores":
        """Build the scores from their values by name. This is the inverse of `by_name`."""
        rest: dict[str, Any] = {n: None if value == inf else value for n, value in values.items()}
        return cls(
            rmse=rest.pop("rmse"),
            nll=rest.pop("nll"),
            nll_z=rest.pop("nll_z"),
            crps=rest.pop("crps"),
            coverage=tuple(rest.pop(f"coverage_{level}") for level in LEVELS),
            width=tuple(rest.pop(f"width_{level}") for level in LEVELS),
            pit=pit,
            from_residuals=from_residuals,
            further=rest,
            infinite=tuple(name for name, value in values.items() if value == inf),
        )

    @property
    def test_rows(self) -> int:
        return self.rows or sum(self.pit)

    @property
    def of_points(self) -> bool:
        """Whether the forecast had no distribution at all, as only an imported one may."""
        return self.by_name["crps"] is None and not any(self.pit)

    @cached_property
    def by_name(self) -> Mapping[str, float | None]:
        """Every stored metric. One that is younger than the result is not among them."""
        values = {"rmse": self.rmse, "nll": self.nll, "nll_z": self.nll_z, "crps": self.crps}
        for level, coverage, width in zip(LEVELS, self.coverage, self.width, strict=True):
            values |= {f"coverage_{level}": coverage, f"width_{level}": width}
        return {**values, **self.further, **dict.fromkeys(self.infinite, inf)}


@dataclass(frozen=True)
class Trial:
    """One of the fits that a search chose among."""

    settings: Settings
    """The settings that the search varied."""
    loss: float | None
    """The loss on the validation rows, or None if it is infinite."""
    cpu_seconds: float | None
    """None if it shared a GPU with other fits, and so has no time of its own."""
    dropped_after: int | None = None
    """The epochs, trees or iterations after which a race ended it."""


@dataclass(frozen=True)
class Imports:
    """What a fit of a user's model imported."""

    sources: Mapping[str, str] = field(default_factory=dict)
    """A hash of each local file's code, by its path from the model's folder."""
    packages: Mapping[str, str] = field(default_factory=dict)
    """The version of each installed package."""
    files: Mapping[str, str] = field(default_factory=dict)
    """A hash of each other local file that the fit read, or that the model `depends_on`."""

    def conflicts(self, other: "Imports") -> bool:
        """Whether the two have different versions of anything."""
        pairs = (
            (self.sources, other.sources),
            (self.packages, other.packages),
            (self.files, other.files),
        )
        return any(
            ours[name] != theirs.get(name, ours[name]) for ours, theirs in pairs for name in ours
        )


@dataclass(frozen=True)
class FoldResult:
    """A finished fold: its scores by output (the main one first), or why it failed."""

    fold: int
    scores: Mapping[str, Scores] = field(default_factory=dict)
    error: str | None = None
    chosen: Settings = field(default_factory=dict)
    """What the search and the stopping rule settled on."""
    fit_seconds: float = 0.0
    """The time by the clock, including the search and the refit.

    Folds that shared a GPU have each moment divided evenly among them, here and in `cpu_seconds`.
    """
    cpu_seconds: float = 0.0
    environment: Mapping[str, str] = field(default_factory=dict)
    """Library versions, processor and its generation, device, GPU and data checksums."""
    trials: tuple[Trial, ...] = ()
    """The fits that the search tried. It is empty if there was nothing to choose among."""
    imports: Imports = field(default_factory=Imports)
    predictions: str | None = None
    """The name of its forecasts in the cell's file of predictions, if they were kept."""
    train_share: float | None = None
    """The share of the dataset's rows that the scored fit trained on. Formats 1 and 2 lack it."""
    notes: tuple[str, ...] = ()
    """What a reader of these scores should know, such as a distribution that was ignored."""
    imported: bool = False
    """Whether its forecasts were made elsewhere, so that its fit and its times are unknown."""

    @property
    def on_gpu(self) -> bool:
        return self.environment.get("device", "cpu") != "cpu"


def on_unlike_machines(folds: Sequence[FoldResult]) -> bool:
    """Return whether the folds' times cannot be compared. An unrecorded generation may be any."""
    recorded = [fold.environment for fold in folds if not fold.imported]
    machines = {(each.get("processor"), each.get("device"), each.get("gpu")) for each in recorded}
    generations = {each["generation"] for each in recorded if "generation" in each}
    return len(machines) > 1 or len(generations) > 1


@dataclass(frozen=True)
class FoldWithRows(FoldResult):
    """A fold on its way to the store, with the forecasts that are to be kept."""

    rows: "NDArray[Any] | None" = field(default=None, compare=False, repr=False)
    """The forecasts, as records of the shape (outputs, test rows)."""


@dataclass(frozen=True)
class DataWarning:
    """Something about a dataset that is noted wherever its scores are shown."""

    kind: Literal["leak", "nll", "dropped"]
    """The kind: `leak` may flatter any score, `nll` concerns densities, `dropped` is a column."""
    text: str


@dataclass(frozen=True)
class CellResult:
    """A cell with the folds that have been run."""

    cell: Cell
    fingerprint: Fingerprint
    shape: Shape
    origin: Origin = field(default_factory=Origin)
    folds: Mapping[int, FoldResult] = field(default_factory=dict)
    fold_count: int = 20
    """The number of its protocol's folds. Format 1 does not say, and always had 20."""
    warnings: tuple[DataWarning, ...] = ()

    @property
    def done(self) -> list[FoldResult]:
        return [result for _, result in sorted(self.folds.items()) if result.error is None]

    @property
    def failed(self) -> list[FoldResult]:
        return [result for _, result in sorted(self.folds.items()) if result.error is not None]

    @property
    def imported(self) -> bool:
        return any(result.imported for result in self.folds.values())

    @property
    def outputs(self) -> list[str]:
        return next((list(result.scores) for result in self.done), [])

    def values(self, metric: str, output: str | None = None) -> dict[int, float]:
        """A stored metric by fold number, for the main output unless another is named."""
        values = {
            result.fold: result.scores[output or next(iter(result.scores))].by_name.get(metric)
            for result in self.done
        }
        return {fold: value for fold, value in values.items() if value is not None}
