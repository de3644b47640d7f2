"""Writing to a results directory loses nothing."""

import errno
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from regbench.core.errors import UsageError
from regbench.core.records import FoldResult
from regbench.results.store import Store

WRITER = """
import sys
from dataclasses import replace
from regbench.results.store import Store

store = Store(sys.argv[1])
experiment = store.read(store.paths()[0])
print("ready", flush=True)
input()
for fold in map(int, sys.argv[2:]):
    store.save(experiment, replace(experiment.folds[0], fold=fold))
"""


def files(store):
    found = (path for path in store.directory.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in found if path.name != ".lock"}


def third_fold(cell_result, **changes):
    return replace(cell_result.folds[0], fold=2, **changes)


def edited(cell_result):
    return replace(cell_result, fingerprint=replace(cell_result.fingerprint, dataset="edited"))


def start_writers(store, *shares):
    commands = ([sys.executable, "-c", WRITER, store.directory, *map(str, s)] for s in shares)
    writers = [subprocess.Popen(c, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for c in commands]
    assert all(writer.stdout.readline() for writer in writers)
    for writer in writers:
        os.write(writer.stdin.fileno(), b"\n")
    return writers


def test_reading_creates_nothing(tmp_path, cell):
    store = Store(tmp_path / "absent")
    assert (store.load(cell), store.paths(), list(store.neighbours(cell))) == (None, [], [])
    assert not store.directory.exists()


def test_a_failure_is_replaced_by_scores_but_never_replaces_them(store, cell, cell_result):
    for fold in (0, 2):
        store.save(cell_result, FoldResult(fold, error="crashed"))
    assert [result.fold for result in store.load(cell).failed] == [2]
    store.save(cell_result, third_fold(cell_result))
    assert store.load(cell).folds == {**cell_result.folds, 2: third_fold(cell_result)}


@pytest.mark.parametrize("name", ["../../up", "/etc", "..", ".stale", "é" * 500, "a/b:c*"])
def test_any_name_is_stored_inside_the_directory_and_found_again(store, cell_result, name):
    cell = replace(cell_result.cell, dataset=name, model=name)
    store.save(replace(cell_result, cell=cell), cell_result.folds[0])
    assert store.path(cell).resolve().parents[2] == store.directory
    assert cell in [store.read(path).cell for path in store.paths()]


def test_a_stale_file_is_kept_aside_and_lends_no_folds(store, cell, cell_result):
    before = store.path(cell).read_bytes()
    store.save(edited(cell_result), third_fold(cell_result))
    assert list(store.load(cell).folds) == [2]
    assert [path.read_bytes() for path in store.directory.glob(".stale/*/*/*")] == [before]
    assert len(store.paths()) == 3


def test_two_versions_of_a_cell_do_not_take_turns_to_evict_each_other(store, cell, cell_result):
    store.save(cell_result, third_fold(cell_result))
    Store(store.directory).save(edited(cell_result), cell_result.folds[0])
    with pytest.raises(UsageError, match="Another run"):
        store.save(cell_result, cell_result.folds[1])
    assert store.load(cell).fingerprint.dataset == "edited"


def test_each_damaged_file_is_kept_and_named(store, cell, cell_result, capsys):
    store.path(cell).write_text("first")
    store.set_aside(cell)
    store.path(cell).write_text("second")
    store.save(cell_result, third_fold(cell_result))
    store.set_aside(cell)  # As a second run would, having seen the damage too.
    shelved = sorted(store.directory.glob(".damaged/*/*/*"))
    assert [path.read_text() for path in shelved] == ["first", "second"]
    assert list(store.load(cell).folds) == [2]
    notes = capsys.readouterr().err.splitlines()
    assert all(str(path) in line for path, line in zip(shelved, notes, strict=True))


@pytest.mark.parametrize("fault", ["finite", "different outputs"])
def test_a_result_that_would_damage_the_file_fails_its_fold(store, cell, cell_result, fault):
    scores = dict(cell_result.folds[0].scores)
    scores["proxy" if fault == "finite" else "extra"] = replace(
        scores["proxy"], nll_z=inf if fault == "finite" else 0
    )
    recorded = store.save(cell_result, third_fold(cell_result, scores=scores))
    assert fault in recorded.error
    assert store.load(cell).folds == {**cell_result.folds, 2: recorded}


@pytest.mark.parametrize("version", [lambda same: same, edited], ids=["current", "stale"])
def test_a_full_disk_leaves_every_file_as_it_was(store, cell_result, monkeypatch, version):
    def full(descriptor):
        os.ftruncate(descriptor, 100)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = files(store)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UsageError, match=r"No space left.*intact"):
        store.save(version(cell_result), third_fold(cell_result))
    assert files(store) == before


def test_room_is_checked_for_the_whole_run_and_leaves_no_trace(store, cell, monkeypatch):
    before, usage = files(store), shutil.disk_usage(store.directory)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=100_000))
    store.check_room([cell, replace(cell, dataset="new")])
    with pytest.raises(UsageError, match="No space left"):
        store.check_room([replace(cell, seed=seed) for seed in range(10)])
    assert files(store) == before


@pytest.mark.parametrize("locked", [".", "diabetes", "diabetes/cgclr"])
def test_an_unwritable_folder_is_found_before_any_work(cell, locked):
    user = os.geteuid()
    os.seteuid(user or 65534)  # Permissions do not bind root.
    try:
        with TemporaryDirectory() as directory:
            Path(directory, locked).mkdir(parents=True, exist_ok=True)
            Path(directory, locked).chmod(0o555)
            with pytest.raises(UsageError, match="Permission denied"):
                Store(directory).check_room([cell])
    finally:
        os.seteuid(user)


def test_a_leftover_draft_is_neither_in_the_way_nor_followed(store, cell, cell_result, tmp_path):
    (tmp_path / "thesis").write_text("mine")
    (store.directory / ".draft").symlink_to(tmp_path / "thesis")
    store.save(cell_result, third_fold(cell_result))
    assert len(store.load(cell).done) == 3
    assert (tmp_path / "thesis").read_text() == "mine"


def test_writers_at_once_lose_no_fold_and_a_reader_sees_whole_files(store, cell):
    writers = start_writers(store, range(2, 20, 3), range(3, 20, 3), range(4, 20, 3))
    seen = []
    while any(writer.poll() is None for writer in writers):
        seen.append(len(store.load(cell).done))
        time.sleep(0.002)
    assert [writer.communicate() and writer.returncode for writer in writers] == [0, 0, 0]
    assert seen == sorted(seen)
    assert len(store.load(cell).done) == 20


def test_a_writer_killed_in_mid_write_tears_nothing_and_holds_no_lock(store, cell, cell_result):
    for _ in range(3):
        (writer,) = start_writers(store, [3, 4] * 5_000)
        while not (store.directory / ".draft").exists():
            assert writer.poll() is None
        writer.kill()
        writer.communicate()
        store.save(cell_result, third_fold(cell_result))
        assert store.load(cell).folds.items() >= cell_result.folds.items()
