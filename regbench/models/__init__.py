"""Every model, as a scikit-learn estimator: `from regbench.models import CGCLR`.

Each is imported on first use, so that none waits for another's libraries.
"""

from typing import Any


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name[:1].isupper() and name in (specs := _specs_by_class()):
        return specs[name].load()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(_specs_by_class())


def _specs_by_class() -> dict[str, Any]:
    from regbench.models.specs import registered

    return {spec.ref.member: spec for spec in registered().values()}
