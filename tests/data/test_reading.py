"""A table gives the same dataset however it was saved."""

import csv
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from regbench.core.errors import UsageError
from regbench.data.tables import numbers

quick = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def assert_reads_as(source, frame):
    expected = pd.get_dummies(frame.drop(columns="price"), drop_first=True)
    assert_array_equal(source.load().X, expected.to_numpy(float))
    assert_array_equal(source.load().y, frame["price"])


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def rows_of(frame):
    return [list(frame), *map(list, frame.itertuples(index=False))]


@st.composite
def grids(draw, frame, as_text):
    """The frame's cells, with the clutter that people put around them."""
    header, *body = rows_of(frame)
    spelling = draw(st.sampled_from([str, str.upper, str.title, " {} ".format]))
    rows = [[spelling(name) for name in header], *([as_text(c) for c in row] for row in body)]
    if (index := draw(st.sampled_from([None, "", "Unnamed: 0", "id"]))) is not None:
        rows = [[i or index, *row] for i, row in enumerate(rows)]
    for column in draw(st.lists(st.integers(0, len(header)), max_size=2)):
        rows = [[*row[:column], "", *row[column:]] for row in rows]
    for row in draw(st.lists(st.integers(0, len(rows)), max_size=3)):
        rows.insert(row, draw(st.sampled_from([[], [" "], [""] * len(header)])))
    title = [["Price"], ["Sales, by city; 2024"], ["Target", "price"], []]
    return [
        *draw(st.lists(st.sampled_from(title), max_size=3)),
        *rows,
        *draw(st.lists(st.sampled_from([["Source: made up"], []]), max_size=2)),
    ]


@quick
@given(data=st.data())
def test_any_way_of_saving_text(saved, houses, data):
    floats = st.floats(-1e12, 1e12) | st.none()
    houses = houses.astype({"area": float})
    houses.loc[3:5, "area"] = np.array(data.draw(st.tuples(floats, floats, floats)), float)
    decimal, group = data.draw(st.sampled_from(["._", ",_", ".,", ",.", ",\u00a0", ".'"]))
    marks = str.maketrans({".": decimal, ",": group.strip("_")})
    gap = data.draw(st.sampled_from(["", "NA", "n/a", "NaN"]))

    def as_text(cell):
        return cell if isinstance(cell, str) else f"{cell:,}".translate(marks).replace("nan", gap)

    writer = csv.writer(
        text := io.StringIO(),
        delimiter=data.draw(st.sampled_from(",;\t|")),
        lineterminator=data.draw(st.sampled_from(["\n", "\r\n", "\r"])),
        quoting=data.draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    )
    writer.writerows(data.draw(grids(houses, as_text)))
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
    source = saved(text.getvalue().encode(data.draw(st.sampled_from(encodings))))
    assert_reads_as(source, houses)
    assert source.load().features[-1].endswith("=Zürich")


@settings(quick, max_examples=15)
@given(data=st.data())
def test_any_way_of_saving_a_workbook(saved, houses, data):
    rows = data.draw(grids(houses, data.draw(st.sampled_from([str, lambda cell: cell]))))
    assert_reads_as(saved(workbook(notes=[["Read me"]], sales=rows), "houses.xlsx"), houses)


@pytest.mark.parametrize(
    "save",
    [
        lambda frame: frame.to_parquet(),
        lambda frame: frame.set_axis(frame.index[::-1].tolist()).to_parquet(),
        lambda frame: frame.astype({"city": "category", "rooms": "Int8"}).to_parquet(),
        lambda frame: frame.astype({"area": "float32"}).to_parquet(),
        lambda frame: frame.assign(tags=[[1, 2]] * len(frame)).to_parquet(),
        lambda frame: gzip.compress(frame.to_csv().encode()),
        lambda frame: frame.to_csv(index_label=False),
        lambda frame: frame.to_csv(index_label=False, sep=" "),
        lambda frame: "sep=;\n" + frame.to_csv(sep=";", decimal=","),
        lambda frame: frame.to_csv(quoting=csv.QUOTE_ALL).replace(",", " , "),
        lambda frame: frame.to_csv().replace("\n", "," * 16_000 + "\n"),
        lambda frame: frame.to_csv().replace("York", "York\0", 1) + "\x1a",
        lambda frame: frame.to_csv(index=False) + f"Total,90,,{frame.price.sum()}\n",
    ],
)
def test_other_ways_of_saving(saved, houses, save):
    assert_reads_as(saved(save(houses)), houses)


@settings(quick, max_examples=150)
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(saved, houses, data):
    content = houses.to_csv(index=False).encode()
    scraps = st.sampled_from([b'"', b",", b";", b"\n", b"\r", b"\t", b"-", b"%", b"e9", b"(", b" "])
    for _ in range(data.draw(st.integers(1, 3))):
        start, length = data.draw(st.integers(0, len(content))), data.draw(st.integers(0, 9))
        scrap = data.draw(scraps | st.binary(max_size=3))
        content = content[:start] + scrap + content[start + length :]
    try:
        dataset = saved(content).load()
    except UsageError:
        return
    assert np.isfinite(dataset.y).all()
    assert not np.isinf(dataset.X).any()


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "gz"])
def test_a_file_that_was_cut_off(saved, houses, kind):
    content = {
        "xlsx": workbook(sales=rows_of(houses)),
        "parquet": houses.to_parquet(),
        "gz": gzip.compress(houses.to_csv().encode()),
    }[kind]
    with pytest.raises(UsageError, match=rf"houses\.{kind}"):
        saved(content[:-40], f"houses.{kind}").load()


