"""Rulings on made-up papers, against SciPy and statsmodels."""

import json
import re

import numpy as np
import pytest
import yaml
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import ttost_paired

import regbench
from regbench.api.table import score_tables
from regbench.core.errors import UsageError
from regbench.request.options.commands import ReportOptions
from regbench.scoring.paired import at_least, kendall

DATASETS = ["yacht", "boston", "energy", "concrete", "power", "naval"]
RIVALS = ["cart", "rf", "ldt", "pilot"]
NOISE = stats.zscore(np.random.default_rng(0).normal(size=20), ddof=1)
WIDENING = np.sqrt(1 + 20 * (1 / 9 + 0.15))
"""That of the paired test, for 20 splits of 90/10."""


def scores(gap, error):
    """They differ from a rival's constant 10 by `gap`, with that corrected standard error."""
    return 10 + gap + NOISE * error * np.sqrt(20) / WIDENING


def widened(values):
    """A plain t test of these is the corrected test of `values`."""
    return values.mean() + (values - values.mean()) * WIDENING


@pytest.fixture
def paper(tmp_path):
    def paper(**claim):
        content = {
            "name": "Lines",
            "title": "On lines",
            "protocol": "holdout",
            "datasets": {name: {} for name in DATASETS},
            "rows": {name: {} for name in ("linear", *RIVALS)},
            "tables": {
                1: {
                    "title": "Errors",
                    "rows": ["linear", *RIVALS],
                    "published": {"linear": ["10.0"] * len(DATASETS)},
                }
            },
            "claims": [{"statement": "Lines do well", "table": 1, "row": "linear", **claim}],
        }
        (tmp_path / "paper.yaml").write_text(
            yaml.safe_dump(content, sort_keys=False), encoding="utf-8"
        )
        return str(tmp_path / "paper.yaml")

    return paper


@pytest.fixture
def put(store):
    def put(model, values, dataset="yacht", **options):
        store(dataset, model, values, sd=0, protocol="holdout", **options)

    return put


def ruled(file, **options):
    (table,) = score_tables(ReportOptions(paper=file, **options))
    (claim,) = table.matrix.claims
    return claim


def text(file, **options):
    return regbench.table(paper=file, format="markdown", **options).replace("\\", "")


def test_a_win_needs_no_adjustment_and_compare_says_why_it_differs(paper, put):
    ours = scores(-0.23, 0.1)
    p = stats.ttest_1samp(widened(ours), 10).pvalue
    assert p < 0.05 < multipletests([p] * 4, method="holm")[1].min()
    put("linear", ours)
    for rival in RIVALS:
        put(rival, 10.0)
    file = paper(beats=RIVALS, datasets=["yacht"])
    assert ruled(file).rulings["yacht"].p_holds == pytest.approx(p)
    assert f"Holds on yacht [{(ours < 10).sum()}/20]." in text(file)

    compared = regbench.compare("linear", "yacht", paper=file, format="markdown")
    assert compared.count("better alone") == 4
    assert "its table may say that it holds" in compared
    record, *_ = json.loads(regbench.compare("linear", "yacht", paper=file, format="json"))
    assert (record["outcome"], record["folds_won"]) == ("undecided", (ours < 10).sum())


@pytest.mark.parametrize(("gap", "outcome"), [(0.23, "undecided"), (0.4, "fails")])
def test_a_loss_needs_holms_adjustment_and_the_table_says_so(paper, put, gap, outcome):
    ours = scores(gap, 0.1)
    levels = [10.0, 10.1 + gap, 10.05 + gap, 9.95 + gap]
    put("linear", ours)
    for rival, level in zip(RIVALS, levels, strict=True):
        put(rival, level)
    p_values = [stats.ttest_1samp(widened(ours), level).pvalue for level in levels]
    file = paper(beats=RIVALS, datasets=["yacht"])
    ruling = ruled(file).rulings["yacht"]
    assert ruling.p_fails == pytest.approx(multipletests(p_values, method="holm")[1][0])
    assert ruling.outcome == outcome
    (alone,) = json.loads(regbench.compare(["linear", "cart"], "yacht", format="json"))
    assert alone["outcome"] == "worse"
    assert ("cart: worse, but not significantly after Holm's adjustment" in text(file)) == (
        outcome != "fails"
    )


