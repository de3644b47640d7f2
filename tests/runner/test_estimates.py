import json
import re
import subprocess
import sys
from statistics import fmean

import pytest

from regbench.protocols import find_protocol
from regbench.results.directories import reference_directory
from regbench.results.lookup import Results
from regbench.results.resolve import resolve
from regbench.runner import estimates
from regbench.runner.estimates import TimeLeft, by_formula, correction


def test_most_shipped_cells_took_within_a_factor_of_two_of_their_formula():
    """The times are stored ones, so nothing is timed here."""
    close = []
    for each in Results(reference_directory()).store.cell_results():
        resolved, refits = (
            resolve(each.cell, "", each.shape),
            find_protocol(each.cell.protocol).refits,
        )
        estimate = by_formula(resolved, resolved.candidates(0), refits)
        ratio = estimate / fmean(fold.cpu_seconds for fold in each.done)
        close.append(0.5 < ratio < 2)
    assert fmean(close) > 0.7


def test_the_shipped_times_correct_the_formula_where_fits_stop_early():
    # The shipped run of this grid took 2.5 hours. The formula alone says 18.
    asked = "run --dataset electrical --model dnn --budget paper --dry-run"
    plan = subprocess.check_output([sys.executable, "-m", "regbench", *asked.split()], text=True)
    assert 2 <= int(re.search(r"roughly (\d+) h", plan)[1]) <= 4
    assert correction("my.csv:y", "dnn") == 1


@pytest.mark.parametrize("on_gpu", [1, 20])
def test_times_on_a_gpu_do_not_correct_the_cost_on_a_cpu(on_gpu, tmp_path, monkeypatch):
    (shipped,) = (reference_directory() / "plant" / "dnn").glob("*-lean-*.json")
    stored = json.loads(shipped.read_text())
    (cpu,) = stored["environments"]
    stored["environments"] = [cpu, {**cpu, "device": "cuda"}]
    for fold in stored["folds"]:
        fold.update(environment=0, cpu_seconds=100.0)
    for fold in stored["folds"][:on_gpu]:
        fold.update(environment=1, cpu_seconds=1.0)
    copy = tmp_path / shipped.relative_to(reference_directory())
    copy.parent.mkdir(parents=True)
    copy.write_text(json.dumps(stored))
    monkeypatch.setattr(estimates, "reference_directory", lambda: tmp_path)

    (result,) = Results(tmp_path).store.cell_results()
    resolved = resolve(result.cell, "", result.shape)
    formula = by_formula(resolved, resolved.candidates(0), refits=False)
    expected = formula if on_gpu == 20 else 100
    assert formula * correction.__wrapped__("plant", "dnn") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("models", "ending"),
    [
        ("sklearn.svm:SVR", " fits."),
        ("sklearn.svm:SVR,rf", " of one core besides 1 cell of unknown cost."),
    ],
)
def test_a_plan_does_not_count_an_unknown_cost_as_none(models, ending):
    asked = f"run --dataset diabetes --model {models} --dry-run"
    plan = subprocess.check_output([sys.executable, "-m", "regbench", *asked.split()], text=True)
    assert " ".join(plan.split()).endswith(ending)


def test_the_time_left_leaves_out_compilation():
    left = TimeLeft(["a"] * 21, [3.0] * 21, workers=2)
    assert left.after("a", seconds=1.0, elapsed=40.0) == pytest.approx(10, rel=0.05)


def test_a_quick_first_model_says_little_of_a_slow_one():
    left = TimeLeft(["mean", "slow", "slow"], [0.1, 50.0, 50.0], workers=1)
    assert left.after("mean", seconds=0.001, elapsed=2.0) == pytest.approx(100, rel=0.05)


def test_a_model_without_an_estimate_is_taken_to_be_like_the_others():
    left = TimeLeft(["first", "second", "second"], [0.0] * 3, workers=1)
    assert left.after("first", seconds=30.0, elapsed=31.0) == pytest.approx(60, rel=0.05)
