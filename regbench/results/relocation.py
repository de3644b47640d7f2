"""Where a stored result's files are today, if its project has been copied or moved."""

import os
from collections.abc import Mapping
from pathlib import Path

FILES = ("dataset", "catalogue", "model", "splits")
"""The keys of an origin that hold a path. A model's is followed by a colon and its class."""


def here(results: Path) -> dict[str, str]:
    """What a result records besides its files' paths, for `relocated` to go by."""
    return {"project": str(Path.cwd()), "results": str(results.resolve())}


def file_of(origin: Mapping[str, str], kind: str) -> Path | None:
    if kind not in origin:
        return None
    return Path(origin[kind].rpartition(":")[0] if kind == "model" else origin[kind])


def relocated(origin: Mapping[str, str], results: Path, result: Path) -> dict[str, str]:
    """The origin of the file `result`, which is in the directory `results`."""
    found = dict(origin)
    for kind in FILES:
        if file := file_of(origin, kind):
            if "results" in origin:
                today = _moved_along(file, origin, results.resolve())
            else:
                today = _guessed(file, results.resolve(), result.resolve())
            found[kind] = str(today) + origin[kind].removeprefix(str(file))
    return found


def _moved_along(file: Path, origin: Mapping[str, str], results: Path) -> Path:
    first, project = Path(origin["results"]), Path(origin["project"])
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
    """Format 1 does not say where its results were.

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
