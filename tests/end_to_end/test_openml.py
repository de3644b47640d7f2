"""OpenML's tasks, through the real package and a server on loopback that answers as OpenML does."""

import hashlib
import io
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import arff
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import RepeatedKFold

import regbench
from regbench.data.openml.names import SUITES

TASK = """<oml:task xmlns:oml="http://openml.org/openml">
<oml:task_id>{number}</oml:task_id>
<oml:task_type_id>{kind[0]}</oml:task_type_id><oml:task_type>{kind[1]}</oml:task_type>
<oml:input name="source_data"><oml:data_set>
  <oml:data_set_id>{number}</oml:data_set_id><oml:target_feature>y</oml:target_feature>
</oml:data_set></oml:input>
<oml:input name="estimation_procedure"><oml:estimation_procedure>
  <oml:id>7</oml:id><oml:type>{procedure}</oml:type>
  <oml:data_splits_url>{url}/splits/{number}</oml:data_splits_url>
  <oml:parameter name="number_repeats">{repeats}</oml:parameter>
  <oml:parameter name="number_folds"/>
</oml:estimation_procedure></oml:input>
</oml:task>"""

DESCRIPTION = """<oml:data_set_description xmlns:oml="http://openml.org/openml">
<oml:id>{number}</oml:id><oml:name>orchard</oml:name><oml:version>1</oml:version>
<oml:description>Made up.</oml:description><oml:format>{format}</oml:format>
<oml:licence>CC0</oml:licence><oml:url>{url}/table/{number}</oml:url>{parquet}
<oml:row_id_attribute>id</oml:row_id_attribute><oml:ignore_attribute>leak</oml:ignore_attribute>
<oml:md5_checksum>{md5}</oml:md5_checksum>
</oml:data_set_description>"""

FEATURE = """<oml:feature><oml:index>{}</oml:index><oml:name>{}</oml:name>
<oml:data_type>numeric</oml:data_type></oml:feature>"""

UNKNOWN = b"""<oml:error xmlns:oml="http://openml.org/openml">
<oml:code>151</oml:code><oml:message>Unknown task</oml:message></oml:error>"""

ROWS = 90


def orchard():
    rng = np.random.default_rng(0)
    a, noise = rng.normal(size=(2, ROWS)).round(3)
    soil = rng.integers(1, 4, ROWS)
    y = 2 * a + 3 * (soil == 2) + noise
    return pd.DataFrame({"id": range(ROWS), "a": a, "soil": soil.astype(str), "leak": y, "y": y})


def splits_of(folds, repeats):
    splits = list(RepeatedKFold(n_splits=folds, n_repeats=repeats, random_state=5).split(orchard()))
    return [splits[start : start + folds] for start in range(0, len(splits), folds)]


