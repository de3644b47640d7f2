"""A worker that is kept between runs: when it is used again, replaced and ended."""

import os
import signal
import sys
import threading
from itertools import count
from pathlib import Path

import psutil
import pytest

import regbench
from regbench.models.external import importer
from regbench.runner.backends import warm

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there are folds forked")

MODEL = """
import numpy as np

fits = []


class Flat:
    def fit(self, X, y):
        fits.append(1)

    def predict(self, X):
        return np.full(len(X), 1e6 * {level} * len(fits) / 2)  # A fold has a trial and a refit.
"""
LAZY = """
def level():
    import ngboost
    return ngboost.LEVEL
"""
NOTEBOOK = """
import os, sys, time, regbench
regbench.run("synthetic", "cued.py:Cued", folds=1, results="results", quiet=True)
if "fork" in sys.argv and os.fork() == 0:
    time.sleep(600)
print("done", flush=True)
if "stay" in sys.argv:
    time.sleep(600)
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    Path("flat.py").write_text(MODEL.format(level=1))
    yield folder
    warm.end_idle()


@pytest.fixture
def level(project):
    """Runs two folds, and gives the level that they predicted."""
    seeds = count()

    def level(model=f"{project}/flat.py:Flat"):
        options = {"protocol": "kfold:2", "jobs": 1, "quiet": True}
        scores = regbench.run("synthetic", model, seed=next(seeds), **options)
        (found,) = set((scores.rmse / 1e6).round())
        return found

    return level


def worker():
    (keeper,) = warm._idle
    return psutil.Process(keeper.worker._process._child.pid)


def test_a_kept_worker_sees_edits_and_new_files_but_no_earlier_fit(level, project):
    thread = threading.Thread(target=level)  # The worker must outlive the thread that needed it.
    thread.start()
    thread.join()
    first = worker()
    assert level() == 1

    Path("flat.py").write_text(MODEL.format(level=2))
    assert level() == 2
    (project.parent / "new.txt").write_text("3")
    Path("flat.py").write_text(MODEL.format(level="int(open('../new.txt').read())"))
    assert level() == 3
    (project.parent / "new.txt").write_text("4")
    assert level() == 4
    assert worker() == first

    Path("flat.py").write_text("import yaml\n" + MODEL.format(level=1))
    assert level() == 1
    assert not first.is_running()


def test_a_change_of_circumstances_replaces_the_worker(project, monkeypatch, tmp_path):
    def lent():
        with warm.keepers(1, on_gpu=False) as (keeper,):
            return keeper

    def remake_the_folder():
        (project / "other").rename(project / "moved")
        (project / "other").mkdir()
        os.chdir(project / "other")

    (project / "other").mkdir()
    (tmp_path / "packages").mkdir()
    changes = [
        lambda: os.chdir("other"),
        remake_the_folder,
        lambda: monkeypatch.setenv("LEVEL", "2"),
        lambda: monkeypatch.syspath_prepend(tmp_path / "packages"),
        (tmp_path / "packages" / "some-1.0.dist-info").mkdir,
        lambda: (tmp_path / "packages/some-1.0.dist-info").rename(
            tmp_path / "packages/some-2.0.dist-info"
        ),
    ]
    for change in changes:
        before = lent()
        assert lent() is before
        change()
        assert lent() is not before
        assert not before._thread.is_alive()


def test_a_library_that_is_edited_in_place_is_loaded_anew(level, monkeypatch, tmp_path):
    library = tmp_path / "site-packages" / "ngboost.py"  # A name that the worker itself imports.
    library.parent.mkdir()
    library.write_text("LEVEL = 1")
    monkeypatch.syspath_prepend(library.parent)
    monkeypatch.delitem(sys.modules, "ngboost", raising=False)
    monkeypatch.setattr(importer, "_installed_places", importer._installed_places.__wrapped__)
    Path("flat.py").write_text(MODEL.format(level="level()") + LAZY)
    assert level() == 1
    library.write_text("LEVEL = 20")
    assert level() == 20


def test_an_idle_worker_ends_and_one_that_died_is_replaced(level, lab, monkeypatch):
    level("mean")
    first = worker()
    first.kill()
    lab.wait_until(lambda: first.status() == psutil.STATUS_ZOMBIE and first.num_threads() == 1)
    monkeypatch.setattr(warm, "IDLE_SECONDS", 0.2)
    others = set(psutil.Process().children()) - {first}
    assert level("mean") == 0
    lab.wait_until(lambda: set(psutil.Process().children()) <= others)
    assert not warm._idle


def test_no_worker_is_kept_on_a_gpu_or_after_an_interruption(project):
    with warm.keepers(2, on_gpu=True):
        pass
    with pytest.raises(KeyboardInterrupt), warm.keepers(2, on_gpu=False):
        raise KeyboardInterrupt
    assert not warm._idle


def test_an_idle_worker_ends_with_its_program(lab):
    lab.finish(lab.spawn("-c", NOTEBOOK))


def test_an_orphaned_worker_ends_even_if_a_fork_of_its_program_lives_on(lab):
    notebook = lab.spawn("-c", NOTEBOOK, "fork", "stay")
    assert notebook.stdout.readline() == "done\n"
    children = psutil.Process(notebook.pid).children()
    (kept,) = (each for each in children if "regbench.runner.backends.serve" in each.cmdline())
    assert not Path(kept.cmdline()[-1]).exists()  # An idle worker has no folder to leave behind.
    notebook.send_signal(signal.SIGKILL)
    lab.wait_until(lambda: kept.pid not in lab.session(notebook))
