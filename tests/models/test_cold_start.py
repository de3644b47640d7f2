"""A first run, which compiles, gives the same numbers as every later one, to the last bit."""

import os
import subprocess
import sys

import pytest

from regbench.models.specs import registered

FIT = """
import hashlib, sys
import numpy as np
from regbench.core.cell import Shape
from regbench.models.registry import find_spec

X = np.random.default_rng(0).normal(size=(800, 8))
for name in sys.argv[1:]:
    spec = find_spec(name)
    settings = {key: values[0] for key, values in spec.grid("smoke", Shape(640, 8)).items()}
    settings |= {"random_state": 0} if "random_state" in spec.setting_names else {}
    model = spec.load()(**settings).fit(X, np.abs(X).sum(axis=1))
    print(name, hashlib.sha256(model.predict(X / 2).tobytes()).hexdigest())
"""


@pytest.mark.parametrize(
    "models",
    [
        ["cgclr"],
        pytest.param(
            sorted(n for n, x in registered().items() if not x.extra), marks=pytest.mark.slow
        ),
    ],
    ids=["cgclr", "all"],
)
def test_cold_and_cached_kernels_agree(models, tmp_path):
    def fit(names):
        environment = {**os.environ, "REGBENCH_CACHE": str(tmp_path)}
        printed = subprocess.check_output([sys.executable, "-c", FIT, *names], env=environment)
        return sorted(printed.splitlines())

    cold = fit(models)
    assert len(cold) == len(models)
    assert fit(models[::-1]) == cold
