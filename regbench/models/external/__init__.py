"""Users' models: by file, by module, or as objects. Finding one does not run it."""

from regbench.models.external.names import (
    absent_spec,
    external_spec,
    is_external,
    is_object,
    stored_name,
)
from regbench.models.external.spec import ExternalSpec

__all__ = [
    "ExternalSpec",
    "absent_spec",
    "external_spec",
    "is_external",
    "is_object",
    "stored_name",
]
