"""The DC regression estimator: its stopping rule and its limits."""

from collections.abc import Callable, Iterator
from math import inf, isqrt
from typing import Literal

import numpy as np
import psutil
import torch
from torch import Tensor

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.core.errors import ModelError
from regbench.models import pruning
from regbench.models.base import Regressor, Rows, estimator, hold_out, integer_seed
from regbench.models.clusterwise.dc import sparse
from regbench.models.clusterwise.dc.admm import Planes, iterate
from regbench.models.cuda import new_stream, on_stream, runs_kernels, wait_for_stream
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, Fraction, Positive, Seed, Whole

_BYTES_PER_PAIR = 8
"""The memory for each pair of rows: a float32 for each of the two parts."""
_USABLE_MEMORY = 0.8
_MOST_GPU_FEATURES = 128
"""The most that fit the registers of the sparse form's GPU kernels."""


@estimator
class DCRegressor(Regressor):
    """The difference of two convex functions, each a maximum of one plane per training row.

    Siahkamari, Gangrade, Kulis and Saligrama, "Piecewise Linear Regression via a Difference of
    Convex Functions", ICML 2020, solved by the two-block ADMM of Siahkamari et al., ICML 2022.
    It minimises the sum of squared errors plus `penalty` times the sum, over parts and features,
    of the steepest slope. Time and memory grow as the square of the rows.

    Parameters
    ----------
    penalty : the papers' lambda.
    rho : the ADMM's weight on broken constraints.
    duals : "dense" gives the iterates of the authors' code, with the pairwise state in float32.
        "sparse" follows them closely and is several times as fast: it updates only the pairs of
        rows whose constraint is nearly tight. A GPU takes the dense form above 128 features.
    iterations : the limit on them.
    patience : iterations without a better validation error that end the fit.
    score_every : iterations between looks at the validation rows.
    max_rows : fit on a random sample of so many rows, where there are more.
    validation_fraction : rows held out when `fit` is given none; 0 runs all the iterations.
    random_state : seeds the held-out rows and the sample of `max_rows`.
    device : where to fit, such as "cuda". The fitted model predicts on the CPU.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import DCRegressor
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = DCRegressor(iterations=50, max_rows=100, random_state=0).fit(X, y)
    >>> model.predict(X[:3]).shape
    (3,)
    """

    penalty: Positive = 1.0
    rho: Positive = 0.01
    duals: Literal["sparse", "dense"] = "sparse"
    iterations: Count = 10_000
    patience: Whole = 1000
    score_every: Count = 10
    max_rows: Count | None = None
    validation_fraction: Fraction = 0.2
    random_state: Seed = None
    device: str = "cpu"

    def refit_settings(self) -> Settings:
        return {"iterations": self.best_iteration_, "validation_fraction": 0.0}

    @torch.inference_mode()
    def _fit(self, train: Rows, validation: Rows | None) -> None:
        rng = np.random.default_rng(integer_seed(self.random_state))
        train, validation = hold_out(train, validation, self.validation_fraction, rng)
        if self.max_rows is not None and len(train.y) > self.max_rows:
            train = train.take(rng.permutation(len(train.y))[: self.max_rows])
        _check_memory(len(train.y), torch.device(self.device))
        self.scaler_ = Scaler.of(*train)
        with on_stream(new_stream(torch.device(self.device))):  # Beside other fits.
            held = None if validation is None else self._tensors(validation)
            best = self._best_planes(*self._tensors(train), held)
            self.offsets_, self.slopes_ = (each.cpu().numpy() for each in best)

    def _best_planes(self, x: Tensor, y: Tensor, held: tuple[Tensor, Tensor] | None) -> Planes:
        iterates, predict = self._solver(x, y)
        least_error, self.best_iteration_ = inf, 0
        for iteration, planes in zip(range(1, self.iterations + 1), iterates, strict=False):
            if iteration % self.score_every and iteration < self.iterations:
                continue
            distance = inf if held is None else predict(planes, held[0]).dist(held[1])
            wait_for_stream(x.device)
            error = float(distance)
            if error < least_error or least_error == inf:
                best = Planes(*(each.clone() for each in planes))
                least_error, self.best_iteration_ = error, iteration
            patient = iteration <= self.best_iteration_ + self.patience
            if not (patient and pruning.report(error, self.score_every)):
                break
        return best

    def _solver(
        self, x: Tensor, y: Tensor
    ) -> tuple[Iterator[Planes], Callable[[Planes, Tensor], Tensor]]:
        """Return the iterates, and the function that predicts the validation rows from them."""
        problem = x, y, self.penalty, self.rho
        if self.duals == "sparse" and x.is_cpu:
            return sparse.iterate_sparse(*problem), sparse.quick_difference
        if self.duals == "sparse" and runs_kernels(self.device) and len(x) <= _MOST_GPU_FEATURES:
            from regbench.models.clusterwise.dc import gpu

            return gpu.iterate_sparse(*problem), gpu.quick_difference
        return iterate(*problem, compiled=x.is_cpu), Planes.difference

    def _predict(self, X: Floats) -> Floats:
        planes = Planes(torch.tensor(self.offsets_), torch.tensor(self.slopes_))
        x = torch.from_numpy(self.scaler_.features(X).T)
        return self.scaler_.original(planes.difference(x).numpy())

    def _tensors(self, rows: Rows) -> tuple[Tensor, Tensor]:
        X, y = rows.scaled(self.scaler_)
        x = torch.tensor(X.T, device=self.device).contiguous()
        return x, x.new_tensor(y)


def _check_memory(rows: int, device: torch.device) -> None:
    on_gpu = device.type == "cuda"
    if on_gpu:
        torch.cuda.empty_cache()  # An earlier fit's memory would count as taken.
    free = torch.cuda.mem_get_info(device)[0] if on_gpu else psutil.virtual_memory().available
    most = isqrt(int(_USABLE_MEMORY * free) // _BYTES_PER_PAIR)
    if rows > most:
        raise ModelError(
            f"DC regression on {rows:,} rows needs {_BYTES_PER_PAIR * rows**2 / 1e9:.1f} GB, and "
            f"the {device} has {free / 1e9:.1f} GB free. Fit a sample with --param max_rows={most} "
            "or fewer."
        )
