"""A race against the grid that it shortens."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

import regbench
from regbench.core.cell import Cell, Shape
from regbench.core.dataset import Dataset
from regbench.models import pruning
from regbench.models.spec import Rungs
from regbench.models.specs import registered
from regbench.results.lookup import Results
from regbench.results.resolve import resolve
from regbench.runner.fold import run_fold
from regbench.searches import find_search

TREES = {"max_depth": [2, 4], "learning_rate": [0.01, 0.1, 0.3], "n_estimators": [40]}
GRIDS = {
    "dnn": {"width": [4, 16], "layers": [1, 2, 3], "epochs": [40]},
    "sime": {"accuracy": [0.1, 1, 10], "diversity": [0, 1], "epochs": [20], "k": [3]},
    "dc": {"penalty": [0.1, 1, 10], "rho": [0.01, 0.1], "iterations": [120], "score_every": [2]},
    **dict.fromkeys(["xgboost", "catboost", "lightgbm"], TREES),
}


def test_every_model_with_rungs_is_raced_here():
    assert {name for name, spec in registered().items() if spec.rungs} == GRIDS.keys()


@pytest.mark.parametrize("protocol", ["nested-cv", "holdout"])
@pytest.mark.parametrize("model", GRIDS)
def test_a_raced_fit_is_the_grids_to_the_last_bit(task_of, model, protocol, capfd):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 4))
    data = Dataset("made-up", X, np.abs(X[:, 0]) + X[:, 1] + 0.1 * rng.normal(size=200), (), "y")
    spec = replace(registered()[model], paper={}, rungs=Rungs((4, 12), 40))

    def fold(grid, search):
        task = task_of(spec, protocol, 200, grid, {"random_state": 1})
        cell = replace(task.resolved.cell, search=search)
        result = run_fold(replace(task, resolved=resolve(cell, "", Shape(120, 4), spec)), data)
        assert result.error is None
        return result

    race, grid = fold(GRIDS[model], "race"), fold(GRIDS[model], "grid")
    losses = {repr(each.settings): each.loss for each in grid.trials}
    finalists = [each for each in race.trials if each.dropped_after is None]
    assert sorted(each.dropped_after or 0 for each in race.trials) == [0, 0, 4, 4, 4, 4]
    assert [each.loss for each in finalists] == [losses[repr(x.settings)] for x in finalists]
    winner = min(finalists, key=lambda each: each.loss).settings
    alone = fold(GRIDS[model] | {name: [value] for name, value in winner.items()}, "grid")
    assert race.scores == alone.scores
    assert capfd.readouterr() == ("", "")


@dataclass
class Curves:
    """Made-up fits, each of which takes `errors[name](step)` as its validation error."""

    errors: dict
    length: int = 100

    def __post_init__(self):
        self.steps, self.alive, self.most_alive = dict.fromkeys(self.errors, 0), 0, 0

    def attempt(self, settings):
        self.alive += 1
        self.most_alive, name, least = max(self.most_alive, self.alive), settings["name"], np.inf
        try:
            for step in range(1, self.length + 1):
                self.steps[name] += 1
                least = min(least, error := self.errors[name](step))
                if not pruning.report(error):
                    break
        finally:
            self.alive -= 1
        return type("Attempt", (), {"name": name, "loss": least})

    def race(self, rungs):
        spec = replace(registered()["dnn"], rungs=rungs)
        search = find_search("race").for_model(spec, Shape(100, 1))
        return search.choose([{"name": name} for name in self.errors], self.attempt).name


def test_the_best_third_goes_on_and_no_step_is_taken_twice():
    curves = Curves({n: lambda step, n=n: 1 / step - n for n in range(27)})  # Each beats the last.
    assert curves.race(Rungs((5, 20), 100)) == 26
    assert list(curves.steps.values()) == [5] * 18 + [20] * 6 + [100] * 3
    assert curves.most_alive == 10


def test_rungs_are_equal_in_work_not_in_steps():
    errors = {name: lambda step: 1 / step for name in ("wide", "wider", "widest")}
    errors["narrow"] = lambda step: 2 / step - 0.02  # Behind at first, and the best in the end.
    work = {"narrow": 0.25, "wide": 1, "wider": 2, "widest": 5}
    assert Curves(errors).race(Rungs((10,), 100)) == "wide"
    curves = Curves(errors)
    assert curves.race(Rungs((10,), 100, lambda _, each: work[each["name"]])) == "narrow"
    assert curves.steps == {"wide": 100, "wider": 5, "widest": 2, "narrow": 100}


def test_of_equal_fits_the_first_of_the_grid_wins():
    assert Curves({n: lambda step: 1.0 for n in range(9)}, length=8).race(Rungs((3, 20), 8)) == 0


def test_a_failure_ends_the_race_and_leaves_no_fit_waiting():
    before = set(threading.enumerate())
    curves = Curves({n: lambda step, n=n: 1 / (n + step - 12) for n in range(4, 12)})
    with pytest.raises(ZeroDivisionError):
        curves.race(Rungs((3,), 100))
    for thread in set(threading.enumerate()) - before:
        thread.join(timeout=60)
    assert curves.alive == 0


OWN = """
import numpy as np

class Descent:
    race_limit = "steps"
    tuning_grid = {"rate": [10.0**-n for n in range(1, 10)]}

    def __init__(self, rate=0.1, steps=90):
        self.rate, self.steps = rate, steps

    def fit(self, X, y):
        self.level = y.mean() * (1 - (1 - self.rate) ** self.steps)

    def predict(self, X):
        return np.full(len(X), self.level)

class Muddled(Descent):
    race_limit = "epochs"
"""


def test_a_users_model_is_raced_by_its_own_limit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.py").write_text(OWN)
    asked = {"dataset": "diabetes", "model": "own.py:Descent", "folds": 1, "jobs": 1}
    race = regbench.run(search="race", **asked)
    (lookup,) = Results().lookups
    trials = lookup.cell_result.done[0].trials
    assert [each.settings.get("steps") for each in trials] == [10] * 9 + [30] * 3 + [None] * 2
    assert "§" in regbench.table("diabetes", "own.py:Descent")
    assert race.rmse.item() == regbench.run(**asked).rmse.item()
    with pytest.raises(regbench.FoldsFailed) as failed:
        regbench.run(search="race", **asked | {"model": "own.py:Muddled"})
    assert "race_limit" in str(failed.value.failures)


def test_a_race_with_nothing_to_drop_is_stored_as_the_grid():
    def stored(model, budget):
        cell = Cell("bike", "nested-cv", model, budget=budget, search="race")
        return resolve(cell, "", Shape(10_000, 60)).cell.search

    assert stored("dnn", "paper") == "race"
    assert [stored("dnn", "lean"), stored("cart", "paper")] == ["grid", "grid"]
