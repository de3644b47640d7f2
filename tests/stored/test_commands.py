"""A script that calls the command line keeps working. Commands may gain options."""

import io
import re

import pandas as pd
import pytest

FINDING = ["--data-dir mirror", "--offline", "--catalogue catalogue.yaml"]
READING = [
    *FINDING,
    *("--target price", "--drop serial", "--categorical frame", "--missing ?", "--separator ,"),
    *("--decimal .", "--encoding utf-8", "--sheet 1", "--header-row 1"),
]
CELLS = [
    *("--paper cgclr", "--table 2", "--dataset concrete", "--model cart", "--param max_depth=2"),
    *("--protocol holdout", "--budget paper", "--seed 1", "--results results"),
]
STORED = [*CELLS, "--metric nll", "--target price", "--catalogue catalogue.yaml"]
ROWS = ["--with linear", "--label Ours", "--group Ours"]
OPTIONS = {
    "run": [
        *CELLS,
        *READING,
        *("--with linear", "--folds 2", "--force", "--dry-run", "--jobs 1", "--device cpu"),
        *("--scheduler ADDRESS", "--timeout 1.5"),
    ],
    "table": [
        *STORED,
        *ROWS,
        *("--interval corrected", "--published", "--no-published", "--format latex"),
        *("--standalone", "--out table.tex"),
    ],
    "check": [
        *STORED,
        *("--against reference", "--folds 2", "--tolerance 0.1", "--format json"),
        *("--junit gate.xml", "--out gate.json"),
    ],
    "compare": [
        *STORED,
        *("--label Ours", "--all-pairs", "--diagram ranks.pdf", "--format latex"),
        *("--standalone", "--out pairs.tex"),
    ],
    "export": ["--format json", "--dataset concrete", "--model cart", "--results r", "--out s.csv"],
    "report": [*STORED, *ROWS, "--out page.html", "--interval corrected"],
    "study": [
        *READING,
        *("--dataset concrete", "--model gp", "--budget smoke", "--folds 2", "--seed 1"),
        *("--out figures", "--results results", "--jobs 1"),
    ],
    "explain": [
        *READING,
        *("--dataset concrete", "--model ldt", "--param max_depth=2", "--budget smoke"),
        *("--seed 1", "--heatmap rules.png", "--format csv", "--out rules.csv"),
    ],
    "list": [*FINDING, "--dataset concrete"],
    "fetch": [*FINDING, "--dataset concrete", "--paper cgclr", "--to mirror"],
    "status": ["--results results"],
}

OWN_FILE = "--dataset bicycles.csv --target price --drop serial,deposit"
BOTH_MODELS = "--model shrunk.py:Shrunk --model linear"


@pytest.mark.parametrize("command", OPTIONS)
def test_every_option_is_accepted_and_listed(cli, command):
    listed = re.findall(r"--[\w-]+", cli(f"{command} {' '.join(OPTIONS[command])} --help").out)
    assert {option.split()[0] for option in OPTIONS[command]} <= set(listed)


def test_an_unknown_option_is_refused_even_beside_help(cli):
    """Which is what the test above relies on."""
    cli("run --no-such-option --help", expect=2)


def test_the_version_is_printed(cli):
    assert re.fullmatch(r"regbench \d+\.\d+\S*\n", cli("--version").out)


@pytest.mark.parametrize(
    ("line", "defaults"),
    [
        ("run --dataset housing --model gp --dry-run", "--budget lean --protocol holdout"),
        (f"run {OWN_FILE} {BOTH_MODELS} --dry-run", "--seed 0 --protocol nested-cv"),
        ("run --dataset diabetes --model linear --dry-run", "--folds 20"),
        (
            "table --paper cgclr",
            "--budget lean --seed 0 --interval paper --published --format terminal",
        ),
        (f"table --dataset bicycles.csv {BOTH_MODELS}", "--metric rmse --protocol nested-cv"),
        ("check --paper paper.yaml", "--budget lean --seed 0 --folds 20 --format terminal"),
        (
            "compare --model cgclr,cart,rf",
            "--metric rmse --budget lean --seed 0 --format terminal",
        ),
        ("export", "--format csv"),
        ("explain --dataset diabetes --model mlr --param k=2", "--seed 0 --budget lean"),
        ("explain --dataset diabetes --budget smoke", "--model cgclr --format terminal"),
        ("list models", "--dataset concrete"),
    ],
)
def test_leaving_an_option_out_means_what_it_did(cli, project, line, defaults):
    assert cli(line).out == cli(f"{line} {defaults}").out != ""


def test_files_go_where_they_did(cli, project, monkeypatch):
    monkeypatch.delenv("REGBENCH_RESULTS")
    cli("run --dataset diabetes --model linear --folds 1 --jobs 1")
    assert len(list(project.glob("results/local/diabetes/linear/nested-cv-paper-*.json"))) == 1
    assert list(pd.read_csv(io.StringIO(cli("export").out)).device) == ["cpu"]

    cli("report --paper paper.yaml --results results")
    assert "Least squares" in (project / "report.html").read_text(encoding="utf-8")
    cli("study calibration --dataset orchard --model linear --results results")
    assert (project / "figures" / "calibration.md").is_file()


@pytest.mark.parametrize(
    ("line", "option", "values"),
    [
        ("run --dataset diabetes --model cart --dry-run", "--budget", "paper lean smoke"),
        ("run --dataset diabetes --model cart --dry-run", "--protocol", "nested-cv holdout"),
        ("table --dataset orchard", "--metric", "rmse nll nll_z crps"),
        ("table --paper paper.yaml", "--interval", "paper corrected"),
        ("table --paper paper.yaml", "--format", "terminal markdown latex csv json"),
        (f"compare {BOTH_MODELS}", "--format", "terminal markdown latex csv json"),
        ("check --paper paper.yaml", "--format", "terminal markdown csv json"),
        ("export", "--format", "csv json"),
        ("list", "", "datasets models papers studies"),
    ],
)
def test_every_choice_is_still_offered(cli, project, line, option, values):
    for value in values.split():
        assert cli(f"{line} {option} {value}").out
