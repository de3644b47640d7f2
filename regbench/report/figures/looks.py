"""The colour, marker and dashes by which a model is known in every figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

COLOURS = (
    *("#332288", "#cc6677", "#117733", "#88ccee", "#882255"),
    *("#ddcc77", "#aa4499", "#44aa99", "#999933"),
)
"""Paul Tol's muted scheme, which colour-blind readers can tell apart."""

BLACK = "#000000"

# A row for each colour. Those that share one are seldom compared, and differ in marker and dashes.
_BUILT_IN = (
    ("anchor-moe", "cgclr", "node-ga2m"),
    ("ngboost", "cart", "dense-moe"),
    ("gp", "dnn", "em-clr"),
    ("deep-ensemble", "mean", "pilot"),
    ("mc-dropout", "catboost", "mlr"),
    ("anchor-moe-crossfit", "xgboost", "ldt"),
    ("concrete-dropout", "lightgbm", "em-mlr"),
    ("gamlss", "rf", "dc"),
    ("distforest", "linear", "sime"),
)
_MARKERS = ("os^Dv><ps", "s^Dvosp<>", "Dvo^sD>ov")
_DASHES = ("-", "--", "-.")
_OTHER_MARKERS = "PX*dh"


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str
    dashes: str = "-"

    def points(self, hollow: bool = False) -> dict[str, Any]:
        """Arguments of `Axes.plot`."""
        face = "white" if hollow else self.colour
        return {"color": self.colour, "marker": self.marker, "mfc": face, "linestyle": ""}

    def curve(self, hollow: bool = False) -> dict[str, Any]:
        return self.points(hollow) | {"linestyle": self.dashes}


_FIXED = {
    model: Look(COLOURS[row], _MARKERS[place][row], _DASHES[place])
    for row, models in enumerate(_BUILT_IN)
    for place, model in enumerate(models)
}


def looks(models: Sequence[str], departures: Sequence[int]) -> list[Look]:
    """One for each row of a figure, all different.

    Of a model's rows, the one that departs least from its defaults has the model's own look. The
    first model without one is black. The other rows take the colours that are used least.
    """
    chosen: dict[int, Look] = {}
    for row in sorted(range(len(models)), key=departures.__getitem__):
        if (look := _FIXED.get(models[row])) and look not in chosen.values():
            chosen[row] = look
    if strangers := [row for row, model in enumerate(models) if model not in _FIXED]:
        chosen[strangers[0]] = Look(BLACK, "o")
    rest = [row for row in range(len(models)) if row not in chosen]
    for row, marker in zip(rest, cycle(_OTHER_MARKERS)):
        used = [look.colour for look in chosen.values()]
        colour = min(COLOURS, key=used.count)
        chosen[row] = Look(colour, marker, ":" if colour in used else "-")
    return [chosen[row] for row in range(len(models))]
