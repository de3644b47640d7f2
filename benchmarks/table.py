"""Times `regbench table` on a store as large as the full reference results.

The scores are made up, and live in a temporary folder. The aim is under two seconds a command.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from regbench.core.cell import Cell, Shape
from regbench.core.records import CellResult, FoldResult, Scores
from regbench.data.sources import find_source
from regbench.papers import load_paper, paper_names
from regbench.protocols import find_protocol
from regbench.results.format import dumps
from regbench.results.resolve import resolve
from regbench.results.store import Store
from regbench.runner.environment import environment

CELLS = 350
FOLDS = 20
REPEATS = 3
COMMANDS = (
    "table --paper cgclr",
    "table --paper cgclr --table all",
    "table --paper anchor-moe --table all --format latex",
    "table",
)


def cells() -> Iterator[Cell]:
    """Every cell of the papers, then some again with another seed."""
    needed = [cell for name in paper_names() for cell in load_paper(name).cells()]
    yield from needed
    yield from (replace(cell, seed=1) for cell in needed[: CELLS - len(needed)])


def made_up(cell: Cell, rng: np.random.Generator) -> CellResult:
    source = find_source(cell.dataset)
    shape = Shape(find_protocol(cell.protocol).training_rows(source), source.columns)
    recipe = resolve(cell, source.identity, shape)

    def scores() -> Scores:
        rmse, nll, nll_z, crps, *rest = rng.uniform(0.5, 1, 10).tolist()
        pit = tuple(rng.integers(50, 200, 20).tolist())
        return Scores(rmse, nll, nll_z, crps, tuple(rest[:3]), tuple(rest[3:]), pit, False)

    folds = {
        fold: FoldResult(
            fold,
            {output: scores() for output in recipe.spec.outputs},
            environment=environment("cpu", ()),
        )
        for fold in range(FOLDS)
    }
    return CellResult(recipe.cell, recipe.fingerprint, shape, folds=folds)


def seconds(command: list[str]) -> tuple[float, float]:
    """CPU time and time by the clock, start-up included."""
    cpu, clock = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run([sys.executable, "-m", "regbench", *command], check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu, time.perf_counter() - clock


def main() -> None:
    with TemporaryDirectory() as folder:
        store, rng = Store(Path(folder)), np.random.default_rng(0)
        for cell_result in (made_up(cell, rng) for cell in cells()):
            path = store.path(cell_result.cell)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(dumps(cell_result), encoding="utf-8")
        print(f"{len(store.paths())} cells of {FOLDS} folds; the best of {REPEATS} runs")
        print("CPU s  clock s  command")
        for command in COMMANDS:
            runs = [seconds([*command.split(), "--results", folder]) for _ in range(REPEATS)]
            cpu, clock = np.min(runs, axis=0)
            print(f"{cpu:5.2f}  {clock:7.2f}  regbench {command}")


if __name__ == "__main__":
    main()
