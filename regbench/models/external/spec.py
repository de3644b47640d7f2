"""The spec of a user's model, which the planner, the workers and the tables all use."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from numbers import Integral
from pathlib import Path
from typing import Any

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.core.errors import UsageError, unknown
from regbench.core.origin import Origin
from regbench.core.records import Imports
from regbench.core.schema import Schema
from regbench.models import inspection
from regbench.models.external import edits, imports, training
from regbench.models.external.importer import Importer, LocalFile
from regbench.models.external.source import byte_hash
from regbench.models.seeds import has_seed
from regbench.models.selection import takes_frame
from regbench.models.spec import Checksum, ModelSpec

_DECLARATIONS = ("tuning_grid", "search_space", "depends_on", "takes_frame")
"""The attributes that are read from an instance itself, so that a copy need not keep them."""


def _unknown_cost(*_: object) -> float:
    return 0.0


@dataclass(frozen=True)
class ExternalSpec(ModelSpec):
    """The spec of a user's model. Its revision hashes its source, with its defaults and grid."""

    is_external = True

    summary: str = "A model from outside regbench"
    cost: Callable[..., float] = field(default=_unknown_cost, repr=False)
    file: Path | None = None
    source: bytes | None = None
    """The file as it was read."""
    released_revision: str = ""
    """What format 1 recorded: a hash of the bytes, comments and all."""
    absent: bool = False
    """Whether the model cannot be found, so that no edit of it can be seen."""

    @property
    def defaults(self) -> Settings:
        return {}

    @property
    def setting_names(self) -> list[str]:
        with self.opened() as model:
            if isinstance(model, Cloner):
                return model.setting_names
            return inspection.setting_names(model)

    @property
    def takes_any_setting(self) -> bool:
        with self.opened() as model:
            is_instance = isinstance(model, Cloner)
            if is_instance and not hasattr(model.instance, "set_params"):
                return False
            return inspection.takes_any_keyword(type(model.instance) if is_instance else model)

    def load(self) -> Any:
        with self.opened() as model:
            return model

    @contextmanager
    def opened(self) -> Iterator[Any]:
        """Yield its class, or a `Cloner` for an instance. Its modules exist only in the block."""
        with self.importer.active():
            model = self._import()
            if not (hasattr(model, "fit") and hasattr(model, "predict")):
                raise UsageError(f"{self.name} is not a regressor: it needs `fit` and `predict`.")
            yield model if isinstance(model, type) else Cloner(model)

    def declared(self) -> tuple[Sequence[Mapping[str, Any]], Sequence[Mapping[str, Any]]]:
        with self.opened() as model:
            grids, spaces = (
                _alternatives(_holder(model), each) for each in ("tuning_grid", "search_space")
            )
        return grids or [{}], spaces

    def step_limit(self, settings: Settings) -> Mapping[str, int]:
        with self.opened() as model_class:
            model = model_class(**settings)
        if (name := getattr(model, "race_limit", None)) is None:
            return {}
        steps = settings.get(name, getattr(model, name, None)) if isinstance(name, str) else None
        if not isinstance(steps, Integral) or int(steps) < 1:
            raise UsageError(
                f"The race_limit of {self.name} must name a setting that is a whole number of "
                'epochs or trees, and is kept in an attribute, as race_limit = "epochs" does.'
            )
        return {name: int(steps)}

    def predicts_distribution(self) -> bool:
        with self.opened() as model:
            return inspection.is_probabilistic(_holder(model))

    @property
    def origin(self) -> Origin:
        return Origin(model=self.ref.at(self.file) if self.file else None)

    @property
    def same_code(self) -> Collection[str]:
        return [self.released_revision] if self.released_revision else []

    def changes(self, used: Imports, origin: Origin, checksum: Checksum) -> list[str]:
        changes = list(imports.package_changes(used.packages))
        if self.absent:
            return changes
        if self.file:
            sources = {n: code for n, code in used.sources.items() if n != self.file.name}
            places = self.file.parent, (origin.file("model") or Path()).parent, ".."
        else:
            sources, places = dict(used.sources), (Path.cwd(), origin.project or Path(), "")
        return [
            *imports.file_changes(sources, imports.source_checksum, *places),
            *imports.file_changes(used.files, checksum, *places),
            *changes,
        ]

    def dependencies(self) -> list[Path]:
        """Return the files that the model names in `depends_on`, from its own folder."""
        with self.opened() as model:
            declared = getattr(_holder(model), "depends_on", ())
        names = [declared] if isinstance(declared, str | Path) else declared
        files = [Path(os.path.normpath(self.importer.folder / name)) for name in names]
        for file in files:
            if not file.is_file():
                raise UsageError(
                    f"The depends_on of {self.name} names {file}, which is not a file."
                )
        return files

    def check_untrained(self, X: Floats, y: Floats, schema: Schema | None = None) -> None:
        """Refuse an instance that knows these rows already, or that a copy would not equal."""
        with self.opened() as model:
            if isinstance(model, Cloner):
                training.refuse_trained(model.instance)
                edits.refuse_lost_attributes(model.instance, kept=_DECLARATIONS)
                frame = schema.frame(X) if schema and takes_frame(model.instance) else None
                training.refuse_foresight(model.instance, X, y, frame)

    @cached_property
    def importer(self) -> Importer:
        """The importer of its files, which the planner makes once and sends with the spec."""
        importer = Importer(self.file.parent if self.file else Path.cwd())
        if self.file and self.source is not None:
            importer.files[self._module] = LocalFile(self.file, self.source)
        importer.gather(self._roots)
        return importer

    @property
    def _roots(self) -> Sequence[str]:
        """The modules that loading it imports first."""
        return [self._module]

    @cached_property
    def _module(self) -> str:
        """The name to import it by: its file's if free, so that a child process can import it."""
        if self.file is None:
            return self.ref.place
        stem = self.file.stem
        if (
            stem.isidentifier()
            and stem != "__main__"
            and not Importer(self.file.parent).is_taken(stem)
        ):
            return stem
        return f"model_{byte_hash(stem.encode())}"

    def _import(self) -> Any:
        place, member = self.ref
        try:
            module = import_module(self._module)
        except (Exception, SystemExit) as error:
            raise UsageError(f"Cannot import {place}: {type(error).__name__}: {error}") from error
        if not hasattr(module, member):
            models = [name for name, value in vars(module).items() if hasattr(value, "fit")]
            raise unknown(f"class in {place}", member, models)
        return getattr(module, member)


