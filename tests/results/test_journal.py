"""A large cell is stored in linear time, and a kill loses no finished fold."""

from dataclasses import replace

import numpy as np
import pytest

from regbench.core.records import FoldWithRows
from regbench.results import journal
from regbench.results.store import Store


@pytest.fixture
def large(cell_result):
    return replace(cell_result, fold_count=1000)


def save(store, large, folds):
    for fold in folds:
        rows = np.full((1, 3), fold)
        store.save(large, FoldWithRows(fold, large.folds[0].scores, rows=rows))


def kept(store, cell):
    reader = Store(store.directory)
    return {fold: rows[0, 0] for fold, rows in reader.predictions(reader.load(cell)).items()}


def test_the_file_is_rewritten_only_as_it_doubles(store, cell, large, monkeypatch):
    save(store, large, range(20))
    written, real = [], store._replace
    monkeypatch.setattr(store, "_replace", lambda *given: written.append(given[0]) or real(*given))
    save(store, large, range(20, 100))
    assert written.count(store.path(cell)) <= 4
    assert kept(store, cell) == {fold: fold for fold in range(100)}
    store.close()
    assert kept(store, cell) == {fold: fold for fold in range(100)}
    assert not list(store.directory.rglob("*.journal*"))


def test_a_killed_writer_loses_only_the_line_that_it_was_writing(store, cell, large):
    save(store, large, range(25))
    file = journal.path_of(store.path(cell))
    file.write_bytes(file.read_bytes()[:-30])
    assert list(kept(store, cell)) == list(range(24))
    save(Store(store.directory), large, range(24, 28))
    assert list(kept(store, cell)) == list(range(28))


def test_two_writers_lose_nothing(store, cell, large):
    other = Store(store.directory)
    for start in range(0, 36, 6):
        save(store, large, range(start, start + 3))
        save(other, large, range(start + 3, start + 6))
    assert list(kept(store, cell)) == list(range(36))


def test_withdrawn_folds_do_not_come_back(store, cell, large):
    save(store, large, range(25))
    Store(store.directory).withdraw(cell, range(1, 25))
    save(store, large, [30])
    assert list(store.load(cell).folds) == [0, 30]
