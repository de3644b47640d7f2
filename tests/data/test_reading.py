"""A table gives the same dataset however it was saved."""

import csv
import gzip
import io
from itertools import groupby

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from regbench.core.errors import UsageError
from regbench.data.readers import numbers
from regbench.data.readers.lines import open_lines

from .saving import assert_reads_as, quick, rows_of, workbook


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
    gap = data.draw(st.sampled_from(["", "NA", "n/a", "NaN", "#DIV/0!", "#VALUE!"]))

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


WESTERN = ["Zürich", "café", "°C", "µg/m³", "£", "€", "–", "Ø", "½", "B-1"]
OTHER = ["Київ", "東京", "Łódź", "Αθήνα", "😀", "−", "≥"]
ENCODINGS = {
    **dict.fromkeys(["utf-8", "utf-16-le", "utf-16-be"], ("", "\ufeff")),
    **dict.fromkeys(["utf-32-le", "utf-32-be"], ("\ufeff",)),
    "cp1252": ("",),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
@settings(quick, max_examples=25)
@given(data=st.data())
def test_an_encoding_is_found_however_little_a_table_is_like_prose(tmp_path, encoding, data):
    words = st.sampled_from(WESTERN if encoding == "cp1252" else WESTERN + OTHER)
    labels = data.draw(st.lists(words, min_size=1, max_size=3))
    amount = data.draw(st.sampled_from(["{:.2f}", '"${:.2f}"', "({:.0f}%)"]))
    values = np.random.default_rng(0).normal(0, 99, data.draw(st.sampled_from([20, 300])))
    lines = [f"{labels[i % len(labels)]};{amount.format(x)}\n" for i, x in enumerate(values)]
    mark = data.draw(st.sampled_from(ENCODINGS[encoding]))
    (path := tmp_path / "table.csv").write_bytes("".join([mark, *lines]).encode(encoding))
    assert list(open_lines(path, None, [])) == lines


@pytest.mark.parametrize("name", ["Δ", "\u03c3", "\u2212", "ÅÄÖ ≥"])
def test_a_lone_symbol_in_utf_8(saved, houses, name):
    assert saved(houses[["area", "price"]].rename(columns={"area": name})).load().features == (
        name,
    )


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_plain_letters_in_utf_16_without_a_mark(saved, houses, encoding):
    content = houses.drop(columns="city").to_csv().encode(encoding)
    assert_reads_as(saved(content), houses.drop(columns="city"))
    with pytest.raises(UsageError, match="give its --encoding"):
        saved(content, encoding="cp1252").load()


@pytest.mark.parametrize(
    ("label", "encoding"), [("Łódź", "utf-8"), ("€", "cp1252"), ("Z\x81rich", "latin-1")]
)
def test_one_telling_label_late_in_a_long_file(saved, houses, label, encoding):
    frame = pd.concat([houses.assign(city="A")] * 40, ignore_index=True)
    frame.loc[1100, "city"] = label
    assert saved(frame.to_csv().encode(encoding)).load().features[-1] == f"city={label}"


@settings(quick, max_examples=30)
@given(
    cents=st.lists(st.integers(-(10**9), 10**9) | st.just(0), min_size=4, max_size=4),
    layout=st.sampled_from(
        [
            (" ${} ", " $({})", " $-   ", ".,"),
            (" $   {} ", " $   ({})", " $   -   ", ".,"),
            (" £{} ", "-£{} ", " £-   ", ".,"),
            (" {} € ", "-{} € ", " -   € ", ",."),
            (" {} € ", " ({}) € ", " -   € ", ", "),
        ]
    ),
)
def test_any_accounting_format(saved, houses, cents, layout):
    positive, negative, zero, marks = layout

    def amount(value):
        digits = f"{abs(value):,.2f}".translate(str.maketrans(".,", marks))
        return {1: positive, -1: negative, 0: zero}[np.sign(value)].format(digits)

    houses = houses.copy()
    houses.loc[:1, ["area", "price"]] = np.reshape(cents, (2, 2)) / 100
    written = houses.assign(area=houses.area.map(amount), price=houses.price.map(amount))
    assert_reads_as(saved(written), houses)


@settings(quick, max_examples=30)
@given(
    delimiter=st.sampled_from([" ", "\t", ",", ", ", ";"]),
    comments=st.sampled_from(["# ", "#", ""]),
    title=st.sampled_from(["", "Sales\n", "price in euros\nby agent\n"]),
    footer=st.sampled_from(["", "end"]),
    order=st.permutations(["area", "rooms", "price"]),
)
def test_any_way_that_numpy_saves(saved, houses, delimiter, comments, title, footer, order):
    assume(comments or not title)
    texts = {"header": title + delimiter.join(order), "footer": footer, "comments": comments}
    np.savetxt(text := io.StringIO(), houses[order], delimiter=delimiter, **texts)
    assert_reads_as(saved(text.getvalue()), houses[order])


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


@settings(quick, max_examples=40)
@given(
    order=st.permutations(["area", "rooms", "city", "price"]),
    labelled=st.booleans(),
    target=st.sampled_from(["price", "0", "1", "3", "4", "5", "6"]),
    start=st.integers(0, 9),
    separator=st.sampled_from(",;\t"),
)
def test_a_file_without_a_header(saved, houses, order, labelled, target, start, separator):
    frame = houses[order][start:].drop(columns=[] if labelled else "city")
    text = frame.to_csv(header=False, index=False, sep=separator)
    with pytest.raises(UsageError, match="--header-row 0"):
        saved(text, target=target).load()
    position = str(list(frame).index("price") + 1)
    dataset = saved(text, target=position, header_row=0).load()
    assert_array_equal(dataset.y, frame.price)
    assert dataset.X.shape[1] == (4 if labelled else 2)


@pytest.mark.parametrize("title", ["", "Source,made up\n"])
def test_years_are_names(saved, houses, title):
    text = houses[["city", "area", "price"]].to_csv(index=False, header=["city", "2019", "2020"])
    assert_array_equal(saved(title + text, target="2020").load().y, houses.price)


def test_a_row_of_units(saved, houses):
    text = houses.to_csv(index=False).replace("\n", "\nm²,,,EUR\n", 1)
    with pytest.raises(UsageError, match=r"row 2 looks like a row of units .* --missing EUR\."):
        saved(text).load()
    assert_reads_as(saved(text, missing=("EUR",)), houses)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("Size,,city,price\narea,rooms,,\n", "only it names column 2, as 'rooms'"),
        ("Size,,city,\narea,rooms,,price\n", "only row 1 names column 3, as 'city'"),
    ],
)
def test_names_in_two_rows(saved, houses, header, message):
    with pytest.raises(UsageError, match=message):
        saved(header + houses.to_csv(index=False, header=False)).load()


