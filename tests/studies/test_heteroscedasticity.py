import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.diagnostic import het_white

from regbench.api.study import study
from regbench.core.dataset import Dataset
from regbench.core.errors import UsageError
from regbench.data.sources import find_source
from regbench.studies.anchor_moe.heteroscedasticity import LineFit, Screening
from regbench.studies.published import published


def screen(X, y):
    return LineFit.of(Dataset("own", X, y, ("x",) * X.shape[1], "y")).screen()


@pytest.fixture
def noisy():
    """Features, and a target whose noise grows with the first by a given factor."""
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(400, 3)), rng.normal(size=400)
    return lambda growth: (X, X @ [3, 1, 0] + np.exp(growth * X[:, 0]) * noise)


@pytest.mark.parametrize("name", ["concrete", "kin8nm"])
def test_every_column_is_the_papers(mirror, name):
    found = LineFit.of(find_source(name).load()).screen()
    printed = published("heteroscedasticity", dict[str, Screening])[name]
    assert found.correlation == pytest.approx(printed.correlation, abs=0.0005)
    assert found._replace(correlation=0) == pytest.approx(printed._replace(correlation=0), 1e-4, 0)


def test_only_a_varying_noise_is_rejected(noisy):
    tests = ("breusch_pagan", "white", "goldfeld_quandt", "spearman", "levene")
    constant, varying = screen(*noisy(0)), screen(*noisy(0.5))
    # Under constant noise a p-value is uniform, so one of five is this low once in 2,000 draws.
    assert all(getattr(varying, test) < 1e-4 < getattr(constant, test) for test in tests)


def test_whites_test_is_that_of_statsmodels(noisy):
    X, y = noisy(0.2)
    design = sm.add_constant(X)
    assert screen(X, y).white == pytest.approx(het_white(sm.OLS(y, design).fit().resid, design)[1])


def test_units_and_redundant_columns_change_nothing(noisy):
    X, y = noisy(0.2)
    padded = np.column_stack([1e6 * X + 5e6, X[:, 0], np.full(400, 0.1)])
    assert screen(padded, 1e-9 * y) == pytest.approx(screen(X, y), rel=1e-5, abs=0)


@pytest.mark.parametrize(
    ("rows", "growth", "cause"), [(9, 0, "9 rows"), (400, None, "all or none")]
)
def test_rows_that_cannot_be_tested_are_refused(noisy, rows, growth, cause):
    X, y = noisy(0)
    with pytest.raises(UsageError, match=cause):
        screen(X[:rows], X[:, 0] if growth is None else y[:rows])


def test_a_wide_file_with_gaps_and_categories_is_screened_without_the_papers_claim(own_file):
    rng = np.random.default_rng(0)
    columns = {f"x{n}": rng.normal(size=200) for n in range(20)}
    y = 5 * columns["x0"] + np.exp(columns["x0"]) * rng.normal(size=200)
    columns["x1"][:5] = np.nan
    path = own_file(**columns, kind=rng.choice(["a", "b"], 200), y=y)
    findings = study("heteroscedasticity", path, target="y", quiet=True)
    ((name, _, white, *_),) = findings.tables[0].rows
    assert (name.text, name.marks, white.below, findings.claims) == ("own.csv:y", "w", (), [])
    assert float(white.text) < 0.001