def as_arff(attributes, rows):
    return arff.dumps({"relation": "r", "attributes": attributes, "data": rows}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        known = self.path in self.server.pages
        body = self.server.pages.get(self.path, UNKNOWN)
        self.send_response(200 if known else 412)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"1"')
        self.end_headers()
        return body

    def do_GET(self):
        if self.path == self.server.stalls:
            self.rfile.read(1)  # Until the client hangs up.
        else:
            self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    stalls = None

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.pages, self.asked = f"http://127.0.0.1:{self.server_port}", {}, []

    def add(self, number, splits, table=None, form="ARFF", **task):
        table = orchard() if table is None else table
        kinds = [(name, ["1", "2", "3"] if name == "soil" else "NUMERIC") for name in table]
        rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
        if form == "Sparse_ARFF":
            rows = [dict(enumerate(row)) for row in rows]
        text, parquet = as_arff(kinds, rows), ""
        if form == "parquet":
            parquet = f"<oml:parquet_url>{self.url}/datasets/{number}.pq</oml:parquet_url>"
            self.pages["/datasets?location="] = b"<LocationConstraint/>"
            self.pages[f"/datasets/{number}.pq"] = table.astype({"soil": "category"}).to_parquet()
        task = {"kind": (2, "Supervised Regression"), "procedure": "crossvalidation", **task}
        task.setdefault("repeats", len(splits))
        about = {"md5": hashlib.md5(text).hexdigest(), "parquet": parquet}
        about["format"] = "ARFF" if parquet else form
        features = "".join(FEATURE.format(*each) for each in enumerate(table))
        lines = [
            [part, int(row), repeat, fold]
            for repeat, folds in enumerate(splits)
            for fold, parts in enumerate(folds)
            for part, rows in zip(["TRAIN", "TEST"], parts, strict=True)
            for row in rows
        ]
        columns = [("type", ["TRAIN", "TEST"])]
        columns += [(name, "NUMERIC") for name in ("rowid", "repeat", "fold")]
        where = {"number": number, "url": self.url}
        self.pages |= {
            f"/task/{number}": TASK.format(**where, **task).encode(),
            f"/data/{number}": DESCRIPTION.format(**where, **about).encode(),
            f"/data/features/{number}": (
                f'<oml:data_features xmlns:oml="o">{features}</oml:data_features>'.encode()
            ),
            f"/table/{number}": text,
            f"/splits/{number}": as_arff(columns, lines),
        }


@pytest.fixture
def server(isolated, monkeypatch, tmp_path):
    for variable in ("XDG_CONFIG_HOME", "OPENML_CACHE_DIR", "REGBENCH_CACHE"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(variable, "127.0.0.1")
    from openml import config

    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(config, "server", server.url)
        monkeypatch.setattr(config, "connection_n_retries", 1)
        monkeypatch.setattr(config, "_root_cache_directory", tmp_path / "OPENML_CACHE_DIR")
        monkeypatch.delenv("REGBENCH_OFFLINE")
        yield server
        server.shutdown()


def least_squares(splits):
    table = orchard()
    X, y = pd.get_dummies(table[["a", "soil"]]).to_numpy(float), table.y.to_numpy()
    errors = (
        LinearRegression().fit(X[train], y[train]).predict(X[test]) - y[test]
        for folds in splits
        for train, test in folds
    )
    return [np.sqrt(np.mean(each**2)) for each in errors]


@pytest.mark.parametrize("form", ["ARFF", "Sparse_ARFF", "parquet"])
def test_a_task_has_its_own_folds_and_not_the_columns_to_ignore(server, form):
    server.add(7, splits := splits_of(3, 2), form=form)
    loaded = regbench.load("openml/7")
    assert (loaded.X.shape, loaded.columns[0]) == ((ROWS, 3), "a")
    assert loaded.y == pytest.approx(orchard().y, rel=1e-6)
    theirs = [(list(train), list(test)) for folds in splits for train, test in folds]
    assert [(sorted(fold.known), list(fold.test)) for fold in loaded.folds] == theirs
    assert ("/table/7" in server.asked) == (form != "parquet")


def test_tasks_with_unlike_folds_share_a_table_and_keep_their_own_tests(server, cli, frame):
    tasks = {7: splits_of(3, 2), 8: splits_of(5, 1)}
    for number, splits in tasks.items():
        server.add(number, splits)
    assert (
        "orchard (licence: CC0)" in cli("run --dataset openml/7,openml/8 --model linear,mean").err
    )
    assert "each OpenML task's own folds" in cli("table").out
    tests = frame("compare --model linear,mean --metric mae").set_index("dataset")
    shown = frame("table --model linear --interval corrected --metric mae").set_index("dataset")
    for number, splits in tasks.items():
        name = f"openml/{number}"
        scores = frame(f"export --dataset {name}").pivot(index="fold", columns="model")
        assert list(scores.rmse.linear) == pytest.approx(least_squares(splits))
        scores = scores.mae  # Pooling the rows of small test sets leaves a mean as it is.
        count, gaps = len(scores), scores.linear - scores["mean"]
        factor = np.sqrt(1 / count + 1 / (len(splits[0]) - 1))
        tested = np.sqrt(factor**2 + (0.15 if len(splits) > 1 else 0))  # Repeats widen the test.
        p = 2 * stats.t.sf(abs(gaps.mean()) / (tested * gaps.std()), count - 1)
        assert tests.p[name] == pytest.approx(p)
        half = stats.t.ppf(0.975, count - 1) * factor * scores.linear.std()
        assert shown.high[name] - shown["mean"][name] == pytest.approx(half)


def test_a_mirror_needs_neither_the_server_nor_the_package(server, cli, monkeypatch, tmp_path):
    server.add(7, splits_of(3, 1))
    cli("fetch --dataset openml/7 --to mirror")
    server.asked.clear()
    monkeypatch.setitem(sys.modules, "openml", None)
    cli("run --dataset openml/7 --model linear --offline")
    monkeypatch.setenv("REGBENCH_CACHE", str(tmp_path / "elsewhere"))
    assert "regbench fetch" in cli("run --dataset openml/7 --model mean --offline", 2).err
    assert "regbench[openml]" in cli("run --dataset openml/7 --model mean", 2).err
    cli("run --dataset openml/7 --model mean --offline --data-dir mirror")
    assert "not run" not in cli("table --dataset openml/7 --model linear,mean").out
    assert server.asked == []


def test_other_splits_make_a_result_stale(server, cli, frame, monkeypatch, tmp_path):
    server.add(7, splits_of(3, 1))
    cli("run --dataset openml/7 --model linear")
    server.add(7, [splits_of(3, 2)[1]])
    monkeypatch.setenv("REGBENCH_CACHE", str(tmp_path / "anew"))
    monkeypatch.setattr("openml.config._root_cache_directory", tmp_path / "anew")
    cli("fetch --dataset openml/7")
    assert "stale" in cli("table --model linear").out


def test_a_suite_is_its_tasks_with_the_leaderboards_repeats(server, cli, frame, offered):
    assert [len(set(SUITES[name])) for name in ("ctr23", "tabarena")] == [35, 13]
    server.add(363631, splits_of(3, 10))
    assert len(regbench.load("openml/363631").folds) == 9
    server.asked.clear()
    assert set(frame("table --dataset ctr23 --model mean").dataset) == set(SUITES["ctr23"])
    assert server.asked == []
    cli(offered(cli("table --dataset openml/363631 --model mean")))
    shown = frame("table --dataset tabarena --model mean").dropna(subset="mean")
    assert list(shown.dataset) == ["openml/363631"]


def test_a_users_entry_keeps_the_name_of_a_suite(cli, table, save):
    table()
    save("mine.yaml", "ctr23: {files: [d.csv], target: y}")
    assert len(regbench.load("ctr23", catalogue="mine.yaml").y) == 80


TRAIN, TEST = splits_of(3, 1)[0][0]


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"kind": (1, "Supervised Classification")}, "Name a regression task"),
        ({"procedure": "testontrainingdata"}, "cross-validation or a holdout"),
        ({"splits": [[(TRAIN, [*TEST, TRAIN[0]])]]}, "a row twice"),
        ({"splits": [[(TRAIN, [ROWS])]]}, "a row that its table lacks"),
        ({"splits": [[(TRAIN, [])]]}, "an empty part"),
        ({"table": orchard().assign(y=lambda x: x.y.mask(x.id == 4))}, "without a target"),
        ({"repeats": 2}, "declares 2 repeats, but its splits have 1"),
        ({"splits": [[(TRAIN, TEST[:-1])]]}, "leave rows out"),
        ({"number": 8}, "Unknown task"),
    ],
)
def test_a_task_that_cannot_be_run_is_refused(server, cli, task, message):
    server.add(**{"number": 7, "splits": splits_of(3, 1), **task})
    assert message in cli("run --dataset openml/7 --model mean", expect=2).err


