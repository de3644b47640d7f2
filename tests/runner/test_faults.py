"""Whatever befalls a run, the same command ends with the scores of an undisturbed one."""

import json
import os
import random
import re
import resource
import signal
import time
from dataclasses import replace

import psutil
import pytest

import regbench
from regbench.api.run import plan
from regbench.models.registry import find_spec
from regbench.request.options.commands import RunOptions
from regbench.runner.backends.isolation import ForkServer
from regbench.runner.backends.worker import Worker

PROGRESS = re.compile(r"Protocol .* to run\.|\d+/\d+ folds, about .* s")
INTERRUPTED = "Interrupted. Finished folds are stored, and the same command resumes."
linux_only = pytest.mark.skipif(not psutil.LINUX, reason="uses calls that only Linux has")


def remarks(stderr):
    return [line for line in stderr.splitlines() if not PROGRESS.fullmatch(line)]


def test_signals_at_random_moments_lose_nothing_and_leave_nothing(lab, undisturbed):
    """A terminal or a batch system signals the whole process group, `kill` the driver alone."""
    chance = random.Random(0)
    lab.cue("wait", *range(20))
    for send, number, folds in [
        (os.killpg, signal.SIGINT, 0),  # No folds: while the workers import their libraries.
        (os.kill, signal.SIGKILL, 0),
        (os.killpg, signal.SIGINT, 4),
        (os.killpg, signal.SIGTERM, 8),
        (os.kill, signal.SIGTERM, 12),
        (os.kill, signal.SIGKILL, 16),
    ]:
        lab.cue("nap", *range(folds))
        run = lab.start("--jobs", 2)
        lab.wait_for_workers(run, stored=folds - 3)
        time.sleep(chance.uniform(0, 0.1))
        before = lab.folds()
        send(run.pid, number)
        killed = number == signal.SIGKILL
        out, err = lab.finish(run, -number if killed else 130)
        assert (out, remarks(err)) == ("", [] if killed else [INTERRUPTED])
        assert lab.folds().items() >= before.items()
        assert not lab.errors()

    lab.clear_cues()
    stored = lab.folds()
    assert f"{20 - len(stored)} of 20 folds to run" in lab.run("--jobs", 2)[1]
    assert lab.scores() == undisturbed
    assert lab.folds().items() >= stored.items()


@linux_only
def test_a_fold_that_was_reaped_as_the_run_ended_raises_nothing(task_of, monkeypatch):
    def reaped(child, options):
        real(child, options)
        raise ChildProcessError

    real, fork_server = os.waitpid, object.__new__(ForkServer)
    monkeypatch.setattr(os, "waitpid", reaped)
    monkeypatch.setattr(fork_server, "_run", lambda *_: None)
    assert "killed" in fork_server._in_a_fork(task_of(find_spec("mean"), "holdout", 50), None).error


@linux_only
def test_a_worker_stuck_in_compiled_code_does_not_outlive_a_killed_driver(lab):
    lab.cue("hang with the GIL", 0)
    run = lab.start("--folds", 1)
    (worker,) = lab.wait_until(lambda: lab.started(0))
    lab.wait_until(lambda: psutil.Process(worker).status() == psutil.STATUS_SLEEPING)
    run.kill()
    lab.finish(run, -signal.SIGKILL)


@linux_only
def test_a_models_child_outlives_neither_a_crash_nor_a_killed_driver(lab):
    lab.cue("leave a child and exit", 0)
    lab.run("--folds", 1, status=1)

    lab.cue("hang in a child", 1)
    run = lab.start("--folds", 2, "--jobs", 1)
    (fold,) = lab.wait_until(lambda: lab.started(1))
    lab.wait_until(psutil.Process(fold).children)
    run.kill()
    lab.finish(run, -signal.SIGKILL)


def test_a_crash_or_a_hang_fails_its_own_fold_only(lab, undisturbed):
    faults = {
        1: ("segfault", "crashed (Segmentation fault"),
        4: ("run out of memory", "if memory ran out"),
        5: ("exit", "exited with status 3"),
        9: ("hang with the GIL", "longer than --timeout 3 seconds"),
        10: ("hang in a child", "longer than --timeout 3 seconds"),
    }
    for fold, (action, _) in faults.items():
        lab.cue(action, fold)
    lab.cue("chatter", 2)
    lab.cue("demand one thread", 3)
    out, err = lab.run("--jobs", 2, "--timeout", 3, status=1)
    assert lab.errors().keys() == faults.keys()
    assert all(cause in lab.errors()[fold] and cause in err for fold, (_, cause) in faults.items())
    assert "15/20" in out
    assert "The same command retries them." in err
    assert "chatter" in err
    assert "chatter" not in out
    assert "Traceback" not in err

    lab.clear_cues()
    assert "5 of 20 folds to run" in lab.run("--jobs", 1, "--timeout", "inf")[1]
    assert lab.scores() == undisturbed


