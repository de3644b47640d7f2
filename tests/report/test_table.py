import csv
import io
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy import stats

import regbench

RIDGE = "sklearn.linear_model:Ridge"


def records(**selection):
    """By row label and dataset."""
    rows = json.loads(regbench.table(format="json", **selection))
    return {(row["label"], row["dataset"]): row for row in rows}


def markdown_row(label, **selection):
    lines = regbench.table(format="markdown", **selection).splitlines()
    return next(line for line in lines if line.startswith(f"| {label}"))


# CART on concrete is printed as 9.569 ± 0.541, so its tolerance is 0.3427.
@pytest.mark.parametrize(
    ("rmse", "verdict"),
    [(9.91, "reproduced"), (9.92, "worse"), (9.23, "reproduced"), (9.22, "better")],
)
def test_the_verdict_turns_at_the_tolerance(store, rmse, verdict):
    store("concrete", "cart", rmse, sd=0.25)  # A noisy rerun gets no wider margin.
    assert records(paper="cgclr")["CART", "concrete"]["verdict"] == verdict


def test_a_coarse_figure_is_uninformative_unless_it_is_plainly_missed(store):
    selection = {"paper": "anchor-moe", "table": "4b"}
    store("naval", "ngboost", 0.00123, protocol="holdout")
    store("naval", "anchor-moe", 0.02, protocol="holdout")
    assert records(**selection)["NGBoost", "naval"]["verdict"] == "uninformative"
    assert records(**selection)["Anchor-MoE", "naval"]["verdict"] == "worse"
    assert "0.0012 ± " in markdown_row("Naval", **selection)


def test_errata_and_reduced_budgets_never_count_as_reproduced(store):
    store("concrete", "pilot", 14.530)
    store("bike", "dnn", 42.23, budget="lean")
    found = records(paper="cgclr")
    assert found["PILOT", "concrete"]["verdict"] == "erratum"
    assert found["DNN", "bike"]["verdict"] == "reduced budget"
    clean = regbench.table(paper="cgclr", published=False, format="markdown")
    assert "<sup>†</sup>" in clean
    assert not re.search("reproduced|Erratum|Claim|41.76", clean)


@pytest.mark.parametrize(
    ("stored", "says", "has_figure"),
    [
        ({"folds": 7}, "7/20 folds", True),
        ({"budget": "smoke"}, "smoke", True),
        ({"failed": [3]}, "failed", False),
        ({"stale": True}, "stale", False),
        ({"seed": 1}, "not run", False),
    ],
)
@pytest.mark.parametrize("published", [True, False])
def test_a_flawed_cell_says_so_and_is_never_emphasised(store, stored, says, has_figure, published):
    store("concrete", "cart", 1.5, sd=0, **stored)
    store("concrete", "ldt", 6.0)
    store("concrete", "cgclr", 5.0)
    row = markdown_row("CART", paper="cgclr", dataset="concrete", published=published)
    assert says in row
    assert ("1.50" in row) == has_figure
    assert "**" not in row


def test_a_damaged_file_says_so(store):
    store("concrete", "cart", 9.5).write_text("{")
    assert records(paper="cgclr")["CART", "concrete"]["state"] == "damaged"


def test_reference_results_are_marked_and_never_hide_a_local_failure(store, reference):
    for model in ("cart", "pilot", "rf"):
        store("concrete", model, 9.5, to=reference)
    assert "Every score is from the reference" in regbench.table(paper="cgclr")
    store("concrete", "pilot", 6.2)
    store("concrete", "rf", 5.3, failed=[0])
    assert "°" in markdown_row("CART", paper="cgclr")
    assert "°" not in markdown_row("PILOT", paper="cgclr")
    assert "failed" in markdown_row("RF", paper="cgclr")


