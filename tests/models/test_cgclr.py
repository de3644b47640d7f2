import numpy as np
import pytest

from regbench.models.clusterwise.cgclr import CGCLR
from regbench.models.clusterwise.codebook import route
from regbench.models.clusterwise.coverage import depth_cap, rule_count


@pytest.fixture(scope="module")
def kinked():
    """Two lines that meet, in units far from standard."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform(900, 1100, 900), rng.normal(0, 0.01, 900)])
    y = np.where(X[:, 0] < 1000, 0.1, 1.0) * (X[:, 0] - 1000) + 500 * X[:, 1] + 40
    return X, y + rng.normal(0, 1, 900)


@pytest.mark.parametrize(
    ("rows", "columns", "large", "depth"),
    [(12757, 81, 15, 4), (12384, 8, 137, 8), (10427, 51, 20, 5), (618, 8, 6, 3)],
)
def test_budgets_are_the_papers(rows, columns, large, depth):
    assert (rule_count("large", rows, columns), depth_cap(rows, columns)) == (large, depth)


def test_each_budget_and_an_explicit_k():
    budgets = ("small", "medium", "large", "xlarge", 7)
    assert [rule_count(k, 618, 8) for k in budgets] == [69, 13, 6, 3, 7]
    assert rule_count("large", 20, 8) == 1


@pytest.mark.parametrize("k", [1, 3, 24, 25, 1376])
def test_compiled_routing_finds_the_nearest_prediction(k):
    rng = np.random.default_rng(k)
    proxy, x, codebook = (rng.standard_normal(s, np.float32) for s in (77, (9, 77), (k, 9)))
    nearest, gap = route(proxy, x, codebook)
    gaps = codebook @ x - proxy
    np.testing.assert_array_equal(nearest, np.abs(gaps).argmin(axis=0))
    np.testing.assert_allclose(gap, gaps[nearest, np.arange(77)], atol=1e-5)


def test_the_rules_in_original_units_are_what_was_validated(kinked):
    X, y = kinked
    model = CGCLR(k=4, epochs=60, random_state=0).fit(X[:600], y[:600], X[600:], y[600:])
    rule = model.assign(X[600:])
    by_hand = (model.coef_[rule] * X[600:]).sum(axis=1) + model.intercept_[rule]
    error = np.mean((by_hand - y[600:]) ** 2) / y[:600].var()
    assert error == pytest.approx(min(model.validation_errors_), rel=1e-3)
    assert model.validation_errors_[model.best_epoch_ - 1] == min(model.validation_errors_)


@pytest.mark.parametrize("engine", ["compiled", "torch"])
def test_both_outputs_beat_one_line_on_a_kink(kinked, engine):
    X, y = kinked
    model = CGCLR(k=6, epochs=200, learning_rate=0.01, engine=engine, random_state=0)
    outputs = model.fit(X[:600], y[:600]).predict_outputs(X[600:])
    design = np.column_stack([X, np.ones(900)])
    line = design[600:] @ np.linalg.lstsq(design[:600], y[:600])[0]
    assert list(outputs) == ["codebook", "proxy"]
    for output in outputs.values():
        assert np.std(output.point - y[600:]) < np.std(line - y[600:]) / 3
