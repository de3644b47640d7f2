"""What a result file holds, and what is made of one that holds something else."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regbench.core.cell import Cell, Fingerprint, Shape
from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.core.records import CellResult, FoldResult, Imports, Scores, Trial
from regbench.core.refs import ModelRef
from regbench.results.format import FORMAT, DamagedFile, dumps, loads
from regbench.results.lookup import Results
from regbench.results.store import Store


def test_the_format_1_store_opens_whole(store):
    """Every value in its files, as the json module reads them, is in what the store gives."""
    assert len(store.paths()) == 3
    for path in store.paths():
        document = json.loads(path.read_text())
        assert document.pop("format") == 1
        environments = document.pop("environments")
        document["folds"] = {
            str(fold["fold"]): {**fold, "environment": environments[fold["environment"]]}
            for fold in document["folds"]
        }
        stored = store.read(path)
        read = json.loads(
            json.dumps(vars(stored) | {"origin": stored.origin.as_strings()}, default=vars)
        )
        assert_holds(read, document)


def assert_holds(whole, part):
    if isinstance(part, dict):
        for key, value in part.items():
            assert_holds(whole[key], value)
    else:
        assert whole == part


def test_format_1_cells_are_found_under_their_old_names(store, cell):
    assert store.load(cell).values("rmse") == {0: 71.47852939184847, 1: 83.34018449679277}
    seeded = store.load(Cell("diabetes", "holdout", "linear", budget="paper", seed=3))
    assert seeded.values("nll")[1] == 5.366459865265483
    own = Results(store.directory).find(Cell("diabetes", "nested-cv", "own.py:Draws"))
    assert own.cell_result.values("crps") == {1: 40.915234708758135}
    assert "no room" in own.cell_result.failed[0].error


def test_what_is_written_changes_only_with_the_format_number():
    """Like the format-1 store, this one must never be edited or regenerated."""
    store = Store(Path(__file__).parents[1] / "stored" / "format-2")
    (path,) = store.paths()
    cell_result = store.read(path)
    assert (dumps(cell_result) == path.read_text()) == (FORMAT == 2)
    assert (cell_result.fold_count, len(cell_result.folds[1].trials)) == (100, 3)
    (rows,) = store.predictions(cell_result)[1]
    errors = abs(rows["prediction"] - rows["target"])
    assert cell_result.values("mae")[1] == pytest.approx(errors.mean())


def test_the_format_3_store_opens_whole():
    """It has a bagged model of a user's, an imported one, and a cell with folds in its journal."""
    store = Store(Path(__file__).parents[1] / "stored" / "format-3")
    imported, cut_short, own = store.cell_results()
    for stored in imported, own:
        assert (dumps(stored) == store.path(stored.cell).read_text()) == (FORMAT == 3)
    assert all(fold.imported for fold in imported.done)
    assert list(cut_short.folds) == list(range(23))
    assert (own.cell.bag, own.cell.train_fraction, own.warnings[0].kind) == (2, 0.5, "leak")
    fold = own.folds[1]
    assert (list(fold.imports.files), fold.train_share) == (["levels.json"], 0.25)
    assert (fold.scores["main"].rows, fold.scores["main"].draws) == (40, 6)


def test_format_1_loses_nothing_when_it_is_written_again(store):
    for path in store.paths():
        assert loads(dumps(store.read(path)).encode(), path) == store.read(path)


@settings(max_examples=50, deadline=None)
@given(st.floats(0, allow_infinity=False), st.text(st.characters()))
def test_every_float_and_text_comes_back_exactly(number, text):
    text += "\udce9"  # As a file name that is not UTF-8 reaches an error's message.
    scores = Scores(number, -number, None, number, (0, 0.5, 1), (1, 2, 3), (1,) * 20, False)
    scores = replace(scores, further={"mae": number}, infinite=("nll_z",))
    trials, imports = (Trial({"a": text}, None, number),), Imports({"m.py": "0"}, {"lib": text})
    done = FoldResult(0, {"main": scores}, chosen={"a": text}, trials=trials, imports=imports)
    folds = {0: done, 7: FoldResult(7, error=text)}
    cell = Cell(text, "holdout", "m", {"a": [number, None]})
    origin = Origin(reading={"target": text}, model=ModelRef.parse(f"m.py:{text}"), overlap=number)
    written = CellResult(cell, Fingerprint("d", {}, {}, {}), Shape(1, 1), origin, folds)
    assert loads(dumps(written).encode(), "file") == written


def swap(old, new):
    return lambda content: content.replace(old.encode(), new.encode(), 1)


DAMAGE = {
    "empty": (lambda _: b"", "JSON"),
    "cut short": (lambda content: content[:-40], "JSON"),
    "zeroed": (lambda content: bytes(len(content)), "JSON"),
    "a pickle": (lambda content: pickle.dumps(json.loads(content)), "JSON"),
    "endlessly nested": (lambda _: b"[" * 100_000, "JSON"),
    "a merge conflict": (swap('{"fold":1', '<<<<<<< HEAD\n{"fold":1'), "JSON"),
    "a list": (lambda _: b"[]", "format number"),
    "format 0": (swap('"format": 1', '"format": 0'), "format number"),
    "no folds": (swap('"folds"', '"fold"'), "missing"),
    "no such environment": (swap('"environment":0', '"environment":5'), "missing"),
    "a score missing": (swap('"crps"', '"crp"'), "folds.0.scores.codebook.crps"),
    "a score of NaN": (swap("71.47852939184847", "NaN"), "finite"),
    "a score in words": (swap("71.47852939184847", '"low"'), "rmse"),
    "a negative RMSE": (swap("71.478", "-71.478"), "impossible"),
    "a short list": (swap("[0.449438,", "["), "impossible"),
    "an output renamed": (swap('"proxy"', '"other"'), "different outputs"),
    "a fold twice": (swap('"fold":1', '"fold":0'), "twice"),
    "fold 20": (swap('"fold":1', '"fold":20'), "out of range"),
    "another cell's": (swap('"seed":0', '"seed":1'), "another file"),
}


@pytest.mark.parametrize(("damage", "fault"), DAMAGE.values(), ids=DAMAGE)
def test_damage_is_named_and_never_taken_for_not_run(store, cell, damage, fault):
    path = store.path(cell)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(DamagedFile) as raised:
        store.load(cell)
    assert str(path) in str(raised.value)
    assert fault in raised.value.fault


def test_a_newer_format_is_refused_and_left_alone(store, cell, cell_result):
    newer = json.dumps({"format": FORMAT + 1, "layout": "unknown"})
    store.path(cell).write_text(newer)
    for attempt in (
        lambda: store.load(cell),
        lambda: store.set_aside(cell),
        lambda: store.save(cell_result, replace(cell_result.folds[0], fold=2)),
        lambda: Results(store.directory).lookups,
    ):
        with pytest.raises(UsageError, match="Upgrade regbench"):
            attempt()
    assert store.path(cell).read_text() == newer
