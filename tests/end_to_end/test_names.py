"""A name means one thing, in every command."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import regbench

RIDGE = "sklearn.linear_model:Ridge"
THREE = f"--dataset yacht --model ngboost,gp --model {RIDGE}"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [("Ours", ["ngboost", "gp", "Ours"]), ("A B C", ["A", "B", "C"])],
)
def test_labels_are_for_each_model_or_for_each_of_the_users(frame, labels, expected):
    options = "".join(f" --label {label}" for label in labels.split())
    table = frame(f"table {THREE} {options}")
    assert list(table.label) == expected
    assert list(table.model) == ["ngboost", "gp", RIDGE]
    assert list(frame(f"compare {THREE} {options}").second) == expected[1:]


@pytest.mark.parametrize("command", ["table", "compare", "report"])
@pytest.mark.parametrize("selection", [f"{THREE} --label A", "--dataset yacht --model ngboost,gp"])
def test_any_other_count_of_labels_is_refused(cli, command, selection):
    assert "one --label for each" in cli(f"{command} {selection} --label B", expect=2).err


def test_commas_split_in_any_order(frame, ridge, table):
    ridge("m.py")
    table()
    for models in "m.py:M,gp", "gp,m.py:M":
        assert list(frame(f"table --dataset yacht --model {models}").label) == models.split(",")
    for datasets in "d.csv:y,diabetes", "diabetes,d.csv:y":
        found = frame(f"table --dataset {datasets} --model linear")
        assert list(found.dataset) == datasets.split(",")


@pytest.mark.parametrize(
    "command", ["run", "table", "compare", "check --against reference", "export", "report"]
)
@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("--dataset yacht --model gp,gone.py:M", "no file gone.py"),
        ("--dataset yacht --model gp,m.py:Mm", "Did you mean 'M'"),
        ("--dataset yacht --model gp,no_such_package:M", "no module no_such_package"),
        ("--dataset yacht --model gp,sklearn.linear_model:Rigde", "Did you mean 'Ridge'"),
        ("--dataset yacht --model 'gp,cart(max_dept=2)'", "Did you mean 'max_depth'"),
        ("--dataset gone/d.csv:y --model gp,cart", "no file gone/d.csv"),
        ("--dataset d.csv:z --model gp,cart", "'z'"),
        ("--dataset yacht --model gp,cart --protocol kfold:1", "K at least 2"),
        ("--dataset yacht --model gp,cart --search random", "random:N"),
    ],
)
def test_what_cannot_exist_is_refused(cli, ridge, table, command, names, message):
    ridge("m.py")
    table()
    assert message in cli(f"{command} {names}", expect=2).err


def test_models_in_files_of_one_name_keep_their_own_helpers(cli, frame, ridge, save):
    alphas = {"a": 0.01, "b": 1e5}
    for folder, alpha in alphas.items():
        ridge(f"{folder}/model.py", "helper.ALPHA", "import helper")
        save(f"{folder}/helper.py", f"ALPHA = {alpha}")
    cli("run --dataset diabetes --folds 1 --jobs 1 --model a/model.py:M --model b/model.py:M")

    data, scores = regbench.load("diabetes"), frame("export").set_index("model").rmse
    train, test = data.folds[0].train, data.folds[0].test
    for folder, alpha in alphas.items():
        errors = Ridge(alpha).fit(data.X[train], data.y[train]).predict(data.X[test]) - data.y[test]
        assert scores[f"{folder}/model.py:M"] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_a_variant_works_in_every_command(cli, frame, ridge):
    ridge("m.py")
    both = "--dataset synthetic --protocol kfold:3 --model 'm.py:M(alpha=1e5),m.py:M'"
    assert "m.py:M(alpha=100000.0)" in cli(f"run {both} --jobs 1").out
    stiff, plain = frame(f"table {both}")["mean"]
    assert stiff > plain
    assert frame(f"compare {both}").first_mean.item() == pytest.approx(stiff)
    assert frame("export --model 'm.py:M(alpha=100000.0)'").rmse.mean() == pytest.approx(stiff)
    assert frame("table --model m.py:M --param alpha=1e5")["mean"].item() == stiff
    assert "both set alpha" in cli(f"table {both} --param alpha=2", expect=2).err


def test_the_name_of_an_output_is_accepted_back(frame):
    found = frame("table --dataset concrete --model 'cgclr, proxy,cart'")
    assert list(zip(found.label, found.output, strict=True)) == [
        ("cgclr, proxy", "proxy"),
        ("cart", "main"),
    ]


def test_a_papers_file_borrows_a_shipped_row_and_its_results(cli, frame, save, mirror):
    save(
        "paper.yaml",
        """
        name: Mine
        title: Mine
        protocol: holdout
        datasets: {boston: {}}
        rows: {ngboost: {paper: anchor-moe}, linear: {}}
        tables: {1: {title: Errors, rows: [ngboost, linear]}}
        """,
    )
    assert "20 of 20 folds to run" in cli("run --paper paper.yaml --reuse-reference --jobs 1").err
    ours = frame("table --paper paper.yaml")
    theirs = frame("table --paper anchor-moe --table 4b --dataset boston --model ngboost")
    assert list(ours.source) == ["reference", "local"]
    assert (ours.model[0], ours["mean"][0]) == (theirs.model[0], theirs["mean"][0])
    assert "2 of 2 cells" in cli("run --paper paper.yaml --dry-run --force").out
