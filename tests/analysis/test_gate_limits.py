"""The gate cannot be talked round."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

import regbench

SCORES = st.lists(st.floats(1e-3, 1e3), min_size=20, max_size=20).map(np.array)
NOISY = np.resize([0.4, 1.5, 0.6, 1.3, 1.2], 20)


@seed(0)
@settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(
    earlier=SCORES,
    shape=SCORES,
    rise=st.floats(0.0901, 0.2) | st.floats(0.2, 100),
    folds=st.integers(1, 20),
    protocol=st.sampled_from(["holdout", "nested-cv"]),
    allow_better=st.booleans(),
)
def test_no_rise_of_over_9_per_cent_passes(
    store, reference, earlier, shape, rise, folds, protocol, allow_better
):
    """Any scores at all, scaled so that their mean has risen by `rise`."""
    ours = shape * (1 + rise) * earlier[:folds].mean() / shape[:folds].mean()
    store("yacht", "linear", earlier, protocol=protocol, to=reference)
    store("yacht", "linear", ours, protocol=protocol)
    gate = regbench.check(
        against="reference",
        metric="rmse",
        protocol=protocol,
        folds=folds,
        allow_better=allow_better,
    )
    assert ([each.outcome for each in gate.judgements], gate.passed) == (["worse"], False)


@pytest.mark.parametrize(("factor", "status"), [(1.08, 0), (1.1, 1), (1.65, 1)])
def test_noise_excuses_three_times_the_tolerance_at_most(store, reference, cli, factor, status):
    store("yacht", "linear", NOISY, protocol="holdout", to=reference)
    store("yacht", "linear", factor * np.roll(NOISY, 1), protocol="holdout")
    done = cli("check --against reference --folds 5")
    assert (done.status, "more folds would settle it" in done.out) == (status, status == 1)


def test_an_improvement_passes_only_when_it_is_allowed(store, reference, cli):
    store("concrete", "cart", 9.6, to=reference)
    store("concrete", "cart", 7.0)
    for against in "--against reference", "--paper cgclr --dataset concrete --model cart":
        assert [cli(f"check {against} {x}").status for x in ("", "--allow-better")] == [1, 0]


def test_a_directory_against_itself_fails_also_in_junit(store, results, cli, tmp_path):
    store("yacht", "cart", 1.0)
    done = cli("check --junit", tmp_path / "gate.xml", "--against", results)
    assert (done.status, "none of 3 cells could be judged" in done.out) == (1, True)
    assert "<failure" in (tmp_path / "gate.xml").read_text()
    assert "<skipped" in (tmp_path / "gate.xml").read_text()


def test_a_named_dataset_cannot_go_unjudged(store, reference, cli):
    store("yacht", "cart", 1.0, to=reference)
    store("yacht", "cart", 1.0)
    assert cli("check --against reference --dataset yacht,boston").status == 2
    assert cli("check --against reference --dataset yacht,boston --model cart").status == 1


def test_a_tolerance_never_widens_the_margin_around_a_published_figure(store, cli):
    store("concrete", "cart", 10.5)
    assert cli("check --paper cgclr --dataset concrete --model cart --tolerance 0.5").status == 1


@pytest.mark.parametrize(
    "other", [{"settings": {"max_depth": 2}}, {"budget": "smoke"}, {"seed": 1}]
)
def test_the_baseline_must_be_of_the_same_cell(store, reference, cli, other):
    store("yacht", "cart", 1.0, to=reference, **other)
    store("yacht", "cart", 1.0)
    done = cli("check --against reference")
    assert (done.status, "no earlier result" in done.out) == (1, True)


def test_with_no_selection_every_seed_is_judged(store, reference, cli):
    for number, ours in (0, 1.0), (3, 1.2):
        store("yacht", "cart", 1.0, seed=number, to=reference)
        store("yacht", "cart", ours, seed=number)
    assert [each.score.seeds for each in regbench.check(against="reference").failures] == [[3]] * 2
