"""Describes the hardware, the software and the time that stored results record."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from regbench.core.records import CellResult, FoldResult, on_unlike_machines
from regbench.report.citing.prose import series
from regbench.report.table import printable
from regbench.report.wording import decimals_for

_NOT_SOFTWARE = ("system", "processor", "generation", "device", "gpu", "data", "encoding")


def on_compute(subject: str, results: Sequence[CellResult]) -> Iterator[str]:
    """Say how long some runs took, on what, and with which versions. `subject` names the runs."""
    folds = _folds(results)
    processors = series(_processor(fold.environment) for fold in folds)
    cpu_time = _duration(sum(fold.cpu_seconds for fold in folds))
    yield f"{subject} took {cpu_time} of CPU time to tune and fit, on {processors}."
    if on_gpu := [fold for fold in folds if fold.on_gpu]:
        gpus = series(printable(fold.environment.get("gpu", "not named")) for fold in on_gpu)
        clock_time = _duration(sum(fold.fit_seconds for fold in on_gpu))
        yield f"The folds that ran on a GPU ({gpus}) took {clock_time} by the clock."
    if versions := _versions(folds):
        yield f"Their environment had {series(versions)}."


def on_unlike_times(results: Sequence[CellResult]) -> Iterator[str]:
    if on_unlike_machines(_folds(results)):
        yield "Since the hardware differed, the models' times are not comparable."


def _folds(results: Iterable[CellResult]) -> list[FoldResult]:
    """List each fit once, although several rows may read its outputs."""
    distinct = {repr(each.cell): each for each in results}
    return [fold for each in distinct.values() for fold in each.done]


def _processor(environment: Mapping[str, str]) -> str:
    name = environment.get("processor") or "an unnamed processor"
    details = "; ".join(filter(None, map(environment.get, ("generation", "system"))))
    return printable(f"{name} ({details.replace(',', '')})" if details else name)


def _versions(folds: Sequence[FoldResult]) -> list[str]:
    """List the recorded libraries, with those that a user's model imported, and their versions."""
    versions: dict[str, set[str]] = {}
    for fold in folds:
        for name, version in {**fold.environment, **fold.imports.packages}.items():
            if name not in _NOT_SOFTWARE:
                versions.setdefault("Python" if name == "python" else name, set()).add(version)
    return [printable(f"{name} {' or '.join(sorted(each))}") for name, each in versions.items()]


def _duration(seconds: float) -> str:
    unit, size = "seconds", 1
    if seconds >= 2 * 3600:
        unit, size = "hours", 3600
    elif seconds >= 2 * 60:
        unit, size = "minutes", 60
    return f"{seconds / size:,.{decimals_for(seconds / size, 2)}f} {unit}"
