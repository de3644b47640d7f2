"""Estimators that a user fitted and pickled still load, and predict the same."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

from regbench import models

RECORDED = json.loads((Path(__file__).parent / "fixtures" / "predictions.json").read_text())
TOLERANCE = 1e-4
"""Relative. Some models predict in float32, and processors order a sum differently."""


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", RECORDED["estimators"])
def test_a_pickled_estimator_loads_and_predicts(name, fixtures):
    X, recorded = np.array(RECORDED["X"]), RECORDED["estimators"][name]
    model = pickle.loads((fixtures / "pickles" / f"{name}.pickle").read_bytes())

    assert type(model) is getattr(models, name)
    assert recorded["settings"].items() <= clone(model).get_params().items()
    np.testing.assert_allclose(model.predict(X), recorded["mean"], rtol=TOLERANCE)
    if "std" in recorded:
        _, std = model.predict(X, return_std=True)
        np.testing.assert_allclose(std, recorded["std"], rtol=TOLERANCE)
