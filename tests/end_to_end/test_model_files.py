"""A fit reads nothing that another fit wrote, and goes stale with the files that it does read."""

import tempfile
from pathlib import Path

import pytest

RUN = "run --dataset synthetic --protocol kfold:3 --jobs 1 --model m.py:M"

RESUMES = """
import os, pickle, tempfile
from pathlib import Path
import numpy as np

class M:
    def fit(self, X, y):
        saved = Path({path})
        self.seen = pickle.loads(saved.read_bytes()) if saved.exists() else {{}}
        self.seen.update(zip(map(bytes, X), y))
        {save}
    def predict(self, X):
        return np.array([self.seen.get(bytes(row), 0.0) for row in X])
"""
BY_PYTHON = "saved.write_bytes(pickle.dumps(self.seen))"
BY_A_CHILD = "Path('new').write_bytes(pickle.dumps(self.seen)); os.system(f'cp new {saved}')"
BESIDE = "Path(__file__).with_name('last.ckpt')"


@pytest.fixture(autouse=True)
def own_folders(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("REGBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("temporary")))


def errors(printed):
    return " ".join((printed.out + printed.err).split())


def test_a_checkpoint_stays_with_the_fit_that_wrote_it(cli, frame, save):
    save("m.py", RESUMES.format(path="'last.ckpt'", save=BY_PYTHON))
    save("t.py", RESUMES.format(path="tempfile.gettempdir(), 'last.ckpt'", save=BY_A_CHILD))
    save("none.py", RESUMES.format(path="'last.ckpt'", save=""))
    cli(f"{RUN},t.py:M,none.py:M")
    scores = frame("export").groupby("model").rmse.apply(tuple)
    assert (len(scores), scores.nunique()) == (3, 1)
    assert not Path("last.ckpt").exists()
    assert not list(Path(tempfile.gettempdir()).iterdir())


@pytest.mark.parametrize("writer", [BY_PYTHON, BY_A_CHILD])
def test_a_cache_elsewhere_fails_the_folds_that_read_it_in_later_runs_too(cli, frame, save, writer):
    save("m.py", RESUMES.format(path=BESIDE, save=f"if not saved.exists(): exec({writer!r})"))
    for _ in range(2):
        assert "last.ckpt, which was written by another fit" in errors(cli(RUN, expect=1))
        assert set(frame("export").dropna(subset="rmse").fold) <= {0}


def test_a_checkpoint_from_before_the_run_is_neither_resumed_nor_overwritten(cli, save):
    save("m.py", RESUMES.format(path="'last.ckpt'", save=BY_PYTHON))
    Path("last.ckpt").write_bytes(b"}.")  # An empty dictionary, pickled.
    printed = errors(cli(f"{RUN} --folds 1", expect=1))
    assert "last.ckpt and then changes it" in printed
    assert "retries" not in printed
    assert Path("last.ckpt").read_bytes() == b"}."


def test_a_library_keeps_its_cache(cli, frame, ridge, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    (tmp_path / "caches" / "numpy").mkdir(parents=True)
    cached = tmp_path / "caches" / "numpy" / "table"
    head = f"import os\nif not os.path.exists('{cached}'): open('{cached}', 'w').write('1')"
    ridge("m.py", f"float(open('{cached}').read())", head)
    cli(RUN)
    cached.write_text("2")
    assert frame("table").state.item() == "complete"


def test_results_go_stale_with_each_file_that_a_fit_reads_or_depends_on(
    cli, frame, ridge, save, monkeypatch
):
    inputs = ["at_import.txt", "here.txt", "conf/inner.txt", "../above.txt", "fit.R", "beside.txt"]
    body = """depends_on = ["fit.R"]
def predict(self, X):
    return X[:, 0] * sum(float(open(n).read()) for n in {})"""
    head = "from pathlib import Path\nPath(__file__).with_name('beside.txt').read_text()"
    ridge("project/m.py", "float(open('at_import.txt').read())", head, body.format(inputs[1:4]))
    monkeypatch.chdir("project")
    for name in (*inputs, "unread.txt"):
        save(name, "1")
    cli(f"{RUN} --folds 2")
    save("unread.txt", "2")
    for name in inputs:
        assert frame("table").state.item() == "incomplete"
        save(name, "2")
        assert f"{name} changed" in errors(cli("status"))
        save(name, "1")
    save("here.txt", "2")
    assert "3 of 3 folds to run" in cli(RUN).err
    assert frame("table").state.item() == "complete"


UNSEEN = """
import os, pickle, subprocess
from pathlib import Path
import numpy as np

class M:
    def fit(self, X, y):
        saved = Path({path})
        earlier = subprocess.run(["cat", saved], capture_output=True).stdout if {asks} else b""
        self.seen = pickle.loads(earlier) if earlier else {{}}
        self.resumed = len(self.seen)
        self.seen.update(zip(map(bytes, X), y))
        subprocess.run(["cp", "/dev/stdin", saved], input=pickle.dumps(self.seen), check=True)
        os.path.exists("logs/fits.log")
        with open("logs/fits.log", "a") as log:
            print(self.resumed, file=log)
    def predict(self, X):
        return np.array([self.seen.get(bytes(row), 0.0) for row in X])
"""


def test_a_file_written_unseen_into_an_existing_folder_is_private_but_a_log_is_kept(cli, save):
    save("m.py", UNSEEN.format(path="'logs/deep/last.ckpt'", asks=True))
    Path("logs/deep").mkdir(parents=True)
    cli(RUN)
    cli(f"{RUN} --force --jobs 2")
    assert Path("logs/fits.log").read_text().split() == ["0"] * 12  # Each fold has two fits.
    assert not list(Path("logs/deep").iterdir())


def test_a_shared_file_that_is_resumed_unseen_fails_every_fold_of_every_run(cli, frame, save):
    save("m.py", UNSEEN.format(path="'logs/last.ckpt'", asks="saved.exists()"))
    save("logs/last.ckpt", "}.")  # An empty dictionary, pickled.
    assert "last.ckpt, which was written by a fit" in errors(cli(f"{RUN} --jobs 2", expect=1))
    save("m.py", Path("m.py").read_text().replace('"cp", "/dev/stdin", saved', '"wc"'))
    assert "last.ckpt, which was written by a fit" in errors(cli(RUN, expect=1))
    assert frame("table").state.item() == "failed"


def test_a_shared_file_counts_while_another_fit_has_it_empty(cli, ridge, save):
    save("last.ckpt", "weights")
    ridge("m.py", head="import os\nif os.path.exists('last.ckpt'): os.system(': > last.ckpt')")
    assert "last.ckpt, which was written by a fit" in errors(cli(f"{RUN} --folds 1", expect=1))


def test_the_advice_about_a_joblib_cache_works(cli, ridge):
    head = "import joblib, tempfile\nstrength = joblib.Memory({}, verbose=0).cache(np.mean)"
    body = "def predict(self, X):\n    return X[:, 0] * strength(self.slopes)"
    ridge("m.py", head=head.format(repr(str(Path("cache").absolute()))), body=body)
    assert "joblib.Memory(tempfile.mkdtemp())" in errors(cli(RUN, expect=1))
    ridge("m.py", head=head.format("tempfile.mkdtemp()"), body=body)
    cli(RUN)