@pytest.mark.parametrize("text", [b"rooms", b"Paulo"])
def test_parquet_with_damaged_text(saved, houses, text):
    content = houses.to_parquet(compression=None).replace(text, b"\xff" * len(text))
    with pytest.raises(UsageError, match="as Parquet"):
        saved(content, "houses.parquet").load()


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        ("1,234,567.5", ".", 1234567.5),
        ("12,34,567", ".", 1234567),
        ("1.234,5", ",", 1234.5),
        ("1\u202f234,5", ",", 1234.5),
        ("−1,5E-3", ",", -0.0015),
        ("($1,200.50)", ".", -1200.5),
        ("-$3", ".", -3),
        ("3,50 €", ",", 3.5),
        ("4.5-", ".", -4.5),
        ("(12.5%)", ".", -0.125),
    ],
)
def test_numbers_as_people_write_them(text, decimal, value):
    numerals = numbers.examine(pa.chunked_array([[text, "NA"]]), [])
    assert not numbers.unreadable(numerals, decimal).any()
    assert_array_equal(numbers.parse(numerals, decimal), [value, np.nan])


@quick
@given(data=st.data(), decimal=st.sampled_from(".,"))
def test_whatever_counts_as_a_number_can_be_parsed(data, decimal):
    text = data.draw(st.from_regex("(?a)" + numbers.NUMBER[decimal], fullmatch=True))
    assert not np.isnan(numbers.parse(numbers.examine(pa.chunked_array([[text]]), []), decimal))


def test_a_mark_that_may_mean_thousands_is_never_guessed(saved, houses):
    frame = pd.DataFrame({"tax": np.arange(1001, 1031), "price": houses.price.astype(int)})
    text = "tax;price\n" + "".join(f"{tax:,};{price}\n" for tax, price in frame.to_numpy())
    for content in text, text.replace(",", "."):
        with pytest.raises(UsageError, match=r"row 2: '1.001' in column 'tax' .* --decimal"):
            saved(content).load()
    assert_array_equal(saved(text, decimal=".").load().X[:, 0], frame.tax)
    assert_allclose(saved(text, decimal=",").load().X[:, 0], frame.tax / 1000)

    with_cents = saved(text.replace("\n", ".50\n").replace("price.50", "price"))
    assert_array_equal(with_cents.load().X[:, 0], frame.tax)
    assert any("Took '1,001' in 'tax' for thousands" in note for note in with_cents.notes)


def test_one_decimal_comma_does_not_turn_a_column_into_thousands(saved, houses):
    houses["area"] = ["2,5", *(f"1.{i:03}" for i in range(29))]
    with pytest.raises(UsageError, match="row 2: '2,5' in column 'area' is not a number"):
        saved(houses).load()


def test_stored_numbers_do_not_settle_the_text_in_a_workbook(saved, houses):
    content = workbook(sales=rows_of(houses.assign(rooms=houses.rooms.map("{},125".format))))
    with pytest.raises(UsageError, match="--decimal"):
        saved(content).load()
    assert_reads_as(saved(content, decimal=","), houses.assign(rooms=houses.rooms + 0.125))


def test_a_workbook_with_two_likely_sheets(saved, houses):
    content = workbook(old=rows_of(houses[:25]), new=rows_of(houses))
    with pytest.raises(UsageError, match=r"old, new\. Choose one with --sheet"):
        saved(content).load()
    with pytest.raises(UsageError, match="Did you mean 'new'"):
        saved(content, sheet="newer").load()
    assert [saved(content, sheet=sheet).rows for sheet in ("OLD", "3")] == [25, 30]


def test_rows_are_numbered_as_the_spreadsheet_shows_them(saved, houses):
    rows = [[], [], *([None, *row] for row in rows_of(houses))]
    rows[9][1] = "large"
    with pytest.raises(UsageError, match="row 10: 'large' in column 'area'"):
        saved(workbook(sales=rows), header_row=3).load()


def test_a_file_without_a_header(saved, houses):
    houses = houses.drop(columns="city")
    text = houses.to_csv(header=False, index=False)
    with pytest.raises(UsageError, match="--header-row 0"):
        saved(text, target="3").load()
    assert_reads_as(saved(text, target="3", header_row=0), houses)


def test_a_separator_and_an_encoding_can_be_given(saved, houses):
    houses["city"] = houses.city.replace({"Zürich": "Київ", "São Paulo": "Львів"})
    content = houses.to_csv(sep=":").encode("cp1251")
    assert any("--encoding" in note for note in saved(content, separator=":").notes)
    assert "city=Київ" in saved(content, separator=":", encoding="cp1251").load().features
    with pytest.raises(UsageError, match="not valid utf-8"):
        saved(content, encoding="utf-8").load()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,5,2,Rome,9", "row 32 has 5 cells, but there are 4"),
        ('1,2,"Rome,9\n1,2,Oslo,9', "row 32: a quotation mark is unpaired"),
        ("area,rooms,city,price", "row 32: 'price' in column 'price' is not a number"),
    ],
)
def test_a_broken_row_is_named(saved, houses, line, message):
    with pytest.raises(UsageError, match=message):
        saved(houses.to_csv(index=False) + line).load()


def test_a_short_row_is_padded_with_a_warning(saved, houses):
    source = saved(houses[["price", "area", "rooms"]].to_csv(index=False) + "9,8")
    assert_array_equal(source.load().X[-1], [8, np.nan])
    assert any("too few cells: 1, the first being row 32" in note for note in source.notes)
