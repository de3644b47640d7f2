"""Every model, as a scikit-learn estimator: `from regbench.models import CGCLR`."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name[0].isupper():
        from regbench.models.registry import registered

        for spec in registered().values():
            if spec.path.endswith(f":{name}"):
                return spec.load()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
