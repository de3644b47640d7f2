"""`--search random:N`: the same number of trials for every model that can be tuned."""

import json

import pytest

from regbench.results.store import Store

RUN = "run --dataset synthetic --protocol kfold:2 --jobs 1"
SPACE = "search_space = {'alpha': loguniform(1e-3, 1e5)}"


def trials(model):
    store = Store("results")
    (found,) = (x for x in map(store.read, store.paths()) if x.cell.model == model)
    return found.cell.search, [fold.trials for fold in found.done]


def test_the_defaults_come_first_and_the_least_loss_wins(cli, frame, ridge):
    ridge("m.py", head="from scipy.stats import loguniform", body=SPACE)
    models = "--model m.py:M,mean"
    assert "2 of 2 cells to run: 16 fits" in cli(f"{RUN} {models} --search random:5 --dry-run").out
    cli(f"{RUN} {models} --search random:5")

    search, folds = trials("m.py:M")
    assert (search, [len(fold) for fold in folds]) == ("random:5", [5, 5])
    assert folds[0][1].settings != folds[1][1].settings
    for fold, params in zip(folds, frame("export --model m.py:M").params, strict=True):
        assert fold[0].settings == {}
        best = min(trial.loss for trial in fold)
        assert json.loads(params) in [trial.settings for trial in fold if trial.loss == best]
    assert trials("mean") == ("grid", [(), ()])
    caption = " ".join(cli(f"table {models}").out.split())
    assert "the first trial: m.py:M. Trials on each fold: 5 for m.py:M; 1 for" in caption
    assert "the first trial. Trials" in " ".join(cli("table --model m.py:M").out.split())

    cli(f"{RUN} --model m.py:M --search random:5 --force")
    assert [[x.settings for x in fold] for fold in trials("m.py:M")[1]] == [
        [x.settings for x in fold] for fold in folds
    ]


def test_a_list_of_grids_is_searched_as_scikit_learn_would(cli, ridge):
    ridge("m.py", body="tuning_grid = [{'alpha': [1, 2]}, {'alpha': [30]}]")
    cli(f"{RUN} --model m.py:M --folds 1")
    assert [trial.settings["alpha"] for trial in trials("m.py:M")[1][0]] == [1, 2, 30]


def test_a_grid_cannot_list_a_distribution(cli, ridge):
    ridge("m.py", head="from scipy.stats import loguniform", body="tuning_grid" + SPACE[12:])
    assert "--search random:N" in cli(f"{RUN} --model m.py:M", expect=2).err


@pytest.mark.parametrize("command", ["table", "check"])
def test_another_search_gets_no_verdict_from_the_paper(cli, mirror, command):
    cell = "--paper cgclr --table 2 --dataset concrete --model cart --search random:2"
    cli(f"run {cell} --jobs 1")
    printed = cli(f"{command} {cell}", expect=int(command == "check")).out
    assert "other search" in printed
    assert "reproduced" not in printed
