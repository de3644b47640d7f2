import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

from regbench.core.origin import Origin
from regbench.data import synthetic
from regbench.data.catalogue import shipped_catalogue
from regbench.data.files import obtain
from regbench.data.openml.folds import openml_folds
from regbench.data.options import DataOptions
from regbench.data.sources import catalogue_entries, find_source
from regbench.protocols import find_protocol

# Shape, target mean, and the identity that every stored result carries.
FACTS = {
    "conduct": ((21263, 81), 34.4212, "47b2ea4bb170511d"),
    "housing": ((20640, 8), 2.06856, "e8d8a9aabb2f4bc6"),
    "bike": ((17379, 51), 189.463, "013360905fae6b35"),
    "electrical": ((10000, 12), 0.0157309, "06170acb13bb004d"),
    "plant": ((9568, 4), 454.365, "aaeb419535e8214b"),
    "power": ((9568, 4), 454.365, "8b9cc4edb7224888"),
    "wine": ((6497, 11), 5.81838, "8082d10a005aea1b"),
    "wine-red": ((1599, 11), 5.63602, "6b9edc3d68ec97aa"),
    "wine-white": ((4898, 11), 5.87791, "ba4390fe258ea2d8"),
    "concrete": ((1030, 8), 35.8178, "e5017f8e25733b83"),
    "boston": ((506, 13), 22.5328, "093455b3186f26c0"),
    "energy": ((768, 8), 22.3072, "4d3c5e70b99ae8c4"),
    "kin8nm": ((8192, 8), 0.714283, "ccbedfc8b3f8c669"),
    "naval": ((11934, 16), 0.975, "32d617580df05d2c"),
    "protein-full": ((45730, 9), 7.74853, "5d8c3e2cf489ff94"),
    "protein": ((10000, 9), 7.79663, "d15c59af30f70508"),
    "yacht": ((308, 6), 10.4954, "12acbfb7c4ea65f5"),
    "airfoil": ((1503, 5), 124.836, "e33bfdc8db04192c"),
    "fish": ((908, 6), 4.06443, "753980064dd1af55"),
    "diamonds": ((53940, 23), 3932.8, "994c01ffb5267e48"),
    "fiat500": ((1538, 8), 8576, "70f9ffe7501b51a3"),
    "insurance": ((1338, 8), 13270.4, "fc763e1b9a690d12"),
    "miami": ((13776, 15), 400746, "3c1205885dda048e"),
    "diabetes": ((442, 10), 152.133, "72fecb8e14868325"),
    "synthetic": ((200, 2), -4.91527, "aea97475be7a9eff"),
}
# Rows, the mean target of the Lite split's test rows, the categories, and the identity.
TABARENA = {
    "tabarena-airfoil": (1503, 125.02906, ["angle"], "ee5ae9327b356960"),
    "tabarena-concrete": (1030, 35.856229, [], "09df6d1a23c5b328"),
    "tabarena-fiat500": (1538, 8551.6979, ["model"], "e6c9c265c8b7d99b"),
    "tabarena-fish": (907, 4.109538, [], "3ca38605ebe2999b"),
    "tabarena-insurance": (1338, 12749.792, ["sex", "smoker", "region"], "1614a71eb1e8d267"),
    "tabarena-wine": (6497, 5.8194829, ["colour"], "8e4870f056ae930b"),
    "tabarena-miami": (13776, 401758.45, [], "c5f16d9703d804e3"),
    "tabarena-housing": (20640, 12.078574, [], "37d990c1504c4edf"),
    "tabarena-diamonds": (53940, 3969.2756, ["cut", "color", "clarity"], "e9757c30a93a954d"),
    "tabarena-protein": (45730, 7.7706318, [], "4000a8b8f2f73c2e"),
    "tabarena-conduct": (21263, 34.121709, [], "548429c2ae7bf34a"),
}
BUILTIN = ("diabetes", "synthetic")


@cache
def load(name):
    return find_source(name).load()


def raw(name, **arguments):
    """The dataset's file as pandas reads it."""
    path = obtain(shipped_catalogue()[name].files[0], DataOptions()).path
    if path.suffix in (".xls", ".xlsx"):
        return pd.read_excel(path, engine="calamine", **arguments)
    return pd.read_csv(path, float_precision="round_trip", **arguments)


def test_identities_never_change():
    identities = {entry.name: find_source(entry.name).identity for entry in catalogue_entries()}
    assert identities == {name: facts[-1] for name, facts in (FACTS | TABARENA).items()}


@pytest.mark.parametrize("name", FACTS)
def test_shape_and_target_mean(name, request):
    if name not in BUILTIN:
        request.getfixturevalue("mirror")
    shape, mean, _ = FACTS[name]
    source, dataset = find_source(name), load(name)
    assert dataset.X.shape == (source.rows, source.columns) == shape
    assert dataset.y.mean() == pytest.approx(mean, rel=5e-6)
    assert len(dataset.features) == shape[1]
    assert dataset.X.dtype == dataset.y.dtype == np.float64
    assert np.isfinite(dataset.X).all()
    assert (source.seed_name, source.origin, source.notes) == (name, Origin(), ())


@pytest.mark.parametrize("name", FACTS)
def test_the_manual_counts_the_repeated_rows(name, request):
    if name not in BUILTIN:
        request.getfixturevalue("mirror")
    page = Path(__file__).parents[2] / "docs" / "guides" / "datasets.md"
    manual = " ".join(page.read_text(encoding="utf-8").split())
    counts = dict(re.findall(r"`([\w-]+)` \(([\d,]+)\)", manual))
    features = pd.DataFrame(load(name).X)
    repeats = features.assign(y=load(name).y).duplicated().sum()
    assert counts.get(name, "0") == f"{repeats:,}"
    if name == "conduct":
        assert f"Another {features.duplicated().sum() - repeats:,} rows" in manual


