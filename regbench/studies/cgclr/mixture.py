"""Three rules on a ten-dimensional Gaussian mixture whose components overlap (Appendix E.2)."""

from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from sklearn.decomposition import PCA

from regbench.core.arrays import Floats
from regbench.data.synthetic import Sample
from regbench.models.scaling import with_bias
from regbench.report.figures.style import panels, series, styled
from regbench.report.table import Entry, Section, Table
from regbench.studies.cgclr.recovery import METHODS, Recovery, RecoveryRun, Truth, rules_of
from regbench.studies.findings import Findings
from regbench.studies.published import published
from regbench.studies.setup import Setup


@dataclass(frozen=True)
class Component:
    rows: int
    mean: list[float]
    covariance: list[list[float]]
    slopes: list[float]
    intercept: float
    recovered: list[float]
    """The slopes that the paper's own fit found."""


@dataclass(frozen=True)
class Mixture:
    noise: float
    components: list[Component]

    @property
    def rules(self) -> Floats:
        return np.array([[*each.slopes, each.intercept] for each in self.components])

    def samples(self, seed: int) -> tuple[Sample, Sample]:
        """Training rows, and test rows without noise."""
        rng = np.random.default_rng(seed)
        return self._sample(rng, self.noise), self._sample(rng, 0.0)

    def _sample(self, rng: np.random.Generator, noise: float) -> Sample:
        parts = [
            rng.multivariate_normal(each.mean, each.covariance, each.rows, method="cholesky")
            for each in self.components
        ]
        X, rule = np.concatenate(parts), np.repeat(range(len(parts)), list(map(len, parts)))
        y = np.vecdot(with_bias(X), self.rules[rule]) + rng.normal(0, noise, len(X))
        return Sample(X, y, rule)


def _relative_errors(found: Floats, true: Floats) -> Floats:
    """Return each rule's relative error as the paper measures it, without the intercept."""
    slopes = true[:, :-1]
    gaps = found[:, : slopes.shape[1]] - slopes
    return np.asarray(np.linalg.norm(gaps, axis=1) / np.linalg.norm(slopes, axis=1))


MIXTURE = published("mixture", Mixture)
TRUTH = Truth(MIXTURE.rules, _relative_errors, "Largest relative error of the slopes", 0.05, ".1%")


def run(setup: Setup) -> Findings:
    trials = [
        RecoveryRun.of(setup, MIXTURE.samples(seed)[0], seed)
        for seed in setup.track(setup.seeds, "seeds")
    ]
    recovery, first = Recovery(TRUTH, trials), trials[0]
    return Findings(
        [recovery.table(), _slopes(first)],
        {"recovery": recovery.figure(), "projection": _projection(first)},
        [recovery.claim("The codebook recovers the mixture's slopes (to 3.3%; we allow 5%)")],
    )


def _slopes(trial: RecoveryRun) -> Table:
    paper = np.array([each.recovered for each in MIXTURE.components])
    found = {"True": TRUTH.rules, "Published": paper}
    for method, rules in zip(METHODS, trial.found, strict=True):
        found[method] = rules[TRUTH.matched(rules)]
    columns = paper.shape[1]
    sections = [
        Section(
            f"Rule {rule + 1}",
            [
                [
                    Entry(name),
                    Entry(f"{_relative_errors(rules, TRUTH.rules)[rule]:.1%}"),
                    *(Entry(f"{slope:z.3f}") for slope in rules[rule, :columns]),
                ]
                for name, rules in found.items()
            ],
        )
        for rule in range(len(paper))
    ]
    header = ["", "Error", *(f"x{column + 1}" for column in range(columns))]
    return Table(f"Slopes found with seed {trial.seed}", list(map(Entry, header)), sections)


@styled()
def _projection(trial: RecoveryRun) -> Figure:
    """Draw the test rows on their first two principal components (Figures 6 and 7)."""
    test = MIXTURE.samples(trial.seed)[1]
    views = {"Truth": (test.rule, test.y)}
    for name, model in zip(METHODS, (trial.paper, trial.refined), strict=False):
        routed = np.argsort(TRUTH.matched(rules_of(model)))[model.assign(test.X)]
        title = f"{name}\n{np.mean(routed == test.rule):.0%} routed rightly"
        views[title] = routed, model.predict(test.X)

    first, second = PCA(2, svd_solver="full").fit_transform(test.X).T
    figure, axes = panels([*views, *[""] * len(views)], across=len(views))
    top, bottom = axes[: len(views)], axes[len(views) :]
    for upper, lower, (labels, values) in zip(top, bottom, views.values(), strict=True):
        for rule in range(len(TRUTH.rules)):
            rows = labels == rule
            upper.scatter(first[rows], second[rows], s=6, label=f"Rule {rule + 1}", **series(rule))
        dots = lower.scatter(first, second, s=6, c=values, vmin=test.y.min(), vmax=test.y.max())
    top[-1].legend(loc="upper left", bbox_to_anchor=(1, 1))
    figure.colorbar(dots, ax=bottom[-1], label="True or predicted y")
    figure.supxlabel("First principal component of the test rows")
    figure.supylabel("Second principal component")
    return figure
