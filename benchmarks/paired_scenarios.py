"""Simulated datasets and learners, whose fold scores benchmarks/paired_tests.py tests."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.random import Generator, RandomState
from scipy.spatial.distance import cdist
from sklearn.tree import DecisionTreeRegressor

from regbench.core.arrays import Floats, Indices
from regbench.core.dataset import Dataset
from regbench.protocols import find_protocol


class Splits(NamedTuple):
    """Row numbers, with a line for each fold."""

    train: Indices
    test: Indices


Learner = Callable[[Floats, Floats, Splits, Generator], Floats]
"""It returns the forecasts for the test rows, with a line for each fold."""


def line(X: Floats, y: Floats, splits: Splits, rng: Generator, jitter: float = 0.0) -> Floats:
    """Fit least squares through the origin. `jitter` misses it, as stochastic training does."""
    known = X[splits.train]
    weights = np.linalg.solve(known.mT @ known, known.mT @ y[splits.train, None])
    return (X[splits.test] @ (weights + rng.normal(0, jitter, weights.shape)))[..., 0]


def wild_fits(X: Floats, y: Floats, splits: Splits, rng: Generator, share: float = 0.1) -> Floats:
    """Fit lines, of which a share miss one row by far, as a leaf with few rows may."""
    forecasts = line(X, y, splits, rng)
    count = len(forecasts)
    forecasts[:, 0] += (rng.random(count) < share) * 30 * (1 + rng.pareto(1.5, count))
    return forecasts


def wild_rows(X: Floats, y: Floats, splits: Splits, rng: Generator, count: int = 1) -> Floats:
    """Fit lines that all miss the same few rows, by varying amounts, as extrapolation does."""
    outlying = np.isin(splits.test, rng.choice(len(y), count))
    return line(X, y, splits, rng) + outlying * 20 * rng.lognormal(0, 1, (len(outlying), 1))


def neighbours(X: Floats, y: Floats, splits: Splits, _: Generator, k: int = 5) -> Floats:
    """Average the k nearest training rows. The rows are ranked once for all the folds."""
    nearest = cdist(X, X, "sqeuclidean").argsort(axis=1)[:, : 30 + 3 * k][splits.test]
    folds = np.arange(len(nearest))[:, None]
    known = np.zeros((len(nearest), len(y)), bool)
    known[folds, splits.train] = True
    usable = known[folds[..., None], nearest]
    chosen = usable & (usable.cumsum(axis=2) <= k)
    return (y[nearest] * chosen).sum(axis=2) / chosen.sum(axis=2)


def tree(X: Floats, y: Floats, splits: Splits, rng: Generator, depth: int | None = 6) -> Floats:
    """Fit a tree without scikit-learn's checks, which would take longer than the fit."""
    model = DecisionTreeRegressor(max_depth=depth, random_state=RandomState(rng.bit_generator))
    X32, forecasts = X.astype(np.float32), []
    for train, test in zip(*splits, strict=True):
        model.fit(X32[train], y[train], check_input=False)
        forecasts.append(model.tree_.predict(X32[test])[:, 0])
    return np.array(forecasts)


def rmse(errors: Floats) -> Floats:
    return np.sqrt(mse(errors))


def mse(errors: Floats) -> Floats:
    """Return the mean squared error, whose gaps are those of a Gaussian NLL of fixed width."""
    return (errors**2).mean(axis=1)


def mae(errors: Floats) -> Floats:
    """Return the mean absolute error, which is the CRPS of a point forecast."""
    return np.abs(errors).mean(axis=1)


@dataclass(frozen=True, eq=False)
class Scores:
    """Two learners' scores, with a line for each dataset and a column for each fold."""

    first: Floats
    second: Floats


