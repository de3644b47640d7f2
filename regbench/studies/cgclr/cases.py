"""How near CG-CLR's rules come to the printed ones, and to another seed's (Tables 9 to 11)."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import linear_sum_assignment

from regbench.core.arrays import Floats, Indices
from regbench.core.cell import Cell, Settings
from regbench.data.source import Source
from regbench.models.base import Rows
from regbench.models.linear import Linear
from regbench.models.specs.cgclr import REFINED
from regbench.report.figures.style import panels, series, shared_legend, styled
from regbench.report.table import Entry, Table, printable
from regbench.studies.findings import Findings, TriedClaim, beside, layered
from regbench.studies.published import published
from regbench.studies.rules import Explanation
from regbench.studies.setup import Setup
from regbench.studies.stored import fitted_fold

_RECIPES: dict[str, Settings] = {"explain": REFINED, "Paper's recipe": {}}
_YARDSTICKS = ("One line", "Zeros")
_OTHER_KS = (2, 3, 4)
"""The values of K for a dataset whose rules the paper does not print."""


@dataclass(frozen=True)
class PrintedRules:
    slopes: list[list[float]]
    means: list[list[float]] = field(default_factory=list)


def matched(ours: Floats, theirs: Floats, scale: Floats) -> tuple[Indices, float]:
    """The order of our rules that brings them nearest theirs, and the distance that is left.

    That is the mean absolute difference of a slope, times its feature's `scale`.
    """
    distances = np.abs((theirs[:, None] - ours) * scale).mean(axis=2)
    places, order = linear_sum_assignment(distances)
    return order, float(distances[places, order].mean())


@dataclass(frozen=True, eq=False)
class Case:
    """The fits for one dataset and one K."""

    dataset: str
    fits: dict[str, list[Explanation]]
    """Each recipe's fits, one for each seed."""
    printed: PrintedRules | None

    @property
    def first(self) -> Explanation:
        return self.fits["explain"][0]

    @property
    def name(self) -> str:
        return f"{self.dataset}, K = {len(self.first.model.coef_)}"

    @property
    def scale(self) -> Floats:
        """Each feature's scale. It uses absolute deviations, as housing has a few wild rows."""
        X, y = self.first.train
        return np.asarray(np.abs(X - X.mean(axis=0)).mean(axis=0) / np.abs(y - y.mean()).mean())

    def from_printed(self, rules: Sequence[Floats]) -> list[float]:
        if self.printed is None:
            return []
        return [matched(each, np.array(self.printed.slopes), self.scale)[1] for each in rules]

    def to_paper(self, recipe: str) -> list[float]:
        return self.from_printed([fit.model.coef_ for fit in self.fits[recipe]])

    @cached_property
    def yardsticks(self) -> list[float]:
        """The distances to the printed rules from a single line for all rows, and from zeros."""
        zeros = np.zeros_like(self.first.model.coef_)
        return self.from_printed([zeros + Linear().fit(*self.first.train).coef_, zeros])

    def between_seeds(self, recipe: str) -> list[float]:
        pairs = combinations((fit.model.coef_ for fit in self.fits[recipe]), 2)
        return [matched(*pair, self.scale)[1] for pair in pairs]


def run(setup: Setup) -> Findings:
    printed = published("cases", dict[str, list[PrintedRules]])
    steps: list[tuple[Source, int, PrintedRules | None]] = []
    for source in setup.sources:
        theirs = [(source, len(each.slopes), each) for each in printed.get(source.name, [])]
        steps += theirs or [(source, k, None) for k in _OTHER_KS]
    cases = [
        Case(source.name, {name: _fits(setup, source, k, name) for name in _RECIPES}, rules)
        for source, k, rules in setup.track(steps, "values of K")
    ]
    tables = [_distance_table(cases), *(table for case in cases for table in rule_tables(case))]
    return Findings(tables, {"distances": _figure(cases)}, claims(cases))


