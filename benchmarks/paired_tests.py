"""False alarms and power of paired tests on cross-validation folds, by seeded simulation.

    python benchmarks/paired_tests.py [PROTOCOL ...] [--repetitions N] [--seed S]

Each repetition draws a new dataset. Two learners that are exchangeable give an exact null: their
expected RMSE is the same. A third is the second with blurred features, and so is truly worse.

The rule: of the tests whose false alarms are at most 5% plus two Monte Carlo errors in every
scenario, two-sided and one-sided, take the one with the highest mean two-sided power.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator, RandomState
from numpy.typing import NDArray
from pandas import DataFrame
from scipy import stats
from sklearn import config_context
from sklearn.model_selection import RepeatedKFold
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from regbench.core.dataset import Dataset, Fold
from regbench.protocols import Protocol, find_protocol

ROWS = 300
ALPHA = 0.05
TEST_SETS, FITS = 5, 4  # Of nested-cv: folds 4i to 4i + 3 share a test set.

Floats = NDArray[np.float64]
Split = tuple[NDArray[np.intp], NDArray[np.intp]]
Learner = Callable[[Floats, Floats, Floats, Generator], Floats]


def line(X: Floats, y: Floats, X_test: Floats, _: Generator) -> Floats:
    """Least squares through the origin, where the true line passes."""
    return X_test @ np.linalg.solve(X.T @ X, X.T @ y)


def seeded_line(X: Floats, y: Floats, X_test: Floats, rng: Generator) -> Floats:
    """Each fit misses the least-squares weights at random, as stochastic training does."""
    return line(X, y, X_test, rng) + X_test @ rng.normal(0, 0.2, X.shape[1])


def tree(X: Floats, y: Floats, X_test: Floats, rng: Generator, depth: int | None = 6) -> Floats:
    """scikit-learn's checks would take longer than the fit."""
    model = DecisionTreeRegressor(max_depth=depth, random_state=RandomState(rng.bit_generator))
    model.fit(X.astype(np.float32), y, check_input=False)
    return model.tree_.predict(X_test.astype(np.float32))[:, 0]


@dataclass(frozen=True)
class Scenario:
    """The target is the sum of all informative features, plus noise. Features are N(0, 1)."""

    learner: Learner
    blur: float
    """The spread of the noise on the worse learner's features, set for a middling power."""
    shared: int = 0
    """Informative features that both learners see."""
    own: int = 0
    """Informative features that each sees alone."""
    useless: int = 0
    """Features without information that each sees alone."""
    heavy_tails: bool = False

    def draw(self, rng: Generator) -> tuple[list[Floats], Floats]:
        """The features of the first learner, its equal and the worse one; and the target."""
        shared = rng.normal(size=(ROWS, self.shared))
        own = rng.normal(size=(2, ROWS, self.own))
        useless = rng.normal(size=(2, ROWS, self.useless))
        noise = rng.standard_t(3, ROWS) if self.heavy_tails else rng.normal(size=ROWS)
        first, equal = (np.hstack([shared, own[side], useless[side]]) for side in (0, 1))
        worse = equal + rng.normal(0, self.blur, equal.shape)
        return [first, equal, worse], shared.sum(axis=1) + own.sum(axis=(0, 2)) + noise


SCENARIOS = {
    "stable": Scenario(line, blur=0.9, own=3),
    "tails": Scenario(line, blur=0.9, own=3, heavy_tails=True),
    "near-equal": Scenario(line, blur=0.2, shared=3, useless=1),
    "overfitted": Scenario(line, blur=0.4, shared=3, useless=50),
    "trees": Scenario(tree, blur=0.9, own=3),
    "like trees": Scenario(tree, blur=0.5, shared=3, useless=3),
    "seeds": Scenario(seeded_line, blur=0.25, shared=3),
}

MORE_TREES = {
    "trees again": SCENARIOS["trees"],
    "shallow trees": Scenario(partial(tree, depth=2), blur=0.9, own=3),
    "full trees": Scenario(partial(tree, depth=None), blur=0.9, own=3),
}
"""For nested-cv alone, on half as many datasets: trees are what limits its tests."""