def test_emphasis_follows_overlapping_intervals_by_group_and_overall(store):
    for model, rmse in {"catboost": 4.0, "xgboost": 4.05, "rf": 5, "pilot": 6, "cart": 9}.items():
        store("concrete", model, rmse)
    models = ["catboost", "xgboost", "rf", "pilot", "cart"]
    selection = {"paper": "cgclr", "dataset": "concrete", "model": models}
    rows = [markdown_row(x, **selection) for x in ("CatBoost", "XGBoost", "RF", "PILOT", "CART")]
    assert ["**" in row for row in rows] == [True, True, False, True, False]
    assert ["<ins>" in row for row in rows] == [True, True, False, False, False]
    assert "**" not in markdown_row("XGB", table="7", **selection)  # There, only the best is bold.


def test_a_users_row_takes_its_label_and_group_and_moves_the_emphasis(store, awkward, cli):
    store("concrete", "pilot", 6.0)
    store("concrete", "cart", 9.0)
    store("concrete", "rf", 5.0)
    store("concrete", RIDGE, 3.0, settings={"alpha": 2})
    done = cli(
        f"table --paper cgclr --dataset concrete --format markdown --with {RIDGE} --param alpha=2",
        "--model=pilot,cart,rf",
        *("--label", awkward, "--group", "large coverage"),
    )
    *_, mine = (line for line in done.out.splitlines() if line.startswith("|"))
    assert mine.startswith(r"| a\_b &amp; 50% {x}\|&lt;b&gt; | <ins>**[2.972, 3.028]**")
    assert done.out.count("<ins>") == 1
    assert done.out.lower().count("_large coverage_") == 1


def test_intervals_are_the_papers_or_corrected(store):
    scores = np.random.default_rng(3).normal(9.5, 0.5, 20)
    store("concrete", "cart", scores)
    t = stats.t.ppf(0.975, 19)
    own, corrected = (
        records(paper="cgclr", interval=kind)["CART", "concrete"] for kind in ("paper", "corrected")
    )
    assert own["high"] == pytest.approx(scores.mean() + t * scores.std() / 20**0.5)
    widened = t * scores.std(ddof=1) * (1 / 20 + 1 / 3) ** 0.5
    assert corrected["high"] == pytest.approx(scores.mean() + widened)


def test_nll_is_in_one_named_unit_and_point_models_are_marked(store):
    store("boston", "anchor-moe", 3.0, nll=2.8, protocol="holdout")
    store("concrete", "cart", 9.5, nll=3.7)
    original = regbench.table(paper="anchor-moe", table="4a", format="markdown")
    assert "original units" in original
    assert "| 2.80 ± 0.00<br><sub>2.82 ± 0.11" in original.replace("**", "")
    assert "lowest figure on 4 (Boston, Concrete, Power, Yacht)" in original
    assert "In the same units, it has the lowest on 2 (Naval, Power)" in original
    in_z = regbench.table(paper="anchor-moe", table="4a", metric="nll_z", format="markdown")
    assert "z units" in in_z
    assert "| 0.80 ± 0.00<br><sub>0.60 ± 0.11" in in_z.replace("**", "")
    assert "‡" in markdown_row("CART", paper="cgclr", metric="crps")
    assert "‡" not in markdown_row("CART", paper="cgclr")


def test_a_model_without_a_density_has_no_nll(store):
    store("yacht", RIDGE, 9.0, nll=None)
    assert "no density" in markdown_row("sklearn", metric="nll")


@pytest.mark.parametrize(
    ("cgclr", "stored", "ruling"),
    [
        (5.0, {}, "Holds on CONCRETE [20/20]."),
        (9.0, {}, "Fails on CONCRETE [0/20] (Dense MoE: worse)."),
        (7.9 + np.resize([0.2, -0.2], 20), {}, "[10/20] (Dense MoE: no clear difference)."),
        (5.0, {"folds": 15}, "Not run in full on CONCRETE [15/15] (Dense MoE: incomplete)."),
    ],
)
def test_a_claim_is_ruled_on_by_the_corrected_test(store, cgclr, stored, ruling):
    # The plain paired test would find the third difference, of 0.1, significant.
    store("concrete", "cgclr", cgclr)
    store("concrete", "dense-moe", 8.0, sd=0, **stored)
    store("concrete", "em-clr", 15.0)
    assert ruling in " ".join(regbench.table("concrete", paper="cgclr", table=12).split())


