from itertools import product

import numpy as np
import pytest
from scipy import linalg
from sklearn.metrics import root_mean_squared_error

from regbench.data.sources import find_source
from regbench.models import PILOT
from regbench.models.clusterwise.ldt import LDT, best_split
from regbench.models.clusterwise.pilot import search


@pytest.mark.parametrize(
    ("model", "reference"),
    [
        # PILOT's Python version, by its authors, and linear-tree 0.3.5, at depths 1 to 3.
        (PILOT, [10.6876, 8.1132, 6.3282]),
        (LDT, [7.3626, 6.9464, 6.4280]),
    ],
)
def test_the_reference_programs_errors_on_concrete_come_back(mirror, model, reference):
    data = find_source("concrete").load()
    test = np.arange(len(data.y)) % 5 == 0
    fits = (model(max_depth=depth).fit(data.X[~test], data.y[~test]) for depth in (1, 2, 3))
    errors = [root_mean_squared_error(data.y[test], fit.predict(data.X[test])) for fit in fits]
    assert errors == pytest.approx(reference, rel=1e-3)


def squared_error(y, *columns):
    design = np.column_stack([np.ones(len(y)), *columns])
    return np.sum((y - design @ np.linalg.lstsq(design, y)[0]) ** 2)


def candidates(x):
    """PILOT's node models for one feature: kind, degrees of freedom, rows on the left, columns."""
    yield search.CON, 1, len(x), []
    values = np.unique(x)
    if len(values) >= 5:
        yield search.LIN, 2, len(x), [x]
    for below, threshold in enumerate(values, 1):
        right, cut = x > threshold, np.sum(x <= threshold)
        if 5 <= cut <= len(x) - 5:
            yield search.PCON, 5, cut, [right]
            if len(values) >= 5 and below > 1:
                yield search.BLIN, 5, cut, [x, (x - threshold) * right]
            if below >= 5 and len(values) - below >= 4:
                yield search.PLIN, 7, cut, [x, right, x * right]


@pytest.mark.parametrize(
    ("expected_kind", "shape"),
    [
        (search.CON, lambda x: 0 * x + 1),
        (search.LIN, lambda x: 2 * x + 1),
        (search.PCON, lambda x: 3.0 * (x > 0.3)),
        (search.BLIN, lambda x: np.abs(x - 0.3)),
        (search.PLIN, lambda x: np.where(x > 0.3, 3 - x, 2 * x)),
    ],
)
def test_pilots_search_finds_the_least_bic_of_all_refitted_models(expected_kind, shape):
    rng = np.random.default_rng(0)
    columns = np.array([rng.integers(2, size=80), rng.normal(size=80).round(1), rng.random(80)])
    y = shape(columns[1]) + np.resize([0.1, -0.1], 80)
    _, *expected, error = min(
        (80 * np.log(error := squared_error(y, *basis)) + v * np.log(80), kind, j, cut, error)
        for j, x in enumerate(columns)
        for kind, v, cut, basis in candidates(x)
    )
    orders = np.argsort(columns).astype(np.uint32)
    kind, feature, cut, left, right = search.best_model(columns, y, orders, 5)
    assert [kind, feature, cut] == expected
    assert kind == expected_kind
    x, y = columns[feature, orders[feature]], y[orders[feature]]
    fitted = np.concatenate([np.polyval(left, x[:cut]), np.polyval(right, x[cut:])])
    assert np.sum((y - fitted) ** 2) == pytest.approx(error)


def test_pilot_recovers_a_broken_line_and_is_flat_beyond_its_rows():
    x = np.linspace(0, 10, 101)
    X = np.column_stack([np.random.default_rng(0).random(101), x])
    model = PILOT().fit(X, 1 + 2 * x - 5 * np.maximum(x - 4, 0))
    np.testing.assert_allclose(model.coef_, [[0, 2], [0, -3]], atol=1e-9)
    np.testing.assert_allclose(model.intercept_, [1, 21])
    np.testing.assert_array_equal(model.assign(X), x > 4)
    np.testing.assert_allclose(model.predict([[0, -50], [0, 50]]), [1, -9])


