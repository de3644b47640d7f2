"""Which settings are tried on the validation rows, and which one wins. One file each."""

from regbench.core import plugins
from regbench.searches.base import Search, Space

__all__ = ["Search", "Space", "find_search"]


def find_search(name: str) -> Search:
    """Return the search for a name such as `grid` or `random:20`."""
    search: Search = plugins.parse(__name__, "search", name)
    return search
