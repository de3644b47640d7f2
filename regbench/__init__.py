"""Reruns the tables of regression papers and says whether the numbers come back.

docs/reference/api.md lists what is here. Names are imported on first use, so that the command line
starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

_HOMES = {
    "run": "api.run:run",
    "load": "api.load:load",
    "splits": "api.splits:splits",
    "import_forecasts": "api.import_forecasts:import_forecasts",
    "export": "api.export:export",
    "table": "api.table:table",
    "check": "api.check:check",
    "compare": "api.compare:compare",
    "leaderboard": "api.leaderboard:leaderboard",
    "plot": "api.plot:plot",
    "html_report": "api.report:report",
    "cite": "api.cite:cite",
    "study": "api.study:study",
    "explain": "api.explain:explain",
    "FoldsFailed": "api.run:FoldsFailed",
    "UsageError": "core.errors:UsageError",
    "GaussianMixture": "core.mixture:GaussianMixture",
    "Samples": "core.empirical:Samples",
    "Quantiles": "core.empirical:Quantiles",
    "Histogram": "distributions:Histogram",
}

__all__ = [
    "FoldsFailed",
    "GaussianMixture",
    "Histogram",
    "Quantiles",
    "Samples",
    "UsageError",
    "check",
    "cite",
    "compare",
    "explain",
    "export",
    "html_report",
    "import_forecasts",
    "leaderboard",
    "load",
    "plot",
    "run",
    "splits",
    "study",
    "table",
]

__version__: str

if TYPE_CHECKING:
    from regbench.api.check import check
    from regbench.api.cite import cite
    from regbench.api.compare import compare
    from regbench.api.explain import explain
    from regbench.api.export import export
    from regbench.api.import_forecasts import import_forecasts
    from regbench.api.leaderboard import leaderboard
    from regbench.api.load import load
    from regbench.api.plot import plot
    from regbench.api.report import report as html_report
    from regbench.api.run import FoldsFailed, run
    from regbench.api.splits import splits
    from regbench.api.study import study
    from regbench.api.table import table
    from regbench.core.empirical import Quantiles, Samples
    from regbench.core.errors import UsageError
    from regbench.core.mixture import GaussianMixture
    from regbench.distributions import Histogram
else:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name == "models":
            return import_module(f"{__name__}.models")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module, member = _HOMES[name].split(":")
        return getattr(import_module(f"{__name__}.{module}"), member)


def __dir__() -> list[str]:
    return [*__all__, "__version__", "models"]
