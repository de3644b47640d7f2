import subprocess
import sys

import pytest
import torch
from threadpoolctl import threadpool_info, threadpool_limits

from regbench.api.run import run
from regbench.api.study import study
from regbench.core.cell import Cell
from regbench.core.errors import ModelError
from regbench.request.resolver import Resolver
from regbench.results.lookup import Results
from regbench.runner.execute import Execution
from regbench.studies import stored
from regbench.studies.registry import STUDIES
from regbench.studies.setup import Setup

SLOW = ("least-k", "capacity")


@pytest.mark.parametrize(
    "each",
    [
        pytest.param(each, id=each.name, marks=[pytest.mark.slow] * (each.name in SLOW))
        for each in STUDIES
        if not each.reads_results
    ],
)
def test_a_smoke_run_gives_tables_and_figures_but_no_verdict(each):
    findings = study(each.name, each.datasets and "diabetes", budget="smoke", jobs=1, quiet=True)
    assert findings.figures
    assert not findings.claims
    for table in findings.tables:
        assert {len(row) for row in table.rows} == {len(table.header)}
        assert "nan" not in [entry.text for row in table.rows for entry in row]
        assert "Smoke" in table.notes[-1]


def test_the_command_prints_its_verdict_and_writes_every_format(mirror, command, tmp_path):
    code, out, _ = command("study", "heteroscedasticity", "--dataset", "yacht")
    assert code == 0
    assert "holds" in out
    starts = {path.suffix: path.read_bytes()[:4] for path in (tmp_path / "figures").iterdir()}
    assert (starts.pop(".png"), starts.pop(".pdf"), *sorted(starts)) == (
        *(b"\x89PNG", b"%PDF"),
        *(".md", ".tex"),
    )
    assert "0.368" in (tmp_path / "figures" / "heteroscedasticity.tex").read_text()


def test_a_claim_is_withheld_at_the_smoke_budget(mirror):
    assert not study("heteroscedasticity", "yacht", budget="smoke", quiet=True).claims


@pytest.mark.slow
def test_a_claim_is_withheld_from_part_of_the_runs(mirror):
    findings = study("separation", "concrete", folds=2, quiet=True)
    assert not findings.claims
    assert "2 of 20" in findings.tables[0].notes[-1]


@pytest.mark.slow
def test_capacity_counts_are_the_papers_where_the_shapes_are(mirror):
    rows = study("capacity", budget="smoke", quiet=True).tables[0].rows
    shared = [row for row in rows if row[0].text.startswith(("Anchor-MoE", "Deep ensemble"))]
    assert [cell.text == cell.below[0].text for row in shared for cell in row[1:3]] == [True] * 8


@pytest.mark.parametrize(
    ("arguments", "way_out"),
    [
        ("surfac", "Did you mean 'surface'"),
        ("toy --dataset diabetes", "leave --dataset out"),
        ("sweep --model rf", "leave --model out"),
        ("stability --folds 1", "--folds 2 or more"),
        ("calibration --dataset diabetes --model gp --seed 77", "regbench run"),
        ("f-test --out taken/figures", "Change --out"),
    ],
)
def test_bad_usage_is_refused_with_the_way_out(command, tmp_path, arguments, way_out):
    (tmp_path / "taken").touch()
    code, out, error = command("study", *arguments.split())
    assert (code, out) == (2, "")
    assert way_out in error


def test_a_failed_fit_exits_with_its_cause(command, monkeypatch):
    def diverge(*_):
        raise ModelError("training diverged")

    monkeypatch.setattr("regbench.models.clusterwise.cgclr.CGCLR.fit", diverge)
    assert command("study", "f-test") == (1, "", "Error: training diverged\n")


def test_a_study_fits_on_one_thread_and_gives_the_others_back(monkeypatch):
    def threads():
        return {torch.get_num_threads(), *(pool["num_threads"] for pool in threadpool_info())}

    def report(*_):
        raise ModelError(f"threads: {threads()}")

    monkeypatch.setattr("regbench.studies.anchor_moe.sweep.run", report)
    torch.get_num_threads()  # Its first use resets the OpenMP pool.
    with threadpool_limits(2):
        before = threads()
        assert 2 in before
        with pytest.raises(ModelError, match=r"threads: \{1\}"):
            study("sweep", "diabetes", quiet=True)
        assert threads() == before


def test_shipped_results_are_read_and_the_rest_is_run_and_stored(monkeypatch, tmp_path):
    shipped, local = tmp_path / "shipped", tmp_path / "local"
    scores = run("diabetes", "linear", results=shipped, jobs=1, quiet=True)
    monkeypatch.setattr("regbench.results.directories.shipped", lambda _: shipped)

    results = Results(local, fallback=True, writing=True)
    Resolver(results).resolve_datasets(["diabetes"])
    setup = Setup(runs=3, results=results, how=Execution(1, quiet=True))
    cells = [Cell("diabetes", "nested-cv", model) for model in ("linear", "mean")]
    linear, mean = stored.cell_results(setup, cells)
    assert list(linear.values("rmse").values()) == scores.rmse[:3].tolist()
    assert (mean.cell.model, list(mean.folds)) == ("mean", [0, 1, 2])
    assert [path.parent.name for path in local.rglob("*.json")] == ["mean"]

    table = study("calibration", model=["linear", "mean"], results=local).tables[0]
    rows = [(name.text, name.marks, folds.text) for name, folds, *_ in table.rows]
    assert rows == [("linear", "rn", "20"), ("mean", "n", "3")]


def test_listing_the_studies_imports_no_model_library():
    script = (
        "import sys; from regbench.api.listings import studies_table; "
        "print(len(list(studies_table().rows)), {'torch', 'numba', 'sklearn'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == f"{len(STUDIES)} set()\n"
