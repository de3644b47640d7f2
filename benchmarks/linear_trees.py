"""PILOT and LDT against scikit-learn's plain regression tree, at depth 6 on `electrical`.

    python benchmarks/linear_trees.py [--profile]

One thread, CPU time, the best of several interleaved rounds. The larger tables repeat the rows
with a little noise, so that their values stay distinct and there is as much to sort and search.
"""

import cProfile
import pstats
import sys
import time

import numpy as np
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from regbench.data.sources import find_source
from regbench.models import PILOT
from regbench.models.clusterwise.ldt import LDT

MODELS = {
    "plain tree": DecisionTreeRegressor(max_depth=6, random_state=0),
    "pilot": PILOT(max_depth=6),
    "ldt": LDT(max_depth=6),
}


def repeated(table, times):
    copies = np.tile(table, (times, 1))
    noisy = np.random.default_rng(0).normal(copies, 0.01 * table.std(axis=0))
    rows = table if times == 1 else noisy
    return np.ascontiguousarray(rows[:, :-1]), rows[:, -1]


def fit_seconds(model, rows):
    start = time.process_time()
    model.fit(*rows)
    return time.process_time() - start


def main():
    data = find_source("electrical").load()
    table = np.column_stack([data.X, data.y])[np.arange(len(data.y)) % 5 > 0]
    print(f"{'rows':>6} {'model':<10} {'ms':>6} {'x plain tree':>13} {'x time per row':>15}")
    for times in (1, 3, 10):
        rows = repeated(table, times)
        rounds = [[fit_seconds(model, rows) for model in MODELS.values()] for _ in range(4)]
        seconds = np.min(rounds, axis=0)
        if times == 1:
            smallest = seconds
        for name, own, growth in zip(MODELS, seconds, seconds / smallest / times, strict=True):
            ratio = own / seconds[0]
            print(f"{len(rows[1]):>6} {name:<10} {1e3 * own:>6.0f} {ratio:>13.2f} {growth:>15.2f}")
    if "--profile" in sys.argv:
        for name in ("pilot", "ldt"):
            with cProfile.Profile(time.process_time) as profile:
                MODELS[name].fit(*rows)
            pstats.Stats(profile).strip_dirs().sort_stats("tottime").print_stats(5)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
