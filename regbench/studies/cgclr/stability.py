"""How much the slopes that CG-CLR gives a row vary over seeds and splits (Tables 16 and 17)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from sklearn.model_selection import KFold

from regbench.core.arrays import Floats
from regbench.data.imputation import impute
from regbench.data.source import Source
from regbench.models.clusterwise.cgclr import CGCLR
from regbench.report.figures.style import panels, series, shared_legend, styled
from regbench.report.table import Entry, Section, Table, printable
from regbench.studies.findings import Findings, TriedClaim, beside, layered
from regbench.studies.published import published
from regbench.studies.setup import Setup, fold_rows

_OVER = ("seeds", "splits")
_SPLITS = 10
_STABLE = 0.5
"""Our limit for a stable slope. Below it, two standard deviations do not change the sign."""


@dataclass(frozen=True, eq=False)
class Variation:
    """The spread and size of slopes, by what was varied, each in the shape (K, features)."""

    spread: Mapping[str, Sequence[Sequence[float]]]
    size: Mapping[str, Sequence[Sequence[float]]]

    def ratios(self, over: str) -> Floats:
        """Return each slope's spread over its size, or NaN for a constant feature."""
        size = np.array(self.size[over])
        return np.asarray(np.array(self.spread[over]) / np.where(size > 0, size, np.nan))

    @property
    def stable(self) -> list[bool]:
        ratios = np.concatenate([self.ratios(over) for over in _OVER], axis=None)
        return list(ratios[~np.isnan(ratios)] < _STABLE)


@dataclass(frozen=True, eq=False)
class PrintedStability(Variation):
    dataset: str


def run(setup: Setup) -> Findings:
    printed, tables, claims = published("stability", PrintedStability), [], []
    found = {source.name: _variation(setup, source) for source in setup.sources}
    for source in setup.sources:
        ours, features = found[source.name], source.load().features
        theirs = printed if source.name == printed.dataset else Variation({}, {})
        tables += [
            _table(
                f"Standard deviation of the slopes on {source.name}",
                features,
                ours.spread,
                theirs.spread,
            ),
            _table(
                f"Absolute size of the slopes on {source.name}", features, ours.size, theirs.size
            ),
        ]
        if theirs is printed:
            statement = "The slopes are stable (taken as a deviation under half their size)"
            evidence = f"so are {sum(theirs.stable)} of {len(theirs.stable)} in its own tables"
            claims.append(TriedClaim(statement, ours.stable, "cells", evidence))
    return Findings(tables, {"variation": _figure(found)}, claims)


def spread_and_size(slopes: Floats) -> tuple[list[float], list[float]]:
    """Return each feature's spread and size, from slopes of the shape (fits, rows, features)."""
    spread, size = slopes.std(axis=0, ddof=1).mean(axis=0), np.abs(slopes).mean(axis=(0, 1))
    return spread.tolist(), size.tolist()


def _variation(setup: Setup, source: Source) -> Variation:
    X = impute(source.load().X, np.arange(source.rows))
    spread: dict[str, list[list[float]]] = {over: [] for over in _OVER}
    size: dict[str, list[list[float]]] = {over: [] for over in _OVER}
    for k in setup.track(range(1, 4 if setup.smoke else 11), f"values of K on {source.name}"):
        for over, fits in zip(_OVER, (_over_seeds, _over_splits), strict=True):
            slopes = np.array([model.coef_[model.assign(X)] for model in fits(setup, source, k)])
            for summaries, summary in zip((spread, size), spread_and_size(slopes), strict=True):
                summaries[over].append(summary)
    return Variation(spread, size)


def _over_seeds(setup: Setup, source: Source, k: int) -> Iterator[CGCLR]:
    train, validation, _ = fold_rows(source, "nested-cv")
    for seed in setup.seeds:
        yield setup.model("cgclr", seed, k=k).fit(*train, *validation)


def _over_splits(setup: Setup, source: Source, k: int) -> Iterator[CGCLR]:
    """Yield fits to nine tenths of the rows each, of which the model holds some out to stop on."""
    dataset = source.load()
    splits = KFold(_SPLITS, shuffle=True, random_state=0).split(dataset.X)
    for seed, (rows, _) in zip(setup.seeds, splits, strict=False):
        yield setup.model("cgclr", seed, k=k).fit(impute(dataset.X, rows)[rows], dataset.y[rows])


def _table(
    caption: str,
    features: Sequence[str],
    ours: Mapping[str, Sequence[Sequence[float]]],
    theirs: Mapping[str, Sequence[Sequence[float]]],
) -> Table:
    def row(over: str, k: int) -> list[Entry]:
        printed = [f"{v:.3f}" for v in theirs[over][k - 1]] if theirs else [""] * len(features)
        rerun = [f"{value:.3f}" if theirs else f"{value:.3g}" for value in ours[over][k - 1]]
        return [Entry(f"K = {k}"), *map(beside, rerun, printed)]

    sections = [
        Section(f"Over {over}", [row(over, k + 1) for k in range(len(ours[over]))])
        for over in _OVER
    ]
    notes = ["Of the slope that each fit gives a row, in original units, averaged over all rows."]
    return layered(Table(caption, [Entry("Rules"), *map(Entry, features)], sections, notes))


@styled()
def _figure(found: Mapping[str, Variation]) -> Figure:
    figure, axes = panels([printable(name) for name in found])
    for panel, variation in zip(axes, found.values(), strict=True):
        for number, over in enumerate(_OVER):
            medians = np.nanmedian(variation.ratios(over), axis=1)
            ks = range(1, len(medians) + 1)
            panel.plot(ks, medians, label=f"Over {over}", **series(number, markersize=4))
        panel.axhline(_STABLE, color="0.4", linestyle="--", label="Stable below")
        panel.set(xticks=ks, ylim=(0, None))
    figure.supxlabel("Rules, K")
    figure.supylabel("Median slope's deviation / size")
    shared_legend(figure)
    return figure
