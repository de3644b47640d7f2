"""The dataset of a stored result, as it is today."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.data.catalogue import CatalogueEntry, own_catalogue, shipped_catalogue
from regbench.data.checksums import version
from regbench.data.files import obtain
from regbench.data.openml.names import task_number
from regbench.data.options import DataOptions
from regbench.data.readers import revision
from regbench.data.source import Source
from regbench.data.sources import find_source, table_source

_OFFLINE = DataOptions(offline=True)


def source_today(name: str, origin: Origin) -> Source | None:
    """None if it is gone, or was only ever in memory."""
    try:
        if origin.dataset:
            source = table_source(origin.dataset, origin.reading or {})
        elif path := origin.catalogue:
            source = Source(name, _own_entries(path, version(path))[name], _OFFLINE, path.parent)
        elif task_number(name):
            source = find_source(name, _OFFLINE)
        else:
            source = Source(name, shipped_catalogue()[name])
        source.identity_at(revision.FIRST)  # Its files must be there.
    except (ValueError, KeyError):
        return None
    return source


def identity_today(source: Source, origin: Origin, stored: str) -> str:
    """A table is read only if it is unchanged and the reader is not: then it may come out anew."""
    as_then = source.identity_at(origin.altered_by or revision.FIRST)
    if not source.folder or as_then != stored or origin.reader == revision.REVISION:
        return as_then
    if as_then not in _read_anew:
        _read_anew[as_then] = _identity_or(source, as_then)
    return _read_anew[as_then]


_read_anew: dict[str, str] = {}


def _identity_or(source: Source, unknown: str) -> str:
    try:
        for file in source.entry.files:
            obtain(file, _OFFLINE, source.folder)
    except UsageError:  # It would have to be downloaded, which no reader of results does.
        return unknown
    try:
        return source.identity
    except UsageError:
        return "refused by today's reader"


@lru_cache
def _own_entries(path: Path, version: object) -> Mapping[str, CatalogueEntry]:
    return own_catalogue(path)
