"""Whether a user's table is still read as it was for a stored result."""

from regbench.core.digests import digest
from regbench.core.errors import UsageError
from regbench.core.records import CellResult
from regbench.data.readers import revision
from regbench.data.source import Source
from regbench.results.older import given_an_array


def same_identity(first: str, second: str) -> bool:
    """Compare two identities, allowing for the reader's revision that format 2 hashed in."""
    return first in (second, digest([second, 2])) or second == digest([first, 2])


def identity_for(source: Source, stored: CellResult) -> str:
    """Return the source's identity, in the stored result's own terms if it is unchanged."""
    then = stored.fingerprint.dataset
    return then if same_identity(then, source.identity) else source.identity


def reading_changes(source: Source, stored: CellResult) -> list[str]:
    """Say why a result is stale though its files and options are the same; empty if it is not."""
    if not source.folder or not same_identity(stored.fingerprint.dataset, source.identity):
        return []
    try:
        if _has_other_values(source, stored):
            return ["the dataset's values changed"]
        if given_an_array(stored, source):
            return ["the model now gets the table's own categories and gaps"]
    except UsageError:
        return ["the dataset is now refused"]
    return []


def _has_other_values(source: Source, stored: CellResult) -> bool:
    reader = stored.origin.reader or revision.FIRST
    if (reader == revision.REVISION and source.identity_covers_values) or not source.is_available:
        return False
    contents = source.contents
    if stored.fingerprint.parsed:
        return stored.fingerprint.parsed != source.parsed
    return contents.revision > reader or contents.dataset.X.shape[1] != stored.shape.columns
