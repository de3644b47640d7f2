"""A model that is added to a paper with bagged rows is told how to get the same advantages."""

import re
import shlex

import pytest

import regbench
from regbench.papers import load_paper

PAPER = """\
name: Survey
title: A survey
protocol: "holdout:2"
datasets: {diabetes: {}}
rows: {mean: {}, linear/bagged: {bag: 2, search: "random:3"}}
tables:
  1: {title: Errors, rows: [mean, linear/bagged]}
"""
ADVICE = re.compile(r"For equal terms, add (.*?) wherever")


def advice(text):
    return ADVICE.findall(" ".join(text.split()))


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "paper.yaml").write_text(PAPER, encoding="utf-8")
    return str(tmp_path / "paper.yaml")


def test_a_single_fit_is_told_the_options_and_they_end_the_note(paper, capsys):
    regbench.run(paper=paper, jobs=1)
    assert not advice(capsys.readouterr().err + regbench.table(paper=paper))

    once = {"paper": paper, "with_model": "cart"}
    regbench.run(jobs=1, **once)
    told = [capsys.readouterr().err, regbench.table(**once), regbench.leaderboard(**once)]
    assert list(map(advice, told)) == 3 * [["--bag 2 --search random:3"]]

    _, bag, _, search = shlex.split(advice(told[0])[0])
    alike = {**once, "bag": int(bag), "search": search}
    regbench.run(jobs=1, **alike)
    text = regbench.table(**alike)
    assert not advice(capsys.readouterr().err + text)
    assert "not run" not in text


def test_a_manuscript_does_not_hold_the_advice(paper, capsys):
    regbench.run(paper=paper, model="mean", with_model="cart", jobs=1, quiet=True)
    assert not advice(
        regbench.table(paper=paper, with_model="cart", format="latex", published=False)
    )
    assert advice(capsys.readouterr().err)


def test_the_terms_of_the_shipped_papers():
    terms = {name: load_paper(name).bagging for name in ("uci", "tabarena", "cgclr")}
    assert terms == {"uci": (5, "random:8"), "tabarena": (8, "grid"), "cgclr": None}
