"""Large tables in print: their digits, their type size, and whether they fit the page."""

import re

import numpy as np
import pytest

import regbench
from regbench.papers import load_paper
from regbench.report.render.formats import render
from regbench.report.table import Entry, Table

MODELS = [
    *("quantile-forest", "catboost-uncertainty", "mc-dropout", "deep-ensemble", "gp"),
    *("rf", "cart", "linear", "lightgbm", "distforest"),
]
PAGES = {
    "article": ("", ""),
    "5.5 inches": ("", r"\textwidth=5.5in \textheight=9in"),
    "two columns": ("twocolumn", r"\textwidth=6.75in \columnsep=0.25in \textheight=9in"),
}


def on_page(page, body):
    options, lengths = PAGES[page]
    # The log then shows every page in full, with the font of each character.
    tracing = r"\showoutput\tracingonline=0"
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}{lengths}{tracing}"
    return rf"{preamble}\begin{{document}}{body}\end{{document}}"


def type_sizes(folder):
    log = (folder / "main.log").read_text(errors="replace")
    assert "pdfsetmatrix" not in log  # Nothing is scaled.
    return {float(size) for size in re.findall(r"(?m)^\.+\\\w+/\w+/\w+/\w+/([\d.]+) ", log)}


def cells(**options):
    """Return the Markdown table's cells, by the row's name. The header's is `Model`."""
    lines = regbench.table(format="markdown", **options).splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("| ")]
    return {name: rest for name, *rest in rows}


def around(mean, error):
    """Return 20 scores with exactly this mean and standard error."""
    return mean + error * np.sqrt(19) * np.resize([1, -1], 20)


def test_ten_models_on_nine_datasets_in_three_metrics_fit_every_page(store, typeset, tmp_path):
    scales = dict(
        zip(load_paper("uci").datasets, [3, 5, 0.4, 0.08, 3e-5, 4, 4e5, 0.6, 900], strict=True)
    )
    for dataset, scale in scales.items():
        for number, model in enumerate(MODELS):
            store(dataset, model, scale * (1 + number / 3), nll=number - 5.0, protocol="holdout")
    options = {"model": MODELS, "metric": ["rmse", "nll", "crps"], "combine": True, "rank": True}
    latex = regbench.table(versus="gp", published=False, format="latex", **options)
    pages = {}
    for page in PAGES:
        text = typeset(on_page(page, latex))
        assert min(type_sizes(tmp_path)) == 7
        assert text.count("±") - text.count("Mean ±") == 10 * 9 * 3  # Each figure, and only once.
        assert text.count("Table 1:") == 1
        assert re.search(r"RMSE ↓.*\n(.*\n)+ *NLL.*↓.*\n(.*\n)+ *CRPS ↓", text)
        pages[page] = text.count("\f")
    assert pages["two columns"] < pages["article"]


@pytest.mark.parametrize("transpose", [False, True])
def test_a_table_keeps_to_the_width_that_is_given(store, typeset, tmp_path, transpose):
    for dataset in ("boston", "yacht", "energy", "naval"):
        for model in MODELS[:4]:
            store(dataset, model, 0.001)
    labels = ["a_long_file_name.py:AnEvenLongerClassName(setting=12345)", "W" * 30, "b", "c"]
    options = {"model": MODELS[:4], "label": labels, "transpose": transpose, "format": "latex"}
    latex = regbench.table(width="8.2cm", metric=["rmse", "crps"], combine=True, **options)
    assert "table*" not in latex
    assert r"\ifdim" not in latex
    assert typeset(on_page("two columns", latex)).count("×10") >= 8
    assert min(type_sizes(tmp_path)) == 7


def test_a_table_taller_than_a_page_continues_with_its_headings(typeset):
    rows = [[f"row{number}", Entry("1.5 ± 0.1")] for number in range(120)]
    table = Table.plain("Long", ["Model", "Score"], rows, ["A long note. " * 200] * 3)
    text = typeset(on_page("article", render([table], "latex")))
    assert re.findall(r"row(\d+)", text) == [str(number) for number in range(120)]
    assert text.count("Table 1 (continued)") >= text.count("Score") - 1 >= 2


def test_bare_panels_are_one_tabular(store, typeset):
    for dataset in load_paper("uci").datasets:
        store(dataset, "cart", 12.0)
    latex = regbench.table(bare=True, width=4)
    assert latex.startswith(r"\begin{tabular}")
    assert typeset(on_page("article", r"\footnotesize " + latex)).count("CART") > 1


@pytest.mark.parametrize(
    ("mean", "error", "heading", "printed"),
    [
        (2.4871, 0.139, "yacht", "2.49 ± 0.14"),
        (2.4871, 0.0042, "yacht", "2.487 ± 0.004"),
        (3.2726e-5, 5.9e-7, "yacht<br><sub>×10⁻⁵</sub>", "3.27 ± 0.06"),
        (345_678, 2_345, "yacht<br><sub>×10⁵</sub>", "3.46 ± 0.02"),
    ],
)
def test_digits_follow_the_uncertainty(store, mean, error, heading, printed):
    store("yacht", "cart", around(mean, error), protocol="holdout")
    assert (cells()["Model"], cells()["CART"]) == ([heading], [printed])


def test_a_diverged_model_does_not_widen_or_flatten_its_column(store):
    for model, mean in {"cart": 2.5, "rf": 2.0, "linear": 3e12}.items():
        store("yacht", model, around(mean, mean / 50), protocol="holdout")
    assert (cells()["CART"], cells()["Linear"]) == (["2.50 ± 0.05"], ["3.0e+12 ± 6e+10"])


def test_the_options_override_the_form(store):
    store("yacht", "cart", around(2.48714, 0.1), protocol="holdout")
    assert cells(digits=5)["CART"] == ["2.4871 ± 0.1000"]
    assert cells(digits=1)["CART"] == ["2 ± 0.1"]
    assert cells(spread="sd")["CART"] == [f"2.49 ± {0.1 * 20**0.5:.2f}"]
    assert cells(spread="none")["CART"] == ["2.49"]
    assert "±" not in regbench.table(spread="none")
    assert "standard deviation" in regbench.table(spread="sd", format="markdown")
    assert cells(transpose=True)["yacht"] == ["2.49 ± 0.10"]


def test_a_transposed_table_names_each_metrics_power_of_ten(store):
    store("naval", "cart", 1.2e-4)
    store("yacht", "cart", 3.0)
    text = regbench.table(metric=["rmse", "crps"], combine=True, transpose=True)
    assert re.search(r"RMSE ↓\nnaval \(×10⁻⁴\) +1.2(.*\n)+CRPS ↓\nnaval \(×10⁻⁵\) +6.0", text)


def test_a_papers_interval_never_has_equal_ends(store):
    store("electrical", "cart", around(0.006, 0.00002))
    (cell,) = cells(paper="cgclr", model="cart", dataset="electrical")["CART"]
    assert cell.startswith("[0.00596, 0.00604]")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--width wide", "as in 5.5in"),
        ("--width 1cm", "from 2.5"),
        ("--digits 40", "from 1 to 15"),
        ("--spread se --interval corrected", "Leave --spread out"),
    ],
)
def test_a_form_that_cannot_be_had_is_refused(store, cli, options, message):
    store("yacht", "cart", 2.0)
    done = cli(f"table {options}")
    assert (done.status, message in done.err) == (2, True)
