"""A user's model, from its name to a fold's scores."""

import textwrap

import numpy as np
import pytest

from regbench.core.errors import UsageError
from regbench.data.sources import find_source
from regbench.models.registry import find_spec
from regbench.runner.fold import run_fold

HEAD = """
import numpy as np
from regbench import GaussianMixture, Quantiles, Samples

class Base:
    def fit(self, X, y):
        self.y = y
    def predict(self, X):
        return np.full(len(X), self.y.mean())

class Mine(Base):
"""


@pytest.fixture
def fold_of(tmp_path, task_of):
    def run(body, protocol="nested-cv", model=None):
        (tmp_path / "mine.py").write_text(HEAD + textwrap.indent(textwrap.dedent(body), "    "))
        spec = find_spec(model or f"{tmp_path}/mine.py:Mine")
        return run_fold(task_of(spec, protocol, 442), find_source("diabetes").load())

    return run


def distribution(expression):
    return f"def predict_distribution(self, X):\n    n = len(X)\n    return {expression}"


def test_four_ways_to_give_one_normal_score_alike(fold_of):
    by_std = (
        "def predict(self, X, return_std=False): return np.full(len(X), 150), np.full(len(X), 70)"
    )
    levels = "np.linspace(0.001, 0.999, 500)"
    normal = f"__import__('scipy.stats').stats.norm(150, 70).ppf({levels})"
    exact, mixture, samples, quantiles = (
        fold_of(body).scores["main"]
        for body in (
            by_std,
            distribution("GaussianMixture([0.3, 0.7], np.full((n, 2), 150), 70)"),
            distribution("Samples(np.random.normal(150, 70, (n, 4000)))"),
            distribution(f"Quantiles({levels}, np.tile({normal}, (n, 1)))"),
        )
    )
    assert mixture.nll == pytest.approx(exact.nll)
    assert samples.nll is quantiles.nll is None
    for scores in (mixture, samples, quantiles):
        assert scores.crps == pytest.approx(exact.crps, rel=0.01)
        assert not scores.from_residuals


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("def predict(self, X): return np.zeros((len(X), 2))", "the shape (89, 2), not (89,)"),
        ("def predict(self, X): return np.zeros(3)", "the shape (3,), not (89,)"),
        ("def predict(self, X): return np.full(len(X), np.nan)", "NaN or infinite in 89 of 89"),
        ("def predict(self, X, return_std=False): return X[:, 0], -np.ones(len(X))", "negative"),
        ("def predict(self, X, return_std=False): return X[:, 0]", "must return (mean, std)"),
        (distribution("Samples(np.zeros((4, n)))"), "has 4 rows, not 89"),
        (distribution("np.zeros((n, 9))"), "not ndarray"),
        ("def fit(self, X, y): 1 / 0", "ZeroDivisionError: division by zero (mine.py, line 12)"),
        ("def fit(self, X, y): raise SystemExit(0)", "SystemExit"),
    ],
)
def test_a_fault_fails_the_fold_and_names_the_model(fold_of, body, fault):
    result = fold_of(body)
    assert result.error.startswith("mine.py:Mine: ")
    assert fault in result.error
    assert not result.scores


@pytest.mark.parametrize(
    ("arguments", "protocol", "rows"),
    [
        ("X_val=None, y_val=None", "nested-cv", 264_089),
        ("X_val=None, y_val=None", "holdout", 398_000),
        ("X_val, y_val", "holdout", 318_080),
    ],
)
def test_a_model_that_asks_gets_the_validation_rows(fold_of, arguments, protocol, rows):
    body = f"""
        def fit(self, X, y, {arguments}):
            self.rows = 1000 * len(X) + (0 if X_val is None else len(X_val))
        def predict(self, X):
            return np.full(len(X), self.rows)
    """
    result = fold_of(body, protocol)
    assert result.scores["main"].rmse == pytest.approx(rows - 150, abs=20)
    assert result.train_share == pytest.approx(rows // 1000 / 442, abs=1e-6)


def test_a_model_that_changes_its_input_cannot_change_the_scores(fold_of):
    vandal = """
        def fit(self, X, y, X_val, y_val):
            self.y = y.copy()
            y[:] = y_val[:] = 0
    """
    assert fold_of(vandal).scores == fold_of("pass").scores


def test_scikit_learns_own_boosting_is_not_handed_validation_rows(fold_of):
    result = fold_of("pass", model="sklearn.ensemble:HistGradientBoostingRegressor")
    assert np.isfinite(result.scores["main"].rmse)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("mine.py", "FILE.py:Class"),
        ("absent.py:Mine", "no file absent.py"),
        ("mine.py:Mien", "Did you mean 'Mine'"),
        ("broken.py:Mine", "SyntaxError"),
        ("no_such_package.models:Mine", "no module no_such_package.models"),
        ("sklearn.preprocessing:StandardScaler", "needs `fit` and `predict`"),
    ],
)
def test_a_model_that_cannot_be_loaded_is_refused(tmp_path, monkeypatch, model, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(HEAD + "    pass")
    (tmp_path / "broken.py").write_text("class Mine(")
    with pytest.raises(UsageError, match=message):
        find_spec(model).load()


def test_an_edit_anywhere_in_a_local_package_changes_its_revision(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "local_models").mkdir()
    (tmp_path / "local_models" / "__init__.py").write_text("from .core import Mine")
    revisions = set()
    for body in ("    pass", "    edited = True"):
        (tmp_path / "local_models" / "core.py").write_text(HEAD + body)
        revisions.add(find_spec("local_models:Mine").revision)
    assert len(revisions) == 2


def test_a_required_setting_beside_keywords_is_found(tmp_path):
    body = "    def __init__(self, a, **more): pass\n    def get_params(self, deep): return {}"
    (tmp_path / "mine.py").write_text(HEAD + body)
    assert find_spec(f"{tmp_path}/mine.py:Mine").setting_names == ["a"]
