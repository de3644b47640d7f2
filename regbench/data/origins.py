"""The dataset of a stored result, as it is today."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from regbench.core.origin import Origin
from regbench.data.catalogue import CatalogueEntry, own_catalogue, shipped_catalogue
from regbench.data.checksums import version
from regbench.data.openml.names import task_number
from regbench.data.options import DataOptions
from regbench.data.source import Source
from regbench.data.sources import find_source, table_source

_OFFLINE = DataOptions(offline=True)


def source_today(name: str, origin: Origin) -> Source | None:
    """Find a stored result's dataset. Returns None if it is gone, or was only ever in memory."""
    try:
        if origin.dataset:
            source = table_source(origin.dataset, origin.reading or {})
        elif path := origin.catalogue:
            source = Source(name, _own_entries(path, version(path))[name], _OFFLINE, path.parent)
        elif task_number(name):
            source = find_source(name, _OFFLINE)
        else:
            source = Source(name, shipped_catalogue()[name])
        return source if source.identity else None  # Its files must be there to give one.
    except (ValueError, KeyError):
        return None


@lru_cache
def _own_entries(path: Path, version: object) -> Mapping[str, CatalogueEntry]:
    return own_catalogue(path)
