"""Models by name: every `SPEC` in `models/specs`, and users' own."""

from regbench.core.errors import unknown
from regbench.models.external import external_spec, is_external
from regbench.models.spec import ModelSpec
from regbench.models.specs import registered

__all__ = ["find_spec", "registered"]


def find_spec(name: str) -> ModelSpec:
    """A built-in model by name, or a user's by `file.py:Class` or `package.module:Class`."""
    if is_external(name):
        return external_spec(name)
    if name not in registered():
        raise unknown("model", name, registered())
    return registered()[name]
