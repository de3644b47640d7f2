"""A results directory with a user's own model, file, catalogue and paper in it."""

import io
import json

import pandas as pd
import pytest

OWN_FILE = "--dataset bicycles.csv --target price --drop serial,deposit"
BOTH_MODELS = "--model shrunk.py:Shrunk --model linear"
PINNED = "--model shrunk.py:Shrunk --param damping=0.9 --seed 1"
"""Only its first three folds are stored."""
PAPER = "--paper paper.yaml --catalogue catalogue.yaml"

KEY = ["dataset", "variant", "seed", "fold"]
MODEL = "shrunk.py:Shrunk"


def frame(text):
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


def assert_same_rows(found, expected, **tolerance):
    """In the expected columns. There may be more of them by now."""
    found, expected = (
        each.assign(params=each.params.map(json.loads)).sort_values(KEY, ignore_index=True)
        for each in (found[expected.columns], expected)
    )
    pd.testing.assert_frame_equal(found, expected, check_exact=not tolerance, **tolerance)


def stored_files(project):
    return {path: path.read_bytes() for path in project.glob("results/*/*/*.json")}


@pytest.fixture
def exported(fixtures):
    return frame((fixtures / "export.csv").read_text())


def test_it_opens_whole(cli, project, exported):
    assert len(exported) == 83
    assert_same_rows(frame(cli("export").out), exported)
    status = cli("status").out
    assert (status.count("20/20"), status.count("3/20")) == (4, 1)


@pytest.mark.parametrize(
    ("options", "folds"),
    [(f"{OWN_FILE} {BOTH_MODELS}", 40), (f"{OWN_FILE} {PINNED} --folds 3", 3), (PAPER, 40)],
)
def test_nothing_is_run_again(cli, project, options, folds):
    before = stored_files(project)
    assert f" 0 of {folds} folds to run" in cli(f"run {options} --jobs 1").err
    assert stored_files(project) == before


@pytest.mark.parametrize(
    ("options", "means", "standard_errors"),
    [
        (f"--dataset bicycles.csv {BOTH_MODELS}", [45.0034022, 44.9828517], [1.7263870, 1.7441212]),
        ("--paper paper.yaml", [2.7850375, 2.9542250], [0.11347959, 0.15269239]),
    ],
)
def test_tables_give_the_same_figures(cli, project, options, means, standard_errors):
    table = frame(cli(f"table {options} --format csv").out)
    assert list(table.state) == ["complete", "complete"]
    assert list(table["mean"]) == pytest.approx(means)
    assert list(table.standard_error) == pytest.approx(standard_errors)


def test_the_paper_still_passes_its_gate(cli, project):
    assert "2 reproduced" in cli("check --paper paper.yaml").out


def test_a_partial_cell_resumes_with_the_folds_it_would_have_had(cli, project, fixtures, exported):
    assert " 2 of 5 folds to run" in cli(f"run {OWN_FILE} {PINNED} --folds 5 --jobs 1").err

    scores = frame(cli("export").out)
    added = (scores.seed == 1) & (scores.fold >= 3)
    assert_same_rows(scores[~added], exported)
    expected = frame((fixtures / "resumed.csv").read_text())
    assert_same_rows(
        scores[added], expected.drop(columns=["fit_seconds", "cpu_seconds"]), rtol=1e-5
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "column", "stale", "to_run"),
    [
        ("shrunk.py", "+ self.penalty", "+ 2 * self.penalty", "model", MODEL, (1, 1)),
        ("bicycles.csv", "steel", "alloy", "dataset", "bicycles.csv:price", (2, 0)),
        ("orchard.csv", "\n1,", "\n1,1", "dataset", "orchard", (0, 2)),
        ("catalogue.yaml", "[rain, trees]", "[trees, rain]", "dataset", "orchard", (0, 2)),
    ],
)
def test_an_edit_makes_stale_what_it_decides_and_no_more(
    cli, project, exported, file, old, new, column, stale, to_run
):
    (project / file).write_text((project / file).read_text().replace(old, new, 1))

    printed = cli("export")
    assert "stale" in printed.err
    assert_same_rows(frame(printed.out), exported[exported[column] != stale])
    for options, cells in zip((f"{OWN_FILE} {BOTH_MODELS}", PAPER), to_run, strict=True):
        assert f"{cells} of 2 cells to run" in cli(f"run {options} --dry-run").out
