"""The scores and the paired tests that docs/findings.md quotes, against the shipped results."""

import re
from pathlib import Path

import pytest

import regbench
from regbench.papers import load_paper

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "results" / "reference"
FINDINGS = (ROOT / "docs" / "findings.md").read_text(encoding="utf-8").replace("−", "-")
NUMBER = r"-?\d+\.\d+"

CELLS = {
    "codebook": {"variant": "cgclr", "output": "codebook"},
    "proxy": {"variant": "cgclr", "output": "proxy"},
    "sime": {"variant": "sime"},
    "lean sime": {"variant": "sime", "budget": "lean"},
    "dense-moe": {"variant": "dense-moe"},
    "dnn": {"variant": "dnn"},
    "dc": {"variant": "dc"},
    "lean dc": {"variant": "dc", "budget": "lean"},
    "ngboost": {"variant": "ngboost"},
    "anchor-moe": {"variant": "anchor-moe", "output": "mixture"},
    "anchor": {"variant": "anchor-moe", "output": "anchor"},
    "uncalibrated": {"variant": "anchor-moe(calibration=False)", "output": "mixture"},
    "crossfit": {"variant": "anchor-moe-crossfit", "output": "mixture"},
}

SENTENCES = {
    "S-IME then scores {} on electrical": ("rmse", [("lean sime", "electrical")]),
    "ahead of the codebook ({} against {},": (
        "rmse",
        [("dnn", "electrical"), ("codebook", "electrical")],
    ),
    "the codebook too ({} against {})": ("rmse", [("dnn", "bike"), ("codebook", "bike")]),
    "loses to the DNN, which scores {} on": ("rmse", [("dnn", "conduct")]),
    "level with the proxy ({})": ("rmse", [("proxy", "electrical")]),
    "its NLL on wine-red is {}, beside Anchor-MoE's {}": (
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
    return regbench.export(results=REFERENCE)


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
    ("label", "cell"), [("CG-CLR", "codebook"), ("S-IME", "sime"), ("Dense MoE", "dense-moe")]
)
def test_the_table_of_cgclr_quotes_the_store(assert_quoted, label, cell):
    for dataset, figure in table("RMSE")[label].items():
        assert_quoted(figure, "rmse", cell, dataset)


def test_the_table_of_anchor_moe_quotes_the_store(assert_quoted):
    for label, row in table("RMSE / NLL in original units").items():
        for cell, entry in zip(["anchor-moe", "anchor", "crossfit"], row.values(), strict=True):
            for metric, figure in zip(["rmse", "nll"], entry.split(" / "), strict=True):
                assert_quoted(figure, metric, cell, label)


@pytest.mark.parametrize("words", SENTENCES)
def test_a_sentence_quotes_the_store(assert_quoted, words):
    metric, places = SENTENCES[words]
    pattern = f"({NUMBER})".join(map(re.escape, words.split("{}")))
    found = re.search(pattern, " ".join(FINDINGS.split()))
    assert found, "the page no longer has these words"
    for figure, place in zip(found.groups(), places, strict=True):
        assert_quoted(figure, metric, *place)


def test_the_experts_win_every_split_of_the_whole_of_protein(folds):
    whole, anchor = (folds(cell, "protein-full").nll for cell in ("anchor-moe", "anchor"))
    assert list(whole < anchor) == [True] * 5


def clear_differences(paper, model, rival, metric):
    """The datasets on which the model is clearly better than its rival, and clearly worse."""
    tests = regbench.compare(
        [model, rival], paper=paper, metric=metric, results=REFERENCE, format="frame"
    )
    clear = tests[tests.p < 0.05]
    return set(clear.dataset[clear.difference < 0]), set(clear.dataset[clear.difference > 0])


ANCHOR_MOE_PAIRS = {
    "Against NGBoost": ("anchor-moe", "ngboost"),
    "Anchor alone": ("anchor-moe/anchor-alone", "anchor-moe"),
    "No anchor": ("anchor-moe/no-anchor", "anchor-moe"),
    "No router": ("anchor-moe/no-router", "anchor-moe"),
    "No calibration": ("anchor-moe/no-calibration", "anchor-moe"),
}


@pytest.mark.parametrize("metric", ["NLL", "RMSE"])
@pytest.mark.parametrize("label", ANCHOR_MOE_PAIRS)
def test_the_clear_differences_of_anchor_moe_are_those_of_the_paired_test(label, metric):
    rows = table("Anchor-MoE") | table("Variant")
    listed = [set(entry.split(", ")) - {"none"} for entry in rows[f"{label}, by {metric}"].values()]
    found = clear_differences("anchor-moe", *ANCHOR_MOE_PAIRS[label], metric.lower())
    assert listed == list(found)


@pytest.mark.parametrize(
    ("words", "model", "rival"),
    [
        ("More rules clearly help on", "cgclr/small", "cgclr/xlarge"),
        ("CG-CLR clearly beats S-IME on", "cgclr", "sime"),
        ("Dense MoE clearly beats CG-CLR on", "dense-moe", "cgclr"),
    ],
)
def test_the_clear_wins_around_cgclr_are_those_of_the_paired_test(words, model, rival):
    (listed,) = re.findall(rf"{words} (.*?), (?:but|so|with) ", " ".join(FINDINGS.split()))
    wins, losses = clear_differences("cgclr", model, rival, "rmse")
    assert set(re.split(", | and ", listed)) == wins
    assert not losses


def test_where_dc_with_its_full_grid_differs_clearly_from_cgclr(shipped):
    in_full = set(shipped.dataset[(shipped.variant == "dc") & (shipped.budget == "paper")])
    wins, losses = clear_differences("cgclr", "dc", "cgclr", "rmse")
    words = r"It clearly beats CG-CLR on (.*?), clearly loses on (.*?), and is ahead"
    (listed,) = re.findall(words, " ".join(FINDINGS.split()))
    assert [set(re.split(", | and ", each)) for each in listed] == [wins, losses & in_full]


def test_what_its_reduced_budget_costs_dc_on_the_same_folds(folds):
    full = folds("dc", "bike").rmse
    lean = folds("lean dc", "bike").rmse[full.index]
    assert f"DC's RMSE from {full.mean():.2f} to {lean.mean():.2f}." in " ".join(FINDINGS.split())


def test_where_the_cross_fitted_variant_is_clearly_better():
    nll, rmse = (
        clear_differences("anchor-moe", "anchor-moe-crossfit", "anchor-moe", metric)[0]
        for metric in ("nll", "rmse")
    )
    assert (len(nll & rmse), nll ^ rmse) == (6, {"boston", "wine-red"})
    assert "both scores on six, in one score on boston and wine-red" in " ".join(FINDINGS.split())


STACKS_RIVALS = {
    "Bagged CatBoost": "catboost/bagged",
    "Bagged XGBoost": "xgboost/bagged",
    "Bagged RealMLP": "realmlp/bagged",
    "Bagged LightGBM": "lightgbm/bagged",
    "LightGBM": "lightgbm",
    "XGBoost": "xgboost",
    "CatBoost": "catboost",
}


@pytest.mark.parametrize(("row", "entries"), table("`stack` against").items())
def test_the_clear_wins_of_the_stack_are_those_of_the_paired_test(row, entries):
    rival, metric = row.split(", by ")
    listed = [set(entry.split(", ")) - {"none"} for entry in entries.values()]
    assert listed == list(clear_differences("uci", "stack", STACKS_RIVALS[rival], metric.lower()))


@pytest.mark.parametrize("metric", ["rmse", "nll", "crps"])
def test_the_stack_leads_the_uci_leaderboard_but_is_not_told_from_its_rivals(metric):
    board = regbench.leaderboard(paper="uci", metric=metric, results=REFERENCE, format="frame")
    assert list(board.label[:2]) == ["Stack (bagged)", "catboost/bagged"]
    rivals = board[board.label.isin(STACKS_RIVALS.values())]
    assert list(rivals.told_from_leader) == [False] * 7


@pytest.mark.parametrize(
    ("metric", "leader"),
    [("rmse", "Stack (bagged)"), ("nll", "catboost/bagged"), ("crps", "Stack (bagged)")],
)
def test_who_leads_on_the_small_uci_datasets(metric, leader):
    small = ["boston", "concrete", "energy", "wine-red", "yacht"]
    asked = {"paper": "uci", "dataset": small, "metric": metric, "results": REFERENCE}
    board = regbench.leaderboard(**asked, format="frame")
    assert list(board.label[board.place == 1]) == [leader]


@pytest.mark.parametrize(
    ("booster", "behind_on"),
    [
        ("lightgbm", {"boston", "energy", "wine-red", "yacht"}),
        ("xgboost", {"boston", "energy", "yacht"}),
        ("catboost", {"concrete", "energy"}),
    ],
)
def test_what_bagging_does_for_a_booster(booster, behind_on):
    pair = [f"{booster}/bagged", booster]
    assert len(clear_differences("uci", *pair, "nll")[0]) == 7
    tests = regbench.compare(pair, paper="uci", results=REFERENCE, format="frame")
    behind = tests[tests.difference > 0]
    assert set(behind.dataset) == behind_on
    assert behind.p.min() > 0.05


def test_the_bagged_catboost_on_yacht_quotes_the_store():
    pair = ["catboost/bagged", "catboost"]
    tests = regbench.compare(pair, paper="uci", results=REFERENCE, format="frame")
    yacht = tests.set_index("dataset").loc["yacht"]
    words = f"scores {yacht.first_mean:.2f} in RMSE, beside {yacht.second_mean:.2f} for its single"
    assert words in " ".join(FINDINGS.split())


@pytest.mark.parametrize("metric", ["RMSE", "NLL", "CRPS"])
def test_the_places_on_tabarenas_tasks_are_the_leaderboards(metric):
    asked = {"paper": "tabarena", "metric": metric.lower(), "results": REFERENCE}
    board = regbench.leaderboard(**asked, format="frame")
    board.index = board.model.str.partition("(")[0]
    quoted = table("Place on TabArena's tasks")
    assert len(quoted) == 5
    for model, places in quoted.items():
        assert places[metric] == str(board.place.get(model.strip("`"), "none"))
    if metric == "RMSE":
        assert (len(board), board.told_from_leader.eq(False).sum()) == (69, 37)
    else:
        rivals = board.loc[["lightgbm", "xgboost", "catboost", "realmlp"]]
        assert list(rivals.told_from_leader) == [False] * 4


@pytest.mark.parametrize(
    ("metric", "leaders"), [("nll", {"CatBoost"}), ("crps", {"CatBoost", "Stack"})]
)
def test_who_leads_tabarenas_tasks_that_the_stacks_design_never_saw(metric, leaders):
    seen = {"tabarena-concrete", "tabarena-protein", "tabarena-wine"}
    tasks = [name for name in load_paper("tabarena").datasets if name not in seen]
    asked = {"paper": "tabarena", "dataset": tasks, "metric": metric, "results": REFERENCE}
    board = regbench.leaderboard(**asked, format="frame")
    assert set(board.label[board.place == 1]) == leaders
