"""The revision rises for a table that the first reader accepted and read otherwise."""

import numpy as np
import pytest

from regbench.data.recipe import Recipe
from regbench.data.table_dataset import read_dataset

from .saving import rows_of, workbook


@pytest.fixture
def revision(tmp_path):
    def revision(content, **options):
        (path := tmp_path / "houses").write_bytes(content)
        return read_dataset("houses", [path], Recipe(target="price", **options)).revision

    return revision


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1.5", "2", "NA", ""], {}, 1),
        (["EU", "NA"], {}, 1),
        (["EU", "NA", ""], {}, 2),
        (["EU", "NA", ""], {"missing": "NA"}, 1),
        (["EU", "NA", ""], {"drop": "extra"}, 1),
        (["true", "false", "NA", ""], {}, 1),
        (["EU", "US", "#REF!"], {}, 2),
        (["true", "false", "#REF!"], {}, 2),
        (["#REF!", "#NUM!"], {}, 2),
        (["#REF!"], {}, 1),
        (["1", "2", "#DIV/0!"], {}, 1),
        (["1", "2", "#DIV/0!"], {"categorical": "extra"}, 2),
        (["1", "#DIV/0!", "#DIV/0!"], {}, 2),
        (["$1.50", "$2.50", "$-"], {}, 1),
        (["$1.50", "$-", "$-"], {}, 2),
        (["$1.50", "$-", "$-"], {"missing": "$-"}, 1),
        ([f"$({i}.50)" for i in range(30)], {}, 2),
    ],
)
def test_spellings(revision, houses, cells, options, expected):
    content = houses.assign(extra=np.resize(cells, 30)).to_csv(index=False).encode()
    assert revision(content, **options) == expected


@pytest.mark.parametrize(
    ("merge", "options", "expected"),
    [
        ("C2:C4", {}, 2),
        ("D2:D4", {}, 2),
        ("C2:C4", {"drop": "city"}, 1),
        ("A32:D33", {}, 1),
        ("C2:D4", {}, 1),  # The rows that are filled in have no target.
    ],
)
def test_merged_cells(revision, houses, merge, options, expected):
    content = workbook([merge], sales=[*rows_of(houses), ["Source: made up"]])
    assert revision(content, **options) == expected


def test_a_column_that_only_a_merged_heading_names(revision, houses):
    content = workbook(["A1:B1"], sales=rows_of(houses))
    assert revision(content) == 2
    assert revision(content, features=("area", "city")) == 1


def test_one_altered_file_of_several(tmp_path, houses):
    plain, merged = tmp_path / "plain", tmp_path / "merged"
    plain.write_bytes(workbook(sales=rows_of(houses)))
    merged.write_bytes(workbook(["C2:C4"], sales=rows_of(houses)))
    for paths, expected in ([plain, merged], 2), ([merged, plain], 2), ([plain, plain], 1):
        assert read_dataset("houses", paths, Recipe(target="price")).revision == expected
