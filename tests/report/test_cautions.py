"""What could make a score misleading is said wherever the score is shown."""

import html

import numpy as np
import pytest

import regbench
from regbench.analysis.grouped_rows import REPEATED
from regbench.core.records import DataWarning

MODELS = ["linear", "cart"]


def everywhere(**options):
    yield regbench.table(model=MODELS, format="markdown", **options)
    yield regbench.table(model=MODELS, format="markdown", published=False, versus="cart", **options)
    yield regbench.compare(MODELS, format="markdown", **options)
    yield html.unescape(regbench.html_report(model=MODELS, **options))


def test_a_leak_is_noted_with_every_metric_and_a_spike_only_with_the_nll(store):
    warnings = DataWarning("leak", "Rows repeat."), DataWarning("nll", "Most targets are 0.")
    store("yacht", "linear", 1.0)
    store("yacht", "cart", 2.0, warnings=warnings)
    for metric in "rmse", "nll":
        for text in everywhere(metric=metric):
            assert "Warning on yacht: Rows repeat." in text
            assert ("Most targets are 0." in text) == (metric == "nll")


@pytest.mark.parametrize("recorded", [{"train_share": 0.9}, {}], ids=["format 3", "older"])
def test_a_model_with_fewer_rows_is_marked_with_both_shares(store, recorded):
    store("yacht", "linear", 1.0, protocol="holdout", of_folds=recorded)
    store("yacht", "cart", 2.0, protocol="holdout", of_folds={"train_share": 0.72})
    for text in everywhere(metric="rmse"):
        assert "cart trained on 72% of the rows, where other models had 90%." in text.lower()
    rows = regbench.table(model=MODELS, format="markdown").splitlines()
    assert [row.split()[1] for row in rows if "<sup>‖" in row] == ["CART"]


def test_few_draws_and_an_ignored_distribution_are_noted_with_the_crps(store):
    store("yacht", "linear", 1.0, draws=100, of_folds={"notes": ("Its spread was ignored.",)})
    store("yacht", "cart", 2.0, draws=20)
    text = regbench.table(metric="crps", format="markdown")
    assert "CART gives as few as 20 values for each row" in text
    assert "about 5% higher" in text
    assert "Linear gives" not in text
    assert "Linear: Its spread was ignored." in text
    assert "ignored" not in regbench.table(metric="rmse")


def test_the_mark_for_fewer_rows_is_typeset(store, typeset):
    store("yacht", "linear", 1.0, of_folds={"train_share": 0.6})
    store("yacht", "cart", 2.0, folds=[0, 4, 8, 12, 16], of_folds={"train_share": 0.5})
    assert "trained on 50%" in typeset(regbench.table(format="latex", standalone=True))


def test_the_caption_says_where_seeds_made_no_difference(store):
    for seed in 0, 1:
        store("yacht", "linear", 1.0, seed=seed)
        store("yacht", "cart", 2.0 + seed, seed=seed)
    text = regbench.table(seed=[0, 1], format="markdown")
    assert "averaged within each fold (the seed made no difference to Linear)." in text


@pytest.mark.parametrize("name", REPEATED)
def test_a_shipped_datasets_repeated_rows_are_counted_and_noted(store, mirror, name):
    data = regbench.load(name)
    copies = len(data.y) - len(np.unique(np.column_stack([data.X, data.y]), axis=0))
    store(name, "linear", 1.0)
    assert f"{copies:,} rows are copies of others" in regbench.table(format="markdown")
