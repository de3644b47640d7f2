"""What the studies measure, against plain versions, and what they conclude from it."""

from itertools import combinations

import numpy as np
import pytest

from regbench.models.base import Rows
from regbench.models.clusterwise.codebook import CodebookHead
from regbench.models.engine.network import Network, weight_count
from regbench.models.scaling import with_bias
from regbench.scoring.intervals import Estimate
from regbench.studies.anchor_moe import sweep
from regbench.studies.cgclr import diagnostics, least_k, scaling
from regbench.studies.cgclr.separation import least_gap
from regbench.studies.cgclr.stability import spread_and_size
from regbench.studies.findings import TriedClaim
from regbench.studies.published import published


@pytest.fixture
def network():
    rng, widths = np.random.default_rng(0), (2, 5, 4, 3)
    return Network(widths, rng.normal(size=weight_count(widths)), rng.normal(size=(3, 3)))


@pytest.fixture
def X():
    return np.random.default_rng(1).normal(size=(40, 2))


def test_singular_values_are_those_of_the_numerical_jacobian(network, X):
    steps = 1e-7 * np.eye(len(network.weights))
    moved = np.array([Network(network.widths, network.weights + step)(X) for step in steps])
    jacobians = np.moveaxis((moved - network(X)) / 1e-7, 0, -1)
    expected = np.linalg.svd(jacobians, compute_uv=False)[:, ::-1]
    np.testing.assert_allclose(diagnostics.singular_values(network, X), expected, rtol=1e-5)


def test_curvature_is_of_a_rules_own_rows(network, X):
    one_used = Network(network.widths, network.weights, np.array([[0, 0, 0], [0, 0, 1e6]]))
    expected = [2 * np.linalg.svd(X, compute_uv=False)[::-1] ** 2, [0, 0]]
    np.testing.assert_allclose(diagnostics.curvatures(one_used, X), expected)


def test_the_objective_is_the_loss_that_is_trained_on(network, X):
    import torch

    parts = map(torch.tensor, (network(X), with_bias(X), X[:, 0], network.head))
    loss = float(CodebookHead(0.5).torch_loss(*parts))
    assert diagnostics.objective(network, Rows(X, X[:, 0]), 0.5) == pytest.approx(loss)


def test_the_gap_is_the_least_over_all_rows_and_pairs(network, X):
    design = with_bias(X)
    gaps = [abs(x @ (a - b)) for x in design for a, b in combinations(network.head, 2)]
    assert least_gap(design, network.head) == pytest.approx(min(gaps))


def test_spread_is_over_fits_and_then_averaged_over_rows():
    slopes = np.array([[[1.0], [-5]], [[3], [-5]]])
    assert spread_and_size(slopes) == ([pytest.approx(2**0.5 / 2)], [3.5])


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        ([True], "holds"),
        ([True, False], "partly (1 of 2 seeds)"),
        ([False, False], "does not hold (0 of 2 seeds)"),
    ],
)
def test_a_verdict_counts_its_cases(outcomes, verdict):
    assert TriedClaim("It works", outcomes, "seeds").verdict.text == verdict


def test_a_tie_is_an_overlap_and_a_win_is_not_and_a_reduced_rival_gives_no_verdict():
    def contest(reduced=False):
        by_k = {k: Estimate(rmse, 0.1, 20) for k, rmse in {1: 6, 2: 5.3, 3: 4.7, 4: 4.5}.items()}
        return least_k.Contest(Estimate(5, 0.1, 20), reduced, by_k)

    assert (contest().tie, contest().win) == (2, 4)
    tie, win = least_k.claims({"plant": contest(), "bike": contest(), "wine": contest(True)})
    assert (tie.outcomes, win.outcomes) == ([True], [False, True])


def test_the_papers_own_costs_bear_out_its_claims_and_a_slow_codebook_would_not():
    printed = published("scaling", scaling.PrintedScaling)
    seconds, memory = (
        {name: {model: np.mean(v, axis=1) for model, v in each.items()} for name, each in t.items()}
        for t in (printed.seconds, printed.memory)
    )
    assert all(all(claim.outcomes) for claim in scaling.claims(printed.ks, seconds, memory))
    seconds["conduct"]["cgclr"] = seconds["conduct"]["dense-moe"]
    firsts = [claim.outcomes[0] for claim in scaling.claims(printed.ks, seconds, memory)]
    assert firsts == [False, False, True, True]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_sweeps_claims_follow_its_scores(sign):
    best = sweep.Size(2, 2, 2)
    distances = {size: np.abs(np.subtract(size, best)).sum() for size in sweep.SIZES}
    results = {size: sweep.Result(20 + sign * d, 0, d, 0) for size, d in distances.items()}
    outcomes = [each for claim in sweep.claims(results, best) for each in claim.outcomes]
    assert set(outcomes) == {sign == 1}
