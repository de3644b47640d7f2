"""From the names that a user gives to the cells that they mean."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from regbench.cells.lookup import Results, stored_dataset_name
from regbench.core.cell import Cell, Settings
from regbench.core.choices import Budget, Protocol
from regbench.core.errors import UsageError, unknown
from regbench.core.results import Experiment
from regbench.data.sources import catalogue_entries, identity_today
from regbench.models.adapter import is_probabilistic
from regbench.models.external import is_external
from regbench.models.registry import find_spec
from regbench.papers import row_cell

Name = str | Path | type
Names = Name | Iterable[Name]
"""One name or several. A model may also be given as a class that can be imported."""


def listed(names: Names | None) -> list[str]:
    if isinstance(names, Iterable) and not isinstance(names, str):
        return list(dict.fromkeys(map(_as_text, names)))
    return [] if names is None else [_as_text(names)]


def is_row(model: str) -> bool:
    return "/" in model and not is_external(model)


def model_cell(model: str, dataset: str, protocol: Protocol) -> Cell:
    """`model` is a built-in's name, a user's class, or a paper's row such as `cgclr/small`."""
    if is_row(model):
        return replace(row_cell(model, dataset), protocol=protocol)
    return Cell(dataset, protocol, model)


def default_protocol(models: Sequence[str]) -> Protocol:
    """`holdout` when every model is probabilistic. A user's model is imported to find out."""
    specs = (find_spec(model_cell(model, "", "holdout").model) for model in models)
    answers = (
        is_probabilistic(s.load()) if is_external(s.name) else s.probabilistic for s in specs
    )
    return "holdout" if all(answers) else "nested-cv"


def with_settings(cells: Sequence[Cell], settings: Settings) -> list[Cell]:
    """Pin each setting in the models that have it. One that none has is refused."""
    if not settings:
        return list(cells)
    known = {
        model: list(settings) if is_external(model) else find_spec(model).setting_names
        for model in dict.fromkeys(cell.model for cell in cells)
    }
    offered = [name for names in known.values() for name in names]
    for name in settings:
        if name not in offered:
            raise unknown(f"setting of {', '.join(known)}", name, offered)
    pins = {model: {n: v for n, v in settings.items() if n in known[model]} for model in known}
    return [replace(cell, settings={**cell.settings, **pins[cell.model]}) for cell in cells]


def stored_cells(
    results: Results,
    datasets: Sequence[str],
    models: Sequence[str],
    protocol: Protocol | None = None,
    settings: Settings | None = None,
    budget: Budget = "lean",
    seed: int = 0,
) -> list[Cell]:
    """Each model on each dataset, for a reader. No model is imported, and no data is read.

    Without a protocol it takes the one under which more of the cells are stored.
    """
    names = stored_datasets(results, datasets)

    def under(protocol: Protocol) -> list[Cell]:
        cells = [model_cell(model, dataset, protocol) for dataset in names for model in models]
        return [
            replace(cell, budget=budget, seed=seed) for cell in with_settings(cells, settings or {})
        ]

    def stored(cells: list[Cell]) -> tuple[int, int]:
        found = [each for each in map(results.find, cells) if each.state != "missing"]
        return sum(not each.from_reference for each in found), len(found)

    if protocol:
        return under(protocol)
    usual = default_protocol([model for model in models if not is_external(model)])
    other: Protocol = "nested-cv" if usual == "holdout" else "holdout"
    return max(under(usual), under(other), key=stored)


def stored_datasets(results: Results, names: Sequence[str]) -> list[str]:
    """What results call these datasets. A user's file stands for each of its stored targets."""
    shipped = [entry.name for entry in catalogue_entries()]
    if all(name in shipped for name in names):
        return list(names)
    stored = [answer.experiment for answer in results.answers() if answer.experiment]
    known = sorted({*shipped, *(experiment.cell.dataset for experiment in stored)})
    found = []
    for name in names:
        file = stored_dataset_name(name)
        targets = [each for each in known if each == file or each.startswith(f"{file}:")]
        if not targets:
            raise unknown("dataset", name, known)
        _check_same_file(name, [each for each in stored if each.cell.dataset in targets])
        found += targets
    return found


def _check_same_file(name: str, experiments: Sequence[Experiment]) -> None:
    """Results know a file by its name, which another file may share."""
    path = Path(name if Path(name).is_file() else name.rpartition(":")[0]).absolute()
    for experiment in experiments if path.is_file() else ():
        origin = experiment.origin
        if origin.get("dataset", str(path)) != str(path):
            identity = identity_today(experiment.cell.dataset, {**origin, "dataset": str(path)})
            if identity != experiment.fingerprint.dataset:
                raise UsageError(
                    f"The result of {experiment.cell} is for {origin['dataset']}, which differs "
                    f"from {path}. Rename one file, or give each its own --results directory."
                )


def _as_text(name: Name) -> str:
    if isinstance(name, str | Path):
        return str(name)
    if isinstance(name, type) and name.__module__ != "__main__" and "<" not in name.__qualname__:
        return f"{name.__module__}:{name.__name__}"
    raise UsageError(
        f"Give a name or an importable class, not {name!r}. Workers must be able to load a model: "
        "save its class in a file, name it as 'file.py:Class', and give its settings as `params`."
    )