@dataclass(frozen=True)
class Scenario:
    """The target is the sum of all informative features, plus noise. Features are N(0, 1)."""

    learner: Learner
    blur: float = 0.9
    """The spread of the noise on the worse learner's features, set for a middling power."""
    shared: int = 0
    """Informative features that both learners see."""
    own: int = 3
    """Informative features that each sees alone."""
    useless: int = 0
    """Features without information that each sees alone."""
    heavy_tails: bool = False
    rows: int = 300
    repeated: float = 0.0
    """The share of rows that are copies of others."""
    group: int = 1
    """The number of rows in a group, within which every column has a correlation of 0.8."""
    better: Learner | None = None
    """The learner that the worse one meets, if that is of another kind."""
    better_blur: float = 0.0
    metric: Callable[[Floats], Floats] = rmse
    costly: bool = False
    """It is simulated on half as many datasets."""

    def draw(self, rng: Generator) -> tuple[Floats, Floats, Floats]:
        """Return the features of two exchangeable learners, and the target."""
        widths = [self.shared, self.own, self.own, self.useless, self.useless]
        table = rng.normal(size=(self.rows, sum(widths) + 1))
        if self.heavy_tails:
            table[:, -1] = rng.standard_t(3, self.rows)
        if self.group > 1:
            centres = rng.normal(size=table.shape)[np.arange(self.rows) // self.group]
            table = np.sqrt(0.8) * centres + np.sqrt(0.2) * table
        copies = round(self.repeated * self.rows)
        table[:copies] = table[rng.integers(copies, self.rows, copies)]
        shared, own, other, useless, other_useless, noise = np.hsplit(
            rng.permutation(table), np.cumsum(widths)
        )
        y = np.hstack([shared, own, other, noise]).sum(axis=1)
        return np.hstack([shared, own, useless]), np.hstack([shared, other, other_useless]), y

    def splits(self, protocol: str) -> Splits:
        blank = Dataset("simulated", np.empty((self.rows, 0)), np.zeros(self.rows), (), "")
        found = find_protocol(protocol)
        folds = found.folds(blank)
        train = [fold.known if found.refits else fold.train for fold in folds]
        return Splits(np.array(train), np.array([fold.test for fold in folds]))


def simulate(name: str, protocol: str, datasets: int, seed: int) -> tuple[Scores, Scores]:
    """Score two equal learners, and on a quarter of the datasets a worse and a better one."""
    scenario, rng = SCENARIOS[name], np.random.default_rng([seed, crc32(name.encode())])
    splits = scenario.splits(protocol)

    def score(learner: Learner, X: Floats, y: Floats, blur: float = 0.0) -> Floats:
        forecasts = learner(X + rng.normal(0, blur, X.shape), y, splits, rng)
        return scenario.metric(forecasts - y[splits.test])

    equal, unequal = [], []
    for number in range(datasets // 2 if scenario.costly else datasets):
        X, other_X, y = scenario.draw(rng)
        first = score(scenario.learner, X, y)
        equal.append([first, score(scenario.learner, other_X, y)])
        if number % 4 == 0:
            better = (
                score(scenario.better, X, y, scenario.better_blur) if scenario.better else first
            )
            unequal.append([score(scenario.learner, other_X, y, scenario.blur), better])
    return Scores(*np.swapaxes(equal, 0, 1)), Scores(*np.swapaxes(unequal, 0, 1))


FOR_CHOOSING = {
    "stable lines": Scenario(line),
    "heavy tails": Scenario(line, heavy_tails=True),
    "nearly equal lines": Scenario(line, blur=0.2, shared=3, own=0, useless=1),
    "overfitted lines": Scenario(line, blur=0.4, shared=3, own=0, useless=50, costly=True),
    "seed noise": Scenario(partial(line, jitter=0.2), blur=0.25, shared=3, own=0),
    "trees of depth 2": Scenario(partial(tree, depth=2), costly=True),
    "trees of depth 6": Scenario(tree, costly=True),
    "full trees": Scenario(partial(tree, depth=None), costly=True),
    "5 neighbours": Scenario(neighbours),
    "1 neighbour": Scenario(partial(neighbours, k=1)),
    "lines, 18% repeats": Scenario(line, repeated=0.18),
    "5 neighbours, 18% repeats": Scenario(neighbours, repeated=0.18),
    "wild fits": Scenario(wild_fits, better=line),
    "wild rows": Scenario(wild_rows, better=line),
    "wild fits, otherwise better": Scenario(wild_fits, blur=0, better=line, better_blur=0.9),
    "rare wild fits, otherwise far better": Scenario(
        partial(wild_fits, share=0.05), blur=0, better=line, better_blur=2
    ),
}

FOR_CONFIRMING = {
    "3 neighbours, 100 rows": Scenario(partial(neighbours, k=3), rows=100),
    "15 neighbours, heavy tails": Scenario(partial(neighbours, k=15), heavy_tails=True),
    "1 neighbour, 1 feature": Scenario(partial(neighbours, k=1), own=1, rows=200),
    "2 neighbours, 6 features, MAE": Scenario(partial(neighbours, k=2), own=6, metric=mae),
    "1 neighbour, 18% repeats": Scenario(partial(neighbours, k=1), repeated=0.18),
    "full trees, 15% repeats": Scenario(
        partial(tree, depth=None), rows=200, repeated=0.15, costly=True
    ),
    "like trees": Scenario(tree, blur=0.5, shared=2, own=0, useless=1, rows=200, costly=True),
    "lines, 1,000 rows, 18% repeats": Scenario(line, blur=0.6, rows=1000, repeated=0.18),
    "lines, 20 features, MSE": Scenario(line, own=20, rows=100, metric=mse),
    "more wild fits, MAE": Scenario(partial(wild_fits, share=0.25), better=line, metric=mae),
    "2 wild rows, MSE": Scenario(partial(wild_rows, count=2), better=line, rows=600, metric=mse),
}

GROUPED = {
    "lines, groups of 5": Scenario(line, group=5),
    "5 neighbours, groups of 5": Scenario(neighbours, group=5, costly=True),
}
"""No test of random folds can allow for these, so they take no part in the choice."""

SCENARIOS = FOR_CHOOSING | FOR_CONFIRMING | GROUPED
