"""`--scheduler`, against a real Dask scheduler and two workers on loopback."""

import gc
import json
import os
import signal
import socket
import sys
from dataclasses import dataclass
from subprocess import DEVNULL

import psutil
import pytest

import regbench
from regbench.api.run import plan
from regbench.request.options.commands import RunOptions

distributed = pytest.importorskip("distributed", reason="needs the `cluster` extra")

from regbench.runner.backends import cluster as cluster_module  # noqa: E402

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
QUIET = {"stdout": DEVNULL, "stderr": DEVNULL}


@dataclass
class Cluster:
    address: str
    client: distributed.Client

    def fold_processes(self):
        workers = self.client.run(os.getpid).values()
        return [child for pid in workers for child in psutil.Process(pid).children()]


def start_scheduler(lab):
    file = lab.folder / "scheduler.json"
    process = lab.spawn(
        "-m", "dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file, **QUIET
    )
    lab.wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    return process, json.loads(file.read_text())["address"]


def start_worker(lab, address, nanny, threads=1):
    many_threads = {**os.environ, "OMP_NUM_THREADS": "4", "OPENBLAS_NUM_THREADS": "4"}
    options = ("--nthreads", threads, "--memory-limit", 0, "--local-directory", lab.folder, nanny)
    return lab.spawn(
        "-m", "dask", "worker", address, *LOOPBACK, *options, env=many_threads, **QUIET
    )


@pytest.fixture(scope="module")
def cluster(open_lab):
    """One worker is the daemonic child of a nanny, which restarts it."""
    with open_lab() as lab:
        _, address = start_scheduler(lab)
        for nanny in ("--nanny", "--no-nanny"):
            start_worker(lab, address, nanny)
        with distributed.Client(address, set_as_default=False) as client:
            lab.wait_until(lambda: len(client.nthreads()) == 2)
            yield Cluster(address, client)


def test_scores_equal_the_local_ones_though_a_worker_is_killed(lab, cluster, undisturbed):
    lab.cue("demand one thread", *range(20))
    lab.cue("wait", 7, 12)
    run = lab.start("--scheduler", cluster.address)
    lab.wait_until(lambda: lab.started(7) and lab.started(12))
    # A result that the driver has not yet collected would die with its worker, and be run again.
    lab.wait_until(lambda: len(lab.scores()) == sum(len(lab.started(f)) for f in range(20)) - 2)
    lab.wait_until(lambda: not any(cluster.client.has_what().values()))
    lab.model.unlink()  # From here on, the model can only come with its tasks.
    nannied = [
        w for w, has in cluster.client.run(lambda dask_worker: dask_worker.nanny).items() if has
    ]
    (victim,) = cluster.client.run(os.getpid, workers=nannied).values()
    os.kill(victim, signal.SIGKILL)
    lab.wait_until(lambda: len(lab.started(7) + lab.started(12)) == 3)  # In the nanny's new worker.
    lab.clear_cues()
    assert "Traceback" not in lab.finish(run)[1]
    assert lab.scores() == undisturbed
    assert sum(len(lab.started(fold)) for fold in range(20)) == 21
    lab.wait_until(lambda: not cluster.fold_processes())


def test_a_crash_or_a_hang_fails_its_own_fold_and_spares_the_cluster(lab, cluster, undisturbed):
    workers = cluster.client.run(os.getpid)
    lab.cue("segfault", 1)
    lab.cue("hang with the GIL", 2)
    lab.run("--scheduler", cluster.address, "--folds", 6, "--timeout", 3, status=1)
    assert "crashed" in lab.errors()[1]
    assert "--timeout" in lab.errors()[2]
    assert lab.scores() == {fold: undisturbed[fold] for fold in (0, 3, 4, 5)}
    assert cluster.client.run(os.getpid) == workers


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=lambda s: s.name)
def test_a_driver_that_leaves_takes_its_folds_and_data_with_it(lab, cluster, number):
    lab.cue("wait", *range(20))
    run = lab.start("--scheduler", cluster.address)
    lab.wait_until(lambda: sum(len(lab.started(fold)) for fold in range(20)) == 2)
    run.send_signal(number)
    _, err = lab.finish(run, 130 if number == signal.SIGINT else -number)
    assert len(err.splitlines()) == (2 if number == signal.SIGINT else 1)
    lab.wait_until(lambda: not cluster.fold_processes())
    plugins = cluster.client.run(lambda dask_worker: list(dask_worker.plugins))
    assert not [name for names in plugins.values() for name in names if name.startswith("Client")]
    assert not lab.folds()


