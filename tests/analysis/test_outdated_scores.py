"""Stored scores whose definition has changed since."""

import json

import pytest

import regbench


def state(model, metric):
    options = {"dataset": "yacht", "model": model, "metric": metric, "protocol": "nested-cv"}
    (record,) = json.loads(regbench.table(format="json", **options))
    assert (record["mean"] is None) == (record["state"] != "complete")
    return record["state"]


@pytest.mark.parametrize(
    ("model", "nll", "outdated"),
    [
        ("conformal", None, {"crps", "calibration_error", "coverage_90"}),
        ("quantile-forest", None, {"calibration_error", "coverage_90"}),
        ("gp", 1.0, set()),
    ],
)
def test_an_older_result_loses_only_the_scores_that_may_have_changed(store, model, nll, outdated):
    store("yacht", model, 1.0, nll=nll, rows=None)
    exported = regbench.export()
    for metric in ("rmse", "crps", "calibration_error", "coverage_90", "width_90"):
        assert state(model, metric) == ("not stored" if metric in outdated else "complete")
        assert exported[metric].isna().all() == (metric in outdated)
