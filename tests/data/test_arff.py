import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from regbench.core.errors import UsageError

from .saving import assert_reads_as, quick

HEADER = """% Made up, 100%
@relation 'house sales'

@attribute area real
@attribute 'rooms' integer
@attribute city {'New York', 'São Paulo', Zürich}
@attribute price numeric

@data
"""


def lines_of(frame, separator=","):
    rows = frame.itertuples(index=False)
    return [separator.join(map(repr, row)).replace("nan", "?") for row in rows]


def sparse_lines_of(frame):
    """A zero and a nominal attribute's first label are left out."""
    rows = frame.itertuples(index=False)
    pairs = ([f"{i} {x!r}" for i, x in enumerate(row) if x not in (0, "New York")] for row in rows)
    return ["{" + ", ".join(row).replace("nan", "?") + "}" for row in pairs]


@settings(quick, max_examples=40)
@given(data=st.data())
def test_any_way_of_saving_arff(saved, houses, data):
    houses = houses.astype({"rooms": float})
    values = st.floats(-1e12, 1e12) | st.sampled_from([0, np.nan, 2.5])
    houses.loc[0, ["area", "rooms"]] = data.draw(st.tuples(values, values))
    layouts = [lines_of(houses), lines_of(houses, ", "), sparse_lines_of(houses)]
    lines = list(data.draw(st.sampled_from(layouts)))
    lines.insert(data.draw(st.integers(0, 30)), data.draw(st.sampled_from(["", "% checked"])))
    keyword = data.draw(st.sampled_from(["@attribute ", "@ATTRIBUTE\t", " @Attribute  "]))
    text = HEADER.replace("@attribute ", keyword) + "\n".join(lines)
    text = text.replace("\n", data.draw(st.sampled_from(["\n", "\r\n"])))
    content = text.encode(data.draw(st.sampled_from(["utf-8", "utf-8-sig", "cp1252"])))
    pack = data.draw(st.sampled_from([bytes, gzip.compress]))
    assert_reads_as(saved(pack(content), "houses.arff"), houses)


def test_a_nominal_attribute_is_a_category_and_a_date_is_dropped(saved, houses):
    header = HEADER.replace("integer", "{1,2,3,4,5,6}")
    header = header.replace("@data", '@attribute sold date "yyyy-MM-dd"\n@data')
    dataset = saved(header + "\n".join(lines_of(houses.assign(sold="2024-01-31")))).load()
    assert dataset.features[1:6] == tuple(f"rooms={rooms}" for rooms in range(2, 7))
    assert_array_equal(dataset.X[:, 1], houses.rooms == 2)
    assert dataset.X.shape == (30, 8)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("@data\n", "@data\n1,2,Zürich\n", "row 10 does not have one value for each"),
        ("@data\n", "@data\n1,2,Rome,3\n", "row 10 has a label that its attribute"),
        ("@data\n", "@data\n5%,2,Zürich,3\n", "row 10 has text in a numeric attribute"),
        ("area real", "area relational", "row 4 declares a type other than"),
        ("area real", "area", "row 4 is not valid ARFF"),
        ("'rooms'", "area", "row 5 declares an attribute a second time"),
        ("@data\n", "", "is not valid ARFF"),
    ],
)
def test_a_broken_line_is_named(saved, houses, old, new, message):
    with pytest.raises(UsageError, match=message):
        saved(HEADER.replace(old, new) + "\n".join(lines_of(houses))).load()


def test_labels_that_are_one_number_stay_apart(saved, houses):
    houses["rooms"] = np.resize(["1.1", "1.10", "1.2"], 30)
    header = HEADER.replace("integer", "{1.1,1.10,1.2}")
    for source in (
        saved(header + "\n".join(lines_of(houses))),
        saved(houses, "h.csv", categorical="rooms"),
    ):
        assert source.load().features[1:3] == ("rooms=1.10", "rooms=1.2")
        assert_array_equal(source.load().X[:, 1], houses.rooms == "1.10")
