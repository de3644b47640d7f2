"""A run builds only the folds that it needs."""

import numpy as np

from regbench.api.run import plan
from regbench.protocols.kfold import KFold
from regbench.request.options.commands import RunOptions


def test_later_folds_are_not_built(tmp_path, monkeypatch):
    def first_two(protocol, dataset):
        splits = real(protocol, dataset)
        yield from (next(splits), next(splits))
        raise AssertionError("A third fold was built.")

    real = KFold.splits
    monkeypatch.setattr(KFold, "splits", first_two)
    table = (np.arange(60.0).reshape(30, 2), np.arange(30.0) % 7)
    options = RunOptions(table, "mean", protocol="kfold:10x100", folds=2, results=tmp_path)
    assert [task.fold.number for task in plan(options).jobs[0].tasks("cpu")] == [0, 1]
