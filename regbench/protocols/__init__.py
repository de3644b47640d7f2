"""How rows are split into folds, and what may be inferred from them. One file each."""

from regbench.core import plugins
from regbench.protocols.base import Protocol

__all__ = ["Protocol", "find_protocol"]


def find_protocol(name: str) -> Protocol:
    """Return the protocol for a name such as `holdout` or `kfold:5x2`."""
    protocol: Protocol = plugins.parse(__name__, "protocol", name)
    return protocol
