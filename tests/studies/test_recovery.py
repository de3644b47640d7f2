import numpy as np
import pytest

from regbench.data import synthetic
from regbench.models.clusterwise.cgclr import CGCLR
from regbench.models.scaling import with_bias
from regbench.models.specs.cgclr import REFINED
from regbench.studies.cgclr import mixture, surface
from regbench.studies.cgclr.recovery import rules_of


def refined_rules(X, y, **settings):
    return rules_of(CGCLR(k=3, random_state=0, **REFINED, **settings).fit(X, y))


def test_the_refined_model_recovers_the_surface_as_if_it_knew_the_clusters():
    sample = synthetic.sample(0)
    clusters = (sample.rule == rule for rule in range(3))
    known = [np.linalg.lstsq(with_bias(sample.X[rows]), sample.y[rows])[0] for rows in clusters]
    found = refined_rules(sample.X, sample.y)
    np.testing.assert_allclose(found[surface.TRUTH.matched(found)], known, atol=0.05)


def test_the_refined_model_recovers_the_mixture():
    # On one sample of the paper's size, chance alone can take the error past 5%.
    samples = [mixture.MIXTURE.samples(seed)[0] for seed in range(4)]
    X, y = np.vstack([each.X for each in samples]), np.hstack([each.y for each in samples])
    assert mixture.TRUTH.worst(refined_rules(X, y, patience=200)) <= 0.05


def test_rules_are_matched_one_to_one_in_any_order():
    assert surface.TRUTH.worst(synthetic.RULES[[2, 0, 1]] + 0.1) == pytest.approx(0.1)
    assert surface.TRUTH.worst(synthetic.RULES[[0, 0, 1]]) > 1


def test_the_papers_slopes_have_the_errors_that_it_prints():
    recovered = np.array([each.recovered for each in mixture.MIXTURE.components])
    errors = mixture.TRUTH.errors(recovered, mixture.TRUTH.rules)
    assert errors == pytest.approx([0.033, 0.023, 0.020], abs=0.0005)


def test_the_mixture_has_the_papers_sizes_and_noise():
    train, test = mixture.MIXTURE.samples(0)
    rules = mixture.TRUTH.rules[train.rule]
    noise = train.y - np.vecdot(train.X, rules[:, :-1]) - rules[:, -1]
    assert np.bincount(train.rule).tolist() == [100, 200, 300]
    assert noise.std() == pytest.approx(0.1, abs=0.01)
    assert not np.isin(test.X, train.X).any()
