"""The gate notices a cell that the baseline has and the results lack."""

import re

import pytest

import regbench


@pytest.fixture
def failures(store, tmp_path):
    """Today has `linear` on yacht alone."""
    baseline = tmp_path / "baseline"
    store("yacht", "linear", 1.0)
    store("yacht", "linear", 1.0, to=baseline)
    store("boston", "linear", 1.0, to=baseline)
    store("yacht", "cart", 1.0, to=baseline)
    store("yacht", "rf", 1.0, to=baseline, budget="smoke")

    def failures(**options):
        gate = regbench.check(against=baseline, **options)
        assert gate.passed == (not gate.failures)
        return sorted(f"{each.name}: {each.outcome}" for each in gate.failures)

    return failures


@pytest.mark.parametrize(
    ("selection", "missing"),
    [
        ({}, ["cart on yacht", "linear on boston"]),
        ({"dataset": "yacht"}, ["cart on yacht"]),
        ({"dataset": "boston"}, ["linear on boston"]),
        ({"model": "linear"}, ["linear on boston"]),
        ({"model": ["linear", "cart"], "dataset": "yacht"}, ["cart on yacht"]),
        ({"model": "linear", "dataset": "yacht"}, []),
    ],
)
def test_it_is_named_if_it_is_within_the_selection(failures, selection, missing):
    assert failures(**selection) == [f"{name}: missing" for name in missing]


def test_the_command_exits_1_and_offers_to_run_it(failures, cli, tmp_path):
    printed = cli("check --against", tmp_path / "baseline")
    assert printed.status == 1
    assert "rerun: regbench run --dataset yacht --model cart --protocol nested-cv" in printed.out


def test_the_shipped_results_are_not_all_demanded(store, reference):
    store("yacht", "linear", 1.0)
    store("yacht", "linear", 1.0, to=reference)
    store("yacht", "cart", 1.0, to=reference)
    assert regbench.check(against="reference").passed


def test_a_score_whose_definition_has_changed_fails(store, reference):
    """Older results do not count their rows, and one without a density may have been samples."""
    for place in None, reference:
        path = store("yacht", "linear", 1.0, nll=None, to=place)
        path.write_text(re.sub(r'"rows":\d+,"target_mean"', '"target_mean"', path.read_text()))
    (failure,) = regbench.check(against="reference").failures
    assert "the definition of its CRPS has changed" in failure.reason
