import csv
import html
import io
import json
import re

import pytest
from markdown_it import MarkdownIt

from regbench.report.render.formats import render
from regbench.report.render.records import to_csv, to_json
from regbench.report.render.terminal import to_terminal
from regbench.report.table import Entry, Section, Table

NAMES = [
    "a_b & 50% {x}|<b>",
    "[bold]x[/bold] :smile:",
    r"\input{x} $a^2$ #1 ~",
    "*a* `b` [c](d) &amp; ~~e~~",
    "1. x -- y",
]


def about(name):
    cell = Entry("[-1.0, 2.0]", "°", bold=True, underline=True)
    return Table(
        name, [Entry("Model"), Entry(name)], [Section(name, [[Entry(name), cell]])], [name]
    )


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_in_markdown(name):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = parser.render(render([about(name)], "markdown"))
    assert html.unescape(re.sub("<[^>]*>", "", page)).count(name) == 5
    assert "<ins><strong>[-1.0, 2.0]</strong></ins><sup>°</sup>" in page


@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_in_the_terminal(name, colour):
    assert to_terminal(about(name), colour, width=100).count(name) == 5


def test_control_characters_never_reach_the_terminal():
    assert "\x1b" not in to_terminal(about("\x1b[2Jx"))


def test_names_stay_text_in_latex(typeset):
    tables = [about(name) for name in [*NAMES, "Größe λ Γ 模型 🙂"]]
    text = typeset(render(tables, "latex", standalone=True))
    for name in [NAMES[0], NAMES[1], NAMES[2], NAMES[4], "Größe λ Γ [U+6A21]"]:
        assert text.count(name) == 5, name


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_a_csv_cell_never_begins_a_formula(text):
    header, row = csv.reader(io.StringIO(to_csv([{text: text, "nll": -1.25}])))
    assert (header[0][0], row[0][0], row[1]) == ("'", "'", "-1.25")


def test_records_keep_full_precision_and_stay_valid():
    record = {"x": 0.1 + 0.2, "params": {"k": 3}, "none": None, "nan": float("nan")}
    (row,) = csv.DictReader(io.StringIO(to_csv([record], ["x", "params", "none"])))
    assert row == {"x": "0.30000000000000004", "params": '{"k": 3}', "none": ""}
    assert json.loads(to_json([record])) == [record | {"nan": None}]


@pytest.mark.parametrize("width", [40, 80])
def test_a_wide_table_continues_below_and_cuts_no_figure(width):
    figures = [f"[{n}.123, {n}.456]" for n in range(100, 109)]
    text = to_terminal(Table.plain("", ["Model", *"ABCDEFGHI"], [["cart", *figures]]), width=width)
    assert max(map(len, text.splitlines())) <= width
    assert all(figure in text for figure in figures)


def test_prose_wraps_within_its_column():
    table = Table.plain("", ["Name", "Rows", "Summary"], [["bike", "17,379", "word " * 30]])
    text = to_terminal(table, width=60)
    assert (text.count("Name"), text.count("word")) == (1, 30)
    assert max(map(len, text.splitlines())) <= 60
