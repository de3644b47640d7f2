"""The distance between two sets of rules, and the verdict that rests on it."""

from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from regbench.core.dataset import Dataset
from regbench.models.base import Rows
from regbench.studies.cgclr import cases
from regbench.studies.rules import Explanation

PLANTED = np.array([[3.0, -1.0], [-2.0, 4.0]])


def case_of(ours, units=(1, 1), target_unit=1):
    """Rows from the two planted rules, which stand for the printed ones, and a fit of `ours`."""
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = np.vecdot(X, PLANTED[(X[:, 0] > 0).astype(int)])
    rows, per_unit = Rows(X * units, y * target_unit), target_unit / np.array(units)
    model = SimpleNamespace(
        coef_=ours * per_unit,
        intercept_=np.zeros(2),
        assign=lambda X: (X[:, 0] <= 0).astype(int),
        predict=lambda X: X[:, 0],
    )
    fit = Explanation.of("fit", model, Dataset("planted", *rows, ("a", "b"), "y"), rows, rows)
    printed = cases.PrintedRules((PLANTED * per_unit).tolist(), [[-0.8, 0], [0.8, 0]])
    return cases.Case("planted", {"explain": [fit], "Paper's recipe": [fit]}, printed)


@pytest.mark.parametrize("seed", range(5))
def test_rules_are_paired_as_by_trying_every_order(seed):
    rng = np.random.default_rng(seed)
    (ours, theirs), scale = rng.normal(size=(2, 5, 3)), rng.uniform(0.1, 10, size=3)
    distances = {
        order: np.mean(np.abs(ours[list(order)] - theirs) * scale)
        for order in permutations(range(5))
    }
    order, distance = cases.matched(ours, theirs, scale)
    assert tuple(order) == min(distances, key=distances.get)
    assert distance == pytest.approx(min(distances.values()))


def test_a_distance_does_not_depend_on_the_units():
    plain, rescaled = case_of(PLANTED + 1), case_of(PLANTED + 1, (1000, 0.01), 7)
    assert plain.to_paper("explain")[0] > 0
    assert rescaled.to_paper("explain") == pytest.approx(plain.to_paper("explain"))
    assert rescaled.yardsticks == pytest.approx(plain.yardsticks)


@pytest.mark.parametrize(
    ("ours", "holds"),
    [(PLANTED[::-1] + 0.1, True), (-PLANTED * [1, -3], False), (0 * PLANTED, False)],
)
def test_rules_come_back_only_if_nearer_than_those_that_know_no_clusters(ours, holds):
    assert [claim.outcomes for claim in cases.claims([case_of(ours)])] == [[holds]] * 2


def test_each_rule_stands_over_the_printed_one_that_it_is_paired_with():
    slopes, means = cases.rule_tables(case_of(PLANTED[::-1]))
    assert [row[0].text for row in slopes.rows] == ["1", "0"]
    assert all(cell.text == cell.below[0].text for row in slopes.rows for cell in row[1:])
    assert [np.sign(float(row[1].text)) for row in means.rows] == [-1, 1]
