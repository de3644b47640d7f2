"""`--bag`, against scikit-learn and closed forms."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold

import regbench
from regbench import GaussianMixture, Quantiles
from regbench.api.run import plan
from regbench.core.errors import ModelError
from regbench.distributions import as_distribution
from regbench.distributions.averaging import averaged
from regbench.request.options.commands import RunOptions
from regbench.runner.bagging import inner_folds
from regbench.runner.fold import fit_fold, score_fold
from regbench.runner.spread_model import SpreadModel


def first_fold(model, **options):
    (job,) = plan(RunOptions("diabetes", model, folds=1, quiet=True, **options)).jobs
    (task,), dataset = job.tasks("cpu"), job.data.source.load()
    return task, dataset, fit_fold(task, dataset)


@pytest.mark.parametrize(("protocol", "part"), [("holdout", "known"), ("nested-cv", "train")])
def test_it_is_the_mean_of_fits_to_the_rows_that_a_single_fit_gets(protocol, part):
    task, data, fitted = first_fold("linear", protocol=protocol, bag=4)
    rows, test = getattr(task.fold, part), data.X[task.fold.test]
    inner = KFold(4, shuffle=True, random_state=0).split(rows)
    lines = [LinearRegression().fit(data.X[rows[x]], data.y[rows[x]]) for x, _ in inner]
    expected = np.mean([line.predict(test) for line in lines], axis=0)
    np.testing.assert_allclose(fitted.tuned.predict(test)["main"].point, expected, rtol=1e-4)
    result = score_fold(task, data, fitted)
    assert result.train_share == pytest.approx(len(rows) / 442, abs=1e-6)
    assert not result.scores["main"].from_residuals


def test_the_search_runs_once_and_every_member_takes_its_choice():
    _, _, fitted = first_fold("cart", bag=3)
    first, *others = fitted.tuned.members
    assert len(first.trials) > 1
    assert not any(member.trials for member in others)
    assert {member.model.model.max_depth for member in others} == {first.chosen["max_depth"]}


def test_groups_stay_together():
    groups = np.repeat(np.arange(12), 5)
    for train, held_out in inner_folds(60, 4, groups):
        assert not set(groups[train]) & set(groups[held_out])


@pytest.mark.parametrize("grouped", [False, True])
def test_the_learned_spread_follows_the_noise(grouped):
    generator = np.random.default_rng(0)
    X = generator.uniform(size=(3000, 1))
    scales = np.where(X[:, 0] < 0.5, 1.0, 5.0)
    y, rows = scales * generator.standard_t(4, 3000), np.arange(1500)
    folds = inner_folds(1500, 3, None) if grouped else None
    model = SpreadModel.fit(X[rows], y[rows], np.zeros(1500), rows, folds, 0)
    learned, held_out = model.around(X[1500:], np.zeros(1500)), y[1500:]
    truth = stats.t.logpdf(held_out, 4, scale=scales[1500:]).mean()
    constant = stats.norm.logpdf(held_out, 0, y[rows].std()).mean()
    assert learned.logpdf(held_out).mean() > max(truth - 0.1, constant + 0.15)


@pytest.mark.parametrize(
    ("x_unit", "x_offset", "y_unit", "y_offset"),
    [(1, 0, 1e-9, 0), (1, 0, 1e40, 0), (1e-9, 0, 1, 0), (1, 1e9, 1, 1e9)],
)
def test_the_learned_spread_does_not_depend_on_the_units(x_unit, x_offset, y_unit, y_offset):
    generator = np.random.default_rng(0)
    X = generator.uniform(size=(600, 1))
    y = np.where(X[:, 0] < 0.5, 1.0, 5.0) * generator.normal(size=600)

    def nll(X, y, forecast):
        model = SpreadModel.fit(X[:300], y[:300], np.full(300, forecast), np.arange(300), None, 0)
        return -model.around(X[300:], np.full(300, forecast)).logpdf(y[300:]).mean()

    converted = nll(X * x_unit + x_offset, y * y_unit + y_offset, float(y_offset))
    assert converted - np.log(y_unit) == pytest.approx(nll(X, y, 0.0), abs=0.01)


def test_distributions_are_mixed_and_quantiles_averaged():
    y, means, stds = np.array([0.3, -2.0]), [[0.0, 1.0], [2.0, -1.0]], [[1.0, 2.0], [0.5, 1.0]]
    exact = GaussianMixture(0.5, np.transpose(means), np.transpose(stds))
    ours = [GaussianMixture.normal(*each) for each in zip(means, stds, strict=True)]
    scipys = [as_distribution(stats.norm(*each), 2) for each in zip(means, stds, strict=True)]
    for members in ours, scipys:
        mixed = averaged(members, 2)
        np.testing.assert_allclose(mixed.logpdf(y), exact.logpdf(y))
        np.testing.assert_allclose(mixed.crps(y), exact.crps(y), rtol=1e-5)
    quantiles = [Quantiles([0.1, 0.9], [values]) for values in ([0, 2], [2, 8])]
    np.testing.assert_allclose(averaged(quantiles, 1).values, [[1, 5]])


def test_it_is_refused_under_time():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["x", "y"])
    options = {"target": "y", "protocol": "time:day", "bag": 3, "quiet": True}
    with pytest.raises(regbench.UsageError, match="--bag does not go with time:day"):
        regbench.run(frame.assign(day=range(200)), "linear", **options)


def test_a_users_bagged_model_is_a_cell_of_its_own_that_tables_find(tmp_path):
    options = {"dataset": "diabetes", "model": "sklearn.linear_model:Ridge", "protocol": "kfold:2"}
    assert set(regbench.run(**options, bag=2, jobs=1, quiet=True).bag) == {2}
    assert "Every model is bagged on 2 inner folds." in regbench.table(**options, format="markdown")
    assert "not run" in regbench.table(**options, bag=1)
    assert "fits to 2 inner folds" in " ".join(regbench.cite(**options, methods=True).split())


MEMBERS = """
import numpy as np
from sklearn.neighbors import KNeighborsRegressor

class Shared:
    model = KNeighborsRegressor(1)
    def fit(self, X, y):
        self.model.fit(X, y)
    def predict(self, X):
        return self.model.predict(X)

class Random(Shared):
    def __init__(self):
        self.model = KNeighborsRegressor(1)
    def predict(self, X):
        return self.model.predict(X) + np.random.normal(size=len(X))
"""


def test_members_that_overwrite_each_other_fail_but_random_ones_pass(tmp_path):
    (file := tmp_path / "members.py").write_text(MEMBERS)
    with pytest.raises(ModelError, match="members of its bag overwrite each other"):
        first_fold(f"{file}:Shared", bag=3)
    assert len(first_fold(f"{file}:Random", bag=3)[2].tuned.members) == 3
