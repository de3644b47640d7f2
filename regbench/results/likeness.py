"""Whether two results were scored on the same rows, and if not, what differs."""

import json
import shlex
from collections.abc import Iterator, Mapping

from regbench.core.records import CellResult
from regbench.core.syntax import quoted
from regbench.data.sources import flag
from regbench.protocols.base import SPLITS

READING_KEYS = ("dataset", "catalogue", "reading")
DATA_KEYS = (*READING_KEYS, "splits")
"""The parts of an origin that decide the rows."""


def same_rows(first: CellResult, second: CellResult) -> bool:
    ours, theirs = first.fingerprint, second.fingerprint
    same_splits = ours.revisions.get(SPLITS) == theirs.revisions.get(SPLITS)
    return ours.dataset == theirs.dataset and same_splits


def difference(ours: Mapping[str, str], theirs: Mapping[str, str]) -> str:
    """Between the origins of results that are known to differ, as said of the first."""
    mine, other = (shlex.join(reading_flags(each)) for each in (ours, theirs))
    if mine != other:
        return f"read with {mine or 'a catalogue'}, not with {other or 'a catalogue'}"
    for kind in ("dataset", "catalogue", "splits"):
        if ours.get(kind) != theirs.get(kind):
            return f"from {ours.get(kind, 'elsewhere')}, not from {theirs.get(kind, 'there')}"
    return "from another version of the data or of its splits"


def reading_flags(origin: Mapping[str, str]) -> Iterator[str]:
    """The options that read a user's file as it was read."""
    for option, value in json.loads(origin.get("reading", "{}")).items():
        for each in map(quoted, map(str, value)) if isinstance(value, list) else [str(value)]:
            yield from (flag(option), each)
