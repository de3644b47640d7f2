"""Gaussian process regression."""

from collections.abc import Callable
from functools import partial
from math import log

import numpy as np
import torch
from scipy.optimize import minimize
from sklearn.cluster import kmeans_plusplus
from torch import Tensor

from regbench.core.arrays import Floats
from regbench.core.mixture import GaussianMixture
from regbench.models.base import ProbabilisticRegressor, Rows, estimator, integer_seed
from regbench.models.probabilistic.gp_inference import Exact, Kernel, Sparse, blocks
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, Seed, Share

# On standardised rows. The limits keep the covariance factorisable in float64.
_LONGEST = log(1e3)
_SIGNAL_RANGE = log(1e-4), log(1e3)
_NOISE_RANGE = log(1e-6), log(10)
_PILOT_ROWS = 500


@estimator
class GaussianProcess(ProbabilisticRegressor):
    """A Gaussian process (Rasmussen and Williams 2006) with a length scale per feature.

    The kernel is a squared exponential plus noise, and L-BFGS-B maximises the marginal likelihood
    over their logarithms. The predicted spread includes the noise.

    Above `max_exact_rows` it maximises Titsias's (2009) bound instead. An exact fit to 500 rows
    gives the starting kernel, in whose metric k-means++ picks the inducing points; unlike
    Titsias's, they then stay where they are.

    Parameters
    ----------
    max_exact_rows : Exact inference takes time in the cube of the rows, and memory in the square.
    inducing_points : How many to use above that size.
    min_length : The shortest length scale, in standard deviations of its feature.
    max_iter : The most steps of the optimiser.
    device : Where to fit. The fitted model predicts on the CPU.
    random_state : Seeds the choice of inducing points. An exact fit draws nothing.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import GaussianProcess
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = GaussianProcess(max_iter=5).fit(X, y)
    >>> mean, std = model.predict(X[:3], return_std=True)
    >>> mean.shape, std.shape
    ((3,), (3,))
    """

    max_exact_rows: Count = 2000
    inducing_points: Count = 1000
    min_length: Share = 0.01
    max_iter: Count = 100
    device: str = "cpu"
    random_state: Seed = None

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        self.scaler_ = Scaler.of(*train)
        features, targets = train.scaled(self.scaler_)
        rows, columns = features.shape
        X, y = self._tensor(features), self._tensor(targets)
        logs = np.log([columns**0.5] * columns + [1.0, 0.1])
        infer: Callable[[Kernel], Exact | Sparse]
        if rows <= self.max_exact_rows:
            infer = partial(Exact, X, y)
        else:
            rng = np.random.default_rng(integer_seed(self.random_state))
            pilot = rng.permutation(rows)[:_PILOT_ROWS].tolist()
            logs = self._maximise(partial(Exact, X[pilot], y[pilot]), logs, len(pilot))
            _, chosen = kmeans_plusplus(
                features / np.exp(logs[:-2]),
                min(self.inducing_points, rows),
                random_state=int(rng.integers(2**31 - 1)),
            )
            infer = partial(Sparse, X, y, self._tensor(features[chosen]))
        self.log_kernel_ = self._maximise(infer, logs, rows)
        posterior = infer(Kernel.from_logs(self._tensor(self.log_kernel_))).posterior()
        self.points_, self.weights_, self.root_ = (each.cpu().numpy() for each in posterior)

    def _maximise(
        self, infer: Callable[[Kernel], Exact | Sparse], start: Floats, rows: int
    ) -> Floats:
        def loss_per_row(logs: Floats) -> tuple[float, Floats]:
            inference = infer(Kernel.from_logs(self._tensor(logs)))
            return float(inference.loss) / rows, inference.gradient().cpu().numpy() / rows

        lengths = [(log(self.min_length), _LONGEST)] * (len(start) - 2)
        result = minimize(
            loss_per_row,
            start,
            jac=True,
            method="L-BFGS-B",
            bounds=[*lengths, _SIGNAL_RANGE, _NOISE_RANGE],
            options={"maxiter": self.max_iter, "maxcor": 30, "ftol": 1e-6},
        )
        self.n_iter_ = int(result.nit)
        return np.asarray(result.x)

    def _distribution(self, X: Floats) -> GaussianMixture:
        kernel = Kernel.from_logs(torch.tensor(self.log_kernel_, device="cpu"))
        points = torch.tensor(self.points_, device="cpu")
        means, explained = [], []
        for block in blocks(torch.from_numpy(self.scaler_.features(X))):
            covariances = kernel(block, points).numpy()
            means.append(covariances @ self.weights_)
            explained.append(np.sum((covariances @ self.root_.T) ** 2, axis=1))
        latent = np.maximum(float(kernel.signal) - np.concatenate(explained), 0)
        std = np.sqrt(latent + float(kernel.noise))
        return self.scaler_.original_mixture(GaussianMixture.normal(np.concatenate(means), std))

    def _tensor(self, values: Floats) -> Tensor:
        return torch.tensor(values, device=self.device)
