"""Anchor-MoE's intervals on a one-dimensional problem, and how they form (Figures 2 and 4).

The paper does not give its toy problem. This one has what its captions describe: a central
plateau between two steep tails. Its noise grows from left to right.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regbench.core.arrays import Floats
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Prediction
from regbench.core.records import LEVELS
from regbench.models.base import Rows
from regbench.report.figures.style import PALETTE, panels, shared_legend, styled
from regbench.report.table import Table
from regbench.scoring.intervals import Estimate
from regbench.scoring.scores import score
from regbench.studies.findings import Findings, TriedClaim
from regbench.studies.setup import Setup

_ANCHORS = {"No anchor": "none", "Anchor": "boosting"}
_STAGES = (0.0, 1 / 3, 2 / 3, 1.0)
_INTERVAL = (0.025, 0.975)
_REACH, _TAIL = 3.0, 2.0
_TRAINING_ROWS, _TEST_ROWS = 600, 2000
_LINE = np.linspace(-_REACH, _REACH, 400)[:, None]


class Quality(NamedTuple):
    """The scores of a fit on new rows."""

    nll: float
    crps: float
    coverage: float
    """The share of the rows that the 95% interval covers."""
    miscalibration: float
    tail_spread: float


def truth(X: Floats) -> GaussianMixture:
    x = X[:, 0]
    return GaussianMixture.normal(np.sign(x) * (np.abs(x) - 1).clip(0) ** 2, 0.4 + 0.1 * x)


def sample(rows: int, rng: np.random.Generator) -> Rows:
    X = rng.uniform(-_REACH, _REACH, (rows, 1))
    return Rows(X, rng.normal(truth(X).mean, truth(X).std))


def run(setup: Setup) -> Findings:
    found: dict[str, list[Quality]] = {name: [] for name in (*_ANCHORS, "Truth")}
    for seed in setup.track(setup.seeds, "seeds"):
        rng = np.random.default_rng(seed)
        train, test = sample(_TRAINING_ROWS, rng), sample(_TEST_ROWS, rng)
        found["Truth"].append(_quality(truth(test.X), test))
        for name, anchor in _ANCHORS.items():
            model = setup.model("anchor-moe", seed, anchor=anchor).fit(*train)
            found[name].append(_quality(model.predict_distribution(test.X), test))

    seed, stages = setup.seeds[0], {}
    train = sample(_TRAINING_ROWS, np.random.default_rng(seed))
    for name, done in setup.track([(n, done) for n in _ANCHORS for done in _STAGES], "stages"):
        model = setup.model("anchor-moe", seed, anchor=_ANCHORS[name], trained_fraction=done)
        stages[f"{name}, {done:.0%} trained"] = model.fit(*train).predict_distribution(_LINE)
    figures = {
        "intervals": _intervals(train, list(stages.values())[-1]),
        "training": _training(train, stages),
    }
    return Findings([_table(found)], figures, _claims(found["Anchor"], found["No anchor"]))


def _quality(predicted: GaussianMixture, test: Rows) -> Quality:
    scores = score(Prediction(predicted.mean, predicted), test.y, test.y.std())
    coverage = np.array(scores.coverage, dtype=float)
    gaps = np.abs(coverage - np.divide(LEVELS, 100))
    inflation = (predicted.std / truth(test.X).std)[np.abs(test.X[:, 0]) > _TAIL]
    nll, crps = -predicted.logpdf(test.y).mean(), predicted.crps(test.y).mean()
    return Quality(nll, crps, coverage[-1], gaps.mean(), inflation.mean())


def _claims(anchored: list[Quality], free: list[Quality]) -> list[TriedClaim]:
    def lower(statement: str, measure: str) -> TriedClaim:
        ours, other = (np.array([getattr(q, measure) for q in each]) for each in (anchored, free))
        evidence = f"on our toy problem, {ours.mean():.3f} against {other.mean():.3f} without"
        return TriedClaim(statement, list(ours < other), "seeds", evidence)

    return [
        lower("With the anchor, intervals are better calibrated", "miscalibration"),
        lower("With the anchor, the tails' spread is less inflated", "tail_spread"),
    ]


def _table(found: Mapping[str, list[Quality]]) -> Table:
    header = ("Measure", *found)
    measures = ("NLL", "CRPS", "95% coverage", "Miscalibration", "Spread in the tails")
    rows = [
        (name, *(Estimate.of([q[n] for q in runs]).text("se", 3) for runs in found.values()))
        for n, name in enumerate(measures)
    ]
    notes = [
        f"Mean and standard error over seeds, on {_TEST_ROWS:,} new rows; NLL in original units.",
        "Miscalibration is the mean gap between nominal and actual coverage at 50%, 90% and 95%. "
        f"The spread is the predicted over the true, where |x| > {_TAIL:g}.",
        "The paper does not give its toy problem, so this one is ours.",
    ]
    return Table.plain("Anchor-MoE on a toy problem", header, rows, notes)


def _draw(axes: Axes, train: Rows, predicted: GaussianMixture) -> None:
    axes.plot(*train, ".", color=PALETTE[5], markersize=2, label="Training rows")
    axes.plot(_LINE, predicted.mean, color="black", linewidth=1, label="Predicted mean")
    for bound in map(predicted.quantile, _INTERVAL):
        axes.plot(_LINE, bound, color=PALETTE[1], linewidth=0.8, label="Predicted 95% interval")
    axes.set(xlabel="x", ylabel="y")


@styled()
def _intervals(train: Rows, predicted: GaussianMixture) -> Figure:
    figure = Figure(figsize=(7, 3.4))
    _draw(axes := figure.add_subplot(), train, predicted)
    for bound in map(truth(_LINE).quantile, _INTERVAL):
        axes.plot(_LINE, bound, ":", color="0.3", label="True 95% interval")
    shared_legend(figure)
    return figure


@styled()
def _training(train: Rows, stages: Mapping[str, GaussianMixture]) -> Figure:
    figure, axes = panels(list(stages), across=len(_STAGES))
    for panel, predicted in zip(axes, stages.values(), strict=True):
        _draw(panel, train, predicted)
    limits = [panel.get_ylim() for panel in axes]
    for panel in axes:
        panel.set_ylim(np.min(limits), np.max(limits))
    shared_legend(figure)
    return figure
