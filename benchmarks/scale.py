"""How time and memory grow with a table's rows, and with the experiments in a results directory.

It needs the conduct dataset, and Linux for the memory figures. Stored scores are made up.
"""

import os
import re
import subprocess
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pyarrow
from pyarrow.csv import write_csv
from table import made_up

from regbench.data.sources import find_source
from regbench.papers import load_paper, paper_names
from regbench.results.format import dumps
from regbench.results.store import Store

ONE_FOLD = "--model cgclr --param epochs=3 --folds 1"
READERS = ("status", "export", "table --paper cgclr", "run --paper cgclr --dry-run")


def measure(label: str, command: str, folder: Path) -> None:
    """Prints a command's CPU time, and the peak resident memory of each of its processes."""
    cpu = sum(os.times()[2:4])
    line = [sys.executable, "-m", "regbench", *command.split(), "--results", "results"]
    with (folder / "log").open("w") as log:
        driver = psutil.Popen(line, cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
    peaks = {}
    while driver.poll() is None:
        with suppress(psutil.Error, OSError):
            for process in (driver, *driver.children()):
                status = Path(f"/proc/{process.pid}/status").read_text()
                if peak := re.search(r"VmHWM:\s+(\d+) kB", status):
                    peaks[process.pid] = int(peak[1]) * 1024 / 1e6
        time.sleep(0.05)
    if driver.returncode:
        sys.exit((folder / "log").read_text())
    cpu, own = sum(os.times()[2:4]) - cpu, peaks.pop(driver.pid)
    worker = f"{max(peaks.values()):.0f}" if peaks else ""
    print(f"{cpu:6.1f} {own:10.0f} {worker:>10}  {label}", flush=True)


def rows(folder: Path) -> None:
    """The copies keep k fixed, because the default number of rules grows with the rows."""
    measure("conduct", f"run --dataset conduct {ONE_FOLD}", folder)
    data = find_source("conduct").load()
    for copies in (1, 10):
        columns = np.tile(np.vstack([data.X.T, data.y]), copies)
        table = pyarrow.table(list(columns), [*data.features, "target"])
        write_csv(table, folder / f"{copies}.csv")
        command = f"run --dataset {copies}.csv --target target {ONE_FOLD} --param k=32"
        measure(f"a CSV file of {len(table):,} rows", command, folder)


def cell_results(folder: Path) -> None:
    """The papers' cells, under as many seeds as it takes."""
    store, rng = Store(folder / "results"), np.random.default_rng(0)
    needed = (made_up(cell, rng) for name in paper_names() for cell in load_paper(name).cells())
    distinct = {store.path(each.cell): each for each in needed}.values()
    seeded = (replace(e, cell=replace(e.cell, seed=seed)) for seed in count() for e in distinct)
    for size in (1_000, 10_000):
        for cell_result in islice(seeded, size - len(store.paths())):
            path = store.path(cell_result.cell)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(dumps(cell_result))
        for command in READERS:
            measure(f"{size:,} experiments: {command}", command, folder)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("rows", "experiments"))
    only = parser.parse_args().only
    print(" CPU s  driver MB  worker MB")
    for part in (rows, cell_results):
        if only in (None, part.__name__):
            with TemporaryDirectory() as folder:
                part(Path(folder))


if __name__ == "__main__":
    main()
