"""Forecasts made elsewhere: `splits`, `import`, and the result in every command that reads."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import regbench

OWN = "--dataset d.csv --target y --protocol kfold:3"
MARKED = "did not see how the model was trained"


def forecasts_for(*args, **options):
    """Return each test row's target, missed by a known error."""
    parts = []
    for name, each in regbench.splits(*args, quiet=True, **options).items():
        test = each.folds.query("part == 'test'").drop(columns="part")
        error = np.sin(test["row"] + test["fold"])
        prediction = each.table.iloc[test["row"], -1].to_numpy() + error
        parts.append(test.assign(dataset=name, prediction=prediction))
    return pd.concat(parts, ignore_index=True)[["dataset", "fold", "row", "prediction"]]


def errors(forecasts):
    return np.sin(forecasts["row"] + forecasts["fold"])


def by_fold(values, forecasts):
    return pd.Series(np.asarray(values)).groupby(forecasts["fold"].to_numpy()).mean().to_numpy()


def words(printed):
    return " ".join(printed.out.split())


@pytest.fixture
def own(table):
    """Forecasts for `d.csv`, which are also saved as `f.csv`."""
    table()
    forecasts = forecasts_for("d.csv", target="y", protocol="kfold:3")
    forecasts.to_csv("f.csv", index=False)
    return forecasts


def test_splits_writes_the_tables_own_columns_and_the_folds_that_run_uses(cli, table):
    data = table().drop(columns="after")
    data.insert(0, "=kind", ["farm", "=1+1", "town", np.nan] * 20)
    data.loc[3, "a"] = data.loc[5, "y"] = np.nan
    data.to_csv("d.csv", index=False)
    printed = words(cli(f"splits {OWN} --out out"))
    assert "train and validation" in printed
    assert "The categories of d-y are =kind" in printed

    expected = data.dropna(subset="y").reset_index(drop=True).replace("=1+1", "'=1+1")
    expected = expected.rename(columns={"=kind": "'=kind"})
    pd.testing.assert_frame_equal(pd.read_csv("out/d-y.csv"), expected)
    listed = pd.read_csv("out/d-y.splits.csv").groupby(["fold", "part"])["row"].agg(list)
    for fold in regbench.load("d.csv", target="y", protocol="kfold:3").folds:
        for part in ("train", "validation", "test"):
            assert listed[fold.number, part] == getattr(fold, part).tolist()
    assert "and validation" not in words(cli("splits --dataset diabetes --out out"))


def test_splits_never_overwrites_a_users_table(cli, table, save):
    table()
    save("mine.yaml", "d: {files: [d.csv], target: y, drop: after}")
    before = Path("d.csv").read_bytes()
    assert "overwrite your own" in cli("splits --dataset d --catalogue mine.yaml --out .", 2).err
    assert Path("d.csv").read_bytes() == before


def test_each_form_of_forecast_gets_its_own_scores_in_any_order_of_lines(own):
    def scores(**columns):
        given = own.assign(**columns).sample(frac=1, random_state=0)
        return regbench.import_forecasts(
            given, "m", dataset="d.csv", target="y", protocol="kfold:3"
        )

    error, point = errors(own), own["prediction"]
    points = scores()
    assert points["rmse"].tolist() == pytest.approx(np.sqrt(by_fold(error**2, own)))
    absent = ["nll", "crps", "coverage_90", "calibration_error", "cpu_seconds", "fit_seconds"]
    assert points[absent].isna().all(axis=None)

    std = 1 + own["row"] / 80
    nll = -stats.norm.logpdf(error, scale=std)
    assert scores(std=std)["nll"].tolist() == pytest.approx(by_fold(nll, own))

    draws = scores(sample_1=point - 1, sample_2=point + 1)
    assert draws["crps"].tolist() == pytest.approx([0.5] * 3)  # Every target lies between the two.
    assert draws["nll"].isna().all()

    quantiles = scores(**{"q0.95": point + 2, "q0.05": point - 0.5, "q0.5": point})
    assert quantiles["width_90"].tolist() == pytest.approx([2.5] * 3)
    assert quantiles["coverage_90"].tolist() == pytest.approx(by_fold(error < 0.5, own), abs=1e-5)


