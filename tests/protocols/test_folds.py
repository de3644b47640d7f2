import hashlib

import numpy as np
import pytest
from blank_folds import make_folds, training_rows
from numpy.testing import assert_array_equal
from sklearn.model_selection import KFold

from regbench.data.imputation import impute
from regbench.data.limits import MIN_ROWS

# Rows, splits, and a hash of the test indices in github.com/yaringal/DropoutUncertaintyExps.
PUBLISHED = {
    "boston": (506, 20, "01496192acbde89a"),
    "concrete": (1030, 20, "ed56fbcd46126881"),
    "energy": (768, 20, "b54ca40187e9c5ba"),
    "kin8nm": (8192, 20, "f459012606c8f974"),
    "naval": (11934, 20, "0bae44e9f43795e0"),
    "power": (9568, 20, "8085fdb0815438fa"),
    "protein": (45730, 5, "60c3df9e39d5d2cc"),
    "wine_red": (1599, 20, "fa19db664581391a"),
    "yacht": (308, 20, "5d78897d2218ab23"),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_holdout_gives_the_splits_of_the_literature(name):
    rows, splits, published = PUBLISHED[name]
    tests = np.array([fold.test for fold in make_folds("holdout", rows)[:splits]], dtype="<u2")
    assert hashlib.sha256(tests.tobytes()).hexdigest()[:16] == published


def test_the_hashes_are_those_of_the_published_indices(mirror):
    path = mirror / "splits" / "test_indices.npz"
    if not path.exists():
        pytest.skip("this mirror has no copy of the published indices")
    with np.load(path) as indices:
        for name, (_, _, published) in PUBLISHED.items():
            assert hashlib.sha256(indices[name].astype("<u2")).hexdigest()[:16] == published


def test_holdout_keeps_the_order_of_the_training_list():
    generator = np.random.RandomState(1)
    for fold in make_folds("holdout", 506):
        assert_array_equal(fold.known, generator.choice(506, 506, replace=False)[:455])
        assert len(fold.validation) == 91


@pytest.mark.parametrize("rows", [MIN_ROWS, 23, 1030, 17379])
def test_nested_cv_is_k_fold_within_k_fold(rows):
    folds = iter(make_folds("nested-cv", rows))
    for known, test in KFold(5, shuffle=True, random_state=0).split(np.arange(rows)):
        for train, validation in KFold(4, shuffle=True, random_state=0).split(known):
            fold = next(folds)
            assert_array_equal(fold.train, known[train])
            assert_array_equal(fold.validation, known[validation])
            assert_array_equal(fold.test, test)


@pytest.mark.parametrize("protocol", ["nested-cv", "holdout"])
def test_every_fold_is_a_partition(protocol):
    for rows in range(MIN_ROWS, 70):
        folds = make_folds(protocol, rows)
        assert [fold.number for fold in folds] == list(range(20))
        assert training_rows(protocol, rows) == len(folds[0].train)
        for fold in folds:
            assert sorted([*fold.known, *fold.test]) == list(range(rows))
            assert min(len(fold.validation), len(fold.test)) >= 2


def test_imputation_looks_at_training_rows_alone():
    X = np.array([[1, np.nan], [2, np.nan], [9, np.nan], [np.nan, 5], [1000, 7]])
    assert impute(X, np.arange(3)).tolist() == [[1, 0], [2, 0], [9, 0], [2, 5], [1000, 7]]
    assert np.isnan(X).sum() == 4