def test_a_worker_is_replaced_when_it_must_be_and_only_then(lab, undisturbed):
    (job,) = plan(RunOptions("synthetic", f"{lab.model}:Cued")).jobs
    tasks, dataset, worker = job.tasks("cpu"), job.data.source.load(), Worker()

    def host():
        """The worker's own process, which forks one for each fold of a user's model."""
        return psutil.Process(worker._process._child.pid)

    try:
        assert worker.run(tasks[0], dataset).scores == undisturbed[0]
        idle = host()
        assert worker.run(replace(tasks[1], runtime={"unknown": 1}), dataset).error
        assert worker.run(tasks[1], dataset).scores == undisturbed[1]
        assert host() == idle

        idle.kill()
        lab.wait_until(lambda: idle.status() == psutil.STATUS_ZOMBIE and idle.num_threads() == 1)
        assert worker.run(tasks[2], dataset).scores == undisturbed[2]

        second = host()
        assert worker.run(replace(tasks[3], runtime={"device": "cuda"}), dataset).error
        assert not second.is_running()

        lab.cue("exit and leave a fork", 3)
        assert "status 4" in worker.run(tasks[3], dataset, timeout=60).error
    finally:
        lab.clear_cues()
        worker.close()


@pytest.mark.parametrize(
    ("option", "value"),
    [("timeout", 0), ("timeout", -1), ("timeout", float("nan")), ("jobs", 0), ("scheduler", "")],
)
def test_an_impossible_option_is_refused(tmp_path, option, value):
    with pytest.raises(regbench.UsageError, match=f"--{option} takes"):
        regbench.run("synthetic", "mean", **{option: value})
    assert not list(tmp_path.iterdir())


def test_two_runs_share_a_results_directory(lab, undisturbed):
    lab.cue("wait", 0)
    runs = [lab.start("--jobs", 1, "--folds", folds) for folds in (20, 15)]
    lab.wait_until(lambda: len(lab.started(0)) == 2)
    lab.clear_cues()
    for run in runs:
        assert remarks(lab.finish(run)[1]) == []
    assert lab.scores() == undisturbed


@linux_only
def test_a_disk_that_fills_stops_the_run_and_the_next_before_it_starts(lab, undisturbed):
    """A limit on the size of a file makes real writes fail part-way, even for root."""

    def fill_disk(run):
        (path,) = lab.store.paths()
        resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (path.stat().st_size,) * 2)

    lab.cue("wait", 3)
    run = lab.start("--jobs", 1)
    lab.wait_until(lambda: len(lab.folds()) == 3)
    before = lab.folds()
    fill_disk(run)
    lab.clear_cues()
    (message,) = remarks(lab.finish(run, 2)[1])
    assert "Cannot write results to results: File too large. Earlier results are intact" in message

    run = lab.start("--jobs", 1)
    fill_disk(run)
    assert remarks(lab.finish(run, 2)[1]) == [message]
    assert len(lab.started(3)) == 1
    assert lab.folds() == before

    lab.run("--jobs", 1)
    assert lab.scores() == undisturbed


def test_a_results_directory_that_cannot_exist_is_refused_before_any_fold(lab):
    for results in (lab.model, lab.model / "below"):
        with pytest.raises(regbench.UsageError, match="Cannot write results"):
            regbench.run("synthetic", f"{lab.model}:Cued", results=results)
    assert not lab.started(0)


def test_a_damaged_file_is_set_aside_and_a_newer_one_refused(lab, undisturbed, capsys):
    def run():
        regbench.run("synthetic", f"{lab.model}:Cued", results=lab.store.directory, jobs=1)

    run()
    (path,) = lab.store.paths()
    whole = path.read_text()
    path.write_text(whole[:1000])
    run()
    assert f"{path} is damaged" in capsys.readouterr().err
    assert [each.read_text() for each in lab.folder.glob("*/.damaged/*/*/*")] == [whole[:1000]]
    assert lab.scores() == undisturbed

    path.write_text(newer := json.dumps({**json.loads(whole), "format": 99}))
    with pytest.raises(regbench.UsageError, match="Upgrade regbench"):
        run()
    assert path.read_text() == newer