def test_small_test_sets_of_points_are_pooled(frame, table):
    table()
    options = {"dataset": "d.csv", "target": "y", "protocol": "kfold:7"}
    forecasts = forecasts_for(**options)
    regbench.import_forecasts(forecasts, "mine", **options)
    pooled = np.sqrt(np.mean(errors(forecasts) ** 2))
    assert frame("table --model mine --metric rmse")["mean"].tolist() == pytest.approx([pooled])


def changed(column, value):
    return lambda f: f.assign(**{column: f[column].astype(object).mask(f.index == 4, value)})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda f: f.drop(index=4), "line 2: fold 0 of d.csv:y under kfold:3, which starts here"),
        (lambda f: f[f["fold"] < 2], "no line for fold 2"),
        (lambda f: pd.concat([f, f.iloc[[4]]]), "line 82: fold 0 of d.csv:y under kfold:3 already"),
        (changed("row", 80), "line 6: row 80 is not a test row"),
        (changed("fold", 1), "line 6: row"),
        (changed("fold", 3), "line 6: d.csv:y under kfold:3 has no fold 3"),
        (changed("row", 2.5), "line 6: '2.5' in column 'row'"),
        (changed("dataset", "boston"), "line 6: the dataset is 'boston', not d-y"),
        (changed("prediction", "oops"), "line 6: 'oops' in column 'prediction' is not a number"),
        (changed("prediction", None), "line 6: '' in column 'prediction' is not a number. Correct"),
        (changed("prediction", "NA"), "line 6: 'NA' in column 'prediction' is not a number."),
        (changed("prediction", "Inf"), "line 6: 'Inf' in column 'prediction' is infinite"),
        (lambda f: f.assign(row=f["row"] + 1), "subtract 1 from every row number"),
        (lambda f: f.assign(fold=f["fold"] + 1), "subtract 1 from every fold number"),
        (lambda f: f.assign(fold=f["fold"] + 1, row=f["row"] + 1), "every fold and row number"),
        (lambda f: f.assign(std=f.index), "line 2: '0' in column 'std' is not above zero"),
        (lambda f: f.assign(std=1, sample_1=0, sample_2=1), "both std and draws"),
        (lambda f: f.assign(q5=0, q95=1), "between 0 and 1"),
        (lambda f: f.assign(sample_1=0), "two or more"),
        (lambda f: f.drop(columns="fold"), "no column 'fold'"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line_and_nothing_is_stored(cli, own, spoil, message):
    spoil(own).to_csv("f.csv", index=False)
    error = cli(f"import f.csv --as mine {OWN}", 2).err
    assert message in error
    assert "--missing" not in error
    assert not list(Path().glob("results/**/*.json"))


def test_a_fault_in_the_last_dataset_stores_none_of_the_others(cli):
    forecasts_for(["diabetes", "synthetic"], folds=1)[:-1].to_csv("f.csv", index=False)
    assert "synthetic" in cli("import f.csv --as mine --folds 1", 2).err
    assert not list(Path().glob("results/**/*.json"))


@pytest.mark.parametrize("name", ["linear", "CG-CLR", "RF", "proxy", "a.py:B", "=x", "a,b", "a/b"])
def test_a_name_cannot_pass_for_another_models(cli, own, name):
    assert name in cli(f"import f.csv --as {shlex.quote(name)} {OWN}", 2).err


def test_a_file_is_read_as_spreadsheets_and_r_save_it(cli, frame, own):
    cli(f"import f.csv --as plain {OWN}")
    saved = own.assign(row=own["row"].map("{:.1e}".format).str.replace(".", ","), sd=1)
    saved.rename(columns=str.title).to_csv("g.csv", sep=";", decimal=",", encoding="utf-8-sig")
    assert "Ignored in g.csv: Sd" in cli(f"import g.csv --as saved {OWN}").err
    rmse = frame("export").groupby("model")["rmse"].agg(list)
    assert rmse["saved"] == rmse["plain"]


def test_importing_again_replaces_the_result_and_sets_the_old_one_aside(cli, frame, own):
    cli(f"import f.csv --as mine {OWN}")
    (stored,) = Path("results").glob("d*/*/*.json")
    before = stored.read_bytes()
    own[own["fold"] < 2].assign(prediction=0).to_csv("f.csv", index=False)
    assert "Replaced mine" in cli(f"import f.csv --as mine {OWN} --folds 2").err
    assert frame("export")["fold"].tolist() == [0, 1]
    assert set(frame("export --predictions")["prediction"]) == {0}
    assert [x.read_bytes() for x in Path("results").glob(".stale/*/*/*.json.1")] == [before]


@pytest.mark.parametrize("edited", ["d.csv", "s/d-y.splits.csv"])
def test_it_goes_stale_with_its_table_or_splits_and_is_never_offered_a_run(cli, own, edited):
    cli(f"splits {OWN} --out s")
    cli("import f.csv --as mine --dataset d.csv --target y --protocol file:s/d-y.splits.csv")
    assert "complete" in cli("status").out
    data = pd.read_csv(edited)
    changed_data = data.assign(y=-data["y"]) if "y" in data else data.drop(index=0)
    changed_data.to_csv(edited, index=False)
    assert "is stale" in cli("status").out
    gate = cli("check --model mine --against results", 1).out
    assert "regbench run" not in gate + cli("table --model mine").out
    cli("import " + gate.partition("regbench import FORECASTS.csv")[2].splitlines()[0] + " f.csv")
    assert "stale" not in cli("status").out.replace(str(Path.cwd()), "")
    assert "cannot run it" in cli(f"run {OWN} --model mine", 2).err


def test_it_is_a_marked_row_without_a_time_in_every_command(cli, frame, mirror):
    forecasts_for(paper="cgclr", dataset="concrete").to_csv("f.csv", index=False)
    assert MARKED in words(cli("import f.csv --as mine --paper cgclr"))
    both = "--dataset concrete --model mine,xgboost,rf"
    for command in ("table", "compare", "leaderboard"):
        assert MARKED in words(cli(f"{command} {both}")), command
    cli(f"report {both} --out page.html")
    assert MARKED in Path("page.html").read_text(encoding="utf-8")
    assert "setting of mine" in cli("table --model mine --param k=3", 2).err
    assert frame("table --model mine --budget smoke --bag 8 --metric rmse")["state"].tolist() == [
        "complete"
    ]
    beside_paper = words(cli("table --paper cgclr --with mine"))
    assert MARKED in beside_paper
    assert "regbench import FORECASTS.csv --as mine" in beside_paper
    assert "regbench run" not in beside_paper

    for metric, state in {"cpu_seconds": "not timed", "crps": "points only"}.items():
        assert frame(f"table {both} --metric {metric}")["state"][0] == state
    board = frame(f"leaderboard {both}").set_index("model")
    assert board["seconds"].isna().to_dict() == {"mine": True, "xgboost": False, "rf": False}
    assert "Left out: mine (imported, so not timed)" in cli(f"plot cost {both} --out c.svg").err
    assert "Left out: mine (points only)" in cli(f"plot calibration {both} --out c.svg").err

    methods = words(cli(f"cite {both} --methods"))
    assert "mine" not in methods.partition("applies to the other models.")[2]
    assert "The forecasts of mine were made outside regbench" in methods
    assert "Our runs took" not in methods
    assert "within a fold" not in words(cli("cite --model mine --methods"))

    regbench.import_forecasts(pd.read_csv("f.csv").assign(prediction=0), "mine", results="worse")
    assert "worse" in cli("check --results worse --against results", 1).out


def test_two_imports_of_the_same_forecasts_are_compared_but_one_is_not(cli, own):
    for folder in "base", "now":
        cli(f"import f.csv --as mine {OWN} --results {folder}")
    assert "itself" not in cli("check --results now --against base").out
    assert "compared with itself" in words(cli("check --results now --against now", 1))