class Gaps(NamedTuple):
    """One learner's losses minus another's, with a line for each repetition."""

    folds: Floats
    """In each fold's RMSE."""
    rows: Floats
    """In each row's squared error, summed over the folds that test it."""

    def centred(self) -> "Gaps":
        """Less the true gap: what a test sees when that lies exactly on its margin."""
        return Gaps(self.folds - self.folds.mean(), self.rows - self.rows.mean())


class Statistic(NamedTuple):
    t: Floats
    degrees: int

    def above(self, level: float) -> Floats:
        return self.t > stats.t.isf(level, self.degrees)

    def below(self, level: float) -> Floats:
        return self.t < stats.t.ppf(level, self.degrees)

    def either_side(self, level: float) -> float:
        return float(np.mean(self.above(level / 2) | self.below(level / 2)))


Test = Callable[[Gaps], Statistic]


def t_test(values: Floats, overlap: float) -> Statistic:
    """Plain if `overlap` is 0, and Nadeau and Bengio's if it is test rows per training row."""
    count = values.shape[1]
    variance = (1 / count + overlap) * values.var(axis=1, ddof=1)
    return Statistic(values.mean(axis=1) / np.sqrt(variance), count - 1)


def on_folds(gaps: Gaps, overlap: float = 0.0) -> Statistic:
    return t_test(gaps.folds, overlap)


def on_rows(gaps: Gaps) -> Statistic:
    return t_test(gaps.rows, 0.0)


def on_test_sets(
    gaps: Gaps, overlap: float = 0.0, noise: float = 0.0, folds: int = TEST_SETS * FITS
) -> Statistic:
    """On the first `folds` folds. A test set weighs by the fits that it has among them.

    `overlap` adds that share of the variance between the test sets' means, and `noise` that share
    of the variance between fits on one test set.
    """
    sets = np.split(gaps.folds[:, :folds], range(FITS, folds, FITS), axis=1)
    means = np.column_stack([each.mean(axis=1) for each in sets])
    weights = np.array([each.shape[1] for each in sets]) / folds
    between = means.var(axis=1, ddof=1)
    within = sum(each.var(axis=1) * each.shape[1] for each in sets) / (folds - len(sets))
    variance = (weights @ weights + overlap) * between + noise * within
    return Statistic(means @ weights / np.sqrt(variance), len(sets) - 1)


def on_components(gaps: Gaps, overlap: float) -> Statistic:
    """Corrects only the variance of the test sets' means that noise between fits leaves over."""
    sets = gaps.folds.reshape(-1, TEST_SETS, FITS)
    between = sets.mean(axis=2).var(axis=1, ddof=1)
    within = sets.var(axis=2, ddof=1).mean(axis=1)
    variance = between / TEST_SETS + overlap * np.maximum(between - within / FITS, 0)
    return Statistic(gaps.folds.mean(axis=1) / np.sqrt(variance), TEST_SETS - 1)


def as_implemented(gaps: Gaps, protocol: Protocol) -> Statistic:
    """By regbench's own code. Its rates should be those of the chosen candidate."""
    found = [protocol.difference(dict(enumerate(each))) for each in gaps.folds]
    return Statistic(np.array([each.mean / each.error for each in found]), found[0].folds - 1)


class Design(NamedTuple):
    splits: list[Split]
    tests: dict[str, Test]
    repetitions: int = 1000