def test_pilot_truncates_its_running_prediction():
    # No training row has many of these features near their top. The new one has them all there.
    X = np.random.default_rng(0).exponential(size=(2000, 12))
    y, top = X.sum(axis=1), X.max(axis=0, keepdims=True)
    model = PILOT().fit(X, y)
    bound = (y.max() + y.min()) / 2 + 3 * np.ptp(y) / 2
    assert top @ model.coef_[0] + model.intercept_[0] > 1.5 * bound
    assert 0.9 * bound < model.predict(top)[0] <= bound + 1e-9


def test_pilots_rules_are_its_predictions_on_training_rows_and_lines_cost_no_depth():
    X = np.random.default_rng(0).normal(size=(500, 4))
    model = PILOT(max_depth=2).fit(X, X @ [3, 2, 1, 0] + 2 * np.abs(X[:, 3]) * (X[:, 0] > 0))
    rule = model.assign(X)
    assert 2 <= len(model.coef_) <= 4
    assert (np.count_nonzero(model.coef_, axis=1) > 2).all()
    by_rule = np.vecdot(X, model.coef_[rule]) + model.intercept_[rule]
    np.testing.assert_allclose(model.predict(X), by_rule, atol=1e-9)


def test_ldts_split_is_the_best_of_all_refits_despite_dependent_columns():
    rng = np.random.default_rng(0)
    bins = rng.integers(6, size=(3, 120))
    X = np.column_stack([bins.T + rng.random((120, 3)), bins[0] > 2, bins[0] <= 2, np.ones(120)])
    for _ in range(5):
        y = rng.normal(size=120)
        _, *expected = min(
            (squared_error(y[left], X[left]) + squared_error(y[~left], X[~left]), feature, last)
            for feature, last in product(range(3), range(6))
            if 25 <= (left := bins[feature] <= last).sum() <= 95
        )
        assert best_split(np.column_stack([X, y]), bins, 25) == tuple(expected)


def test_ldt_recovers_two_planes_and_splits_no_further():
    X = np.random.default_rng(0).normal(size=(200, 3))
    median = np.median(X[:, 1])
    y = np.where(X[:, 1] <= median, X @ [1, 2, 3] + 4, X @ [-3, 0, 1] - 2)
    model = LDT(max_depth=4).fit(X, y)
    np.testing.assert_allclose(model.coef_, [[1, 2, 3], [-3, 0, 1]], atol=1e-9)
    np.testing.assert_allclose(model.intercept_, [4, -2])
    assert model.conditions_ == [((1, pytest.approx(median), side),) for side in (True, False)]


def test_ldts_leaves_hold_a_tenth_of_all_rows():
    X = np.random.default_rng(0).normal(size=(400, 2))
    sizes = np.bincount(LDT(max_depth=9).fit(X, np.sin(4 * X).prod(axis=1)).assign(X))
    assert 40 <= sizes.min() <= sizes.max() < 100


@pytest.mark.parametrize(("gap", "kept"), [(1e-4, False), (1e-2, True)])
def test_ldts_float32_cutoff_is_that_of_scikit_learn_1_6(gap, kept):
    """That release solves a leaf as below. The signal lies in the gap between two columns."""
    common, y = np.random.default_rng(0).normal(size=(2, 5000))
    X = np.column_stack([common, common + gap * y])
    centred = (X - X.mean(axis=0)).astype(np.float32)
    cutoff = len(X) * np.finfo(np.float32).eps
    slopes = linalg.lstsq(centred, (y - y.mean()).astype(np.float32), cond=cutoff)[0]
    one_leaf = {"min_leaf_share": 0.6}
    forecast = LDT(float32_cutoff=True, **one_leaf).fit(X, y).predict(X)
    np.testing.assert_allclose(forecast, centred @ slopes + y.mean(), atol=1e-3)
    assert (root_mean_squared_error(y, forecast) < 0.01) == kept
    assert root_mean_squared_error(y, LDT(**one_leaf).fit(X, y).predict(X)) < 0.01
