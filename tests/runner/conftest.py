"""Runs `regbench` as real processes, on a model that misbehaves on cue."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from regbench.results.store import Store

PATIENCE = 180
"""Seconds before a test gives up waiting. Only a broken run comes near it."""

MODEL = """
import ctypes, os, signal, subprocess, sys, time
from pathlib import Path

import numpy as np

from regbench.core.digests import fold_seed

FOLD_OF_SEED = {fold_seed(0, "synthetic", fold): fold for fold in range(20)}


class Cued:
    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, y):
        name = str(FOLD_OF_SEED[self.random_state])
        cue = Path(__file__).with_name(f"{name}.cue")
        Path(__file__).with_name(f"{name}.{os.getpid()}.started").touch()
        if cue.is_symlink():  # Unlike a file's content, a link is no input of the model.
            exec(os.readlink(cue))
        rows = np.random.default_rng(self.random_state).choice(len(y), len(y))
        self.slopes = np.linalg.lstsq(X[rows], y[rows])[0]

    def predict(self, X):
        return X @ self.slopes
"""
CUES = {
    "nap": "time.sleep(0.03)",
    "wait": "while cue.is_symlink(): time.sleep(0.02)",
    "hang with the GIL": "ctypes.PyDLL(None).sleep(600)",
    "hang in a child": "subprocess.run(['sleep', '600'])",
    "leave a child and exit": "subprocess.Popen(['sleep', '600'], close_fds=True); os._exit(5)",
    "segfault": "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
    "os.kill(os.getpid(), signal.SIGSEGV)",
    "run out of memory": "os.kill(os.getpid(), signal.SIGKILL)",
    "exit": "os._exit(3)",
    "exit and leave a fork": "if os.fork(): os._exit(4)\n"
    "while cue.is_symlink(): time.sleep(0.02)\nos._exit(0)",
    "chatter": "print('chatter'); os.write(1, b'chatter'); sys.stdin.read()",
    "demand one thread": "import threadpoolctl\n"
    "assert {pool['num_threads'] for pool in threadpoolctl.threadpool_info()} == {1}\n"
    "assert os.environ['NUMBA_NUM_THREADS'] == os.environ['OMP_NUM_THREADS'] == '1'",
}


class Lab:
    """A folder with the model, its cues and a results directory."""

    def __init__(self, folder):
        self.folder, self.model = folder, folder / "cued.py"
        self.store = Store(folder / "results")
        self.model.write_text(MODEL)
        self._processes = []

    def cue(self, action, *folds):
        for fold in folds:
            (self.folder / "next").symlink_to(CUES[action])
            (self.folder / "next").replace(self.folder / f"{fold}.cue")

    def clear_cues(self):
        for cue in self.folder.glob("*.cue"):
            cue.unlink()

    def started(self, fold):
        """The ids of the processes that have begun a fold."""
        return [int(path.name.split(".")[1]) for path in self.folder.glob(f"{fold}.*.started")]

    def spawn(self, *arguments, **options):
        """Python, in a session of its own, by which all its descendants can be found."""
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
            text=True,
            cwd=self.folder,
            start_new_session=True,
            # A shell that ran the tests in the background has told them to ignore Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self._processes.append(process)
        return process

    def start(self, *options):
        run = ("run", "--dataset", "synthetic", "--model", "cued.py:Cued", "--results", "results")
        return self.spawn("-m", "regbench", *run, *options)

    def finish(self, process, status=0):
        """Standard output and error, once the run has ended with this status and left nothing."""
        assert process.wait(PATIENCE) == status, process.stderr.read()
        self.wait_until(lambda: not self.session(process))
        return process.communicate()

    def run(self, *options, status=0):
        return self.finish(self.start(*options), status)

    def folds(self):
        store = Store(self.store.directory)  # A store reads each file only once.
        return next((store.read(path).folds for path in store.paths()), {})

    def scores(self):
        return {fold: result.scores for fold, result in self.folds().items() if result.scores}

    def errors(self):
        return {fold: result.error for fold, result in self.folds().items() if result.error}

    @staticmethod
    def session(process):
        """The ids of a process and its descendants, orphans included, that are still alive."""
        alive = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == process.pid and psutil.Process(pid).status() != "zombie":
                    alive.append(pid)
        return alive

    @staticmethod
    def wait_until(condition):
        deadline = time.monotonic() + PATIENCE
        while not (answer := condition()):
            assert time.monotonic() < deadline, "gave up waiting"
            time.sleep(0.03)
        return answer

    def wait_for_workers(self, run, stored):
        """Until a run has started a worker, and so many folds are stored."""
        self.wait_until(lambda: len(self.session(run)) > 1 and len(self.folds()) >= stored)

    def close(self):
        for process in self._processes:
            if self.session(process):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()


@pytest.fixture(scope="session")
def open_lab(tmp_path_factory):
    @contextmanager
    def opened():
        lab = Lab(tmp_path_factory.mktemp("lab"))
        try:
            yield lab
        finally:
            lab.close()

    return opened


@pytest.fixture
def lab(open_lab):
    with open_lab() as lab:
        yield lab


@pytest.fixture(scope="session")
def undisturbed(open_lab):
    """The model's scores by fold, from one worker that nothing interrupts."""
    with open_lab() as lab:
        lab.run("--jobs", 1)
        scores = lab.scores()
    assert len({each["main"].rmse for each in scores.values()}) == 20
    return scores
