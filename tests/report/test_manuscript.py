"""Tables that go into a manuscript untouched."""

import json
import re
import subprocess
from pathlib import Path

import pytest

import regbench
from regbench.report.render.formats import render
from regbench.report.table import Entry, Table

RIDGE = "sklearn.linear_model:Ridge"
BOTH = {"dataset": ["boston", "yacht"], "model": ["cart", "gp"]}


@pytest.fixture(autouse=True)
def stored(store):
    for dataset in BOTH["dataset"]:
        store(dataset, "cart", 12.0, nll=-0.5)
        store(dataset, "gp", 3.0, nll=2.0)


def grid(**options):
    lines = regbench.table(format="markdown", **options).splitlines()
    header, _, *rows = (line.strip("| ").split(" | ") for line in lines if line.startswith("|"))
    return header, rows


def article(body, options=""):
    packages = r"\usepackage{booktabs,graphicx,natbib}"
    return (
        rf"\documentclass[{options}]{{article}}{packages}\begin{{document}}{body}\end{{document}}"
    )


def test_a_combined_table_holds_the_cells_of_the_separate_ones():
    metrics = ["rmse", "nll", "coverage_90", "r2"]
    header, rows = grid(metric=metrics, combine=True, **BOTH)
    assert header[1::2] == [
        "RMSE ↓<br>boston",
        "NLL (original units) ↓<br>boston",
        "90% coverage → 0.9<br>boston",
        "R² ↑<br>boston",
    ]
    for number, metric in enumerate(metrics):
        _, alone = grid(metric=metric, **BOTH)
        assert [[row[0], *row[1 + 2 * number : 3 + 2 * number]] for row in rows] == alone
    as_csv = {"metric": metrics, "format": "csv", **BOTH}
    assert regbench.table(combine=True, **as_csv) == regbench.table(**as_csv)


def test_latex_has_column_groups(typeset):
    latex = regbench.table(metric=["rmse", "nll"], combine=True, format="latex", **BOTH)
    assert r"\cmidrule(lr){2-3}\cmidrule(l){4-5}" in latex
    assert re.search(r"RMSE ↓ +NLL.*↓\s+Model +boston +yacht +boston", typeset(article(latex)))


def test_one_dataset_heads_its_metrics():
    header, _ = grid(dataset="yacht", metric=["rmse", "crps"], combine=True)
    assert header == ["Model", "yacht<br>RMSE ↓", "yacht<br>CRPS ↓"]


def test_a_papers_tables_combine_with_one_set_of_letters(fill):
    fill("anchor-moe", ["4a"])
    text = regbench.table(paper="anchor-moe", table=4, combine=True, format="markdown")
    assert text.count("| Dataset |") == 1
    used = {x for marks in re.findall(r"<sup>([a-z,]+)</sup>", text) for x in marks.split(",")}
    assert sorted(used) == sorted(re.findall(r"^- \(([a-z]+)\) ", text, re.M))
    assert "- RMSE. Verdicts: " in text


def test_protocols_are_never_combined(store):
    store("boston", "cart", 4.0, protocol="holdout")
    text = regbench.table(metric=["rmse", "nll"], combine=True, format="markdown")
    assert text.count("| Model |") == 2


def test_housekeeping_goes_to_standard_error_and_the_rest_stays(store, reference, cli):
    store("bike", "dnn", 42.0, budget="lean", to=reference)
    store("bike", "lightgbm", 45.0, to=reference)
    store("concrete", "lightgbm", 4.5)
    store("concrete", "dnn", 5.0, stale=True)
    command = "table --paper cgclr --dataset bike,concrete --model dnn,lightgbm --metric crps"
    audit, clean = (cli(command, "--format=markdown", x) for x in ("--published", "--no-published"))
    for housekeeping in ("run: regbench run", "°", "Added by regbench", r"<sup>\+"):
        assert housekeeping in audit.out
        assert housekeeping not in clean.out
    assert "(1 stale), run: regbench run --dataset concrete --model dnn" in clean.err
    assert not audit.err
    for kept in ("† Tuned on a reduced", "‡ A point model", "| stale |", "Stale: the result is"):
        assert kept in clean.out
    assert "that ship with regbench: DNN; LightGBM (on BIKE)." in clean.out


def test_a_manuscript_names_no_command_for_a_metric_that_was_not_stored(cli):
    done = cli("table --metric mae --no-published")
    assert "not stored" in done.out
    assert "regbench run" not in done.out
    assert "regbench run --force" in done.err


