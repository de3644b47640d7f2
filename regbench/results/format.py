"""Writes and reads a cell's result as JSON, one fold to a line. See docs/reference/formats.md."""

import json
from collections.abc import Iterator
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.core.records import LEVELS, PIT_BINS, CellResult, FoldResult
from regbench.scoring.revisions import with_revisions

FORMAT = 3
"""The current format. Each only adds fields that have defaults, so one reader serves them all."""

# Only a container takes a config, which it passes down to the dataclasses inside.
_CELL_RESULT = TypeAdapter(tuple[CellResult], config=ConfigDict(allow_inf_nan=False))


def _fields(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record)}


_compact = partial(json.dumps, separators=(",", ":"), default=_fields)


class DamagedFile(UsageError):
    """A result file that cannot be read as what its name says it is."""

    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(
            f"{path} is damaged ({fault}). `regbench run` sets it aside and reruns it."
        )
        self.path, self.fault = path, fault


def dumps(cell_result: CellResult) -> str:
    """Return the result as JSON. What folds repeat is listed once, and they give its position."""
    document = _fields(cell_result)
    document["origin"] = cell_result.origin.as_strings()
    shared: dict[str, dict[str, int]] = {"environments": {}, "imports": {}, "candidates": {}}

    def position(kind: str, value: object) -> int:
        return shared[kind].setdefault(_compact(value), len(shared[kind]))

    folds = []
    for _, result in sorted(document.pop("folds").items()):
        fold = {each.name: getattr(result, each.name) for each in fields(FoldResult)}
        fold["environment"] = position("environments", result.environment)
        fold["imports"] = position("imports", result.imports)
        fold["trials"] = [
            [position("candidates", each.settings), each.loss, each.cpu_seconds]
            + ([] if each.dropped_after is None else [each.dropped_after])
            for each in result.trials
        ]
        folds.append(_compact(fold))
    head = {name: _compact(value) for name, value in {"format": FORMAT, **document}.items()}
    head |= {kind: f"[{','.join(texts)}]" for kind, texts in shared.items()}
    opening = "".join(f'"{name}": {text},\n' for name, text in head.items())
    lines = ",\n".join(folds)
    return f'{{\n{opening}"folds": [\n{lines}\n]}}\n'


def loads(content: bytes, path: Path) -> CellResult:
    """Parse and validate a result file's content. `path` is used only in error messages."""
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise DamagedFile(path, "not complete JSON") from None
    version = document.get("format") if isinstance(document, dict) else None
    if not isinstance(version, int) or version < 1:
        raise DamagedFile(path, "it has no format number")
    if version > FORMAT:
        raise UsageError(
            f"{path} has result format {version}, and this regbench reads up to {FORMAT}. "
            "Upgrade regbench, or choose another --results directory."
        )
    try:
        cell_result = _cell_result(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:]))
        raise DamagedFile(path, f"{place}: {first['msg']}") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise DamagedFile(path, "a field is missing or of the wrong kind") from None
    if len(cell_result.folds) < len(document["folds"]):
        raise DamagedFile(path, "a fold is listed twice")
    if fault := next(_faults(cell_result), None):
        raise DamagedFile(path, fault)
    return with_revisions(cell_result)


def _cell_result(document: dict[str, Any]) -> CellResult:
    folds = {fold["fold"]: _fold(fold, document) for fold in document["folds"]}
    origin = Origin.from_strings(document.get("origin", {}))
    return _CELL_RESULT.validate_python([{**document, "origin": origin, "folds": folds}])[0]


def _fold(fold: dict[str, Any], document: dict[str, Any]) -> dict[str, Any]:
    whole = {**fold, "environment": document["environments"][fold["environment"]]}
    if document["format"] == 1:
        return whole
    trials = [
        {"settings": document["candidates"][position], "loss": loss, "cpu_seconds": seconds}
        | {"dropped_after": steps[0] if steps else None}
        for position, loss, seconds, *steps in fold["trials"]
    ]
    return {**whole, "imports": document["imports"][fold["imports"]], "trials": trials}


def _faults(cell_result: CellResult) -> Iterator[str]:
    """Yield each inconsistency in a result that its types alone do not rule out."""
    if any(number not in range(cell_result.fold_count) for number in cell_result.folds):
        yield "a fold's number is out of range"
    outputs = cell_result.outputs
    for result in cell_result.done:
        if not result.scores:
            yield f"fold {result.fold} has no scores"
        if list(result.scores) != outputs:
            yield "its folds have different outputs"
        for scores in result.scores.values():
            lengths = len(scores.coverage), len(scores.width), len(scores.pit)
            if scores.rmse < 0 or lengths != (len(LEVELS), len(LEVELS), PIT_BINS):
                yield f"fold {result.fold} has impossible scores"
