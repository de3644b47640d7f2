"""Reruns the tables of regression papers and says whether the numbers come back.

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "run": "api.run",
    "FoldsFailed": "api.run",
    "export": "api.export",
    "table": "api.table",
    "check": "api.check",
    "compare": "api.compare",
    "study": "api.study",
    "explain": "api.explain",
    "UsageError": "core.errors",
    "GaussianMixture": "core.mixture",
    "Samples": "core.empirical",
    "Quantiles": "core.empirical",
    "Histogram": "distributions.histogram",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
