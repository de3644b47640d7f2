import numpy as np
import pytest

from regbench.models.engine.initialisers import fan_in_uniform, glorot_uniform
from regbench.models.engine.network import Network
from regbench.models.neural.dnn import DNN
from regbench.models.neural.squared_error import SquaredErrorHead


def test_steps_equal_autograd(assert_engines_agree):
    widths = (3, 13, 8, 1)
    weights = fan_in_uniform(widths, np.random.default_rng(0))
    assert_engines_agree(Network(widths, weights, dropout=0.2), SquaredErrorHead())


@pytest.mark.parametrize(
    ("initialiser", "weight_limits", "bias_limits"),
    [(fan_in_uniform, [0.2, 0.1], [0.2, 0.1]), (glorot_uniform, [0.219, 0.1], [0, 0])],
)
def test_starting_weights_fill_the_libraries_ranges(initialiser, weight_limits, bias_limits):
    widths = (25, 100, 500)
    layers = Network(widths, initialiser(widths, np.random.default_rng(0))).layers()
    limits = [[np.abs(part).max() for part in layer] for layer in layers]
    np.testing.assert_allclose(np.transpose(limits), [weight_limits, bias_limits], rtol=0.05)


@pytest.mark.parametrize("engine", ["compiled", "torch"])
def test_learns_an_interaction_and_keeps_the_best_epoch(engine):
    X = np.random.default_rng(0).uniform(-50, 50, (900, 2))
    y = X[:, 0] * X[:, 1] + 7000
    model = DNN(width=32, epochs=60, learning_rate=0.01, engine=engine, random_state=0)
    error = np.mean((model.fit(X[:600], y[:600], X[600:], y[600:]).predict(X[600:]) - y[600:]) ** 2)
    assert error < y.var() / 50
    assert error / y[:600].var() == pytest.approx(min(model.validation_errors_), rel=1e-3)
    assert model.refit_settings()["epochs"] == np.argmin(model.validation_errors_) + 1
