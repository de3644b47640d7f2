"""Whether a user's table is still read as it was for a stored result."""

from regbench.core.digests import digest
from regbench.core.errors import UsageError
from regbench.core.records import CellResult
from regbench.data.readers import revision
from regbench.data.source import Source


def same_identity(first: str, second: str) -> bool:
    """Format 2 hashed the reader's revision into the identities of some tables."""
    return first in (second, digest([second, 2])) or second == digest([first, 2])


def identity_for(source: Source, stored: CellResult) -> str:
    """Return the source's identity, in the stored result's own terms if it is unchanged."""
    then = stored.fingerprint.dataset
    return then if same_identity(then, source.identity) else source.identity


def reading_changes(source: Source, stored: CellResult) -> list[str]:
    """Say why a result is stale though its files and options are the same; empty if it is not."""
    reader = stored.origin.reader or revision.FIRST
    if not source.folder or not same_identity(stored.fingerprint.dataset, source.identity):
        return []
    if (reader == revision.REVISION and source.identity_covers_values) or not source.is_at_hand:
        return []
    try:
        contents = source.contents
    except UsageError:
        return ["the dataset is now refused"]
    if stored.fingerprint.parsed:
        same = stored.fingerprint.parsed == source.parsed
    else:
        same = contents.revision <= reader and contents.dataset.X.shape[1] == stored.shape.columns
    return [] if same else ["the dataset's values changed"]