def test_a_models_local_sources_travel_with_it(lab, cluster, undisturbed):
    helper = lab.model.rename(lab.folder / "helper.py")
    lab.model.write_text("from helper import Cued")
    (job,) = plan(RunOptions("synthetic", f"{lab.model}:Cued", folds=1)).jobs
    tasks, datasets = job.tasks("cpu"), {("synthetic", "nested-cv"): job.data.source.load()}
    helper.unlink()
    ((_, result),) = cluster_module.run_on_cluster(tasks, datasets, cluster.address, None)
    assert result.scores == undisturbed[0]
    assert result.imports.sources.keys() == {"cued.py", "helper.py"}


def test_data_travels_once_to_each_worker(lab, cluster, undisturbed):
    """Unpickling this dataset leaves a mark, and a plain one."""
    (job,) = plan(RunOptions("synthetic", f"{lab.model}:Cued")).jobs
    dataset, marks = job.data.source.load(), lab.folder / "arrivals"

    def arrive():
        with marks.open("a") as file:
            print(os.getpid(), file=file)
        return dataset

    class Traced:
        def __reduce__(self):
            return arrive, ()

    finished = cluster_module.run_on_cluster(
        job.tasks("cpu"), {("synthetic", "nested-cv"): Traced()}, cluster.address, None
    )
    assert {position: result.scores for position, result in finished} == undisturbed
    workers = cluster.client.run(os.getpid).values()
    assert sorted(map(int, marks.read_text().split())) == sorted(workers)


def test_workers_with_another_version_are_refused(lab, cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "PROCEDURE", -1)
    with pytest.raises(regbench.UsageError, match=r"worker at .* another version of regbench"):
        regbench.run("synthetic", f"{lab.model}:Cued", scheduler=cluster.address, folds=2)
    assert not lab.started(0)


@pytest.mark.slow
def test_workers_without_the_gpu_are_refused(cluster):
    """XGBoost itself would fall back on the CPU, and the result would claim the GPU."""
    with pytest.raises(regbench.UsageError, match=r"worker at .* needs a GPU"):
        regbench.run("synthetic", "xgboost", scheduler=cluster.address, device="cuda:99", folds=1)
    assert regbench.export().empty


@pytest.mark.slow
def test_a_batch_job_comes_late_and_ends_early_and_then_the_scheduler_dies(lab, undisturbed):
    scheduler, address = start_scheduler(lab)
    lab.cue("wait", 0)
    run = lab.spawn(
        "-c",
        "import regbench.cli, regbench.runner.backends.cluster as cluster\n"
        "cluster.SECONDS_TO_CONNECT = 3; regbench.cli.main()",
        *("run", "--dataset", "synthetic", "--model", "cued.py:Cued", "--results", "results"),
        *("--scheduler", address),
    )
    assert "folds to run" in run.stderr.readline()
    assert "no workers yet" in run.stderr.readline()
    job = start_worker(lab, address, "--no-nanny")
    lab.wait_until(lambda: lab.started(0))
    os.killpg(job.pid, signal.SIGTERM)
    lab.wait_until(lambda: not lab.session(job))

    scheduler.kill()
    err = lab.finish(run, 2)[1]
    assert f"Lost the scheduler at {address}" in err.splitlines()[-1]
    assert "Traceback" not in err
    assert not lab.errors()
    assert lab.scores().items() <= undisturbed.items()


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{}", "127.0.0.1", "ftp://127.0.0.1:{}"])
def test_an_address_without_a_scheduler_is_refused(monkeypatch, capfd, address):
    monkeypatch.setattr(cluster_module, "SECONDS_TO_CONNECT", 0.3)
    gc.collect()  # An earlier client's finaliser must not run in the new one's event loop.
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = address.format(deaf.getsockname()[1])
        with pytest.raises(regbench.UsageError, match="No Dask scheduler answers"):
            regbench.run("synthetic", "mean", scheduler=address, quiet=True)
    assert capfd.readouterr() == ("", "")


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(regbench.UsageError, match=r"the cluster extra"):
        regbench.run("synthetic", "mean", scheduler="tcp://127.0.0.1:0")


@pytest.mark.slow
def test_a_fold_that_no_dask_worker_survives_fails_alone(lab, undisturbed, monkeypatch):
    """The worker has two threads, so it runs two folds at once."""
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    _, address = start_scheduler(lab)
    worker = start_worker(lab, address, "--no-nanny", threads=2)
    lab.cue("wait", 0, 1)
    run = lab.start("--scheduler", address, "--folds", 3)
    lab.wait_until(lambda: lab.started(0) and lab.started(1))
    assert lab.started(0) != lab.started(1)
    (lab.folder / "1.cue").unlink()
    lab.wait_until(lambda: len(lab.scores()) == 2)
    worker.kill()
    lab.finish(run, 1)
    assert "every cluster worker that took it died" in lab.errors()[0]
    assert lab.scores() == {fold: undisturbed[fold] for fold in (1, 2)}
    lab.wait_until(lambda: not lab.session(worker))
