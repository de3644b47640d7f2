"""What a user gives as a model or a dataset, parsed once."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from regbench.core.cell import Cell, Grid, Settings
from regbench.core.errors import UsageError, unknown
from regbench.core.syntax import parse_variant
from regbench.data.in_memory import is_table
from regbench.data.sources import with_suites_expanded
from regbench.models.external import is_external, is_object
from regbench.models.specs import registered
from regbench.papers.loading import paper_of_row, row_cell
from regbench.request.resolver import Resolver


@dataclass(frozen=True)
class RequestedModel:
    """A model that a request names. Once it is placed on datasets, it has their `cells`."""

    model: str
    """The model's name in results."""
    settings: Settings = field(default_factory=dict)
    grid: Grid = field(default_factory=dict)
    row: str | None = None
    """A shipped paper's row, which has settings of its own on each dataset."""
    output: str | None = None
    given_label: str | None = None
    title: str | None = None
    """A readable name for an object, whose stored name ends in a hash."""
    group: str | None = None
    in_paper: bool = False
    """Whether it is a row of the selected paper."""
    cells: Mapping[str, Cell] = field(default_factory=dict)
    """The cell on each dataset, under the first seed."""

    @property
    def is_external(self) -> bool:
        return self.model not in registered() and not self.in_paper

    @property
    def label(self) -> str:
        if self.given_label is not None:
            return self.given_label
        name = self.title or self.row or self.model
        variant = Cell("", "", name, self.settings, self.grid).variant
        return f"{variant}, {self.output}" if self.output and not self.row else variant

    def on(self, datasets: Collection[str]) -> "RequestedModel":
        return replace(self, cells={n: cell for n, cell in self.cells.items() if n in datasets})

    def with_cells(self, **fields: Any) -> "RequestedModel":
        """Return the model with these fields replaced in each of its cells."""
        return replace(self, cells={n: replace(cell, **fields) for n, cell in self.cells.items()})

    def is_defined_on(self, dataset: str) -> bool:
        return not self.row or dataset not in paper_of_row(self.row).rows[self.row].without

    def cell(self, dataset: str, protocol: str) -> Cell:
        base = row_cell(self.row, dataset) if self.row else Cell(dataset, protocol, self.model)
        settings = {name: pin for name, pin in base.settings.items() if name not in self.grid}
        grid = {**base.grid, **self.grid}
        return Cell(dataset, protocol, self.model, {**settings, **self.settings}, grid)


def listed(given: Any) -> list[Any]:
    """Return an option's value as a list. A frame, a pipeline and `(X, y)` are each one item."""
    if given is None:
        return []
    if isinstance(given, Mapping):
        return [{label: item} for label, item in given.items()]
    single = isinstance(given, str) or hasattr(given, "fit") or is_table(given)
    return list(given) if isinstance(given, Iterable) and not single else [given]


def texts(given: Any) -> list[str]:
    return list(map(str, listed(given)))


def named_models(given: Any, resolver: Resolver) -> list[RequestedModel]:
    """Parse and resolve the models, refusing any that cannot exist. A user's is not imported."""
    items = list(_with_labels(listed(given)))
    variants = {item: parse_variant(item) for item, _, _ in items if isinstance(item, str)}
    names = [name for name, _ in variants.values() if not _is_row(name)]
    stored = dict(zip(names, resolver.resolve_models(names), strict=True))
    models: list[RequestedModel] = []
    for item, output, label in items:
        model = (
            _typed(*variants[item], stored) if isinstance(item, str) else _object(item, resolver)
        )
        model = replace(model, output=output or model.output, given_label=label)
        if model not in models:
            models.append(model)
    return _told_apart(models)


def with_params(models: Sequence[RequestedModel], params: Settings) -> list[RequestedModel]:
    """Pin each setting in the models that have it. One that none has is refused."""
    pins = pins_by_model([each.model for each in models], params)
    for each in models:
        for name in pins[each.model].keys() & {*each.settings, *each.grid}:
            if each.settings.get(name) != params[name]:
                raise UsageError(f"{each.label} and --param both set {name}. Leave one out.")
    return [replace(each, settings={**each.settings, **pins[each.model]}) for each in models]


