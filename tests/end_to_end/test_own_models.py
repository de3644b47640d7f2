"""A user's model starts each fold clean, and goes stale with all that it stands on."""

import shutil
import sys
from pathlib import Path

import pytest

RUN = "run --dataset synthetic --protocol kfold:2 --jobs 1 --model m.py:M"


@pytest.fixture
def helped(ridge, save):
    ridge("m.py", "helper.ALPHA", "import helper")
    save("helper.py", "ALPHA = 0.01")


def state(frame):
    return frame("table --model m.py:M").state.item()


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_state_passes_from_fold_to_fold(cli, frame, save, jobs):
    save(
        "m.py",
        """
        import numpy as np
        SEEN = {}
        class M:
            def fit(self, X, y):
                SEEN.update(zip(map(bytes, X), y))
            def predict(self, X):
                return np.array([SEEN.get(bytes(row), 0.0) for row in X])
        """,
    )
    save("zero.py", Path("m.py").read_text().replace("SEEN.get(bytes(row), 0.0)", "0.0"))
    cli(f"run --dataset synthetic --model m.py:M,zero.py:M --protocol kfold:4 --jobs {jobs}")
    assert list(frame("export --model m.py:M").rmse) == list(frame("export --model zero.py:M").rmse)


def test_an_edited_helper_makes_results_stale_and_a_comment_does_not(cli, frame, save, helped):
    cli(RUN)
    cli(f"{RUN} --results base")
    save("helper.py", '"""Constants."""\n\nALPHA = (0.01)  # Small.\n')
    save("m.py", "# A comment.\n" + Path("m.py").read_text())
    assert "0 of 2 folds to run" in cli(RUN).err
    cli("check --against base")

    save("helper.py", "ALPHA = 1e6")
    assert "helper.py changed" in cli("check --against base", expect=1).out
    assert (state(frame), len(frame("export"))) == ("stale", 0)
    assert "2 of 2 folds to run" in cli(RUN).err
    assert "RMSE: worse" in cli("check --against base", expect=1).out


def test_a_module_that_is_imported_only_while_fitting_counts(cli, frame, ridge, save):
    ridge("m.py", body="def predict(self, X):\n    return X[:, 0] * __import__('late').SLOPE")
    save("late.py", "SLOPE = 1")
    cli(RUN)
    save("late.py", "SLOPE = 2")
    assert state(frame) == "stale"


def test_an_upgraded_library_makes_results_stale(cli, frame, ridge, save, monkeypatch):
    def install(version):
        folder = f"{version}/site-packages"
        save(f"{folder}/wrapped.py", "ALPHA = 1.0")
        save(f"{folder}/wrapped-{version}.dist-info/top_level.txt", "wrapped")
        metadata = f"Metadata-Version: 2.1\nName: wrapped\nVersion: {version}\n"
        save(f"{folder}/wrapped-{version}.dist-info/METADATA", metadata)
        monkeypatch.syspath_prepend(Path(folder).absolute())

    monkeypatch.setattr("regbench.models.external.importer.is_local", lambda x: "site-" not in x)
    ridge("m.py", body="def predict(self, X):\n    return X[:, 0] * __import__('wrapped').ALPHA")
    install("1.0")
    cli(RUN)
    assert state(frame) == "complete"
    install("1.1")
    assert "wrapped changed from 1.0 to 1.1" in cli("status").out
    assert "wrapped" not in sys.modules


@pytest.mark.parametrize("transfer", [shutil.copytree, shutil.move])
@pytest.mark.parametrize("broken", ["m.py", "helper.py", "d.csv"])
def test_a_copied_project_is_judged_by_its_own_files(
    cli, ridge, save, table, offered, monkeypatch, tmp_path, transfer, broken
):
    ridge("first/m.py", "helper.ALPHA", "import helper")
    save("first/helper.py", "ALPHA = 0.01")
    table("first/d.csv")
    monkeypatch.chdir("first")
    monkeypatch.delenv("REGBENCH_RESULTS")
    cli("run --dataset d.csv:y --model m.py:M --protocol kfold:2 --jobs 1")
    shutil.copytree("results/local", "baseline")
    monkeypatch.chdir(tmp_path)
    monkeypatch.chdir(transfer("first", "second"))
    assert "stale" not in cli("status").out

    with Path(broken).open("a") as file:
        file.write("1,2,3,4\n" if broken == "d.csv" else "\nALPHA = 5\n")
    printed = cli("check --against baseline", expect=1)
    assert "stale" in printed.out
    assert offered(printed).startswith("run --dataset d.csv --target y --model m.py:M ")


def test_an_instance_is_cloned_and_a_pipeline_gives_its_last_steps_spread(cli, frame, save):
    save(
        "m.py",
        """
        from sklearn.linear_model import BayesianRidge
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        M = make_pipeline(StandardScaler(), BayesianRidge())
        """,
    )
    cli("run --dataset diabetes --model m.py:M --folds 2 --jobs 1")
    scores = frame("export")
    assert (set(scores.protocol), scores.from_residuals.any()) == ({"holdout"}, False)
    assert scores.rmse.between(40, 70).all()


def test_a_model_may_run_its_own_functions_in_other_processes(cli, frame, ridge):
    head = "from joblib import Parallel, delayed\ndef nought(row): return 0"
    body = "def predict(self, X):\n    return Parallel(n_jobs=2)(map(delayed(nought), X))"
    ridge("m.py", head=head, body=body)
    cli("run --dataset diabetes --model m.py:M --folds 1 --jobs 1")
    assert frame("export").rmse.item() > 150


def test_the_student_t_example_from_run_to_compare(cli, frame):
    example = Path(__file__).parents[2] / "examples" / "student_t.py"
    assert len(example.read_text().splitlines()) < 60
    shutil.copy(example, ".")
    models = "--model student_t.py:StudentT --model 'student_t.py:StudentT(heavy=False)'"
    cli(f"run --dataset diabetes {models} --protocol kfold:2 --search random:2 --jobs 1")

    scores = frame("export")
    assert not scores.from_residuals.any()
    assert scores.nll.between(5, 9).all()
    test = frame(f"compare {models} --metric nll").iloc[0]
    heavy, normal = scores.groupby("variant").nll.mean()
    assert test.difference == pytest.approx(heavy - normal)
    assert heavy != normal
    assert 0 < test.p < 1
    assert "Trials on each fold: 2 for" in " ".join(cli(f"table {models}").out.split())
