import json

import numpy as np
import pytest
from blank_folds import make_folds

from regbench.api.explain import RULE_MODELS, explain
from regbench.data.sources import find_source
from regbench.models.base import RuleRegressor
from regbench.models.specs import registered
from regbench.studies.rule_views import rule_tables

QUICK = ("--param", "epochs=200", "--param", "learning_rate=0.01")


@pytest.fixture
def tariff(own_file):
    """A bill of 0.2 a unit up to 1,000 units and 0.5 above, beside a column with gaps."""
    rng = np.random.default_rng(0)
    units, age = rng.uniform(0, 2000, 500), rng.uniform(20, 70, 500)
    age[::50] = np.nan
    bill = np.maximum(0.2 * units, 0.5 * units - 300) + rng.normal(0, 2, 500)
    return own_file(**{"units [$k$]": units, "age": age, "bill": bill})


def test_a_users_rules_come_back_in_original_units(command, tariff, tmp_path):
    options = "--target", "bill", "--param", "k=2", *QUICK, "--heatmap", "rules.png"
    code, out, notes = command("explain", "--dataset", tariff, *options, "--format", "json")
    low, high = sorted(json.loads(out), key=lambda rule: rule["mean:units [$k$]"])
    assert code == 0
    assert [rule["slope:units [$k$]"] for rule in (low, high)] == pytest.approx(
        [0.2, 0.5], abs=0.003
    )
    assert [rule["intercept"] for rule in (low, high)] == pytest.approx([0, -300], abs=4)
    assert low["rows"] + high["rows"] == 300
    assert "starts=3, codebook_start=em, least_squares=True" in notes
    assert "Warning" not in notes
    assert (tmp_path / "rules.png").read_bytes().startswith(b"\x89PNG")


def test_a_parameter_turns_a_refinement_off():
    found = explain("synthetic", params={"k": 3, "starts": 1}, budget="smoke", quiet=True)
    assert (found.model.starts, found.model.codebook_start) == (1, "em")
    assert "starts=" not in " ".join(found.remarks)


@pytest.mark.parametrize("model", RULE_MODELS)
def test_the_errors_are_of_the_rules_and_of_a_line_on_held_out_rows(model):
    found = explain("diabetes", model, budget="smoke", quiet=True)
    dataset, fold = find_source("diabetes").load(), make_folds("nested-cv", 442)[0]
    design, y = np.column_stack([dataset.X, np.ones(442)]), dataset.y

    def error(rules):
        return np.sqrt(np.mean((np.vecdot(design[fold.test], rules) - y[fold.test]) ** 2))

    printed = {rule.number: [*rule.slopes, rule.intercept] for rule in found.rules}
    applied = [printed[number] for number in found.model.assign(dataset.X[fold.test])]
    line = np.linalg.lstsq(design[fold.train], y[fold.train])[0]
    assert (found.rules_rmse, found.line_rmse) == pytest.approx((error(applied), error(line)))
    totals = sum(rule.rows * rule.means for rule in found.rules if rule.rows)
    np.testing.assert_allclose(totals, dataset.X[fold.train].sum(axis=0))
    assert f"{found.line_rmse:.4g} for one line" in rule_tables(found)[-1].notes[0]


def test_every_model_made_of_rules_is_offered():
    made = {name for name, spec in registered().items() if issubclass(spec.load(), RuleRegressor)}
    assert made == set(RULE_MODELS)


def test_thin_clusters_and_useless_rules_are_warned_of(command):
    _, out, _ = command("explain", "--dataset", "diabetes", "--model", "mlr", "--param", "k=30")
    assert "Warning: Too few rows" in out
    assert "Warning: These rules predict" in out


def test_a_trees_rules_say_where_they_hold(tariff):
    found = explain(tariff, "ldt", params={"max_depth": 1}, target="bill", quiet=True)
    (side, threshold), (other, _) = sorted(rule.where.split()[-2:] for rule in found.rules)
    assert (side, other) == ("<=", ">")
    # The tree can cut only at the training rows' 24-quantiles: it takes one beside the kink.
    units = np.loadtxt(tariff, delimiter=",", skiprows=1, usecols=0)
    cuts = np.quantile(units[make_folds("nested-cv", 500)[0].train], np.arange(1, 24) / 24)
    beside = cuts[cuts <= 1000].max(), cuts[cuts > 1000].min()
    assert float(threshold) in [pytest.approx(cut, abs=0.01) for cut in beside]


@pytest.mark.parametrize(
    ("arguments", "way_out"),
    [
        ("--model rf", "Choose from: cgclr"),
        ("--model dense-moe", "Choose from: cgclr"),
        ("--param k=0", "Invalid setting k=0"),
        ("--param start=2", "Did you mean 'starts'"),
        ("--heatmap rules.doc", ".png, .pdf or .svg"),
    ],
)
def test_bad_usage_is_refused_before_any_fit(command, arguments, way_out):
    code, out, error = command("explain", "--dataset", "diabetes", *arguments.split())
    assert (code, out) == (2, "")
    assert way_out in error
    assert "Fitting" not in error
