"""Resolves the names that a user types to those stored in results."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from regbench.core.cell import Cell
from regbench.core.errors import UsageError, unknown
from regbench.core.refs import DatasetRef, ModelRef, ProtocolRef
from regbench.data.catalogue import own_catalogue, shipped_catalogue
from regbench.data.openml.names import task_number
from regbench.data.options import DataOptions
from regbench.data.source import Source
from regbench.data.sources import file_and_target, find_source, table_source
from regbench.models.external import ExternalSpec, external_spec
from regbench.models.imported import imported_spec, names_no_code
from regbench.models.registry import find_spec
from regbench.models.spec import ModelSpec
from regbench.models.specs import registered
from regbench.protocols import find_protocol
from regbench.results.lookup import Results
from regbench.results.reading import same_identity
from regbench.searches import find_search


class Resolver:
    """Resolves each name once, and records what it stands for in the results' `inputs`.

    Never resolve a stored name again: from the current folder it may mean another file.
    """

    def __init__(self, results: Results, data: DataOptions | None = None) -> None:
        self.inputs, self.writing = results.inputs, results.writing
        self.data = data or DataOptions()
        self._datasets: dict[str, list[str]] = {}
        self._models: dict[str, str] = {}
        self._protocols: dict[str, str] = {}

    def resolve_cell(self, cell: Cell) -> Cell:
        """Resolve the names in a cell of a paper's file."""
        return replace(
            cell,
            dataset=self.resolve_papers_dataset(cell.dataset),
            model=self.resolve_models([cell.model])[0],
            protocol=self.resolve_protocol(cell.protocol),
            search=find_search(cell.search).name,
        )

    def resolve_papers_dataset(self, typed: str) -> str:
        """Resolve a paper's dataset. If it is missing, only a command that writes fails."""
        try:
            return self.resolve_datasets([typed])[0]
        except UsageError:
            if self.writing:
                raise
            return typed

    def resolve_datasets(self, typed: Sequence[str]) -> list[str]:
        """Resolve datasets. When reading, a file without a target means all its stored targets."""
        new = [text for text in typed if text not in self._datasets]
        files = {text: file_and_target(text) for text in new if text not in self._catalogued}
        rivals = [found[0] for found in files.values() if found]
        for text in new:
            self._datasets[text] = self._dataset(text, files.get(text), rivals)
        return list(dict.fromkeys(name for text in typed for name in self._datasets[text]))

    def resolve_models(self, typed: Sequence[str]) -> list[str]:
        specs = {text: self._model(text) for text in typed if text not in self._models}
        files = {t: s.file for t, s in specs.items() if isinstance(s, ExternalSpec) and s.file}
        for text, spec in specs.items():
            if spec and text in files and (ref := ModelRef.parse(spec.name)).file:
                name = self.inputs.names["model"].name(files[text], ref, files.values())
                spec = replace(spec, name=name)
            self._models[text] = self.add_spec(spec) if spec else text
        return [self._models[text] for text in typed]

    def resolve_protocol(self, typed: str) -> str:
        if typed not in self._protocols:
            protocol, names = find_protocol(typed), self.inputs.names["splits"]
            if protocol.file and protocol.file.exists():
                protocol.file = protocol.file.resolve()
                protocol.name = names.name(protocol.file, ProtocolRef.parse(typed))
            elif protocol.file and (self.writing or typed not in names.owners):
                raise _no_file(protocol.file)
            if not protocol.file or protocol.file.exists():
                self.inputs.protocols[protocol.name] = protocol
            self._protocols[typed] = protocol.name
        return self._protocols[typed]

    def add_source(self, source: Source) -> str:
        """Record a dataset, and return its name. A frame keeps the one that its results have."""
        if former := getattr(source, "former_name", None):
            stored = (each.fingerprint.dataset for each in self.inputs.store.cell_results(former))
            if any(same_identity(each, source.identity) for each in stored):
                source = replace(source, name=former)
        self.inputs.sources[source.name] = source
        return source.name

    def add_spec(self, spec: ModelSpec) -> str:
        if self.inputs.specs.setdefault(spec.name, spec).revision != spec.revision:
            raise UsageError(f"Two different models are both called {spec.name}. Rename one.")
        return spec.name

    @cached_property
    def _catalogued(self) -> list[str]:
        return [*shipped_catalogue(), *own_catalogue(self.data.catalogue)]

    @cached_property
    def _stored_cells(self) -> list[Cell]:
        return self.inputs.store.cells()

    def _dataset(
        self, text: str, found: tuple[Path, str | None] | None, rivals: Iterable[Path]
    ) -> list[str]:
        if text in self._catalogued or (self.writing and not found):
            return [self.add_source(find_source(text, self.data))]
        if found is None:
            return [text] if task_number(text) else self._stored_datasets(text)
        file, names = found[0], self.inputs.names["dataset"]
        target = found[1] or self.data.target
        reading = {**self.data.reading, "target": target or ""}
        if self.writing or len(reading) > 1:
            source = table_source(file, reading, self.data)
            name = names.name(file, DatasetRef(file.name, source.entry.target.strip()), rivals)
            return [self.add_source(replace(source, name=name))]
        known = {n.partition(f"{file.name}:")[2] for n in names.owners if f"{file.name}:" in n}
        targets = [target.strip()] if target else sorted(known)
        resolved = [names.name(file, DatasetRef(file.name, each), rivals) for each in targets]
        stored = [name for name in resolved if any(c.dataset == name for c in self._stored_cells)]
        if not stored:  # It must at least be a table that has such a target.
            source = table_source(file, {"target": targets[0] if targets else ""}, self.data)
            source.load()
            return [self.add_source(replace(source, name=resolved[0]))]
        self.inputs.tables |= dict.fromkeys(stored, file)
        return stored

    def _stored_datasets(self, text: str) -> list[str]:
        """Find datasets by the name that results give them, which works from any folder."""
        known = sorted({cell.dataset for cell in self._stored_cells})
        wanted = text if text in known else str(DatasetRef(text, self.data.target or ""))
        if not (found := [n for n in known if n == wanted or n.startswith(f"{wanted}:")]):
            if "/" in text:
                raise _no_file(text)
            raise unknown("dataset", wanted, [*self._catalogued, *known])
        if not self.data.reading.keys() - {"target"}:
            return found
        for name in found:
            file = self.inputs.names["dataset"].existing(name)
            if file and (earlier := self.inputs.stored_table(name).reading):
                reading = {**self.data.reading, "target": earlier["target"]}
                self.add_source(replace(table_source(file, reading, self.data), name=name))
        return found

    def _model(self, text: str) -> ModelSpec | None:
        """Find a model's spec, or return None for a stored result's model that is absent."""
        if names_no_code(text):
            return self._imported(text)
        try:
            return find_spec(text)
        except UsageError:
            stored = any(cell.model == text for cell in self._stored_cells)
            if not stored or Path(ModelRef.parse(text).place).exists():
                raise
            if not self.writing:
                return None
            if not (ref := self.inputs.stored_model(text)):
                raise
            return external_spec(str(ref))

    def _imported(self, name: str) -> ModelSpec:
        known = {each.cell.model for each in self.inputs.store.cell_results() if each.imported}
        if name not in known:
            raise unknown("model", name, [*registered(), *sorted(known)])
        if self.writing:
            raise UsageError(
                f"{name} holds forecasts that were made elsewhere, so regbench cannot run it. To "
                f"renew them, use `regbench import FILE --as {shlex.quote(name)}`."
            )
        return imported_spec(name)


def _no_file(path: Path | str) -> UsageError:
    return UsageError(f"There is no file {path}. Paths start from {Path.cwd()}.")
