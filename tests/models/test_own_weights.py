"""A pretrained model's result goes stale with the file that its setting `weights` names."""

import numpy as np

from regbench.core.dataset import Dataset
from regbench.core.records import CellResult
from regbench.models.checkpoints import TABICL_V2
from regbench.models.registry import find_spec
from regbench.runner.fold import run_fold


def test_other_weights_in_the_same_file(task_of, tiny_weights, tmp_path):
    weights = tmp_path / "own.ckpt"
    weights.write_bytes(TABICL_V2.find(None).read_bytes())
    X = np.random.default_rng(0).normal(size=(40, 2))
    task = task_of(find_spec("tabicl"), "holdout", 40, {"weights": [str(weights)], "members": [1]})
    resolved, fold = task.resolved, run_fold(task, Dataset("made-up", X, X.sum(axis=1), (), "y"))
    stored = CellResult(resolved.cell, resolved.fingerprint, resolved.shape, folds={0: fold})
    assert (fold.error, resolved.changes(stored)) == (None, [])
    weights.write_bytes(b"other weights")
    assert resolved.changes(stored) == [f"{weights} changed"]
