import numpy as np
import pytest

from regbench.models.base import Rows
from regbench.models.engine import kernels
from regbench.models.engine.compiled import CompiledEngine
from regbench.models.engine.network import Schedule


@pytest.fixture
def assert_engines_agree():
    """Checks a head's compiled gradient and error against autograd, over several steps."""
    import torch

    from regbench.models.engine.pytorch import TorchEngine

    class WithCompiledMasks(TorchEngine):
        """Autograd with the dropout masks that the compiled engine draws."""

        counter = 7

        def step(self, rows):
            super().step(rows)
            self.counter += self._start.widths[-1] * len(rows)

        def validation_error(self):
            counter, error = self.counter, super().validation_error()
            self.counter = counter
            return error

        def _drop(self, values, rate):
            mask = np.ones(values.shape[::-1], np.float32)
            kernels.drop(mask.copy(), mask, float(rate), self.counter)
            self.counter += mask.size
            return values * torch.from_numpy(mask.T)

    def check(network, head, **schedule):
        rng = np.random.default_rng(0)
        X = rng.normal(size=(400, network.widths[0]))
        y = np.abs(X[:, 0]) - X[:, 1] + 0.1 * rng.normal(size=400)
        schedule = Schedule(1, 1, batch_size=45, **{"learning_rate": 0.001, **schedule})
        job = (network, head, Rows(X[:100], y[:100]), Rows(X[100:], y[100:]), schedule, 7)
        compiled, plain = CompiledEngine(*job), WithCompiledMasks(*job)
        for rows in 2 * np.split(rng.permutation(100), [45, 90]):
            compiled.step(rows)
            plain.step(rows)
            scale = np.abs(plain.gradient()).max()
            np.testing.assert_allclose(compiled.gradient(), plain.gradient(), 1e-3, 1e-5 * scale)
            assert compiled.validation_error() == pytest.approx(plain.validation_error(), 1e-4)
        moved = np.abs(plain.network().weights - network.weights).max()
        assert moved > 1e-6
        for part in ("weights", "head"):
            ours, theirs = (getattr(engine.network(), part) for engine in (compiled, plain))
            np.testing.assert_allclose(ours, theirs, atol=0.01 * moved)

    return check
