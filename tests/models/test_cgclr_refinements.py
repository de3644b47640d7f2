import numpy as np
import pytest
import statsmodels.api as sm

from regbench.core.errors import UsageError
from regbench.models.clusterwise.cgclr import CGCLR
from regbench.models.clusterwise.f_test import choose_k
from regbench.models.clusterwise.refinements import em_codebook, refit_codebook
from regbench.models.scaling import with_bias
from regbench.models.specs.cgclr import REFINED, SPEC

QUICK = {"epochs": 150, "learning_rate": 0.01}


def v_shape(seed, rows=300):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, 1))
    return X, 3 * np.abs(X[:, 0]) + rng.normal(0, 0.05, rows)


@pytest.fixture
def steps():
    """Two parallel lines far apart, and each row's line."""
    rng = np.random.default_rng(0)
    design = with_bias(rng.normal(size=(200, 2)))
    lines, labels = np.array([[1.0, -1, 0], [1, -1, 10]]), (design[:, 0] > 0).astype(int)
    return design, np.vecdot(design, lines[labels]) + rng.normal(0, 0.1, 200), lines, labels


def test_the_refinements_are_off_by_default():
    assert all(SPEC.defaults[name] != value for name, value in REFINED.items())


@pytest.mark.parametrize("seed", range(5))
def test_the_refined_model_finds_both_slopes_of_a_v(seed):
    model = CGCLR(k=2, random_state=seed, **REFINED, **QUICK).fit(*v_shape(seed))
    np.testing.assert_allclose(np.sort(model.coef_[:, 0]), [-3, 3], atol=0.1)


def test_the_em_codebook_finds_lines_that_cross():
    rng = np.random.default_rng(0)
    design, lines = with_bias(rng.normal(size=(300, 1))), np.array([[-2.0, 0], [0, 1], [2, 0]])
    y = np.vecdot(design, lines[np.arange(300) % 3]) + rng.normal(0, 0.02, 300)
    found = em_codebook(design, y, 3, rng)
    np.testing.assert_allclose(found[np.argsort(found[:, 0])], lines, atol=0.02)


def test_the_refit_is_least_squares_on_each_cluster_without_its_misrouted_rows(steps):
    design, y, lines, labels = steps
    routed = np.where(np.arange(200) < 5, 1 - labels, labels)
    found = refit_codebook(design, y, np.vecdot(design, lines[routed]), lines + 0.5)
    for rule in 0, 1:
        rows = (labels == rule) & (routed == rule)
        np.testing.assert_allclose(
            found[rule], np.linalg.lstsq(design[rows], y[rows])[0], atol=1e-6
        )


def test_the_refit_leaves_a_rule_with_too_few_rows_alone(steps):
    design, y, lines, labels = steps
    rows = np.append(np.flatnonzero(labels == 0), np.flatnonzero(labels == 1)[:5])
    found = refit_codebook(design[rows], y[rows], y[rows], lines + 0.5)
    np.testing.assert_array_equal(found[1], lines[1] + 0.5)
    np.testing.assert_allclose(found[0], lines[0], atol=0.1)


@pytest.mark.parametrize("given_validation", [False, True])
def test_one_refitted_rule_is_least_squares_on_all_the_training_rows(given_validation):
    (X, y), validation = v_shape(0), v_shape(1) if given_validation else ()
    model = CGCLR(k=1, epochs=3, least_squares=True, random_state=0).fit(X, y, *validation)
    line = np.polyfit(X[:, 0], y, 1)
    np.testing.assert_allclose([model.coef_[0, 0], model.intercept_[0]], line, atol=1e-6)


def test_more_starts_keep_the_least_validation_error():
    train, (X, y) = v_shape(0), v_shape(1)
    gains = []
    for seed in range(4):  # The first of six starts is the best for one seed in six.
        models = (CGCLR(k=2, epochs=5, starts=n, random_state=seed) for n in range(1, 7))
        errors = [np.mean((model.fit(*train, X, y).predict(X) - y) ** 2) for model in models]
        assert errors == sorted(errors, reverse=True)
        gains.append(errors[0] - errors[-1])
    assert max(gains) > 0


def test_the_f_test_is_that_of_nested_regressions():
    rng = np.random.default_rng(3)
    design, y = with_bias(rng.normal(size=(60, 2))), rng.normal(size=60)
    y[:30] += 1.5  # So that twice the tail is below 1, where it is capped.
    one = sm.OLS(y, design).fit()
    two = sm.OLS(y, np.hstack([design, design * (np.arange(60) < 30)[:, None]])).fit()
    statistic, tail, _ = two.compare_f_test(one)
    _, (test,) = choose_k({1: one.ssr, 2: two.ssr}.get, 60, 2, most=2, significance=0.01)
    assert tail < 0.5
    assert (test.statistic, test.p_value) == pytest.approx((statistic, 2 * tail), 1e-6, 0)


@pytest.mark.parametrize(
    ("errors", "rows", "most", "k"),
    [
        ([100, 50, 49.9, 1], 100, 9, 2),
        ([100, 120], 100, 9, 1),
        ([100, 10, 1], 100, 3, 3),
        ([100, 0], 100, 9, 2),
        ([1e9, 1], 6, 9, 2),
    ],
)
def test_rules_are_added_until_one_is_not_significant_or_none_can_be(errors, rows, most, k):
    assert choose_k(lambda k: errors[k - 1], rows, 1, most, 0.01)[0] == k


def test_the_f_test_setting_keeps_the_fit_of_the_k_that_it_picks():
    (X, y), settings = v_shape(0), {"random_state": 0, **REFINED, **QUICK}
    chosen = CGCLR(k="f-test", **settings).fit(X, y)
    k = chosen.refit_settings()["k"]
    assert k >= 2
    assert [test.p_value <= 0.01 for test in chosen.f_tests_] == [True] * (k - 1) + [False]
    np.testing.assert_array_equal(chosen.coef_, CGCLR(k=k, **settings).fit(X, y).coef_)


def test_the_refinements_survive_more_rules_than_rows_and_a_constant_column():
    X, y = v_shape(0, rows=30)
    X = np.column_stack([X, X, np.ones(30)])
    model = CGCLR(k=40, epochs=5, random_state=0, **REFINED).fit(X, 1e9 * y)
    assert np.isfinite(model.predict(X)).all()
    assert not model.coef_[:, 2].any()


def test_an_unknown_start_is_refused():
    with pytest.raises(UsageError, match="codebook_start"):
        CGCLR(codebook_start="kmeans").fit(*v_shape(0))
