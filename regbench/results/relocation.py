"""Where a stored result's files are today, if its project has been copied or moved."""

import os
from pathlib import Path

from regbench.core.origin import Origin


def relocated(origin: Origin, results: Path, result: Path) -> Origin:
    """Bring the origin of the file `result`, which is in the directory `results`, up to date."""
    for kind in ("dataset", "catalogue", "model", "splits"):
        if file := origin.file(kind):
            if origin.results and origin.project:
                today = _moved_along(file, origin.project, origin.results, results.resolve())
            else:
                today = _guessed(file, results.resolve(), result.resolve())
            origin = origin.with_file(kind, today)
    return origin


def _moved_along(file: Path, project: Path, first: Path, results: Path) -> Path:
    """Follow a file whose results have moved from the directory `first` to `results`."""
    if first == results or first.anchor != file.anchor:
        return file
    if file.is_relative_to(project) and first.is_relative_to(project):
        inner = first.relative_to(project).parts
        if results.parts[len(results.parts) - len(inner) :] == inner:
            # The whole project has moved. If it lacks the file, the first one's does not stand in.
            return Path(
                *results.parts[: len(results.parts) - len(inner)], file.relative_to(project)
            )
    alongside = Path(os.path.normpath(results / os.path.relpath(file, first)))
    return alongside if alongside.is_file() else file


def _guessed(file: Path, results: Path, result: Path) -> Path:
    """Guess where a file is today, for format 1, which does not record where its results were.

    A project is taken for a copy of another if that has the same result in the same place, or no
    longer has the file.
    """
    for project in results.parents[:3]:
        if file.is_relative_to(project):
            break
        for first in reversed(file.parents):
            twin = project / file.relative_to(first)
            copied = (first / result.relative_to(project)).exists()
            if (copied and first.name) or (twin.is_file() and not file.exists()):
                return twin
    return file