# The floor is 3% of the rival's 10.
@pytest.mark.parametrize(
    ("gap", "error", "no_worse", "tie", "words"),
    [
        (0.0, 0.05, "holds", "holds", "Holds on yacht"),
        (0.15, 0.03, "holds", "holds", "(worse, but by less than 3%)"),
        (-0.6, 0.05, "holds", "fails", "(better, by over 3%)"),
        (0.6, 0.05, "fails", "fails", "(worse, by over 3%)"),
        (0.3, 0.05, "undecided", "undecided", "(worse, though perhaps by less than 3%)"),
        (0.05, 0.3, "undecided", "undecided", "(no clear difference, but the gap may exceed 3%)"),
    ],
)
def test_no_worse_and_ties_are_tested_at_the_floor(paper, put, gap, error, no_worse, tie, words):
    ours = scores(gap, error)
    put("linear", ours)
    put("cart", 10.0)
    both, _, (_, upper, _) = ttost_paired(widened(ours), np.full(20, 10.0), -0.3, 0.3)
    for key, outcome, p in (("no_worse_than", no_worse, upper), ("ties", tie, both)):
        file = paper(**{key: ["cart"]}, datasets=["yacht"])
        ruling = ruled(file).rulings["yacht"]
        assert ruling.outcome == outcome
        if outcome == "holds":
            assert ruling.p_holds == pytest.approx(2 * p)
    assert words in text(file)


def test_a_missing_run_is_kept_apart_from_an_unclear_one(paper, put):
    for dataset, gap in {"yacht": -1, "boston": 0.01, "energy": -1, "concrete": 1}.items():
        put("linear", scores(gap, 0.1), dataset)
        put("cart", 10.0, dataset)
    put("rf", 10.0, "energy", folds=12)
    claim = ruled(paper(beats=["cart", "rf"], datasets=DATASETS[:4]))
    outcomes = [each.outcome for each in claim.rulings.values()]
    assert outcomes == ["not run in full", "undecided", "not run in full", "fails"]
    printed = text(paper(beats=["cart", "rf"]))
    assert "Undecided on boston (cart: no clear difference; rf: not run)." in printed
    assert "Not run in full on yacht (rf: not run); energy [12/12] (rf: incomplete)" in printed
    assert "; power, naval (not run)." in printed
    assert "decides no paper's claim" in regbench.compare(["linear", "rf"], format="markdown")


@pytest.mark.parametrize(
    ("gaps", "needed", "overall"),
    [
        ([-1, -1, -1, 1, 1, 0], 3, "holds"),
        ([-1, -1, -1, 1, 1, 0], None, "fails"),
        ([-1, -1, 0, 1, 1, 1], 3, "undecided"),
        ([-1, -1, 1, 1, 1, 1], 3, "fails"),
        ([-1, -1, None, 1, 1, 1], 3, "not run in full"),
        ([-0.23, 0, 0, 0, 0, 0], 1, "undecided"),  # One p of 0.03 in six tries.
        ([0.23, -1, -1, -1, -1, -1], None, "undecided"),
        ([-0.23] * 6, None, "holds"),
    ],
)
def test_a_claim_on_several_datasets(paper, put, gaps, needed, overall):
    for dataset, gap in zip(DATASETS, gaps, strict=True):
        put("cart", 10.0, dataset)
        if gap is not None:
            put("linear", scores(gap, 0.1), dataset)
    file = paper(beats=["cart"], at_least=needed)
    assert ruled(file).overall == overall
    assert ruled(file, dataset="yacht").overall is None


def test_at_least_keeps_its_level_when_one_too_few_are_true():
    """Two of six are certainly true, and the other four p values are uniform."""
    for seed in range(10):
        draws = np.random.default_rng(seed).uniform(size=(2000, 4))
        alarms = np.mean([at_least(3, [0.0, 0.0, *each]) < 0.05 for each in draws])
        assert alarms == pytest.approx(1 - (1 - 0.05 / 4) ** 4, abs=0.02)


