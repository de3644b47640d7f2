"""What the runner costs: two workers against two bare processes, and its own time per fold.

The aims are 90% of the bare throughput and under 20 ms a fold. It needs two idle cores.
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

from regbench.api.run import plan
from regbench.protocols.nested_cv import NestedCV
from regbench.request.options.commands import RunOptions
from regbench.results.store import Store
from regbench.runner.execute import Execution, execute

BARE = """
import sys
from regbench.core.digests import fold_seed
from regbench.protocols import find_protocol
from regbench.data.sources import find_source
from regbench.models import CGCLR

epochs, *folds = map(int, sys.argv[1:])
data = find_source("diabetes").load()
for fold in (find_protocol("nested-cv").folds(data)[number] for number in folds):
    seed = fold_seed(0, "diabetes", fold.number)
    model = CGCLR(epochs=epochs, patience=epochs, random_state=seed)
    rows = (fold.train, fold.validation)
    model.fit(*(part[each] for each in rows for part in (data.X, data.y)))
    model.predict(data.X[fold.test])
"""
FOLDS = NestedCV.count
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def bare(epochs: int, folds: int = FOLDS) -> None:
    commands = (
        [sys.executable, "-c", BARE, *map(str, (epochs, *range(first, folds, 2)))]
        for first in (0, 1)
    )
    processes = [subprocess.Popen(command, env=os.environ | ONE_THREAD) for command in commands]
    if [process.wait() for process in processes] != [0, 0]:
        sys.exit("A bare process failed.")


def runner(epochs: int) -> None:
    with TemporaryDirectory() as results:
        command = f"run --dataset diabetes --model cgclr --jobs 2 --results {results}"
        equal_folds = f"--param epochs={epochs} --param patience={epochs}"
        line = [sys.executable, "-m", "regbench", *command.split(), *equal_folds.split()]
        subprocess.run(line, check=True, capture_output=True)


def empty_folds(cells: int) -> None:
    """The `mean` model on one worker: splitting, messages, scoring and storing are all there is."""
    with TemporaryDirectory() as results:
        jobs = plan(RunOptions("diabetes", "mean", seed=range(cells), results=results)).jobs
        if execute(jobs, Store(results), Execution(jobs=1, quiet=True)):
            sys.exit("A fold failed.")


def seconds(work: Callable[[], None]) -> tuple[float, float]:
    """By the clock and in CPU time, child processes and their start-up included."""
    clock, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - clock, sum(os.times()[:4]) - cpu


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=10_000, help="of each CG-CLR fold")
    parser.add_argument("--cells", type=int, default=30, help="of 20 folds of `mean`")
    options = parser.parse_args()

    bare(1, folds=1)  # Fills the cache of compiled code.
    without, through = (seconds(partial(way, options.epochs)) for way in (bare, runner))
    empty_folds(1)
    few, many = (seconds(partial(empty_folds, cells)) for cells in (1, 1 + options.cells))
    shares = [a / b for a, b in zip(without, through, strict=True)]
    costs = [1000 * (b - a) / (FOLDS * options.cells) for a, b in zip(few, many, strict=True)]

    print(f"{'':34}{'clock':>8}{'CPU':>8}")
    for label, style, figures in (
        ("20 folds, two bare processes (s)", ".1f", without),
        ("20 folds, two workers (s)", ".1f", through),
        ("Share of the bare throughput", ".0%", shares),
        ("The runner's cost per fold (ms)", ".1f", costs),
    ):
        print(f"{label:34}" + "".join(f"{figure:8{style}}" for figure in figures))


if __name__ == "__main__":
    main()
