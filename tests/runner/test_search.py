from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from regbench.core.cell import Shape
from regbench.models.registry import find_spec
from regbench.models.specs import registered
from regbench.runner.tuning import tune

ALPHAS = [0.01, 10.0, 30.0, 1e4]
rng = np.random.default_rng(0)
X = rng.normal(size=(60, 25))
y = X[:, 0] + rng.normal(size=60)


@pytest.fixture
def tuned(task_of):
    def tuned(model, protocol, grid, **spec):
        task = task_of(replace(find_spec(model), **spec), protocol, 60, grid, {"random_state": 0})
        return tune(task, X, y, training_rows=40)

    return tuned


@pytest.mark.parametrize("protocol", ["nested-cv", "holdout"])
def test_search_and_refit_agree_with_scikit_learn(tuned, protocol):
    split = PredefinedSplit([-1] * 40 + [0] * 20)
    oracle = GridSearchCV(
        Ridge(), {"alpha": ALPHAS}, cv=split, scoring="neg_root_mean_squared_error"
    )
    alpha = oracle.fit(X, y).best_params_["alpha"]
    rows = slice(60 if protocol == "holdout" else 40)

    ours = tuned("sklearn.linear_model:Ridge", protocol, {"alpha": ALPHAS, "tol": [0.1]})
    prediction = ours.predict(X)["main"]

    assert ours.chosen == {"alpha": alpha}
    assert alpha not in (ALPHAS[0], ALPHAS[-1])
    np.testing.assert_allclose(prediction.point, Ridge(alpha).fit(X[rows], y[rows]).predict(X))
    np.testing.assert_allclose(prediction.distribution.std, -oracle.best_score_)


def test_the_refit_stops_where_the_search_did(tuned):
    ours = tuned("cgclr", "holdout", {"epochs": [40], "patience": [3]})
    refitted = ours.model.model
    assert (refitted.epochs, refitted.validation_errors_) == (ours.chosen["epochs"], [])
    assert refitted.scaler_.y_mean == pytest.approx(y.mean())


@pytest.mark.parametrize(("protocol", "rows"), [("nested-cv", 40), ("holdout", 60)])
def test_a_model_with_its_own_split_gets_its_rivals_rows(tuned, protocol, rows):
    for own_split in (True, False):
        ours = tuned("mean", protocol, {}, own_split=own_split)
        assert (ours.model.model.mean_, ours.rows) == (y[:rows].mean(), rows)


@pytest.mark.parametrize("model", [name for name, s in registered().items() if not s.needs_trial])
def test_skipping_the_trial_fit_changes_no_prediction(tuned, model, tiny_weights):
    smoke = find_spec(model).grid("smoke", Shape(*X.shape))
    grid = {name: values[:1] for name, values in smoke.items()}
    once, twice = (tuned(model, "holdout", grid, needs_trial=each) for each in (False, True))
    assert (bool(once.spreads), bool(twice.spreads)) == (False, True)
    assert once.chosen == twice.chosen
    ours, theirs = (each.predict(X)["main"].distribution for each in (once, twice))
    np.testing.assert_array_equal(ours.crps(y), theirs.crps(y))


def test_a_distribution_is_chosen_by_nll_not_by_rmse(tuned, tmp_path):
    (tmp_path / "spread.py").write_text(
        "import numpy as np\n"
        "class Model:\n"
        "    def __init__(self, std): self.std = std\n"
        "    def fit(self, X, y): pass\n"
        "    def predict(self, X, return_std=False):\n"
        "        return np.zeros(len(X)), np.full(len(X), self.std)\n"
    )
    ours = tuned(f"{tmp_path}/spread.py:Model", "holdout", {"std": [0.1, 2.0, 50.0]})
    assert ours.chosen == {"std": 2.0}
