import numpy as np
import pytest
from ngboost import NGBRegressor
from sklearn.datasets import make_friedman1
from sklearn.tree import DecisionTreeRegressor

from regbench.models.probabilistic.ngboost import NGBoost
from regbench.models.probabilistic.ngboost_tree import SortedColumns, grow


def rows(count, seed, columns=5):
    X, y = make_friedman1(count, n_features=5, random_state=seed)
    noise = np.random.default_rng(seed).normal(size=count)
    return X[:, :columns], y + 4 * X[:, 0] * noise


def assert_same_normals(ours, library):
    np.testing.assert_allclose(ours.mean, library.loc, rtol=1e-9)
    np.testing.assert_allclose(ours.std, library.scale, rtol=1e-9)


@pytest.mark.parametrize("depth", [1, 3, 6])
@pytest.mark.parametrize("decimals", [0, 1, 6], ids=["binary", "tied", "distinct"])
def test_the_tree_is_scikit_learns(depth, decimals):
    X, y = rows(300, seed=0)
    X = X.round(decimals).astype(np.float32)
    tree, fitted = grow(SortedColumns.of(X), y, depth, np.arange(5))
    expected = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X, y).predict(X)
    np.testing.assert_allclose(fitted, expected)
    np.testing.assert_array_equal(tree.predict(X), fitted)


@pytest.mark.parametrize("engine", ["compiled", "library"])
def test_training_rows_get_what_the_plain_library_gives_on_unscaled_rows(engine):
    X, y = rows(200, seed=0)
    settings = {"n_estimators": 60, "learning_rate": 0.05, "random_state": 0}
    library = NGBRegressor(verbose=False, **settings).fit(X, y)
    ours = NGBoost(engine=engine, validation_fraction=0.0, **settings).fit(X, y)
    assert_same_normals(ours.predict_distribution(X), library.pred_dist(X))


def test_new_rows_and_the_stage_count_are_the_librarys_where_features_cannot_tie():
    (X, y), (X_val, y_val) = rows(150, seed=0, columns=1), rows(100, seed=1, columns=1)
    settings = {"n_estimators": 60, "learning_rate": 0.05, "random_state": 0}
    library = NGBRegressor(verbose=False, **settings).fit(X, y)
    staged = library.staged_pred_dist(X_val)
    best = np.argmax([stage.logpdf(y_val).mean() for stage in staged])
    ours = NGBoost(**settings).fit(X, y, X_val, y_val)
    assert 0 < best < 59
    assert ours.refit_settings() == {"n_estimators": best + 1, "validation_fraction": 0.0}
    assert_same_normals(ours.predict_distribution(X_val), staged[best])


def test_the_seed_breaks_ties_between_features():
    X, y = rows(100, seed=0, columns=1)
    first, again, other = (
        NGBoost(n_estimators=20, validation_fraction=0.0, random_state=seed)
        .fit(np.hstack([X, X]), y)
        .predict(np.hstack([X, X[::-1]]))
        for seed in (0, 0, 1)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


@pytest.mark.parametrize("step", [0.0, 1.0], ids=["constant", "step"])
def test_a_target_without_noise_is_fitted_without_overflow(step):
    X, _ = rows(30, seed=0)
    y = 3 + step * (X[:, 0] > 0.5)
    # At the default rate. At 0.5 the step mostly ends in the library's "The fit diverged".
    with np.errstate(over="raise", divide="raise", invalid="raise"):
        model = NGBoost(validation_fraction=0.0, random_state=0).fit(X, y)
    np.testing.assert_allclose(model.predict(X), y)
