"""The words and colours for metrics, protocols and verdicts, wherever they are shown."""

from collections.abc import Iterable
from math import floor, isfinite, log10

from regbench.core.choices import FOLDS, Metric, Protocol
from regbench.report.table import Tone
from regbench.scoring.intervals import Spread

METRICS: dict[Metric, str] = {
    "rmse": "RMSE in the target's original units",
    "nll": "NLL in nats, for the target in its original units",
    "nll_z": "NLL in nats, for the standardised target (z units)",
    "crps": "CRPS in the target's original units",
}
SHORT_METRICS: dict[Metric, str] = {
    "rmse": "RMSE",
    "nll": "NLL (original units)",
    "nll_z": "NLL (z units)",
    "crps": "CRPS",
}
PROTOCOLS: dict[Protocol, str] = {
    "nested-cv": f"{FOLDS} folds of nested 5 × 4 cross-validation (nested-cv)",
    "holdout": f"{FOLDS} folds, each a random 90/10 split (holdout)",
}
SPREADS: dict[Spread, str] = {
    "sd": "a standard deviation",
    "se": "a standard error",
    "interval": "half a 95% interval",
}
VERDICT_TONES: dict[str, Tone] = {
    "reproduced": "good",
    "uninformative": "muted",
    "better": "bad",
    "worse": "bad",
    "erratum": "caution",
    "known gap": "caution",
    "reduced budget": "caution",
    "failed": "bad",
    "damaged": "bad",
    "stale": "caution",
    "smoke": "caution",
    "incomplete": "caution",
    "no density": "muted",
    "not run": "muted",
    "not published": "muted",
}
"""In the order in which verdicts are counted."""


def tally(verdicts: Iterable[str]) -> dict[str, int]:
    listed = list(verdicts)
    return {name: listed.count(name) for name in VERDICT_TONES if name in listed}


def decimals_for(value: float, digits: int) -> int:
    """The decimals that show so many significant digits."""
    if value == 0 or not isfinite(value):
        return digits - 1
    return max(0, digits - 1 - floor(log10(abs(value))))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
