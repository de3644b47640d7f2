"""An experiment as JSON text, one fold to a line. docs/results.md describes the format."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from regbench.core.choices import FOLDS
from regbench.core.errors import UsageError
from regbench.core.results import LEVELS, PIT_BINS, Experiment

FORMAT = 1

# Only a container takes a config, which it passes down to the dataclasses inside.
_EXPERIMENT = TypeAdapter(tuple[Experiment], config=ConfigDict(allow_inf_nan=False))
_compact = partial(json.dumps, separators=(",", ":"), default=vars)


class DamagedFile(UsageError):
    """A result file that cannot be read as what its name says it is."""

    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(
            f"{path} is damaged ({fault}). `regbench run` sets it aside and reruns it."
        )
        self.path, self.fault = path, fault


def dumps(experiment: Experiment) -> str:
    document = dict(vars(experiment))
    folds = [dict(vars(fold)) for _, fold in sorted(document.pop("folds").items())]
    environments: list[dict[str, str]] = []
    for fold in folds:
        if fold["environment"] not in environments:
            environments.append(fold["environment"])
        fold["environment"] = environments.index(fold["environment"])
    head = {"format": FORMAT, **document, "environments": environments}
    fields = "".join(f'"{name}": {_compact(value)},\n' for name, value in head.items())
    lines = ",\n".join(map(_compact, folds))
    return f'{{\n{fields}"folds": [\n{lines}\n]}}\n'


def loads(content: bytes, path: Path) -> Experiment:
    """`path` is for the error's message."""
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
        experiment = _experiment(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:]))
        raise DamagedFile(path, f"{place}: {first['msg']}") from None
    except (LookupError, TypeError):
        raise DamagedFile(path, "a field is missing or of the wrong kind") from None
    if len(experiment.folds) < len(document["folds"]):
        raise DamagedFile(path, "a fold is listed twice")
    for fault in _faults(experiment):
        raise DamagedFile(path, fault)
    return experiment


def _experiment(document: dict[str, Any]) -> Experiment:
    environments = document["environments"]
    folds = {
        fold["fold"]: {**fold, "environment": environments[fold["environment"]]}
        for fold in document["folds"]
    }
    return _EXPERIMENT.validate_python([{**document, "folds": folds}])[0]


def _faults(experiment: Experiment) -> Iterator[str]:
    """What the types alone do not rule out."""
    if any(number not in range(FOLDS) for number in experiment.folds):
        yield "a fold's number is out of range"
    outputs = experiment.outputs
    for result in experiment.done:
        if not result.scores:
            yield f"fold {result.fold} has no scores"
        if list(result.scores) != outputs:
            yield "its folds have different outputs"
        for scores in result.scores.values():
            lengths = len(scores.coverage), len(scores.width), len(scores.pit)
            if scores.rmse < 0 or lengths != (len(LEVELS), len(LEVELS), PIT_BINS):
                yield f"fold {result.fold} has impossible scores"