def nested_cv() -> Design:
    tests: dict[str, Test] = {
        "20 folds, plain": on_folds,
        "20 folds, +1/3": partial(on_folds, overlap=1 / 3),
        "5 means, plain": on_test_sets,
        "5 means, +1/10": partial(on_test_sets, overlap=1 / 10),
        # Twice the plain variance: the truth if a gap is a sum of uncorrelated terms, one for each
        # pair of a training and a test row, that are unchanged when the two swap roles.
        "5 means, +1/5": partial(on_test_sets, overlap=1 / 5),
        # A test set's four fits together train on 80% of the rows, and each alone on 60%.
        "5 means, +1/4": partial(on_test_sets, overlap=1 / 4),
        "5 means, +1/3": partial(on_test_sets, overlap=1 / 3),
        # Test sets' means are correlated only as far as a fit depends on its training rows, which
        # the variance W between fits measures.
        **{f"5 means, +W/{n}": partial(on_test_sets, noise=1 / n) for n in (20, 16, 12, 10, 8, 6)},
        "components, +1/4": partial(on_components, overlap=1 / 4),
        "single rows": on_rows,
    }
    splits = [(fold.train, fold.test) for fold in folds_of("nested-cv")]
    return Design(splits, tests, repetitions=4000)


def folds_of(protocol: str) -> list[Fold]:
    blank = Dataset("simulated", np.empty((ROWS, 0)), np.zeros(ROWS), (), "")
    return find_protocol(protocol).folds(blank)


def holdout() -> Design:
    tests: dict[str, Test] = {"plain": on_folds, "+1/9": partial(on_folds, overlap=1 / 9)}
    return Design([(fold.known, fold.test) for fold in folds_of("holdout")], tests)


def k_fold(parts: int, repeats: int = 1) -> Design:
    splitter = RepeatedKFold(n_splits=parts, n_repeats=repeats, random_state=0)
    tests: dict[str, Test] = {
        "plain": on_folds,
        f"+1/{parts - 1}": partial(on_folds, overlap=1 / (parts - 1)),
    }
    return Design(list(splitter.split(np.arange(ROWS))), tests)


def losses(
    learner: Learner, X: Floats, y: Floats, splits: list[Split], rng: Generator
) -> tuple[Floats, Floats]:
    """Each fold's RMSE, and the sum of each row's squared errors."""
    tested = np.array([test for _, test in splits])
    forecasts = [learner(X[train], y[train], X[test], rng) for train, test in splits]
    squares = (np.array(forecasts) - y[tested]) ** 2
    by_row = np.bincount(tested.ravel(), squares.ravel(), minlength=ROWS)
    return np.sqrt(squares.mean(axis=1)), by_row


def simulate(
    scenario: Scenario, splits: list[Split], repetitions: int, rng: Generator
) -> tuple[Gaps, Gaps]:
    """The gaps to the first learner of its equal, and of the worse one."""
    folds, rows = np.empty((3, repetitions, len(splits))), np.empty((3, repetitions, ROWS))
    for repetition in range(repetitions):
        views, y = scenario.draw(rng)
        for view, X in enumerate(views):
            scores = losses(scenario.learner, X, y, splits, rng)
            folds[view, repetition], rows[view, repetition] = scores
    null, real = (Gaps(folds[view] - folds[0], rows[view] - rows[0]) for view in (1, 2))
    return null, real


def rates(test: Test, null: Gaps, real: Gaps) -> dict[str, float]:
    on_null, on_real, on_margin = test(null), test(real), test(real.centred())
    return {
        "false alarms, two-sided": on_null.either_side(ALPHA),
        # The null is symmetric, so both tails estimate the same rate.
        "false alarms, one-sided": on_null.either_side(2 * ALPHA) / 2,
        "power, two-sided": on_real.above(ALPHA / 2).mean(),
        "power, one-sided": on_real.above(ALPHA).mean(),
        "a gap on the margin, called smaller (one-sided)": on_margin.below(ALPHA).mean(),
        "a gap on the margin, called larger (one-sided)": on_margin.above(ALPHA).mean(),
    }


def monte_carlo_error(rate: float, repetitions: int) -> float:
    return sqrt(rate * (1 - rate) / repetitions)


def limits(repetitions: int) -> dict[str, float]:
    """The highest rates that pass for 5%. The one-sided rate is half of one near 10%."""
    return {
        "false alarms, two-sided": ALPHA + 2 * monte_carlo_error(ALPHA, repetitions),
        "false alarms, one-sided": ALPHA + monte_carlo_error(2 * ALPHA, repetitions),
    }


