"""Measure the false alarms and power of paired tests on folds, by seeded simulation.

    python -m benchmarks.paired_tests [PROTOCOL ...] [--datasets N] [--seed S] [--cache FOLDER]

Two learners that are exchangeable have the same expected score, so any difference found between
them is a false alarm. A learner with blurred features is truly worse, and gives the power.

The test of nested-cv is chosen by this rule. A candidate is admitted if, in every scenario for
choosing, it raises at most 5.5% false alarms, and calls the learner with the worse mean score the
better one in at most 0.5% of the datasets. The admitted one with the highest mean power wins. The
rule is applied to all 20 folds, and then to the variance for one fold of each test set. The winner
is confirmed on other scenarios, with the next seed.

Protocols that split the rows anew add a constant to Nadeau and Bengio's overlap. It is the least
that keeps to the same 5.5% under holdout, holdout:5 and kfold:5x2, and is confirmed likewise.
"""

from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from pandas import DataFrame, concat
from sklearn import config_context
from threadpoolctl import threadpool_limits

from benchmarks.paired_candidates import (
    SINGLE,
    Interval,
    OnTestSets,
    Test,
    on_all_folds,
    uncorrected,
    widened,
)
from benchmarks.paired_scenarios import FOR_CHOOSING, FOR_CONFIRMING, GROUPED, Scores, simulate
from regbench.protocols import find_protocol

PROTOCOLS = ("nested-cv", "holdout", "kfold:5", "kfold:5x2")
MOST_FALSE_ALARMS, MOST_CONTRADICTIONS = 5.5, 0.5
ADDED_OVERLAPS = 0.0, 0.05, 0.1, 0.15, 0.2
ALL_FOLDS, ONE_PER_TEST_SET = range(20), range(0, 20, 4)

PARTIAL = {
    **{f"the first {count} folds": range(count) for count in range(5, 20)},
    **{f"one fold of {count} test sets": ONE_PER_TEST_SET[:count] for count in (2, 3, 4)},
    **{
        f"one fold of each, and the first {count}": sorted({*ONE_PER_TEST_SET, *range(count)})
        for count in (2, 4, 8, 12, 16)
    },
    "two folds of each": range(0, 20, 2),
}

Simulated = Mapping[str, tuple[Scores, Scores]]
"""By scenario: the scores of two equal learners, and those of a worse and a better one."""


@dataclass(frozen=True)
class Simulation:
    protocol: str
    datasets: int
    cache: Path | None

    def of(self, scenarios: Iterable[str], seed: int) -> Simulated:
        return {name: self._scores(name, seed) for name in scenarios}

    def _scores(self, name: str, seed: int) -> tuple[Scores, Scores]:
        run = name, self.protocol, self.datasets, seed
        if self.cache is None:
            return simulate(*run)
        file = self.cache / f"{' '.join(map(str, run))}.npz".replace(":", "-")
        if not file.exists():
            equal, unequal = simulate(*run)
            self.cache.mkdir(parents=True, exist_ok=True)
            np.savez(file, equal=astuple(equal), unequal=astuple(unequal))
        with np.load(file) as stored:
            return Scores(*stored["equal"]), Scores(*stored["unequal"])


def rates(test: Test, simulated: Simulated, folds: Sequence[int]) -> DataFrame:
    """Return a test's rates in percent, with a line for each scenario."""
    lines = {}
    for name, (equal, unequal) in simulated.items():
        low, high = test(equal, folds)
        false_alarms = (low > 0) | (high < 0)
        low, high = test(unequal, folds)
        gaps = unequal.first - unequal.second
        seen = gaps[:, folds].mean(axis=1)
        lines[name] = {
            "false alarms": false_alarms.mean(),
            "power": (low > 0).mean(),
            "contradictions": (((low > 0) & (seen < 0)) | ((high < 0) & (seen > 0))).mean(),
            "true gap missed": ((low > gaps.mean()) | (high < gaps.mean())).mean(),
        }
    return 100 * DataFrame(lines).T


def summary(found: DataFrame) -> dict[str, float]:
    return {
        "most false alarms": found["false alarms"].max(),
        "most contradictions": found["contradictions"].max(),
        "mean power": found["power"].mean(),
    }


def choose(tests: Iterable[OnTestSets], simulated: Simulated, folds: Sequence[int]) -> OnTestSets:
    """Apply the rule, and show the strongest test of each kind that keeps its false alarms."""
    found = DataFrame({test: summary(rates(test, simulated, folds)) for test in tests}).T
    sound = found[found["most false alarms"] <= MOST_FALSE_ALARMS]
    if not any(admitted := sound["most contradictions"] <= MOST_CONTRADICTIONS):
        raise SystemExit("No candidate is admitted. Try more --datasets.")
    best = sound["mean power"].groupby(lambda test: test.gaps, sort=False).idxmax()
    show(f"The best of {len(found)} candidates on {len(folds)} folds", sound.loc[list(best)])
    return sound["mean power"][admitted].idxmax()