def test_proper_names_are_printed_and_typed_ones_recorded():
    assert [row[0] for row in grid(**BOTH)[1]] == ["CART", "Gaussian process"]
    records = json.loads(regbench.table(format="json", **BOTH))
    assert {(x["label"], x["model"]) for x in records} == {("cart", "cart"), ("gp", "gp")}
    labels = ["cart (ours)", "gp"]
    assert [row[0] for row in grid(label=labels, **BOTH)[1]] == labels


def test_labels_are_text_unless_they_are_raw(store, typeset):
    store("boston", RIDGE, 5.0, settings={"max_iter": 9})
    options = {
        "dataset": "boston",
        "model": ["cart", f"{RIDGE}(max_iter=9)"],
        "group": r"\emph{Ours} λ",
        "caption": r"With $\beta$.\label{tab:mine}",
        "versus": "cart",
        "format": "latex",
    }
    raw = typeset(article(regbench.table(raw_labels=True, **options)))
    assert "Table 1: With β." in raw
    assert "Ours λ" in raw
    assert re.search(r"Ridge\(max.iter=9\)", raw)  # Not a label of the user's, so still text.
    options["label"] = [r"$\xi$-tree~\citep{x}", "b"]
    latex = regbench.table(raw_labels=True, **options)
    assert latex.count(r"\label") == 1
    assert typeset(article(latex)).count("ξ-tree") == 2  # In its row, and in the note on the test.
    assert r"$\xi$-tree" in typeset(regbench.table(standalone=True, **options))


def test_a_shipped_paper_compiles_with_raw_labels(fill, typeset):
    fill("cgclr", ["8", "15"])
    options = {"paper": "cgclr", "table": ["8", "15"], "published": False, "format": "latex"}
    assert re.search("λ ?= ?2", typeset(article(regbench.table(raw_labels=True, **options))))


def test_a_caption_replaces_ours_which_becomes_a_note():
    caption, _, notes = regbench.table(caption="50% less", format="markdown").split("\n\n")
    assert caption == "50% less"
    assert notes.startswith("- Test RMSE in the target's original units, over 20 folds")


def test_bare_is_the_tabular_alone(cli, typeset):
    done = cli("table --bare --metric crps")
    assert done.out.startswith(r"\begin{tabular}")
    assert done.out.endswith("\\end{tabular}\n")
    assert done.out == regbench.table(bare=True, metric="crps")
    assert "‡ A point model" in done.err
    assert "CART" in typeset(article(done.out))


@pytest.mark.parametrize("option", ["--standalone", "--caption=x", "--format=csv"])
def test_bare_goes_with_nothing_that_it_would_ignore(cli, option):
    done = cli("table --bare", option)
    assert (done.status, done.out) == (2, "")
    assert option.partition("=")[0] in done.err


def test_only_a_wide_table_spans_two_columns():
    assert r"\begin{table}" in regbench.table(format="latex")
    wide = regbench.table(metric=["rmse", "nll"], combine=True, format="latex")
    assert r"\begin{table*}" in wide


def test_figures_line_up_on_the_point(typeset, tmp_path):
    cells = [
        Entry("1.5 ± 10.25", "†‡"),
        Entry("-2.125"),
        Entry("120.0 ± 0.5"),
        Entry("3.25 ± 0.01", bold=True),
        Entry("-14.5 ± 0.1", underline=True),
    ]
    latex = render([Table.plain("", ["M", "X"], [["m", x] for x in cells])], "latex", bare=True)
    where = r"\\pdfsavepos\\write-1{POINT \\the\\pdflastxpos}."
    typeset(article(re.sub(r"(?m)^([^.\n]*\d)\.", rf"\1{where}", latex)))
    log = (tmp_path / "main.log").read_text(errors="replace")
    points = [int(x) / 2**16 for x in re.findall(r"POINT (\d+)", log)]
    assert len(points) == len(cells)
    assert max(points) - min(points) < 1  # A digit is 5 points wide, and a bold one 5.75.


def test_standalone_needs_no_package(typeset, program, monkeypatch, tmp_path):
    names = ["article.cls", "l3backend-pdftex.def"]
    found = subprocess.check_output([program("kpsewhich"), *names], text=True).split()
    monkeypatch.setenv("TEXINPUTS", ":".join([".", *(str(Path(x).parent) for x in found)]))
    options = {"metric": ["rmse", "nll"], "combine": True, "rank": True, "versus": "cart"}
    assert "Gaussian process" in typeset(regbench.table(standalone=True, format="latex", **options))
    assert ".sty" not in (tmp_path / "main.log").read_text(errors="replace")