@pytest.mark.parametrize("rival", [20.0, 60.0])
def test_a_reduced_budget_decides_no_claim(store, rival):
    store("bike", "cgclr", 41.0)
    store("bike", "dnn", rival, budget="lean")
    for model in ("rf", "xgboost", "catboost", "dc"):
        store("bike", model, 50.0)
    text = " ".join(regbench.table("bike", paper="cgclr").split())
    assert re.search(r"Not run in full on BIKE \[\d+/20\] \(DNN: reduced budget\)", text)


def test_without_a_paper_it_shows_what_is_stored(store):
    store("yacht", "cgclr", 1.0)
    store("boston", "cart", 4.0, settings={"max_depth": 2})
    store("boston", "gp", 3.0, protocol="holdout")
    found = {key: row["state"] for key, row in records().items()}
    assert found["cgclr, proxy", "yacht"] == found["cart(max_depth=2)", "boston"] == "complete"
    assert found["cgclr, codebook", "boston"] == "not run"
    assert ("gp", "yacht") not in found  # The other protocol has a table of its own.


@pytest.mark.parametrize("paper", ["cgclr", "anchor-moe"])
def test_every_table_reads_well_everywhere(fill, cli, typeset, paper):
    fill(paper)
    command = f"table --paper {paper} --table all"
    terminal = cli(command).out
    assert max(map(len, terminal.splitlines())) <= 80
    assert terminal.count("Rerun") == terminal.count("Verdict\n") >= 3  # None is split in panels.
    cells = csv.DictReader(io.StringIO(cli(command, "--format=csv").out))
    verdicts = {cell["verdict"] for cell in cells if cell["output"] != "proxy"}
    assert not verdicts & {"better", "worse", "not run"}
    page = MarkdownIt("commonmark").enable("table").render(cli(command, "--format=markdown").out)
    assert page.count("<table>") == 5
    assert "**" not in page
    assert typeset(cli(command, "--standalone").out).count("Verdicts:") == 5


@pytest.mark.parametrize(
    ("preamble", "options"),
    [
        (r"{article}\usepackage{booktabs,graphicx}", "--table 2,7"),
        (r"[twocolumn]{article}\usepackage{booktabs,graphicx}", "--no-published"),
        (r"{article}\usepackage{booktabs}\textwidth=16cm", "--no-published"),
    ],
)
def test_a_table_can_be_input_as_it_is(fill, cli, typeset, tmp_path, preamble, options):
    fill("cgclr", ["2"])
    cli(f"table --paper cgclr {options} --out", tmp_path / "table.tex")
    body = r"\begin{document}\input{table}\end{document}"
    assert "CatBoost" in typeset(rf"\documentclass{preamble}{body}")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("table", "There is no such result"),
        ("table --paper cgclr --metric mse", "Did you mean 'rmse'"),
        ("table --paper cgclr --table 3", "Choose from: 2, 7"),
        ("table --paper cgclr --model node-ga2m", "No cell of CG-CLR"),
        ("table --paper cgclr --with linear --label A --label B", "--label for each --with"),
        ("table --paper cgclr --param k=3", "A paper fixes"),
        ("table --model cartt --dataset bike", "Did you mean 'cart'"),
        ("table --with linear", "go with --paper"),
    ],
)
def test_bad_usage_exits_2_with_the_way_out(cli, command, message):
    done = cli(command)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_table_and_check_import_no_heavy_library():
    code = (
        "import sys, regbench\n"
        "regbench.table(paper='cgclr'), regbench.check(paper='anchor-moe').render()\n"
        "heavy = 'torch numba sklearn pandas matplotlib scipy.stats'.split()\n"
        "print([name for name in heavy if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
