"""A model in R, which regbench runs fold by fold like any other.

regbench run --dataset diabetes --model examples/linear_in_r.py:LinearInR
"""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

SCRIPT = Path(__file__).with_name("linear.R")


class LinearInR:
    depends_on = ("linear.R",)  # Its results go stale when the script changes.

    def fit(self, X, y):
        with TemporaryDirectory() as folder:
            train, model = Path(folder, "train.csv"), Path(folder, "model.rds")
            save(train, np.column_stack([X, y]))
            subprocess.run(["Rscript", SCRIPT, "fit", train, model], check=True)
            self.model_ = model.read_bytes()
        return self

    def predict(self, X, return_std=False):
        with TemporaryDirectory() as folder:
            model, rows, out = (Path(folder, name) for name in ("model.rds", "x.csv", "out.csv"))
            model.write_bytes(self.model_)
            save(rows, X)
            subprocess.run(["Rscript", SCRIPT, "predict", model, rows, out], check=True)
            mean, std = np.loadtxt(out, delimiter=",", skiprows=1, ndmin=2).T
        return (mean, std) if return_std else mean


def save(path, matrix):
    names = ",".join(f"x{column}" for column in range(matrix.shape[1]))
    np.savetxt(path, matrix, delimiter=",", header=names, comments="")