@pytest.mark.parametrize("name", TABARENA)
def test_tabarenas_tasks_have_its_test_rows(mirror, name):
    rows, test_mean, categories, _ = TABARENA[name]
    protocol, dataset = find_protocol("tabarena-lite"), load(name)
    (fold,) = protocol.folds(dataset)
    assert sorted([*fold.known, *fold.test]) == list(range(rows))
    assert dataset.y[fold.test].mean() == pytest.approx(test_mean, rel=1e-7)
    assert [column.name for column in dataset.columns if column.labels] == categories
    assert protocol.training_rows(find_source(name)) == len(fold.train)


def test_least_squares_on_openmls_folds_has_the_rmse_that_ctr23_publishes(mirror):
    X, y = load("energy").X, load("energy").y
    errors = [
        root_mean_squared_error(y[test], LinearRegression().fit(X[rest], y[rest]).predict(X[test]))
        for rest, test in openml_folds(len(y), parts=10, repeats=10)
    ]
    assert np.mean(errors) == pytest.approx(2.93492410585074, rel=1e-9)


def test_openmls_first_fold_starts_with_the_known_rows():
    _, test = next(openml_folds(1030, parts=3))
    assert test[:3].tolist() == [246, 510, 834]


SPACES = {"sep": r"\s+", "header": None}


@pytest.mark.parametrize(
    ("name", "arguments", "features", "target"),
    [
        ("conduct", {}, slice(81), 81),
        ("electrical", {}, slice(12), 12),
        ("plant", {"sheet_name": 0}, slice(4), 4),
        ("power", {"sheet_name": 4}, slice(4), 4),
        ("wine-red", {"sep": ";"}, slice(11), 11),
        ("wine-white", {"sep": ";"}, slice(11), 11),
        ("concrete", {}, slice(8), 8),
        ("boston", SPACES, slice(13), 13),
        ("energy", {}, slice(8), 8),
        ("kin8nm", {}, slice(8), 8),
        ("naval", SPACES, slice(16), 16),
        ("protein-full", {}, slice(1, 10), 0),
        ("yacht", SPACES, slice(6), 6),
        ("airfoil", SPACES, slice(5), 5),
        ("fish", {"sep": ";"}, slice(6), 6),
    ],
)
def test_every_value_is_what_pandas_reads(mirror, name, arguments, features, target):
    frame = raw(name, **arguments)
    assert_array_equal(load(name).X, frame.iloc[:, features].to_numpy(float))
    assert_array_equal(load(name).y, frame.iloc[:, target])


def test_bike_is_encoded_as_by_the_authors_and_has_no_leak(mirror):
    frame = raw("bike")
    categories = ["season", "yr", "mnth", "hr", "holiday", "weekday", "workingday"]
    dummies = pd.get_dummies(frame[categories], columns=categories, drop_first=True, prefix_sep="=")
    expected = dummies.join(frame[["atemp", "hum", "temp", "weathersit", "windspeed"]])
    assert load("bike").features == tuple(expected)
    assert_array_equal(load("bike").X, expected.to_numpy(float))
    assert_array_equal(load("bike").y, frame["cnt"])
    assert load("bike").schema.categorical == []


def test_housing_has_the_features_of_scikit_learn(mirror):
    printed = [8.3252, 41, 6.984127, 1.023810, 322, 2.555556, 37.88, -122.23]
    assert_allclose(load("housing").X[0], printed, atol=1e-6)
    assert_array_equal(load("housing").y, raw("housing", header=None)[8] / 100000)


def test_wine_is_red_then_white(mirror):
    assert_array_equal(load("wine").X, np.vstack([load("wine-red").X, load("wine-white").X]))


def test_protein_is_the_sample_of_the_authors(mirror):
    rows = np.random.RandomState(1).permutation(45730)[:10000]
    assert_array_equal(load("protein").X, load("protein-full").X[rows])
    assert_array_equal(load("protein").y, load("protein-full").y[rows])


def test_conduct_records_which_of_its_two_files_was_read(mirror):
    (checksum,) = load("conduct").checksums
    assert checksum in shipped_catalogue()["conduct"].files[0].sha256
    assert load("yacht").checksums == ()


def test_synthetic_follows_the_formula_of_the_paper():
    points = synthetic.sample(seed=3)
    x1, x2 = points.X.T
    regions = [abs(x2) > abs(x1), x1 < -abs(x2), x1 > abs(x2)]
    truth = np.select(regions, [x1 + x2 - 10, -x1 - x2 - 3, x1 + 2 * x2 + 2])
    assert_allclose(synthetic.surface(points.X), truth)
    assert_array_equal(points.rule, np.argmax(regions, axis=0))
    assert np.bincount(points.rule).tolist() == [100, 50, 50]
    assert (points.y - truth).std() == pytest.approx(0.1, abs=0.015)
    assert not np.array_equal(points.X, load("synthetic").X)


def test_naming_datasets_imports_nothing_heavy():
    code = """if True:
        import sys
        from regbench.data.sources import catalogue_entries, find_source
        for entry in catalogue_entries():
            source = find_source(entry.name)
            source.identity, source.rows, source.columns, source.notes
        print(*{"pandas", "pyarrow", "sklearn", "requests", "scipy"} & set(sys.modules), end="")
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == ""
