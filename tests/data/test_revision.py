"""A new reader makes stale the results whose tables it reads differently, and no others."""

import json
from dataclasses import replace

import numpy as np
import pytest

from regbench.api.run import plan
from regbench.core.digests import digest
from regbench.core.records import FoldResult, Scores
from regbench.data.readers import revision
from regbench.request.options.commands import RunOptions
from regbench.results.likeness import same_rows
from regbench.results.lookup import Results
from regbench.results.store import Store

from .saving import rows_of, workbook

SCORES = {"main": Scores(1.0, 1.0, 1.0, 1.0, (0.5,) * 3, (1.0,) * 3, (1,) * 20, True)}


@pytest.fixture
def project(tmp_path):
    """Stores made-up folds of `mean` on a file, as `run` would."""

    class Project:
        file, store = tmp_path / "houses", Store(tmp_path / "results")

        def job(self, protocol="kfold:5"):
            where = {"protocol": protocol, "results": self.store.directory, "quiet": True}
            return plan(RunOptions(f"{self.file}:price", "mean", **where)).jobs[0]

        def add_fold(self, protocol="kfold:5"):
            job = self.job(protocol)
            self.store.save(job.cell_result, FoldResult(job.folds[0], SCORES))

        def backdate(self, version, altered=False):
            (path,) = self.store.paths()
            document = json.loads(path.read_text())
            fingerprint = document["fingerprint"]
            del fingerprint["parsed"], document["origin"]["reader"]
            if version == 1:
                del document["folds"][0]["imports"]
            else:
                document["origin"] |= {"reader": "2", "altered by": "2" if altered else "1"}
            if altered:
                fingerprint["dataset"] = digest([fingerprint["dataset"], 2])
            path.write_text(json.dumps({**document, "format": version}))

        @property
        def lookup(self):
            return Results(self.store.directory).lookups[0]

    return Project()


def test_a_new_reader_compares_the_values(project, houses, monkeypatch):
    houses.to_csv(project.file, index=False)
    project.add_fold()
    monkeypatch.setattr(revision, "REVISION", revision.REVISION + 1)
    assert project.lookup.state == "partial"
    assert project.job().folds == (1, 2, 3, 4)

    monkeypatch.setattr("regbench.data.readers.numbers.parse", lambda n, _: n.values.round())
    assert project.lookup.reasons == ("the dataset's values changed",)
    assert project.job().folds == (0, 1, 2, 3, 4)


def test_the_same_reader_does_not_read_the_table_again(project, houses, monkeypatch):
    houses.to_csv(project.file, index=False)
    project.add_fold()
    monkeypatch.delattr("regbench.data.table_dataset.read_dataset")
    assert project.lookup.state == "partial"


@pytest.mark.parametrize(("version", "altered"), [(1, False), (2, False), (2, True)])
def test_an_older_result_stays_current_and_gains_folds(project, houses, version, altered):
    houses.to_csv(project.file, index=False)
    project.add_fold()
    new = project.lookup.cell_result
    project.backdate(version, altered)
    assert project.lookup.state == "partial"
    assert same_rows(project.lookup.cell_result, new)
    assert not same_rows(replace(new, fingerprint=replace(new.fingerprint, parsed="other")), new)
    project.add_fold()
    assert (project.lookup.state, list(project.lookup.cell_result.folds)) == ("partial", [0, 1])


@pytest.mark.parametrize(("last", "state"), [("P9", "partial"), ("p1", "stale")])
def test_an_older_result_is_stale_if_its_groups_were_parted(project, houses, last, state):
    who = np.resize([*(f"P{i}" for i in range(9)), last], 30)
    houses.assign(who=who).to_csv(project.file, index=False)
    project.add_fold("group:who")
    project.backdate(2)
    assert project.lookup.state == state
    assert len(project.job("group:who").folds) == (5 if state == "stale" else 4)


@pytest.mark.parametrize(("version", "state"), [(1, "stale"), (2, "partial")])
def test_the_first_reader_did_not_know_merged_cells(project, houses, version, state):
    project.file.write_bytes(workbook(["B2:B4"], sales=rows_of(houses)))
    project.add_fold()
    project.backdate(version)
    assert project.lookup.state == state
