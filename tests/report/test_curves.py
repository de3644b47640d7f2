"""`--train-fraction` and `plot curve`."""

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

import regbench
from regbench.api.run import plan
from regbench.request.options.commands import RunOptions


def lines(figure):
    return {x.get_label(): x.get_xydata().tolist() for x in figure.axes[0].lines}


@pytest.mark.parametrize(("protocol", "cuts_validation"), [("nested-cv", False), ("kfold:5", True)])
def test_the_subsets_are_nested_and_the_same_for_every_model(protocol, cuts_validation):
    options = {"protocol": protocol, "train_fraction": [0.5, 0.1, 1]}
    jobs = plan(RunOptions("diabetes", ["linear", "cart"], **options)).jobs
    tenth, tenth_too, half, _, whole, _ = (job.fold(1) for job in jobs)
    assert list(tenth.known) == list(tenth_too.known)
    assert set(tenth.train) < set(half.train) < set(whole.train)
    assert list(tenth.test) == list(half.test) == list(whole.test)
    assert len(tenth.train) == np.ceil(len(whole.train) / 10)
    assert (len(half.validation) < len(whole.validation)) == cuts_validation


def test_a_point_is_a_fit_on_those_rows_and_never_stands_in_for_the_whole(cli):
    options = {"protocol": "kfold:3", "train_fraction": 0.2, "jobs": 1, "quiet": True}
    scores = regbench.run("diabetes", "linear", **options)
    data, (job,) = regbench.load("diabetes"), plan(RunOptions("diabetes", "linear", **options)).jobs
    fold = job.fold(2)
    line = LinearRegression().fit(data.X[fold.known], data.y[fold.known])
    expected = root_mean_squared_error(data.y[fold.test], line.predict(data.X[fold.test]))
    assert (scores.rmse[2], scores.train_fraction[2]) == (pytest.approx(expected, rel=1e-4), 0.2)
    assert "not run" in cli("table --dataset diabetes --model linear --protocol kfold:3").out
    assert "20% of the training rows" in " ".join(cli("table --train-fraction 0.2").out.split())
    offered = cli("table --dataset diabetes --model linear,mean --train-fraction 0.2").out
    assert "--model mean --protocol kfold:3 --train-fraction 0.2" in offered


@pytest.mark.parametrize("share", ["0", "1.5", "half", "10%"])
def test_a_share_outside_zero_to_one_is_refused(cli, share):
    printed = cli("run --dataset diabetes --model mean --train-fraction", share)
    assert (printed.status, "takes shares above 0" in printed.err) == (2, True)


def test_a_learning_curve_has_each_stored_fraction_and_a_band(store, capsys):
    for fraction, rmse in (0.01, 9.0), (0.1, 5.0), (1.0, 3.0):
        store("yacht", "cart", rmse, sd=0.1, train_fraction=fraction)
    store("yacht", "linear", 7.0, train_fraction=0.1)
    store("yacht", "linear", 6.0)
    figure = regbench.plot("curve")
    assert lines(figure) == {
        "CART": [pytest.approx(point) for point in ([0.01, 9], [0.1, 5], [1, 3])],
        "Linear": [pytest.approx(point) for point in ([0.1, 7], [1, 6])],
    }
    (panel,) = figure.axes
    assert panel.get_xscale() == "log"
    assert [label.get_text() for label in panel.get_xticklabels()] == ["1%", "10%", "100%"]
    error = stats.sem(regbench.export(model="cart", train_fraction=0.01).rmse)
    assert panel.collections[0].get_paths()[0].vertices[:, 1].max() == pytest.approx(9 + error)
    assert "At train-fraction 1%: Left out: Linear (not run)." in capsys.readouterr().err


def test_a_curve_over_a_setting_includes_its_default_and_a_level_baseline(store):
    for alignment, rmse in (0.0, 4.0), (1.0, 2.0), (2.0, 3.0):  # The default is 1.
        store("yacht", "cgclr", rmse, settings={"alignment": alignment})
    store("yacht", "cgclr", 9.0, settings={"alignment": 3.0, "k": 2})
    store("yacht", "linear", 6.0)
    found = lines(regbench.plot("curve", model=["cgclr", "linear"], over="alignment"))
    assert found == {
        "CG-CLR": [pytest.approx(point) for point in ([0, 4], [1, 2], [2, 3])],
        "Linear": [pytest.approx([x, 6]) for x in range(3)],
    }
    named = ["cgclr(alignment=0)", "cgclr(alignment=2)"]
    assert len(lines(regbench.plot("curve", model=named, over="alignment"))["CG-CLR"]) == 2


def test_one_point_is_no_curve(store):
    store("yacht", "cart", 1.0)
    with pytest.raises(regbench.UsageError, match="two fractions or more"):
        regbench.plot("curve")
    with pytest.raises(regbench.UsageError, match="two values of depth or more"):
        regbench.plot("curve", model="cart", over="depth")


def test_a_papers_row_gets_no_verdict_on_part_of_the_rows(store):
    store("concrete", "cart", 9.569, train_fraction=0.5)
    options = {"paper": "cgclr", "dataset": "concrete", "model": "cart", "train_fraction": 0.5}
    assert "reproduced" not in set(regbench.table(**options, format="frame").verdict)
