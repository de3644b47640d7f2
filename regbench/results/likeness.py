"""Whether two results were scored on the same rows, and if not, what differs."""

import shlex
from collections.abc import Iterator

from regbench.core.origin import Origin
from regbench.core.records import CellResult
from regbench.core.syntax import quoted
from regbench.data.sources import flag
from regbench.protocols.base import SPLITS
from regbench.results.reading import same_identity


def same_rows(first: CellResult, second: CellResult) -> bool:
    ours, theirs = first.fingerprint, second.fingerprint
    same_splits = ours.revisions.get(SPLITS) == theirs.revisions.get(SPLITS)
    same_values = ours.parsed == theirs.parsed or None in (ours.parsed, theirs.parsed)
    return same_identity(ours.dataset, theirs.dataset) and same_values and same_splits


def difference(ours: Origin, theirs: Origin) -> str:
    """Say how the first result's data differs, given that it does."""
    mine, other = (shlex.join(reading_flags(each)) for each in (ours, theirs))
    if mine != other:
        return f"read with {mine or 'a catalogue'}, not with {other or 'a catalogue'}"
    for kind in ("dataset", "catalogue", "splits"):
        if ours.file(kind) != theirs.file(kind):
            return f"from {ours.file(kind) or 'elsewhere'}, not from {theirs.file(kind) or 'there'}"
    return "from another version of the data or of its splits"


def reading_flags(origin: Origin) -> Iterator[str]:
    """Yield the options that read a user's file as it was read."""
    for option, value in sorted((origin.reading or {}).items()):
        texts = [quoted(str(each)) for each in value] if isinstance(value, list) else [str(value)]
        for text in texts:
            yield from (flag(option), text)
