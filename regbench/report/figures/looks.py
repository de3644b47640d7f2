"""The colour, marker and dashes by which a model is known in every figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from regbench.models.specs import registered

COLOURS = (
    *("#332288", "#cc6677", "#117733", "#88ccee", "#882255"),
    *("#ddcc77", "#aa4499", "#44aa99", "#999933"),
)
"""Paul Tol's muted scheme, which colour-blind readers can tell apart."""

BLACK = "#000000"

# A spec's `plot_style` runs through the colours three times, with these markers and dashes.
_MARKERS = ("os^Dv><ps", "s^Dvosp<>", "Dvo^sD>ov")
_DASHES = ("-", "--", "-.")
_OTHER_MARKERS = "PX*dh"


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str
    dashes: str = "-"

    def points(self, hollow: bool = False) -> dict[str, Any]:
        """Return the arguments with which `Axes.plot` draws points in this look."""
        face = "white" if hollow else self.colour
        return {"color": self.colour, "marker": self.marker, "mfc": face, "linestyle": ""}

    def curve(self, hollow: bool = False) -> dict[str, Any]:
        return self.points(hollow) | {"linestyle": self.dashes}


PUBLISHED_LOOK = Look("#999999", ".")
"""The look of every method that is ranked by its published scores."""

_BLACK_LOOKS = [
    Look(BLACK, marker, dashes)
    for marker, dashes in zip("os^Dv", ("-", "--", "-.", ":", "-"), strict=True)
]


def looks(models: Sequence[str], departures: Sequence[int]) -> list[Look]:
    """Give each row of a figure a different look.

    Of a model's rows, the one that departs least from its defaults has the model's own look, which
    for every model of the user's is black. The other rows take the colours that are used least.
    """
    chosen: dict[int, Look] = {}
    unused_black = list(_BLACK_LOOKS)
    for row in sorted(range(len(models)), key=departures.__getitem__):
        spec = registered().get(models[row])
        if spec is None:
            if unused_black and models[row] not in (models[each] for each in chosen):
                chosen[row] = unused_black.pop(0)
        elif spec.plot_style is not None:
            turn, colour = divmod(spec.plot_style, len(COLOURS))
            look = Look(COLOURS[colour], _MARKERS[turn][colour], _DASHES[turn])
            if look not in chosen.values():
                chosen[row] = look
    rest = [row for row in range(len(models)) if row not in chosen]
    for row, marker in zip(rest, cycle(_OTHER_MARKERS)):
        used = [look.colour for look in chosen.values()]
        rarest = min(COLOURS, key=used.count)
        chosen[row] = Look(rarest, marker, ":" if rarest in used else "-")
    return [chosen[row] for row in range(len(models))]
