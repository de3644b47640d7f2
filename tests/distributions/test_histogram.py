import numpy as np
import pytest
from scipy import integrate, stats

from regbench import Histogram
from regbench.core.errors import ModelError
from regbench.distributions import as_distribution

EDGES = np.array([-2.0, -1.0, 0.5, 1.0, 4.0])
MASSES = np.array([[0.1, 0.4, 0.2, 0.3], [0.5, 0.0, 0.25, 0.25], [0.0, 0.3, 0.7, 0.0]])


@pytest.mark.parametrize("edges", [EDGES, EDGES * [[1], [2], [0.5]]], ids=["shared", "per row"])
@pytest.mark.parametrize("y", [-9.0, -1.0, 0.2, 0.7, 30.0])
def test_scores_equal_scipys_histogram(edges, y):
    ours, targets = as_distribution(Histogram(edges, MASSES), 3), np.full(3, y)
    for row, own in enumerate(np.broadcast_to(edges, (3, 5))):
        theirs = stats.rv_histogram((MASSES[row], own), density=False)
        crps, _ = integrate.quad(
            lambda x, cdf=theirs.cdf: (cdf(x) - (x >= y)) ** 2, -40, 40, points=[y, *own]
        )
        assert ours.crps(targets)[row] == pytest.approx(crps)
        assert ours.logpdf(targets)[row] == pytest.approx(theirs.logpdf(y))
        assert ours.cdf(targets)[row] == pytest.approx(theirs.cdf(y))
        assert ours.mean[row] == pytest.approx(theirs.mean())


@pytest.mark.parametrize("level", [0, 0.025, 0.5, 0.6, 1])
def test_quantiles_invert_the_cdf_past_empty_bins(level):
    histogram = Histogram(EDGES, MASSES)
    np.testing.assert_allclose(histogram.cdf(histogram.quantile(level)), level, atol=1e-12)


def test_both_outer_edges_are_inside():
    histogram = Histogram([0, 1, 3], [[0.5, 0.5]] * 2)
    np.testing.assert_allclose(np.exp(histogram.logpdf(np.array([0.0, 3.0]))), [0.5, 0.25])


@pytest.mark.parametrize(
    ("edges", "probabilities", "fault"),
    [
        ([0, 1, 2], [0.5, 0.5], r"\(rows, bins\)"),
        ([0, 1], [[0.5, 0.5]], "2 bins need edges"),
        ([0, 1, 1], [[0.5, 0.5]], "must rise"),
        ([0, 1, np.inf], [[0.5, 0.5]], "edge is NaN or infinite"),
        ([0, 1, 2], [[np.nan, 0.5]], "probability is NaN"),
        ([0, 1, 2], [[3, 4]], "sum to 1"),
        ([0, 1, 2], [[1.5, -0.5]], "non-negative"),
    ],
)
def test_a_malformed_histogram_is_refused(edges, probabilities, fault):
    with pytest.raises(ModelError, match=fault):
        Histogram(edges, probabilities)