def as_implemented(protocol: str, scores: Scores, folds: Sequence[int]) -> Interval:
    """Return the intervals of regbench's own code."""
    difference = find_protocol(protocol).difference
    gaps = (scores.first - scores.second)[:, folds]
    low, high = np.transpose([difference(dict(zip(folds, x, strict=True))).interval for x in gaps])
    return low, high


def disagreement(test: Test, simulated: Simulated) -> float:
    """Return the most that regbench's intervals differ from a candidate's, on a few datasets."""
    differences = []
    for equal, _ in simulated.values():
        few = Scores(equal.first[:5], equal.second[:5])
        for folds in ALL_FOLDS, ONE_PER_TEST_SET, *PARTIAL.values():
            ours = as_implemented("nested-cv", few, folds)
            differences.append(np.abs(np.divide(ours, test(few, folds)) - 1).max())
    return max(differences)


def show(title: str, table: DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(float_format='%.1f')}", flush=True)


def show_errors(datasets: int) -> None:
    print("\nMonte Carlo errors in points; in brackets for the costly scenarios")
    for label, rate, count in ("False alarms", 5, datasets), ("Power", 50, datasets / 4):
        error = np.sqrt(rate * (100 - rate) / count)
        print(f"{label} of {rate}%: {error:.2f} ({error * np.sqrt(2):.2f})")


def report_nested_cv(simulation: Simulation, seed: int) -> None:
    choosing = simulation.of(FOR_CHOOSING, seed)
    chosen = choose(on_all_folds(), choosing, ALL_FOLDS)
    chosen = choose([replace(chosen, single=x) for x in SINGLE], choosing, ONE_PER_TEST_SET)
    print(f"\nThe choice is {chosen}")
    print(f"regbench's intervals differ from it by a share of {disagreement(chosen, choosing):.0e}")
    confirming = simulation.of(FOR_CONFIRMING, seed + 1)
    grouped = simulation.of(GROUPED, seed + 1)
    for title, simulated in ("Choosing", choosing), ("Confirming", confirming), ("Groups", grouped):
        for folds in ALL_FOLDS, ONE_PER_TEST_SET:
            show(f"{title}, on {len(folds)} folds", rates(chosen, simulated, folds))
    ungrouped = {**choosing, **confirming}
    parts = {label: summary(rates(chosen, ungrouped, folds)) for label, folds in PARTIAL.items()}
    show("Partial results, in the scenarios without groups", DataFrame(parts).T)


def report_other(simulation: Simulation, seed: int) -> None:
    protocol = find_protocol(simulation.protocol)
    choosing, folds = simulation.of(FOR_CHOOSING, seed), range(protocol.count)
    fold_counts = (20, 5) if protocol.name == "holdout" else (protocol.count,)
    candidates = {
        f"{count} folds, overlap + {added}": summary(
            rates(partial(widened, protocol.overlap + added), choosing, range(count))
        )
        for count in fold_counts
        for added in ADDED_OVERLAPS
    }
    show(f"{protocol.name}: candidates", DataFrame(candidates).T)
    tests = {"regbench": partial(as_implemented, protocol.name), "uncorrected": uncorrected}
    confirming, grouped = simulation.of(FOR_CONFIRMING, seed + 1), simulation.of(GROUPED, seed)
    for title, simulated in ("choosing", choosing), ("confirming", confirming), ("groups", grouped):
        found = {label: rates(test, simulated, folds) for label, test in tests.items()}
        show(f"{protocol.name}: {title}", concat(found, axis=1))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("protocols", nargs="*", help=f"of {', '.join(PROTOCOLS)}; default: all")
    parser.add_argument("--datasets", type=int, help="default: 4000 for nested-cv, else 1000")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, help="keeps the scores; empty it if scenarios change")
    options = parser.parse_args()
    if options.datasets is not None and options.datasets < 2:
        parser.error("--datasets must be 2 or more")
    if options.seed < 0:
        parser.error("--seed must be 0 or more")
    if unknown := [name for name in options.protocols if name not in PROTOCOLS]:
        parser.error(f"there is no design for {unknown[0]}: choose from {', '.join(PROTOCOLS)}")
    for protocol in options.protocols or PROTOCOLS:
        nested = protocol == "nested-cv"
        datasets = options.datasets or (4000 if nested else 1000)
        show_errors(datasets)
        report = report_nested_cv if nested else report_other
        report(Simulation(protocol, datasets, options.cache), options.seed)


if __name__ == "__main__":
    with threadpool_limits(1), config_context(skip_parameter_validation=True):
        main()
