"""The Node-GA2M estimator and its training schedule."""

from collections import deque
from collections.abc import Iterator
from math import inf

import numpy as np
import torch
from sklearn.preprocessing import QuantileTransformer
from torch import Tensor

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.models.base import Regressor, Rows, estimator, hold_out, integer_seed
from regbench.models.neural.node_ga2m.forest import Forest, plant
from regbench.models.neural.node_ga2m.qhadam import QHAdam
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, Fraction, Positive, Seed, Share, Whole

_QUANTILES, _QUANTILE_NOISE = 2000, 1e-3
_FINAL_TEMPERATURE = 0.01
_RATE_CUT, _LEAST_RATE = 0.2, 1e-6
_SNAPSHOTS = 5
_BLOCK = 1024
"""The number of rows that are predicted at a time."""

Batch = tuple[Tensor, Tensor]
"""Features, with rows along the last axis, and their targets."""


@estimator
class NodeGA2M(Regressor):
    """A sum of functions of one or two features, learned as layers of soft oblivious trees.

    Chang, Caruana and Goldenberg, "NODE-GAM", ICLR 2022, with the defaults of their `nodegam`
    0.3.0 regressor. Each tree has depth 3. Its two inputs start as soft mixtures of features
    and cool to one feature each. Unlike the package, it learns the quantile transform of the
    features from the training rows alone.

    Parameters
    ----------
    layers, trees : layers, and trees in each.
    column_share : the share of the features that a tree may choose from; two at least.
    dropout : on the weights of the trees' outputs.
    learning_rate, batch_size : QHAdam's step size before any cut, and the rows in each step.
    epochs : the limit on training. Like the other lengths it counts steps of one batch, as the
        package does, which are whole passes only up to `batch_size` rows.
    patience : steps without a better validation error, after annealing, that end training.
    rate_patience : such steps after which the learning rate is cut to a fifth.
    rate_cuts : the steps at which to cut it when there are no validation rows.
    anneal_steps, warmup_steps : for the selectors to cool, and for the rate to rise.
    snapshot_steps : steps between snapshots. The model is the mean of five in a row.
    validation_fraction : rows held out when `fit` is given none; 0 trains for all the steps.
    random_state : seeds the held-out rows, the starting trees, the batches and all noise.
    device : where to train, such as "cuda". The fitted model predicts on the CPU.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import NodeGA2M
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = NodeGA2M(trees=10, epochs=20, anneal_steps=10, random_state=0).fit(X, y)
    >>> model.predict(X[:3]).shape
    (3,)
    """

    layers: Count = 2
    trees: Count = 200
    column_share: Share = 0.5
    dropout: Fraction = 0.3
    learning_rate: Positive = 0.01
    batch_size: Count = 2048
    epochs: Count = 20_000
    patience: Whole = 2000
    rate_patience: Count = 600
    rate_cuts: list[Count] | None = None
    anneal_steps: Whole = 2000
    warmup_steps: Count = 100
    snapshot_steps: Count = 100
    validation_fraction: Fraction = 0.15
    random_state: Seed = None
    device: str = "cpu"

    def refit_settings(self) -> Settings:
        cuts = [step for step in self.rate_cuts_ if step < self.best_step_]
        return {"epochs": self.best_step_, "rate_cuts": cuts, "validation_fraction": 0.0}

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        rng = np.random.default_rng(integer_seed(self.random_state))
        train, validation = hold_out(train, validation, self.validation_fraction, rng)
        self.scaler_ = Scaler.of(*train)
        jittered = rng.normal(self.scaler_.features(train.X), _QUANTILE_NOISE)
        self.quantiles_ = QuantileTransformer(
            n_quantiles=min(_QUANTILES, len(jittered)), output_distribution="normal", subsample=None
        )
        self.quantiles_.set_output(transform="default").fit(jittered)
        x, y = self._batch(train)
        sample = x[:, rng.permutation(len(y))[: 2 * self.batch_size]]
        forest = plant(sample, self.layers, self.trees, self.column_share, rng)
        held = None if validation is None else self._batch(validation)
        self.forest_ = self._train(forest, (x, y), held, rng).for_prediction()

    def _train(
        self, forest: Forest, train: Batch, validation: Batch | None, rng: np.random.Generator
    ) -> Forest:
        optimiser = QHAdam(forest.parameters)
        snapshots: deque[list[Tensor]] = deque(maxlen=_SNAPSHOTS)
        best, least_error, self.best_step_ = forest, inf, 0
        self.rate_cuts_ = list(self.rate_cuts or []) if validation is None else []
        batches = _batches(*train, self.batch_size, rng)
        for step, (x, y) in zip(range(1, self.epochs + 1), batches, strict=False):
            if step <= self.anneal_steps + 1:
                wiring = forest.wiring(self._temperature(step))
            kept = rng.random(forest.weights.shape) >= self.dropout
            prediction = forest.predict(x, wiring, x.new_tensor(kept / (1 - self.dropout)))
            torch.autograd.backward(torch.nn.functional.mse_loss(prediction, y))
            optimiser.step(self._rate(step))

            if step % self.snapshot_steps == 0 or step == self.epochs:
                snapshots.append([each.detach().clone() for each in forest.parameters])
                average = forest.averaged(snapshots)
                error = inf if validation is None else _mean_squared_error(average, *validation)
                if error < least_error or least_error == inf:
                    best, least_error, self.best_step_ = average, error, step
            if validation is not None and snapshots:
                progress = max(self.anneal_steps, self.best_step_)
                if step > progress + self.patience:
                    break
                if step > max([progress, *self.rate_cuts_]) + self.rate_patience:
                    self.rate_cuts_.append(step)
        return best

    def _temperature(self, step: int) -> float:
        if step > self.anneal_steps:
            return 0.0
        return float(_FINAL_TEMPERATURE ** ((step - 1) / self.anneal_steps))

    def _rate(self, step: int) -> float:
        cuts = sum(cut < step for cut in self.rate_cuts_)
        rate = max(self.learning_rate * _RATE_CUT**cuts, min(self.learning_rate, _LEAST_RATE))
        return rate * min(1, step / self.warmup_steps)

    def _predict(self, X: Floats) -> Floats:
        x = torch.from_numpy(self._normal_scores(X))
        return self.scaler_.original(_predictions(self.forest_, x).numpy())

    def _normal_scores(self, X: Floats) -> Floats:
        return np.ascontiguousarray(self.quantiles_.transform(self.scaler_.features(X)).T)

    def _batch(self, rows: Rows) -> Batch:
        x = torch.tensor(self._normal_scores(rows.X), dtype=torch.float32, device=self.device)
        return x, x.new_tensor(self.scaler_.target(rows.y))


def _batches(x: Tensor, y: Tensor, size: int, rng: np.random.Generator) -> Iterator[Batch]:
    """Yield batches without end, reshuffling for each pass. A short last batch is kept."""
    while len(y) <= size:
        yield x, y
    while True:
        for rows in torch.split(torch.as_tensor(rng.permutation(len(y)), device=y.device), size):
            yield x[:, rows], y[rows]


def _predictions(forest: Forest, x: Tensor) -> Tensor:
    wiring = forest.wiring(0)
    return torch.cat([forest.predict(block, wiring) for block in torch.split(x, _BLOCK, dim=1)])


def _mean_squared_error(forest: Forest, x: Tensor, y: Tensor) -> float:
    return float(torch.nn.functional.mse_loss(_predictions(forest, x), y))
