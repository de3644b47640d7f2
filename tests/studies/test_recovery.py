import numpy as np
import pytest

from regbench.data import synthetic
from regbench.models.clusterwise.cgclr import CGCLR
from regbench.models.specs.cgclr import REFINED
from regbench.studies.cgclr import mixture, surface
from regbench.studies.cgclr.recovery import rules_of


def refined_rules(sample):
    return rules_of(CGCLR(k=3, random_state=0, **REFINED).fit(sample.X, sample.y))


def test_the_refined_model_recovers_the_surface():
    assert surface.TRUTH.worst(refined_rules(synthetic.sample(0))) <= 0.15


def test_the_refined_model_recovers_the_mixture():
    assert mixture.TRUTH.worst(refined_rules(mixture.MIXTURE.samples(0)[0])) <= 0.05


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
