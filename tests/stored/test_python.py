"""A script that imports regbench keeps working. Functions may gain optional keywords."""

from inspect import Parameter, signature

import pytest

import regbench
import regbench.models

MODELS = ["shrunk.py:Shrunk", "linear"]

# Each keyword with its default. They are passed, and not looked for in a signature, because a
# function may gather them.
DATA = {
    "data_dir": None,
    "offline": False,
    "catalogue": None,
    "target": None,
    "drop": (),
    "categorical": (),
    "missing": (),
    "separator": None,
    "decimal": None,
    "encoding": None,
    "sheet": None,
    "header_row": None,
}
CELLS = {
    "paper": None,
    "table": None,
    "params": None,
    "protocol": None,
    "budget": "lean",
    "seed": 0,
    "results": None,
}
STORED = {**CELLS, "metric": None, "target": None, "catalogue": None}
ROWS = {"with_model": None, "label": None, "group": None}
TEXT = {"format": "terminal", "standalone": False, "colour": False}
RUN = {
    **CELLS,
    **DATA,
    "with_model": None,
    "folds": 20,
    "force": False,
    "jobs": None,
    "device": "cpu",
    "scheduler": None,
    "timeout": None,
    "quiet": False,
}
STUDY = {
    **DATA,
    "budget": "lean",
    "folds": 20,
    "seed": 0,
    "out": None,
    "results": None,
    "jobs": None,
    "quiet": False,
}


def both_ways(function, defaults, **given):
    """What a call returns with its defaults left out, and with them spelled out."""
    return function(**given), function(**{**defaults, **given})


@pytest.mark.parametrize(
    ("function", "names"),
    [
        (regbench.run, ["dataset", "model"]),
        (regbench.table, ["dataset", "model"]),
        (regbench.check, ["dataset", "model"]),
        (regbench.compare, ["model", "dataset"]),
        (regbench.export, ["dataset", "model"]),
        (regbench.study, ["name", "dataset", "model"]),
        (regbench.explain, ["dataset", "model"]),
        (regbench.html_report, ["dataset", "model"]),
        (regbench.GaussianMixture, ["weights", "means", "stds"]),
        (regbench.Samples, ["draws"]),
        (regbench.Quantiles, ["levels", "values"]),
    ],
)
def test_arguments_keep_their_order(function, names):
    first = list(signature(function).parameters.values())[: len(names)]
    assert [(each.name, each.kind) for each in first] == [
        (name, Parameter.POSITIONAL_OR_KEYWORD) for name in names
    ]


def test_run(project):
    own_file = {"dataset": "bicycles.csv", "target": "price", "drop": ["serial", "deposit"]}
    short, full = both_ways(regbench.run, RUN, model=MODELS, **own_file)
    assert short.equals(full)
    assert short.groupby("model").rmse.mean()["linear"] == pytest.approx(44.9828517)


def test_run_raises_what_it_did(project):
    with pytest.raises(regbench.UsageError):
        regbench.run("diabetes", "no-such-model")
    (project / "broken.py").write_text(
        "class Broken:\n    def fit(self, X, y): 1 / 0\n    def predict(self, X): ...\n"
    )
    with pytest.raises(regbench.FoldsFailed) as failed:
        regbench.run("diabetes", ["broken.py:Broken", "mean"], folds=1, jobs=1)
    assert len(failed.value.failures) == 1
    assert list(failed.value.scores.model) == ["mean"]


def test_export(project):
    short, full = both_ways(regbench.export, {"dataset": None, "model": None, "results": None})
    assert short.equals(full)
    assert len(short) == 83
    assert len(regbench.export("orchard", "linear", results="results")) == 20


def test_table(project):
    defaults = {**STORED, **ROWS, **TEXT, "published": True, "interval": "paper"}
    short, full = both_ways(regbench.table, defaults, paper="paper.yaml")
    assert short == full
    assert "2.79 ± 0.11" in short


def test_check(project):
    defaults = {**STORED, "against": None, "folds": 20, "tolerance": None}
    short, full = both_ways(regbench.check, defaults, paper="paper.yaml")
    assert short.render() == full.render()
    assert short.passed
    assert len(short.judgements) == 2


def test_compare(project):
    defaults = {**STORED, **TEXT, "label": None, "all_pairs": False, "diagram": None}
    short, full = both_ways(regbench.compare, defaults, model=MODELS, dataset="bicycles.csv")
    assert short == full == regbench.compare(MODELS, "bicycles.csv")
    assert "bicycles.csv:price" in short


def test_report(project):
    for page in both_ways(
        regbench.html_report, {**STORED, **ROWS, "interval": "paper"}, paper="paper.yaml"
    ):
        assert "A made-up paper on shrinkage" in page


def test_study(project):
    given = {"name": "calibration", "dataset": "orchard", "model": "linear"}
    short, full = both_ways(regbench.study, STUDY, **given)
    assert short.tables == full.tables
    assert list(short.figures) == ["curves"]
    assert not (project / "figures").exists()


def test_explain(project):
    defaults = {**DATA, "model": "cgclr", "budget": "lean", "seed": 0, "quiet": False}
    given = {"dataset": "diabetes", "params": {"k": 2, "epochs": 3}}
    short, full = both_ways(regbench.explain, defaults, **given)
    assert type(short.model) is regbench.models.CGCLR
    assert short.model.coef_.tolist() == full.model.coef_.tolist()
