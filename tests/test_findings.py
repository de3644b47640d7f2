"""The mean scores that docs/findings.md quotes, against the shipped results."""

import re
from pathlib import Path

import pytest

import regbench

ROOT = Path(__file__).parent.parent
FINDINGS = (ROOT / "docs" / "findings.md").read_text(encoding="utf-8").replace("−", "-")
NUMBER = r"-?\d+\.\d+"

CELLS = {
    "codebook": {"variant": "cgclr", "output": "codebook"},
    "proxy": {"variant": "cgclr", "output": "proxy"},
    "sime": {"variant": "sime"},
    "lean sime": {"variant": "sime", "budget": "lean"},
    "dense-moe": {"variant": "dense-moe"},
    "dnn": {"variant": "dnn"},
    "lean dnn": {"variant": "dnn", "budget": "lean"},
    "dc": {"variant": "dc"},
    "lean dc": {"variant": "dc", "budget": "lean"},
    "ngboost": {"variant": "ngboost"},
    "anchor-moe": {"variant": "anchor-moe", "output": "mixture"},
    "anchor": {"variant": "anchor-moe", "output": "anchor"},
    "uncalibrated": {"variant": "anchor-moe(calibration=False)", "output": "mixture"},
    "crossfit": {"variant": "anchor-moe-crossfit", "output": "mixture"},
}

SENTENCES = {
    "it gives {} on bike, {} on electrical and {} on plant": (
        "rmse",
        [("lean sime", "bike"), ("lean sime", "electrical"), ("lean sime", "plant")],
    ),
    "against the codebook ({} against {},": (
        "rmse",
        [("dnn", "electrical"), ("codebook", "electrical")],
    ),
    "of 64 units, is not ahead ({})": ("rmse", [("lean dnn", "electrical")]),
    "level with the tuned DNN ({})": ("rmse", [("proxy", "electrical")]),
    "On wine it is reproduced ({} against": ("rmse", [("dc", "wine")]),
    "far behind CG-CLR ({} against {})": (
        "rmse",
        [("dc", "electrical"), ("codebook", "electrical")],
    ),
    "though not clearly ({} against {},": ("rmse", [("dc", "plant"), ("codebook", "plant")]),
    "DC scores {} on wine and {} on plant": ("rmse", [("lean dc", "wine"), ("lean dc", "plant")]),
    "and on yacht ({} against": ("rmse", [("anchor-moe", "yacht")]),
    "On wine-red it scores {} with stopping, beside Anchor-MoE's {}": (
        "nll",
        [("ngboost", "wine-red"), ("anchor-moe", "wine-red")],
    ),
    "against NGBoost: {} against {}": ("nll", [("anchor-moe", "yacht"), ("ngboost", "yacht")]),
    "the NLL is {} with the experts and {} without": (
        "nll",
        [("anchor-moe", "protein-full"), ("anchor", "protein-full")],
    ),
    "the RMSE is {} with calibration and {} without": (
        "rmse",
        [("anchor-moe", "energy"), ("uncalibrated", "energy")],
    ),
}
"""Words of the page, with the metric and the (cell, dataset) of each figure in them."""


@pytest.fixture(scope="module")
def shipped():
    return regbench.export(results=ROOT / "results" / "reference")


@pytest.fixture
def folds(shipped):
    def folds(cell, dataset):
        found = shipped
        for column, value in ({"dataset": dataset, "budget": "paper"} | CELLS[cell]).items():
            found = found[found[column] == value]
        assert found.fold.is_unique, f"several results are {cell} on {dataset}"
        return found.set_index("fold")

    return folds


@pytest.fixture
def assert_quoted(folds):
    def assert_quoted(figure, metric, cell, dataset):
        decimals = len(figure.partition(".")[2])
        mean = folds(cell, dataset)[metric].mean()
        assert figure == f"{mean:.{decimals}f}", f"{metric} of {cell} on {dataset}"

    return assert_quoted


def table(corner):
    """The rows of the table with this first heading, each as a mapping from heading to entry."""
    (text,) = re.findall(rf"^\| {re.escape(corner)} \|.*?(?=\n\n)", FINDINGS, re.M | re.S)
    head, _, *rows = ([x.strip() for x in line.split("|")[1:-1]] for line in text.splitlines())
    return {label: dict(zip(head[1:], entries, strict=True)) for label, *entries in rows}


@pytest.mark.parametrize(
    ("corner", "label", "cell"),
    [
        ("Codebook RMSE", "Rerun", "codebook"),
        ("RMSE", "CG-CLR", "codebook"),
        ("RMSE", "S-IME", "sime"),
        ("RMSE", "Dense MoE", "dense-moe"),
    ],
)
def test_the_tables_of_cgclr_quote_the_store(assert_quoted, corner, label, cell):
    for dataset, figure in table(corner)[label].items():
        assert_quoted(figure, "rmse", cell, dataset)


def test_the_table_of_anchor_moe_quotes_the_store(assert_quoted):
    for label, row in table("RMSE / NLL in original units").items():
        for cell, entry in zip(["anchor-moe", "anchor", "crossfit"], row.values(), strict=True):
            for metric, figure in zip(["rmse", "nll"], entry.split(" / "), strict=True):
                assert_quoted(figure, metric, cell, label.split()[0])


@pytest.mark.parametrize("words", SENTENCES)
def test_a_sentence_quotes_the_store(assert_quoted, words):
    metric, places = SENTENCES[words]
    pattern = f"({NUMBER})".join(map(re.escape, words.split("{}")))
    found = re.search(pattern, " ".join(FINDINGS.split()))
    assert found, "the page no longer has these words"
    for figure, place in zip(found.groups(), places, strict=True):
        assert_quoted(figure, metric, *place)


def test_the_experts_win_every_split_of_the_whole_of_protein(folds, assert_quoted):
    whole, anchor = (folds(cell, "protein-full").nll for cell in ("anchor-moe", "anchor"))
    assert list(whole < anchor) == [True] * 5
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    (figures,) = re.findall(rf"rows of protein it is, by ({NUMBER}) against ({NUMBER})", readme)
    for figure, cell in zip(figures, ["anchor-moe", "anchor"], strict=True):
        assert_quoted(figure, "nll", cell, "protein-full")
