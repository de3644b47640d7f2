"""TabPFN and TabICL: transformers that take the training rows as their context."""

import warnings
from abc import abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import torch

from regbench.core.arrays import Floats
from regbench.core.empirical import FINE_LEVELS, Quantiles
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Prediction
from regbench.distributions.tailed_histogram import TailedHistogram
from regbench.models.base import DistributionRegressor, Rows, estimator, integer_seed
from regbench.models.categories import CategoryRegressor, teaches_nothing
from regbench.models.checkpoints import TABICL_V2, TABPFN_V2
from regbench.models.extras import TABICL, TABPFN
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, Seed

_BLOCK = 2_000
"""The rows that TabPFN predicts at once. Each view of a row has thousands of bins."""


class PretrainedRegressor(DistributionRegressor, CategoryRegressor):
    """The base of the pretrained models. They work in float32, so the target is standardised."""

    max_rows: int
    random_state: Seed

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        seed = integer_seed(self.random_state)
        if len(train.y) > self.max_rows:
            order = np.random.default_rng(seed).permutation(len(train.y))
            train = train.take(order[: self.max_rows])
        self.scaler_, self.network_ = self._scaler(train), None
        if not teaches_nothing(train):
            x, z = train.scaled(self.scaler_)
            with warnings.catch_warnings(action="ignore"):  # That a CPU is slow, at every fit.
                self.network_ = self._network(seed).fit(self._table(x), z)

    def _forecast(self, X: Floats) -> Prediction:
        if self.network_ is None:
            mean = np.full(len(X), self.scaler_.y_mean)
            return Prediction(mean, GaussianMixture.normal(mean, self.scaler_.y_std))
        return self._ask(self.network_, self._table(self.scaler_.features(X)))

    def _table(self, x: Floats) -> Any:
        """Mark the categories by their dtype, which both packages read."""
        if not self.labels_:
            return x
        dtypes = {n: pd.CategoricalDtype(range(len(each))) for n, each in self.labels_.items()}
        return pd.DataFrame(x).astype(dtypes)

    def _original(self, values: Any) -> Floats:
        return self.scaler_.original(np.asarray(values, np.float64))

    @abstractmethod
    def _network(self, seed: int) -> Any: ...

    @abstractmethod
    def _ask(self, network: Any, x: Any) -> Prediction: ...


@estimator
class TabPFN(PretrainedRegressor):
    """TabPFN version 2 (Hollmann et al. 2025), which predicts a histogram with half-normal tails.

    Built with PriorLabs-TabPFN. It has been tested only on tiny checkpoints with random weights.

    Parameters
    ----------
    members : The views of the table that are averaged.
    max_rows : A larger table is sampled. The default is the most that it was trained for.
    weights : A checkpoint's path. None is version 2's, which must be in Hugging Face's cache.
    device : Where to predict, such as "cuda".
    random_state : Seeds the sample and the views.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import TabPFN
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = TabPFN(members=1, random_state=0).fit(X, y)
    >>> model.predict_distribution(X[:3]).logpdf(y[:3]).shape
    (3,)
    """

    members: Count = 8
    max_rows: Count = 10_000
    weights: str | None = None
    device: str = "cpu"
    random_state: Seed = None

    def _scaler(self, train: Rows) -> Scaler:
        """Leave the features unscaled, as its authors advise: it has transforms of its own."""
        columns = train.X.shape[1]
        return replace(super()._scaler(train), x_mean=np.zeros(columns), x_std=np.ones(columns))

    def _network(self, seed: int) -> Any:
        return TABPFN.load().TabPFNRegressor.create_default_for_version(
            TABPFN.load("constants").ModelVersion.V2,
            model_path=TABPFN_V2.find(self.weights),
            n_estimators=self.members,
            ignore_pretraining_limits=True,  # Or a CPU would take only 1,000 rows.
            inference_precision=torch.float32,  # Its default depends on the processor.
            device=self.device,
            random_state=seed,
        )

    def _ask(self, network: Any, x: Any) -> Prediction:
        means, probabilities = [], []
        for start in range(0, len(x), _BLOCK):
            answer = network.predict(x[start : start + _BLOCK], output_type="full")
            means.append(self._original(answer["mean"]))
            probabilities.append(answer["logits"].cpu().double().softmax(dim=-1).numpy())
        edges = self._original(answer["criterion"].borders.cpu().numpy())
        return Prediction(np.concatenate(means), TailedHistogram(edges, np.vstack(probabilities)))


@estimator
class TabICL(PretrainedRegressor):
    """TabICL version 2 (Qu et al.), which predicts quantiles and has no public density.

    It has been tested only on tiny checkpoints with random weights.

    Parameters
    ----------
    members : The views of the table that are averaged.
    max_rows : A larger table is sampled. The default is the most that it was trained for.
    weights : A checkpoint's path. None is version 2's, which must be in Hugging Face's cache.
    device : Where to predict, such as "cuda".
    n_jobs : The threads to use.
    random_state : Seeds the sample and the views.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import TabICL
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = TabICL(members=1, random_state=0).fit(X, y)
    >>> model.predict_distribution(X[:3]).quantile(0.9).shape
    (3,)
    """

    members: Count = 8
    max_rows: Count = 48_000
    weights: str | None = None
    device: str = "cpu"
    n_jobs: Count = 1
    random_state: Seed = None

    def _network(self, seed: int) -> Any:
        return TABICL.load().TabICLRegressor(
            model_path=TABICL_V2.find(self.weights),
            allow_auto_download=False,
            n_estimators=self.members,
            device=self.device,
            n_jobs=self.n_jobs,
            random_state=seed,
        )

    def _ask(self, network: Any, x: Any) -> Prediction:
        answer = network.predict(x, output_type=["mean", "quantiles"], alphas=FINE_LEVELS.tolist())
        quantiles = Quantiles(FINE_LEVELS, self._original(answer["quantiles"]))
        return Prediction(self._original(answer["mean"]), quantiles)
