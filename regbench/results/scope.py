"""The door for names: each is parsed once, and stands for one object from then on."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from regbench.core.cell import Cell
from regbench.core.errors import UsageError, unknown
from regbench.core.records import CellResult
from regbench.data.catalogue import own_catalogue, shipped_catalogue
from regbench.data.openml.names import task_number
from regbench.data.options import DataOptions
from regbench.data.sources import Source, file_and_target, find_source, table_source
from regbench.models.external import ExternalSpec, absent_spec, external_spec, is_external
from regbench.models.registry import find_spec
from regbench.models.spec import ModelSpec
from regbench.models.specs import registered
from regbench.protocols import Protocol, find_protocol
from regbench.results.filenames import FileNames
from regbench.results.likeness import READING_KEYS
from regbench.results.shelf import Shelf
from regbench.searches import find_search


class Scope:
    """`admit_*` take a name as the user typed it, and give what results call it.

    Never admit such a stored name again: from the current folder it may mean another file.
    """

    def __init__(
        self, shelf: Shelf, data: DataOptions | None = None, writing: bool = False
    ) -> None:
        self.shelf, self.data, self.writing = shelf, data or DataOptions(), writing
        self.sources: dict[str, Source] = {}
        """The datasets whose reading is known, by their stored names."""
        self.tables: dict[str, Path] = {}
        """Files that a reader named without saying how to read them."""
        self._specs: dict[str, ModelSpec] = {}
        self._protocols: dict[str, Protocol] = {}
        self._admitted: dict[tuple[str, str], Sequence[str]] = {}
        self._names = {kind: FileNames(shelf, kind) for kind in ("dataset", "model", "splits")}

    def admit(self, cell: Cell) -> Cell:
        """A cell from a paper's file."""
        return replace(
            cell,
            dataset=self.admit_papers_dataset(cell.dataset),
            model=self.admit_models([cell.model])[0],
            protocol=self.admit_protocol(cell.protocol),
            search=find_search(cell.search).name,
        )

    def admit_papers_dataset(self, typed: str) -> str:
        """For a reader it need not be at hand: its cells are then not run."""
        try:
            return self.admit_datasets([typed])[0]
        except UsageError:
            if self.writing:
                raise
            return typed

    def admit_datasets(self, typed: Sequence[str]) -> list[str]:
        """For a reader, a file without a target stands for each of its stored targets."""
        new = [text for text in typed if ("dataset", text) not in self._admitted]
        files = {text: file_and_target(text) for text in new if text not in self._catalogued}
        rivals = [found[0] for found in files.values() if found]
        for text in new:
            self._admitted["dataset", text] = self._dataset(text, files.get(text), rivals)
        return list(dict.fromkeys(n for text in typed for n in self._admitted["dataset", text]))

    def admit_source(self, source: Source) -> str:
        self.sources[source.name] = source
        return source.name

    def admit_models(self, typed: Sequence[str]) -> list[str]:
        new = [text for text in typed if ("model", text) not in self._admitted]
        specs = {text: self._model(text) for text in new}
        files = {t: s.file for t, s in specs.items() if isinstance(s, ExternalSpec) and s.file}
        for text, spec in specs.items():
            if spec and text in files and spec.name.rpartition(":")[0].endswith(".py"):
                after = ":" + text.rpartition(":")[2]
                name = self._names["model"].name(files[text], after=after, rivals=files.values())
                spec = replace(spec, name=name)
            self._admitted["model", text] = [self.admit_spec(spec) if spec else text]
        return [self._admitted["model", text][0] for text in typed]

    def admit_spec(self, spec: ModelSpec) -> str:
        if self._specs.setdefault(spec.name, spec).revision != spec.revision:
            raise UsageError(f"Two different models are both called {spec.name}. Rename one.")
        return spec.name

    def admit_protocol(self, typed: str) -> str:
        if ("protocol", typed) not in self._admitted:
            protocol = find_protocol(typed)
            if protocol.file and protocol.file.exists():
                protocol.file, before = protocol.file.resolve(), typed.partition(":")[0] + ":"
                protocol.name = self._names["splits"].name(protocol.file, before)
            elif protocol.file and (self.writing or typed not in self._names["splits"].owners):
                raise UsageError(
                    f"There is no file {protocol.file}. Paths start from {Path.cwd()}."
                )
            if not protocol.file or protocol.file.exists():
                self._protocols[protocol.name] = protocol
            self._admitted["protocol", typed] = [protocol.name]
        return self._admitted["protocol", typed][0]

    def spec(self, name: str, stored: CellResult | None = None) -> ModelSpec:
        """A user's model is where it was named, else where the stored result was run from.

        If it is in neither place, no edit can be shown, and it is `absent`.
        """
        if name in self._specs or not is_external(name):
            return self._specs.get(name) or find_spec(name)
        origin = self.shelf.origin(stored) if stored else {}
        with suppress(UsageError):
            return replace(external_spec(origin.get("model", name)), name=name)
        return absent_spec(name, stored.fingerprint.revisions.get(name, "") if stored else "")

    def protocol(self, name: str, stored: CellResult | None = None) -> Protocol:
        if name in self._protocols:
            return self._protocols[name]
        protocol = find_protocol(name)
        if stored and (file := self.shelf.origin(stored).get("splits")):
            protocol.file = Path(file)
        return protocol

    def origin(self, cell: Cell, stored: CellResult | None) -> Mapping[str, str]:
        """Where a cell's files are: as they were named, else as the stored result has them."""
        origin = dict(self.shelf.origin(stored) if stored else self._stored_reading(cell.dataset))
        if cell.dataset in self.sources:
            origin |= self.sources[cell.dataset].origin
        elif cell.dataset in self.tables:
            origin["dataset"] = str(self.tables[cell.dataset])
        if cell.model in self._specs:
            origin |= self._specs[cell.model].origin
        elif "model" not in origin and cell.model not in registered():
            origin |= self._stored_origin("model", cell.model)
        if (protocol := self._protocols.get(cell.protocol)) and protocol.file:
            origin["splits"] = str(protocol.file)
        elif "splits" not in origin and find_protocol(cell.protocol).file:
            origin |= self._stored_origin("splits", cell.protocol)
        return origin

    @cached_property
    def _catalogued(self) -> list[str]:
        return [*shipped_catalogue(), *own_catalogue(self.data.catalogue)]

    @cached_property
    def _stored_cells(self) -> list[Cell]:
        return [cell_result.cell for cell_result in self.shelf.cell_results()]

    def _dataset(
        self, text: str, found: tuple[Path, str | None] | None, rivals: Iterable[Path]
    ) -> list[str]:
        if text in self._catalogued or (self.writing and not found):
            return [self.admit_source(find_source(text, self.data))]
        if found is None:
            return [text] if task_number(text) else self._stored_datasets(text)
        file, names = found[0], self._names["dataset"]
        target = found[1] or self.data.target
        reading = {**self.data.reading, "target": target or ""}
        if self.writing or len(reading) > 1:
            source = table_source(file, reading, self.data)
            name = names.name(file, after=source.name.removeprefix(file.name), rivals=rivals)
            return [self.admit_source(replace(source, name=name))]
        known = {n.partition(f"{file.name}:")[2] for n in names.owners if f"{file.name}:" in n}
        targets = [target.strip()] if target else sorted(known)
        admitted = [names.name(file, after=f":{each}", rivals=rivals) for each in targets]
        stored = [name for name in admitted if any(c.dataset == name for c in self._stored_cells)]
        if not stored:  # It must at least be a table that has such a target.
            source = table_source(file, {"target": targets[0] if targets else ""}, self.data)
            source.load()
            return [self.admit_source(replace(source, name=admitted[0]))]
        self.tables |= dict.fromkeys(stored, file)
        return stored

    def _stored_datasets(self, text: str) -> list[str]:
        """A reader may use the name that results give a file, from any folder."""
        known = sorted({cell.dataset for cell in self._stored_cells})
        wanted = f"{text}:{self.data.target}" if self.data.target and text not in known else text
        if not (found := [n for n in known if n == wanted or n.startswith(f"{wanted}:")]):
            if "/" in text:
                raise UsageError(f"There is no file {text}. Paths start from {Path.cwd()}.")
            raise unknown("dataset", wanted, [*self._catalogued, *known])
        for name in found if self.data.reading.keys() - {"target"} else ():
            if "dataset" in (origin := self._stored_origin("dataset", name)):
                reading = {**self.data.reading, "target": name.rpartition(":")[2]}
                source = table_source(Path(origin["dataset"]), reading, self.data)
                self.admit_source(replace(source, name=name))
        return found

    def _model(self, text: str) -> ModelSpec | None:
        """None for a stored result's model that is not at hand."""
        try:
            return find_spec(text)
        except UsageError:
            stored = is_external(text) and any(cell.model == text for cell in self._stored_cells)
            if not stored or Path(text.rpartition(":")[0]).exists():
                raise
            if not self.writing:
                return None
            if not (origin := self._stored_origin("model", text)):
                raise
            return external_spec(origin["model"])

    def _stored_reading(self, dataset: str) -> dict[str, str]:
        """How any stored result read a user's dataset."""
        if dataset in self.sources:
            return {}
        origins = (self.shelf.origin(e) for e in self.shelf.of_dataset(dataset))
        return {key: value for key, value in next(origins, {}).items() if key in READING_KEYS}

    def _stored_origin(self, kind: str, name: str) -> dict[str, str]:
        """From any result whose file still exists."""
        files = [file for file in self._names[kind].owners.get(name, ()) if file.is_file()]
        member = ":" + name.rpartition(":")[2] if kind == "model" else ""
        return {kind: f"{files[0]}{member}"} if files else {}
