"""Stands for a model that regbench knows only by the forecasts that were imported."""

import re
from dataclasses import dataclass

from regbench.core.cell import Settings
from regbench.core.errors import UsageError
from regbench.models.external import is_external
from regbench.models.spec import ModelSpec
from regbench.models.specs import registered


@dataclass(frozen=True)
class ImportedSpec(ModelSpec):
    """An imported model's spec. It has no code, so only its data and folds can make it stale."""

    @property
    def defaults(self) -> Settings:
        return {}

    @property
    def setting_names(self) -> list[str]:
        return []


def imported_spec(name: str) -> ImportedSpec:
    return ImportedSpec(name, "", "Forecasts made elsewhere", lambda *_: 0.0, revision="imported")


def names_no_code(name: str) -> bool:
    """Return whether a name is neither a built-in model's nor that of a user's class."""
    return name not in registered() and not is_external(name)


def check_name(name: str) -> None:
    """Refuse a name that --model could not take, or that a reader would take for a built-in's."""
    if is_external(name) or not re.fullmatch(r"\w(?:[\w .+-]*[\w+])?", name):
        raise UsageError(
            f"Forecasts cannot be called {name!r}. Use letters, digits, spaces and . _ + -, as in "
            "--as my-gam. In a table, --label gives a row any text."
        )
    for spec in registered().values():
        if name.casefold() in (spec.name, spec.title.casefold()):
            taken = "the name"
        elif len(spec.outputs) > 1 and name in spec.outputs:
            taken = "an output"
        else:
            continue
        raise UsageError(
            f"{name} is {taken} of the built-in model {spec.name}. "
            f"Choose another name, such as my-{name.replace(' ', '-')}."
        )
