import time
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import regbench
from regbench.core.errors import UsageError
from regbench.data.options import DataOptions
from regbench.data.origins import source_today
from regbench.data.sources import catalogue_entries, find_source

EXAMPLES = Path(__file__).parents[2] / "examples"


def identity_today(name, origin):
    source = source_today(name, origin)
    return source and source.identity


def test_the_example_catalogue():
    options = DataOptions(catalogue=EXAMPLES / "catalogue.yaml")
    dataset = find_source("flats", options).load()
    assert dataset.X.shape == (60, 6)
    assert dataset.features[-1] == "area_per_room"
    assert_array_equal(dataset.X[:, -1], dataset.X[:, 0] / dataset.X[:, 1])
    assert catalogue_entries(options)[-1].name == "flats"


def test_a_file_is_named_by_itself_and_its_target(saved, houses, tmp_path):
    source = saved(houses)
    assert (source.name, source.seed_name) == ("houses.csv:price", "file")
    assert find_source(str(tmp_path / source.name)).identity == source.identity


@pytest.mark.parametrize("age", [0, 60])
def test_the_identity_of_a_file_follows_its_bytes_and_options(saved, houses, monkeypatch, age):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + age)
    source = saved(houses, drop=("rooms",))
    assert identity_today(source.name, source.origin) == source.identity
    assert saved(houses, "copy.csv", drop=("rooms",)).identity == source.identity
    assert saved(houses).identity != source.identity

    edited = saved(houses[1:], drop=("rooms",))
    assert identity_today(source.name, source.origin) == edited.identity != source.identity
    source.origin.dataset.unlink()
    assert identity_today(source.name, source.origin) is None


def test_the_identity_of_an_entry_follows_its_values_and_not_its_prose(saved, houses, catalogue):
    direct = saved(houses)
    entry = {"files": ["houses.csv"], "target": "price"}
    source = find_source("mine", catalogue(mine=entry))
    assert (source.identity, source.seed_name) == (direct.identity, direct.seed_name)

    catalogue(mine={**entry, "summary": "Mine", "licence": "MIT", "rows": 30, "drop": []})
    assert identity_today("mine", source.origin) == source.identity
    catalogue(mine={**entry, "drop": "city"})
    assert identity_today("mine", source.origin) not in (None, source.identity)
    catalogue(mine=entry)
    saved(houses[1:])
    assert identity_today("mine", source.origin) not in (None, source.identity)
    catalogue(other=entry)
    assert identity_today("mine", source.origin) is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"catagorical": ["a"]}, "line 5, at mine.catagorical: .* nearest is 'categorical'"),
        ({"files": []}, "line 1, at mine: 'files' is missing"),
        ({"files": ["gone.csv"]}, r"Cannot read .*gone\.csv"),
        ({"files": [{"path": "houses.csv", "sha256": "abc"}]}, "64 hexadecimal digits"),
        ({"files": [{"path": "houses.csv", "sha256": "a" * 64}]}, r"houses\.csv: wrong checksum"),
        ({"files": [{"path": "a", "urls": "http://127.0.0.1/"}]}, "needs a `sha256`"),
        ({"files": [{"path": "../a", "urls": "http://127.0.0.1/"}]}, "relative `path`"),
        ({"files": [{"path": "/a", "urls": "http://127.0.0.1/"}]}, "relative `path`"),
        ({"files": [{"path": "a", "urls": "a.csv"}]}, "begins with https://"),
        ({"files": ["houses.csv", "fewer.csv"]}, "need the same columns"),
        ({"rows": 31}, "31 rows, but 30 were read"),
        ({"columns": 3}, "3 columns, but 4 were read"),
        ({"names": ["a", "price"]}, "has 4 columns, but `names` lists 2"),
        ({"sample": {"rows": 31, "seed": 0}}, "must take 20 to 30 rows"),
        ({"features": ["area", "price"]}, "'price' is the target"),
        ({"ratios": {"rate": ["price", "area"]}}, "would give it away"),
    ],
)
def test_mistakes_in_a_catalogue(saved, houses, catalogue, change, message):
    saved(houses)
    saved(houses.drop(columns="city"), "fewer.csv")
    options = catalogue(mine={"files": ["houses.csv"], "target": "price", **change})
    with pytest.raises(UsageError, match=message):
        find_source("mine", options).load()


def test_a_catalogue_keeps_a_name_that_a_dataset_shipped_later_has(catalogue, saved, houses):
    saved(houses)
    options = catalogue(insurance={"files": ["houses.csv"], "target": "price"})
    assert find_source("insurance", options).load().target == "price"


def test_a_shipped_name_cannot_be_taken(catalogue):
    with pytest.raises(UsageError, match="'bike' is the name of a shipped dataset"):
        find_source("bike", catalogue(bike={"files": ["bike.csv"], "target": "cnt"}))


@pytest.mark.parametrize(
    ("name", "message"),
    [("concreet", "Did you mean 'concrete'"), ("gone.csv", "no file gone"), (".", "is a folder")],
)
def test_names_that_are_no_dataset(name, message):
    with pytest.raises(UsageError, match=message):
        find_source(name, DataOptions(target="y")).load()


def test_a_target_is_never_silently_ignored(saved, houses):
    path = saved(houses).origin.dataset
    assert len(regbench.load(path, target="price").y) == 30
    with pytest.raises(UsageError, match="--target is for a file of your own"):
        regbench.load("energy", target="price")
