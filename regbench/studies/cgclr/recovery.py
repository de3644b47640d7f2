"""What the two recovery studies share: three ways to find known rules, seed by seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from matplotlib.figure import Figure

from regbench.core.arrays import Floats
from regbench.data.synthetic import Sample
from regbench.models.clusterwise.cgclr import CGCLR
from regbench.models.clusterwise.lines import fit_lines
from regbench.models.scaling import with_bias
from regbench.models.specs.cgclr import REFINED
from regbench.report.figures.style import series, shared_legend, styled
from regbench.report.table import Entry, Section, Table
from regbench.studies.axes import plain_log_ticks
from regbench.studies.findings import TriedClaim
from regbench.studies.setup import Setup

METHODS = ("Paper's recipe", "Refined", "True clusters")
SIMULATION = {"width": 128, "dropout": 0.0, "batch_size": 10_000}
"""The network of the authors' simulations, trained on all rows at once."""


@dataclass(frozen=True, eq=False)
class Truth:
    """The rules that made the data, and what counts as finding them."""

    rules: Floats
    """One row of slopes and an intercept per rule."""
    errors: Callable[[Floats, Floats], Floats]
    """A function that gives the error of each found rule from the true one in the same row."""
    measure: str
    tolerance: float
    style: str
    """The format of an error."""

    def matched(self, found: Floats) -> list[int]:
        """The order of the found rules that brings the worst of them nearest the truth."""
        orders = map(list, permutations(range(len(found))))
        return min(orders, key=lambda order: self.errors(found[order], self.rules).max())

    def worst(self, found: Floats) -> float:
        return float(self.errors(found[self.matched(found)], self.rules).max())


@dataclass(frozen=True, eq=False)
class RecoveryRun:
    """One seed's rows and fits."""

    seed: int
    sample: Sample
    paper: CGCLR
    refined: CGCLR
    refined_k: int
    """What `k="f-test"` picks with the refinements."""

    @classmethod
    def of(cls, setup: Setup, sample: Sample, seed: int) -> "RecoveryRun":
        k = len(np.unique(sample.rule))
        refined, chosen = (
            setup.model("cgclr", seed, k=each, **REFINED).fit(sample.X, sample.y)
            for each in (k, "f-test")
        )
        return cls(seed, sample, paper_fit(setup, sample, seed, k), refined, len(chosen.coef_))

    @property
    def found(self) -> list[Floats]:
        """The rules of each of `METHODS`."""
        paper, sample = rules_of(self.paper), self.sample
        oracle = fit_lines(with_bias(sample.X), sample.y, sample.rule, np.zeros_like(paper))
        return [paper, rules_of(self.refined), oracle]


@dataclass(frozen=True)
class Recovery:
    truth: Truth
    trials: Sequence[RecoveryRun]

    @property
    def errors(self) -> Floats:
        """The error of the worst rule, by seed and method."""
        return np.array([list(map(self.truth.worst, trial.found)) for trial in self.trials])

    def table(self, paper_ks: Sequence[int] = ()) -> Table:
        truth, errors = self.truth, self.errors
        picks = {"K, paper's": paper_ks, "K, refined": [each.refined_k for each in self.trials]}
        picks = {name: ks for name, ks in picks.items() if ks}
        rows = [
            [Entry(str(trial.seed)), *map(self._entry, row), *(Entry(str(k)) for k in ks)]
            for trial, row, *ks in zip(self.trials, errors, *picks.values(), strict=True)
        ]
        counts = [*(errors <= truth.tolerance).sum(axis=0)]
        counts += [ks.count(len(truth.rules)) for ks in picks.values()]
        rows.append([Entry("Right"), *(Entry(f"{n}/{len(errors)}") for n in counts)])
        notes = [
            f"The rules are right if that is at most {truth.tolerance:{truth.style}}.",
            "Paper's recipe: one start of a 128-128-128 proxy without dropout, stopped on the "
            "training rows. Refined: CG-CLR's defaults with three starts, an EM codebook and a "
            "least-squares refit. True clusters: least squares on the rows that each rule made.",
            "K is the number of rules that the F-test picks at the 0.01 level.",
        ]
        header = [Entry(text) for text in ("Seed", *METHODS, *picks)]
        return Table(f"{truth.measure} over the three rules", header, [Section("", rows)], notes)

    def claim(self, statement: str) -> TriedClaim:
        errors, style = self.errors[:, 0], self.truth.style
        evidence = f"the paper's recipe errs by {errors.min():{style}} to {errors.max():{style}}"
        return TriedClaim(statement, list(errors <= self.truth.tolerance), "seeds", evidence)

    @styled()
    def figure(self) -> Figure:
        figure, seeds = Figure(figsize=(6.4, 3)), [trial.seed for trial in self.trials]
        axes = figure.add_subplot(xlabel="Seed", ylabel=self.truth.measure, yscale="log")
        for number, (method, errors) in enumerate(zip(METHODS, self.errors.T, strict=True)):
            shifted = np.add(seeds, 0.15 * (number - 1))
            axes.plot(shifted, errors, label=method, **series(number, linestyle=""))
        axes.axhline(self.truth.tolerance, color="0.4", linestyle="--", label="Tolerance")
        axes.set_xticks(seeds)
        plain_log_ticks(axes.yaxis, self.truth.style)
        shared_legend(figure)
        return figure

    def _entry(self, error: float) -> Entry:
        wrong = error > self.truth.tolerance
        return Entry(f"{error:{self.truth.style}}", tone="bad" if wrong else "plain")


def paper_fit(setup: Setup, sample: Sample, seed: int, k: int) -> CGCLR:
    model: CGCLR = setup.model("cgclr", seed, k=k, **SIMULATION)
    return model.fit(sample.X, sample.y, sample.X, sample.y)


def rules_of(model: CGCLR) -> Floats:
    return np.column_stack([model.coef_, model.intercept_])
