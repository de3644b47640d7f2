"""The folds of a cell that go to one worker together."""

from contextlib import closing
from dataclasses import replace
from time import perf_counter

import psutil
import pytest

from regbench.api.run import plan
from regbench.request.options.commands import RunOptions
from regbench.results.store import Store
from regbench.runner.backends import local
from regbench.runner.backends.worker import Worker
from regbench.runner.fold import run_fold
from regbench.runner.shared_gpu import run_together


def planned(tmp_path, models, **options):
    return plan(RunOptions("synthetic", models, folds=3, results=tmp_path, **options)).jobs


def test_only_the_folds_of_one_cell_that_shares_a_gpu_go_together(tmp_path):
    jobs = planned(tmp_path, ["dnn", "gp", "cgclr"])
    on_gpu, on_cpu = ([task for job in jobs for task in job.tasks(on)] for on in ("cuda", "cpu"))
    assert local._bundles(on_gpu) == [[0, 1, 2], [3], [4], [5], [6, 7, 8]]
    [plain] = planned(tmp_path, "dnn(engine='torch')")
    assert local._bundles(plain.tasks("cuda")) == [[0], [1], [2]]
    assert local._bundles(on_cpu) == [[position] for position in range(9)]


@pytest.mark.parametrize("options", [{}, {"bag": 3}, {"search": "race"}])
def test_folds_score_the_same_together_and_their_times_add_up(tmp_path, options):
    [job] = planned(tmp_path, "dnn(epochs=2, width=8, layers=2)", budget="paper", **options)
    tasks, dataset, results = job.tasks("cpu"), job.data.source.load(), {}
    start = perf_counter()
    run_together(tasks, dataset, 1.0, results.__setitem__)
    assert 0 < sum(each.fit_seconds for each in results.values()) < perf_counter() - start + 0.001
    for position, task in enumerate(tasks):
        alone, shared = run_fold(task, dataset), results[position]
        assert (shared.error, shared.scores, shared.chosen) == (None, alone.scores, alone.chosen)
        assert list(shared.trials) == [replace(each, cpu_seconds=None) for each in alone.trials]
        assert len(shared.trials) == 3


def test_a_trial_without_a_time_is_stored_and_read_back(tmp_path):
    [job] = planned(tmp_path, "dnn(epochs=1, width=8, layers=2)", budget="paper")
    results = {}
    run_together(job.tasks("cpu")[:1], job.data.source.load(), 1.0, results.__setitem__)
    with closing(Store(tmp_path)) as store:
        store.save(job.cell_result, results[0])
    [fold] = Store(tmp_path).load(job.cell).done
    assert [each.cpu_seconds for each in fold.trials] == [None] * 3


def test_a_crash_keeps_the_folds_that_had_finished_and_fails_the_rest(tmp_path):
    [job] = planned(tmp_path, "dnn(epochs=2)")
    first, *others = job.tasks("cpu")
    [endless] = planned(tmp_path, "dnn(epochs=10000000, patience=10000000)")
    worker = Worker()
    results = worker.run_all([first, *endless.tasks("cpu")[1:]], job.data.source.load())
    assert next(results)[1].scores
    psutil.Process(worker._process._child.pid).kill()
    failed = [(position, result.fold) for position, result in results if result.error]
    assert failed == [(1, others[0].fold.number), (2, others[1].fold.number)]
