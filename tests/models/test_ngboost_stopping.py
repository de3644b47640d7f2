import numpy as np
import pytest
from ngboost import NGBRegressor

from regbench.models.probabilistic.ngboost import NGBoost

SETTINGS = {"n_estimators": 60, "learning_rate": 0.05, "random_state": 0}


def rows(count, seed):
    """One feature, so that no two cuts tie, and enough noise for 60 stages to overfit."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(size=(count, 1))
    return X, 2 * X[:, 0] + rng.normal(size=count)


@pytest.mark.parametrize("engine", ["compiled", "library"])
@pytest.mark.parametrize("validation", [(), rows(100, seed=1)], ids=["held-out", "given"])
def test_without_stopping_it_is_the_plain_library_on_all_rows_and_stages(engine, validation):
    (X, y), (X_new, _) = rows(150, seed=0), rows(50, seed=2)
    stopped = NGBoost(engine=engine, **SETTINGS).fit(X, y, *validation)
    ours = NGBoost(engine=engine, stopping=False, **SETTINGS).fit(X, y, *validation)
    assert stopped.n_estimators_ < 60
    assert ours.refit_settings()["n_estimators"] == 60

    expected = NGBRegressor(verbose=False, **SETTINGS).fit(X, y).pred_dist(X_new)
    forecast = ours.predict_distribution(X_new)
    np.testing.assert_allclose(forecast.mean, expected.loc, rtol=1e-9)
    np.testing.assert_allclose(forecast.std, expected.scale, rtol=1e-9)