def pins_by_model(models: Iterable[str], params: Settings) -> dict[str, Settings]:
    """Return the settings that apply to each model. One that none of them has is refused."""
    known = {model: _setting_names(model, params) for model in models}
    offered = [name for names in known.values() for name in names]
    for name in params:
        if name not in offered:
            raise unknown(f"setting of {', '.join(known)}", name, offered)
    return {model: {n: v for n, v in params.items() if n in known[model]} for model in known}


def _setting_names(model: str, params: Settings) -> list[str]:
    """Take a user's class to have every setting given, since only importing it would tell."""
    if not params or is_external(model):
        return [*params]
    return registered()[model].setting_names if model in registered() else []


def named_datasets(given: Any, resolver: Resolver) -> list[str]:
    """Resolve the given datasets to their names in results."""
    items = given.items() if isinstance(given, Mapping) else ((None, x) for x in listed(given))
    typed: list[str] = []
    tables: list[str] = []
    for name, item in items:
        if isinstance(item, str | Path) and name is None:
            typed.append(str(item))
        else:
            tables.append(_table(item, name, resolver, tables))
    return [*resolver.resolve_datasets(with_suites_expanded(typed, resolver.data)), *tables]


def _table(table: Any, name: str | None, resolver: Resolver, taken: Sequence[str]) -> str:
    from regbench.data.frames import frame_source

    if not is_table(table):
        raise UsageError(
            f"A dataset is a name, a path, a DataFrame or (X, y), not {type(table).__name__}."
        )
    source = frame_source(table, name, resolver.data)
    if source.name in taken:
        raise UsageError("Two tables have the same columns. Name them: {'a': first, 'b': second}.")
    return resolver.add_source(source)


def _is_row(name: str) -> bool:
    return "/" in name and not is_external(name)


def _with_labels(given: Sequence[Any]) -> Iterator[tuple[Any, str | None, str | None]]:
    """Yield each model with its output, and with its key if it came as `{"label": model}`."""
    for are_mappings, items in groupby(given, key=lambda item: isinstance(item, Mapping)):
        if not are_mappings:
            yield from ((item, output, None) for item, output in _with_outputs(list(items)))
            continue
        for mapping in items:
            for label, model in mapping.items():
                yield *_with_outputs([model])[0], str(label)


def _told_apart(models: Sequence[RequestedModel]) -> list[RequestedModel]:
    """Number the objects that would share a label, such as pipelines with different lambdas."""
    titles = [each.title for each in models]
    return [
        replace(each, title=f"{each.title} #{titles[: position + 1].count(each.title)}")
        if each.title and titles.count(each.title) > 1
        else each
        for position, each in enumerate(models)
    ]


def _with_outputs(given: Sequence[Any]) -> list[tuple[Any, str | None]]:
    """Pair each model with its output, rejoining a name like `cgclr, proxy` that was split."""
    items: list[tuple[Any, str | None]] = []
    for each in given:
        item = str(each) if isinstance(each, Path) else each
        if isinstance(item, str):
            name, _, output = item.rpartition(", ")
            if _has_output(name, output):
                items.append((name, output))
                continue
            if items and not items[-1][1] and _has_output(items[-1][0], item):
                items[-1] = items[-1][0], item
                continue
        items.append((item, None))
    return items


def _has_output(name: Any, output: str) -> bool:
    spec = registered().get(name.partition("(")[0]) if isinstance(name, str) else None
    return spec is not None and len(spec.outputs) > 1 and output in spec.outputs


def _typed(name: str, settings: Settings, stored: Mapping[str, str]) -> RequestedModel:
    if _is_row(name):
        paper = paper_of_row(name)
        model = RequestedModel(paper.model_of(name), row=name, output=paper.rows[name].output)
    else:
        model = RequestedModel(stored[name])
    pins_by_model([model.model], settings)
    if model.is_external:
        return replace(model, settings=settings)
    defaults = registered()[model.model].defaults if settings else {}
    grid = {
        key: value
        for key, value in settings.items()
        if isinstance(value, list) and not isinstance(defaults.get(key), list | tuple)
    }
    return replace(model, settings={k: v for k, v in settings.items() if k not in grid}, grid=grid)


def _object(model: Any, resolver: Resolver) -> RequestedModel:
    from regbench.models.external.objects import object_spec, readable_name, refuse_altered

    spec, settings = object_spec(model)
    if resolver.writing:
        refuse_altered(model, spec)
    title = readable_name(model) if is_object(spec.name) else None
    return RequestedModel(resolver.add_spec(spec), settings, title=title)
