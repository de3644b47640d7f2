"""Folds done and time left, on standard error: a bar on a terminal, plain lines elsewhere."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from regbench.core.cell import Cell
from regbench.core.records import FoldResult
from regbench.runner.estimates import TimeLeft


def duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


@contextmanager
def show_progress(
    cells: Sequence[Cell], costs: Sequence[float], workers: int, quiet: bool = False
) -> Iterator[Callable[[int, FoldResult], None]]:
    """Show progress for tasks with these cells and costs. Yield a function to report each."""
    console = Console(
        stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False, soft_wrap=True
    )
    weights = [max(cost, 0.1) for cost in costs]
    total, start, done, spent = sum(weights), time.monotonic(), 0, 0.0
    names = [repr(cell) for cell in cells]
    time_left = TimeLeft(names, costs, workers)
    columns = BarColumn(), TextColumn("{task.description}", markup=False)

    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        line = bar.add_task(f"0/{len(costs)} folds", total=total)

        def advance(position: int, result: FoldResult) -> None:
            nonlocal done, spent
            done, spent = done + 1, spent + weights[position]
            cell = cells[position]
            left = time_left.after(names[position], result.fit_seconds, time.monotonic() - start)
            status = f"{done}/{len(costs)} folds, about {duration(left)} left"
            bar.update(line, completed=spent, description=f"{status}: {cell}")
            if result.error:
                console.print(f"Fold {result.fold} of {cell} failed: {result.error}")
            elif not console.is_terminal:
                console.print(f"{status}: fold {result.fold} of {cell}, {result.fit_seconds:.1f} s")

        yield advance