def test_a_bad_download_leaves_nothing_and_a_damaged_copy_is_refused(server, cli):
    server.add(7, splits_of(3, 1))
    whole = server.pages["/table/7"]
    server.pages["/table/7"] = whole[:-50]
    assert "Checksum" in cli("fetch --dataset openml/7", expect=2).err
    server.pages["/table/7"] = whole
    table = Path(cli("fetch --dataset openml/7").out.split()[1].rstrip(","))
    pd.read_parquet(io.BytesIO(table.read_bytes())).assign(a=0.5).to_parquet(table)
    assert "damaged" in cli("run --dataset openml/7 --model mean", expect=2).err


def test_a_bad_reply_is_not_remembered(server, cli):
    server.add(7, splits_of(3, 1))
    server.pages["/splits/7"] = b"<html>Back soon</html>"
    cli("fetch --dataset openml/7", expect=2)
    server.add(7, splits_of(3, 1))
    assert len(regbench.load("openml/7").folds) == 3


@pytest.mark.parametrize("page", ["/task/7", "/splits/7"])
def test_a_server_that_stalls_is_given_up(server, cli, monkeypatch, page):
    server.add(7, splits_of(3, 1))
    server.stalls = page
    monkeypatch.setattr("regbench.data.openml.download.PATIENCE", 0.5)
    assert "timed out" in cli("fetch --dataset openml/7", expect=2).err


def test_other_values_under_one_checksum_make_a_result_stale(server, cli, monkeypatch, tmp_path):
    server.add(7, splits_of(3, 1), form="parquet")
    cli("run --dataset openml/7 --model linear --jobs 1")
    server.pages["/datasets/7.pq"] = orchard().assign(a=lambda x: x.a + 1).to_parquet()
    monkeypatch.setenv("REGBENCH_CACHE", str(tmp_path / "anew"))
    cli("fetch --dataset openml/7")
    assert "stale" in cli("table --model linear").out


def test_only_a_task_has_splits_of_its_own(server, cli):
    server.add(7, splits_of(3, 1))
    both = "run --dataset openml/7,synthetic --model mean"
    assert "synthetic is not an OpenML task" in cli(both, expect=2).err
    assert "synthetic is not an OpenML task" in cli(f"{both} --folds 1", expect=2).err
    cli(f"{both} --protocol kfold:2")
    assert "by its number" in cli("run --dataset openml/abalone --model mean", expect=2).err
