"""The names that models have in print."""

import pytest

from regbench.analysis.cell_score import CellScore
from regbench.analysis.matrix import ScoreRow
from regbench.core.cell import Cell
from regbench.models.specs import registered
from regbench.report.names import proper_name
from regbench.results.lookup import Lookup


def test_every_built_in_model_has_a_name_of_its_own():
    assert len(set(map(proper_name, registered()))) == len(registered())


@pytest.mark.parametrize(
    ("label", "printed"),
    [
        ("rf", "Random forest"),
        ("cgclr(k=8), proxy", "CG-CLR (k=8), proxy"),
        ("cgclr/small", "CG-CLR (small)"),
        ("ngboost (paper's recipe)", "NGBoost (paper's recipe)"),
        ("lightgbm, random:20", "LightGBM, random:20"),
        ("mean of two", "mean of two"),
        ("linear.py:Mine(k=2)", "linear.py:Mine(k=2)"),
        ("linear/mine.py:Mine", "linear/mine.py:Mine"),
    ],
)
def test_only_the_models_name_changes(label, printed):
    assert proper_name(label) == printed


def test_a_label_that_happens_to_be_another_models_name_is_kept():
    def row(model):
        lookup = Lookup(Cell("boston", "holdout", model), "missing")
        return ScoreRow("linear", "", {"boston": CellScore([lookup], "rmse")})

    assert proper_name(row("linear")) == "Linear"
    assert proper_name(row("mine.py:Kernel")) == "linear"
