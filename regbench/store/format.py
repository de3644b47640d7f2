"""An experiment as JSON text, one fold to a line. docs/results.md describes the format."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from regbench.core.choices import FOLDS
from regbench.core.errors import UsageError
from regbench.core.results import Experiment

FORMAT = 1

_EXPERIMENT = TypeAdapter(tuple[Experiment], config=ConfigDict(allow_inf_nan=False))
_compact = partial(json.dumps, separators=(",", ":"), allow_nan=False)


class DamagedFile(UsageError):
    """A result file that cannot be read as what its name says it is."""

    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(
            f"{path} is damaged ({fault}). `regbench run` sets it aside and reruns it."
        )
        self.path, self.fault = path, fault


def dumps(experiment: Experiment) -> str:
    document = asdict(experiment)
    folds = [fold for _, fold in sorted(document.pop("folds").items())]
    environments: list[dict[str, str]] = []
    for fold in folds:
        if fold["environment"] not in environments:
            environments.append(fold["environment"])
        fold["environment"] = environments.index(fold["environment"])
    head = {"format": FORMAT, **document, "environments": environments}
    fields = "".join(f'"{name}": {_compact(value)},\n' for name, value in head.items())
    lines = ",\n".join(map(_compact, folds))
    return f'{{\n{fields}"folds": [\n{lines}\n]}}\n'


def read(path: Path) -> Experiment:
    try:
        document = json.loads(path.read_bytes())
        if document["format"] > FORMAT:
            raise UsageError(
                f"{path} has result format {document['format']}, and this regbench reads up to "
                f"{FORMAT}. Upgrade regbench, or choose another --results directory."
            )
        environments = document["environments"]
        document["folds"] = {
            fold["fold"]: {**fold, "environment": environments[fold["environment"]]}
            for fold in document["folds"]
        }
        (experiment,) = _EXPERIMENT.validate_python([document])
    except UsageError:
        raise
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:]))
        raise DamagedFile(path, f"{place}: {first['msg']}") from None
    except (LookupError, TypeError):
        raise DamagedFile(path, "a field is missing or of the wrong kind") from None
    except (ValueError, RecursionError):
        raise DamagedFile(path, "not complete JSON") from None
    if any(number not in range(FOLDS) for number in experiment.folds):
        raise DamagedFile(path, "a fold's number is out of range")
    if any(not fold.scores or list(fold.scores) != experiment.outputs for fold in experiment.done):
        raise DamagedFile(path, "a fold lacks scores")
    return experiment