@pytest.mark.parametrize("count", [2, 3, 8, 13])
def test_kendalls_test_is_scipys(count):
    values = np.random.default_rng(count).normal(np.arange(count) / 3)
    expected = stats.kendalltau(np.arange(count), values, method="exact")
    assert kendall(list(values)) == pytest.approx((expected.statistic, expected.pvalue))


@pytest.mark.parametrize(
    ("gains", "trend", "largest"),
    [
        ([3, 2, 1.5, 1, 0.5, -1], "holds", "holds"),
        ([-1, 0.5, 1, 1.5, 2, 3], "fails", "fails"),
        ([2.1, 0.5, 2, -1, 1, 1.5], "undecided", "undecided"),
    ],
)
def test_claims_on_where_the_gains_are(paper, put, gains, trend, largest):
    # The datasets' units differ, so only a gain's share of the rival's score can be compared.
    for unit, (dataset, gain) in enumerate(zip(DATASETS, gains, strict=True), 1):
        put("cart", 10.0 * unit**3, dataset)
        put("linear", scores(-gain, 0.1) * unit**3, dataset)
    sizes = dict(zip(DATASETS, range(6, 0, -1), strict=True))
    claim = ruled(file := paper(gain_over="cart", grows_with=sizes))
    expected = stats.kendalltau(list(sizes.values()), gains)
    assert claim.overall == trend
    assert f"τ = {expected.statistic:.2f}, p = {expected.pvalue:.3f}" in text(file)
    assert f"yacht {gains[0] / 10:.1%}" in regbench.table(paper=file, format="markdown")
    assert ruled(file := paper(gain_over="cart", largest_on="yacht")).overall == largest
    assert "Claim" not in text(file, dataset="yacht")


def test_gains_are_not_ranked_while_one_is_missing(paper, put):
    for dataset in DATASETS[:5]:
        put("cart", 10.0, dataset)
        put("linear", scores(-2 if dataset == "yacht" else 0, 0.1), dataset)
    file = paper(gain_over="cart", largest_on="yacht")
    assert "Ruling: not run in full (on naval)." in text(file)


def test_the_papers_words_are_printed_in_every_format(paper, put, cli, typeset, tmp_path):
    put("linear", scores(-1, 0.1))
    put("cart", 10.0)
    file = paper(
        beats=["cart"],
        quotes={"Abstract": "lines … win"},
        concessions={"Section 5": "not on boats"},
        remark="Trees are shallow.",
    )
    cli(f"report --paper {file} --out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    for printed in (text(file), page[page.index("Lines do well (Table 1)") :]):
        assert "Abstract: “lines … win”." in printed
        assert "Conceded in Section 5: “not on boats”." in printed
        assert "Trees are shallow." in printed
        assert "20/20" in printed
    assert "“not on boats”" in " ".join(
        typeset(cli(f"table --paper {file} --standalone").out).split()
    )


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({}, "exactly one of: beats"),
        ({"beats": ["cart"], "ties": ["rf"]}, "exactly one of: beats"),
        ({"ties": ["cartt"]}, "Did you mean 'cart'"),
        ({"beats": ["cart"], "at_least": 7}, "only 6 datasets"),
        ({"beats": ["cart"], "largest_on": "yacht"}, "goes with either"),
        ({"gain_over": "cart"}, "goes with either"),
        ({"gain_over": "cart", "largest_on": "yaht"}, "Did you mean 'yacht'"),
        ({"gain_over": "cart", "largest_on": "yacht", "at_least": 2}, "does not go with"),
        ({"gain_over": "cart", "grows_with": {"yacht": 1}}, "two datasets or more"),
        ({"gain_over": "cart", "grows_with": {"yacht": 1, "naval": 1}}, "must all differ"),
    ],
)
def test_a_mistaken_claim_is_refused_with_its_line(paper, claim, message):
    with pytest.raises(UsageError, match=rf"line \d+.*{re.escape(message)}"):
        regbench.table(paper=paper(**claim))