def simulate_all(
    scenarios: dict[str, Scenario], splits: list[Split], repetitions: int, seed: int
) -> dict[str, tuple[Gaps, Gaps]]:
    numbers = {name: number for number, name in enumerate([*SCENARIOS, *MORE_TREES])}
    return {
        name: simulate(scenario, splits, repetitions, np.random.default_rng([seed, numbers[name]]))
        for name, scenario in scenarios.items()
    }


def measure(tests: dict[str, Test], gaps: dict[str, tuple[Gaps, Gaps]]) -> dict[str, DataFrame]:
    """For each kind of rate, a table of tests by scenarios."""
    found: dict[str, dict[str, dict[str, float]]] = {}
    for scenario, (null, real) in gaps.items():
        for label, test in tests.items():
            for kind, rate in rates(test, null, real).items():
                found.setdefault(kind, {}).setdefault(scenario, {})[label] = rate
    return {kind: DataFrame(table) for kind, table in found.items()}


def choice(tables: dict[str, DataFrame], datasets: dict[str, int]) -> str:
    """`datasets` is the number of them in each scenario."""
    power = tables["power, two-sided"].mean(axis=1)
    for scenario, count in datasets.items():
        for kind, limit in limits(count).items():
            power = power[tables[kind][scenario][power.index] <= limit]
    return "none keeps its 5%" if power.empty else str(power.idxmax())


def show(title: str, tables: dict[str, DataFrame]) -> None:
    for kind, table in tables.items():
        percent = 100 * table.assign(mean=table.mean(axis=1), most=table.max(axis=1))
        print(f"\n{title}: {kind}, %\n{percent.to_string(float_format='%.1f')}")


def show_errors(repetitions: int) -> None:
    print(f"\nWith {repetitions:,} datasets")
    for rate in (ALPHA, 0.5):
        error = monte_carlo_error(rate, repetitions)
        print(f"Monte Carlo error of a rate of {rate:.0%}: {100 * error:.2f} points")
    for kind, limit in limits(repetitions).items():
        print(f"Limit on {kind}: {limit:.2%}")


def report(protocol: str, design: Design, repetitions: int, seed: int) -> None:
    gaps = simulate_all(SCENARIOS, design.splits, repetitions, seed)
    if protocol == "nested-cv":
        gaps |= simulate_all(MORE_TREES, design.splits, max(repetitions // 2, 2), seed)
    datasets = {scenario: len(null.folds) for scenario, (null, _) in gaps.items()}
    for count in sorted(set(datasets.values())):
        show_errors(count)
    implemented = {"regbench": partial(as_implemented, protocol=find_protocol(protocol))}
    show(protocol, measure(design.tests | implemented, gaps))
    chosen = choice(measure(design.tests, gaps), datasets)
    print(f"\n{protocol}: the choice is: {chosen}", flush=True)
    if chosen.startswith(f"{TEST_SETS} means"):
        counts = range(FITS + 1, TEST_SETS * FITS)
        shorter = {f"{n} folds": partial(design.tests[chosen], folds=n) for n in counts}
        show(f"{protocol}, run in part", measure(shorter, gaps))


def main() -> None:
    designs = {
        "nested-cv": nested_cv(),
        "holdout": holdout(),
        "kfold:5": k_fold(5),
        "kfold:5x2": k_fold(5, repeats=2),
    }
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("protocols", nargs="*", help=f"of {', '.join(designs)}; default: all")
    parser.add_argument("--repetitions", type=int, help="default: 4000 for nested-cv, else 1000")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.repetitions is not None and options.repetitions < 2:
        parser.error("--repetitions must be 2 or more")
    if options.seed < 0:
        parser.error("--seed must be 0 or more")
    if unknown := [name for name in options.protocols if name not in designs]:
        parser.error(f"there is no design for {unknown[0]}: choose from {', '.join(designs)}")
    for protocol in options.protocols or designs:
        design = designs[protocol]
        report(protocol, design, options.repetitions or design.repetitions, options.seed)


if __name__ == "__main__":
    with threadpool_limits(1), config_context(skip_parameter_validation=True):
        main()