def _fits(setup: Setup, source: Source, k: int, recipe: str) -> list[Explanation]:
    """Fit the first fold with each seed. The first recipe's fits are those of `explain --seed`."""
    cell = Cell(source.name, "nested-cv", "cgclr", {"k": k, **_RECIPES[recipe]})
    dataset, fits = source.load(), []
    for seed in setup.seeds:
        fitted, fold = fitted_fold(replace(setup, seed=seed), cell, 0)
        rows = Rows(fitted.X, dataset.y)
        train, test = rows.take(fold.train), rows.take(fold.test)
        fits.append(Explanation.of(cell.variant, fitted.tuned.model.model, dataset, train, test))
    return fits


def claims(cases: Sequence[Case]) -> list[TriedClaim]:
    several = [case for case in cases if case.printed and len(case.printed.slopes) > 1]
    return [
        TriedClaim(
            f"The printed rules come back ({recipe}), taken as nearer ours than both yardsticks",
            [ours < min(case.yardsticks) for case in several for ours in case.to_paper(recipe)],
            "fits",
            "; ".join(case.name for case in several),
        )
        for recipe in _RECIPES
        if several
    ]


def _distance_table(cases: Sequence[Case]) -> Table:
    def text(distances: Sequence[float]) -> str:
        return f"{np.median(distances):.2f}" if distances else "-"

    rows = [
        (
            case.name,
            recipe,
            text(case.between_seeds(recipe)),
            text(case.to_paper(recipe)),
            " / ".join(f"{each:.2f}" for each in case.yardsticks) or "-",
        )
        for case in cases
        for recipe in _RECIPES
    ]
    header = ("Case", "Recipe", "Seed to seed", "Ours to printed", "Yardsticks")
    notes = [
        "Rules are paired one to one. A distance is the mean absolute difference of their slopes, "
        "in mean absolute deviations of the target and of the feature.",
        "The yardsticks are the printed rules' distances from one least-squares line, and from "
        "slopes of zero.",
        f"Medians over {len(cases[0].fits['explain'])} seeds, or their pairs, on the first fold. "
        "The paper prints one fit, and does not name its fold.",
    ]
    return Table.plain("Distances between sets of rules", header, rows, notes)


def rule_tables(case: Case) -> list[Table]:
    """The first seed's rules from `explain`, each over the printed one that it is paired with."""
    if case.printed is None:
        return []
    fit = case.first
    order, _ = matched(fit.model.coef_, np.array(case.printed.slopes), case.scale)
    reached = {rule.number: rule.means for rule in fit.rules}
    means = [reached.get(number, np.full(len(case.scale), np.nan)) for number in order]

    def table(caption: str, ours: Sequence[Floats], theirs: list[list[float]], style: str) -> Table:
        def cell(rerun: float, printed: float) -> Entry:
            return beside("-" if np.isnan(rerun) else f"{rerun:{style}}", f"{printed:zg}")

        rows = [
            [Entry(str(number)), *map(cell, rerun, printed)]
            for number, rerun, printed in zip(order, ours, theirs, strict=True)
        ]
        header = ("Rule", *fit.dataset.features)
        return layered(Table.plain(f"{caption} of explain's rules on {case.name}", header, rows))

    tables = [table("Slopes", list(fit.model.coef_[order]), case.printed.slopes, "z.3g")]
    if case.printed.means:
        tables.append(table("Mean features", means, case.printed.means, ".2f"))
    return tables


@styled()
def _figure(cases: Sequence[Case]) -> Figure:
    figure, axes = panels([printable(case.name) for case in cases])
    for panel, case in zip(axes, cases, strict=True):
        for number, measure in enumerate((case.between_seeds, case.to_paper)):
            for place, distances in enumerate(map(measure, _RECIPES)):
                places = [place + 0.2 * number - 0.1] * len(distances)
                label = ("Seed to seed", "Ours to printed")[number] if distances else None
                panel.plot(places, distances, label=label, **series(number, linestyle="", ms=3))
        for distance, label, dashes in zip(case.yardsticks, _YARDSTICKS, ("--", ":"), strict=False):
            panel.axhline(distance, color="0.4", linestyle=dashes, label=f"{label} to printed")
        panel.set_xticks(range(len(_RECIPES)), _RECIPES)
        panel.set(xlim=(-0.5, len(_RECIPES) - 0.5), ylim=(0, None))
    figure.supylabel("Distance between slopes")
    shared_legend(figure)
    return figure
