"""Times from unlike machines are not set side by side without a warning."""

import pytest
from matplotlib.text import Text

import regbench

FAST, SLOW = ({"device": "cuda", "gpu": name} for name in ("Fast GPU", "Slow GPU"))
OLD, NEW = ({"generation": f"family {family}, model 1"} for family in (25, 26))
MIXED = "from different processors or devices"


@pytest.mark.parametrize(
    ("first", "second", "mixed", "on_gpu"),
    [
        ({}, {}, False, False),
        ({}, {"processor": "Other CPU"}, True, False),
        (OLD, NEW, True, False),
        ({}, NEW, False, False),
        ({}, FAST, True, True),
        (FAST, FAST, False, True),
        (FAST, SLOW, True, True),
    ],
)
def test_a_table_and_a_figure_warn_alike(store, first, second, mixed, on_gpu):
    store("concrete", "gp", 5.0, machine=first)
    store("concrete", "dnn", 6.0, machine=second)
    cells = {"dataset": "concrete", "model": ["gp", "dnn"]}
    table = regbench.table(**cells, metric="cpu_seconds", format="markdown")
    figure = regbench.plot("cost", **cells)
    drawn = " ".join(" ".join(x.get_text() for x in figure.findobj(Text)).split())
    assert (MIXED in table) == (MIXED in drawn) == mixed
    assert ("ran on a GPU" in table) == ("On a GPU" in drawn) == on_gpu