@pytest.mark.parametrize(
    ("header", "merges"),
    [
        ([["Size", None, "city", "price"], ["area", "rooms"]], ["A1:B1", "C1:C2", "D1:D2"]),
        ([["Size", None, "city", "Sale"], ["area", "rooms", None, "price"]], ["A1:B1", "C1:C2"]),
    ],
)
def test_a_header_of_merged_cells(saved, houses, header, merges):
    source = saved(workbook(merges, sales=header + rows_of(houses)[1:]))
    assert_reads_as(source, houses)
    assert source.load().features[:2] == ("area", "rooms")


@settings(quick, max_examples=15)
@given(
    columns=st.sets(st.sampled_from(["rooms", "city"]), min_size=1),
    above=st.integers(0, 2),
    left=st.integers(0, 2),
)
def test_any_merging_of_equal_cells(saved, houses, columns, above, left):
    houses = houses.sort_values(sorted(columns))
    rows = [*[[]] * above, *([None] * left + row for row in rows_of(houses))]
    merges = []
    for name in columns:
        letter, top = "ABCDEF"[left + list(houses).index(name)], above + 2
        for _, run in groupby(houses[name]):
            bottom = top + len(list(run)) - 1
            merges.append(f"{letter}{top}:{letter}{bottom}")
            top = bottom + 1
    assert_reads_as(saved(workbook(merges, sales=rows)), houses)


def test_a_name_merged_into_the_data_takes_no_row_with_it(saved, houses):
    assert_array_equal(saved(workbook(["A1:A3"], sales=rows_of(houses))).load().y, houses.price)


def test_a_merged_title_and_footnote_are_not_data(saved, houses):
    rows = [["Sales"], *rows_of(houses), ["Source: made up"]]
    assert_reads_as(saved(workbook(["A1:D1", "A33:D35"], sales=rows)), houses)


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
