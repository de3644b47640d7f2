"""Finds the dataset, model and protocol that a stored name stands for today."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from regbench.core.cell import Cell
from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.core.records import CellResult
from regbench.core.refs import ModelRef
from regbench.data.source import Source
from regbench.models.external import absent_spec, external_spec, is_external
from regbench.models.imported import imported_spec
from regbench.models.registry import find_spec
from regbench.models.spec import ModelSpec
from regbench.models.specs import registered
from regbench.protocols import Protocol, find_protocol
from regbench.results.filenames import FileNames
from regbench.results.store import Store


class Inputs:
    """Holds what a request has named. Anything else is sought where a result was run from."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.sources: dict[str, Source] = {}
        self.tables: dict[str, Path] = {}
        """Files that were named without saying how to read them."""
        self.specs: dict[str, ModelSpec] = {}
        self.protocols: dict[str, Protocol] = {}
        self.names = {kind: FileNames(store, kind) for kind in ("dataset", "model", "splits")}

    def spec(self, name: str, stored: CellResult | None = None) -> ModelSpec:
        """Return the model's spec. A user's model that cannot be found is marked `absent`."""
        if stored and stored.imported and name not in registered():
            return imported_spec(name)
        if name in self.specs or not is_external(name):
            return self.specs.get(name) or find_spec(name)
        origin = self.store.origin(stored) if stored else Origin()
        with suppress(UsageError):
            return replace(external_spec(str(origin.model or name)), name=name)
        return absent_spec(name, stored.fingerprint.revisions.get(name, "") if stored else "")

    def protocol(self, name: str, stored: CellResult | None = None) -> Protocol:
        if name in self.protocols:
            return self.protocols[name]
        protocol = find_protocol(name)
        if stored and (file := self.store.origin(stored).splits):
            protocol.file = file
        return protocol

    def origin(self, cell: Cell, stored: CellResult | None) -> Origin:
        """Return where a cell's files are: as they were named, else as a stored result has them."""
        origin = self.store.origin(stored) if stored else self.stored_table(cell.dataset)
        if cell.dataset in self.sources:
            origin |= self.sources[cell.dataset].origin
        elif cell.dataset in self.tables:
            origin = replace(origin, dataset=self.tables[cell.dataset])
        if cell.model in self.specs:
            origin |= self.specs[cell.model].origin
        elif not origin.model and cell.model not in registered():
            origin = replace(origin, model=self.stored_model(cell.model))
        if (protocol := self.protocols.get(cell.protocol)) and protocol.file:
            origin = replace(origin, splits=protocol.file)
        elif not origin.splits and find_protocol(cell.protocol).file:
            origin = replace(origin, splits=self.names["splits"].existing(cell.protocol))
        return origin

    def stored_table(self, dataset: str) -> Origin:
        """Return how a stored result read a user's dataset, unless the request says how."""
        stored = None if dataset in self.sources else next(self.store.cell_results(dataset), None)
        return Origin().with_table_of(self.store.origin(stored)) if stored else Origin()

    def stored_model(self, name: str) -> ModelRef | None:
        file = self.names["model"].existing(name)
        return ModelRef.parse(name).at(file) if file else None