@dataclass(frozen=True)
class Cloner:
    """Stands in for a class: each call gives an unfitted copy of the instance, with settings."""

    instance: Any

    def __call__(self, **settings: Any) -> Any:
        from sklearn.base import clone

        model = clone(self.instance, safe=False)
        if "takes_frame" in getattr(self.instance, "__dict__", ()):
            model.takes_frame = self.instance.takes_frame
        if settings:
            model.set_params(**settings)
        return model

    @property
    def setting_names(self) -> list[str]:
        """List its settings, without a seed that the instance has been given, which must stay."""
        if not hasattr(self.instance, "set_params"):
            return []
        given = self.instance.get_params()
        return [name for name in given if name != "random_state" or not has_seed(given)]


def _holder(model: Any) -> Any:
    """Return the class or the instance that holds a model's declarations."""
    return model.instance if isinstance(model, Cloner) else model


def _alternatives(model: Any, attribute: str) -> list[dict[str, Any]]:
    declared = getattr(model, attribute, [])
    parts = declared if isinstance(declared, list | tuple) else [declared]
    refusal = UsageError(
        f"{attribute} must map each setting to a list of values or to a SciPy distribution, or be "
        "a list of such mappings.",
    )
    if not all(isinstance(part, Mapping) for part in parts):
        raise refusal
    for values in (values for part in parts for values in part.values()):
        if isinstance(values, str) or not (hasattr(values, "rvs") or hasattr(values, "__iter__")):
            raise refusal
    return [{n: v if hasattr(v, "rvs") else list(v) for n, v in part.items()} for part in parts]
