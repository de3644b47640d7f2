"""Tables on terminals of several widths."""

import re

import pytest

import regbench
from regbench.papers import load_paper
from regbench.report.render.terminal import to_terminal
from regbench.report.table import Table


@pytest.fixture
def shown(monkeypatch):
    def shown(width, **options):
        monkeypatch.setenv("COLUMNS", str(width))
        return regbench.table(**options).splitlines()

    return shown


@pytest.mark.parametrize(("width", "panels"), [(120, 2), (160, 1)])
def test_a_wide_terminal_has_the_datasets_across(fill, shown, width, panels):
    fill("cgclr", ["2"])
    lines = shown(width, paper="cgclr")
    headers = [line.split()[1:] for line in lines if line.startswith("Model ")]
    assert len(headers) == panels
    datasets = [dataset.label for dataset in load_paper("cgclr").datasets.values()]
    assert [name for header in headers for name in header] == datasets
    assert max(map(len, lines)) <= width


def test_a_footnote_is_one_whole_sentence_unless_the_evidence_is_asked_for(fill, shown):
    fill("anchor-moe", ["6"])
    lines = shown(80, paper="anchor-moe", table=6)
    text = " ".join(lines)
    lettered = text[text.index(" (a) ", text.index("Verdicts:")) : text.index(" --evidence")]
    notes = re.split(r" \([a-z]\) (?=[A-Z])", lettered)[1:]
    assert len(notes) > 3
    assert all(note.endswith(".") for note in notes)
    assert max(map(len, lines)) <= 80
    full = "".join("".join(shown(80, paper="anchor-moe", table="all", evidence=True)).split())
    for note in load_paper("anchor-moe").notes:
        assert "".join(note.evidence.split()) in full


@pytest.mark.parametrize("width", [80, 160])
def test_a_sparse_table_leaves_out_what_is_empty_and_keeps_verdicts_beside_figures(
    store, shown, width
):
    for dataset in load_paper("uci").datasets:
        for model in ("gp", "rf", "deep-ensemble"):
            store(dataset, model, 3.3, protocol="holdout")
    lines = shown(width, paper="uci", table="1a", model=["gp", "rf", "deep-ensemble"])
    assert not any("not published" in line for line in lines)
    rows = [line.split()[0] for line in lines if line.strip()]
    panels = rows.count("Model")
    assert rows.count("published") == rows.count("verdict") == rows.count("Gaussian") == panels
    assert all(rows[n - 2] == "Deep" for n, name in enumerate(rows) if name == "verdict")


def test_every_block_says_which_row_is_which():
    figures = ["0.006383 ± 0.000062"] * 4
    rows = [[model, data, *figures] for model in ("cart", "gp") for data in ("bike", "electrical")]
    text = to_terminal(Table.plain("", ["Model", "Dataset", *"ABCD"], rows), width=80)
    blocks = text.split("\n\n")
    assert len(blocks) == 2
    for block in blocks:
        assert [line.split()[:2] for line in block.splitlines()[2:]] == [row[:2] for row in rows]


def test_a_metric_stays_in_one_block_under_its_name(store, shown):
    for dataset in ("boston", "yacht", "energy"):
        store(dataset, "cart", 12.0)
    lines = shown(80, metric=["rmse", "crps"], combine=True)
    headers = [number for number, line in enumerate(lines) if line.startswith("Model")]
    assert [lines[number - 2].strip() for number in headers] == ["RMSE ↓", "CRPS ↓"]
    assert [len(lines[number].split()) for number in headers] == [4, 4]


def test_figures_line_up_on_the_point():
    figures = ["1.5 ± 10.25", "-2.125", "120.0 ± 0.5"]
    lines = to_terminal(Table.plain("", "MX", [["m", x] for x in figures]), width=80).splitlines()
    assert len({line.index(".") for line in lines[2:]}) == 1
