"""Anchor-MoE as its authors ran it, and a cross-fitted variant of it."""

from dataclasses import fields, replace
from math import ceil
from typing import Annotated

import numpy as np
import torch
from numpy.typing import ArrayLike
from pydantic import Field
from sklearn.model_selection import train_test_split

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.core.errors import ModelError, UsageError
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Prediction
from regbench.models.base import ProbabilisticRegressor, Regressor, Rows, estimator, integer_seed
from regbench.models.linear import Linear
from regbench.models.probabilistic.anchor_moe import anchors
from regbench.models.probabilistic.anchor_moe.anchors import Anchor, anchored, with_anchor
from regbench.models.probabilistic.anchor_moe.architecture import Architecture, Coupling
from regbench.models.probabilistic.anchor_moe.boosting import Boosting, Depth
from regbench.models.probabilistic.anchor_moe.encoding import Encoding
from regbench.models.probabilistic.anchor_moe.network import MixtureNetwork
from regbench.models.probabilistic.anchor_moe.training import train_for, train_to_best
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, Positive, Seed

_MIN_ROWS = 10
_CALIBRATION_SHARE = 0.125
_VALIDATION_SHARE = 0.2


@estimator
class AnchoredMixture(ProbabilisticRegressor):
    """What the two recipes share: the settings, the network and the predictions."""

    anchor: str = "boosting"
    anchor_stages: Count = 2000
    anchor_depth: Depth = 3
    coupling: Coupling = "delta"
    latent_dim: Count = 2
    experts: Count = 8
    active_experts: Count = 2
    width: Count = 128
    components: Count = 3
    router: bool = True
    layer_norm: bool = False
    min_std: Positive = 0.05
    max_std: Positive = 1.0
    learning_rate: Positive = 1e-3
    epochs: Count = 400
    patience: Count | None = None
    random_state: Seed = None
    device: str = "cpu"

    def check_settings(self) -> None:
        super().check_settings()
        anchors.check_anchor(self.anchor)
        if self.active_experts > self.experts:
            raise UsageError(
                f"active_experts={self.active_experts} exceeds experts={self.experts}. Lower it."
            )
        if self.min_std >= self.max_std:
            raise UsageError(f"min_std={self.min_std} must be below max_std={self.max_std}.")
        if self.anchor == "none" and self.coupling == "anchor":
            raise UsageError("coupling='anchor' needs an anchor. Name one, or use coupling='free'.")

    def parameter_count(self, columns: int) -> int:
        """Count the trainable weights for that many features, without the anchor or a fit."""
        return sum(
            each.numel() for each in MixtureNetwork(self.architecture(columns), 0).parameters()
        )

    def architecture(self, columns: int) -> Architecture:
        settings = self.get_params() | {"inputs": columns + 1}
        if self.anchor == "none":
            settings |= {"inputs": columns, "coupling": "free"}
        return Architecture(**{each.name: settings[each.name] for each in fields(Architecture)})

    def predict_outputs(self, X: ArrayLike) -> dict[str, Prediction]:
        X = with_anchor(self._features(X), self.anchor_)
        mixture = self.encoding_.mixture(self.network_, X)
        outputs = {"mixture": Prediction(self._point(mixture), mixture)}
        if self.anchor_:
            normal = GaussianMixture.normal(X[:, -1], self.anchor_spread_)
            outputs["anchor"] = Prediction(normal.mean, normal, from_residuals=True)
        return outputs

    def refit_settings(self) -> Settings:
        """Return the epoch and the stage at which the experts and the boosting anchor stopped."""
        stages = [each.stages_ for each in self.anchor_ if isinstance(each, Boosting)]
        stopped = {"anchor_stages": sum(stages) // len(stages)} if stages else {}
        return {"epochs": self.best_epoch_, **stopped}

    def _predict(self, X: Floats) -> Floats:
        return self._point(self._distribution(X))

    def _point(self, mixture: GaussianMixture) -> Floats:
        return mixture.mean

    def _distribution(self, X: Floats) -> GaussianMixture:
        return self.encoding_.mixture(self.network_, with_anchor(X, self.anchor_))

    def _new_anchor(self, seed: int) -> Regressor:
        if self.anchor == "boosting":
            return Boosting(
                stages=self.anchor_stages, max_depth=self.anchor_depth, random_state=seed
            )
        return anchors.registered_anchor(self.anchor, random_state=seed, device=self.device)

    def _new_network(self, seed: int) -> MixtureNetwork:
        return MixtureNetwork(self.architecture(self.n_features_in_), seed).to(self.device)

    def _search(
        self, network: MixtureNetwork, encoding: Encoding, rows: Rows, validation: Rows
    ) -> None:
        """Run the first phase, which finds the best epoch on the validation rows."""
        batch = encoding.batch(self.device, rows, validation)
        self.best_epoch_ = train_to_best(
            network, batch, self.learning_rate, self.epochs, self.patience
        )

    def _finish(
        self, network: MixtureNetwork, anchor: Anchor, encoding: Encoding, rows: Rows, epochs: int
    ) -> None:
        """Run the second phase, which trains for `epochs` more, and keep the network."""
        train_for(network, encoding.batch(self.device, rows), self.learning_rate, epochs)
        network.zero_grad(set_to_none=True)
        # In float32 a row's prediction would depend, by rounding, on the rows beside it.
        self.network_ = network.to("cpu", torch.float64)
        self.anchor_, self.encoding_ = anchor, encoding


@estimator
class AnchorMoE(AnchoredMixture):
    """Anchor-MoE (Su and Qu, 2025), following its authors' code where the text differs.

    An eighth of the rows is set aside for calibration, and a fifth of the rest for validation.
    The first phase finds the anchor's stages and the experts' best epoch. The second refits the
    anchor with the validation rows added, and trains on for as many epochs again. The point
    forecast is the mixture's mean put through a least-squares line; the density is left as it is.

    Unlike the authors' code, it seeds the splits by `random_state`, and takes an AdamW step for an
    expert with no rows too. Validation rows given to `fit` are never trained on.

    Parameters
    ----------
    anchor : "boosting", "none", or a registered point model, which runs with its defaults.
    anchor_stages, anchor_depth : The most trees of the boosting anchor, and their depth.
    coupling : A component's mean is the anchor plus an offset ("delta"), the anchor itself
        ("anchor"), or learned freely ("free", as it always is without an anchor).
    latent_dim, experts, active_experts : The latent code's size, the number of experts, and how
        many of them a row is sent to: the paper's D, K and k.
    width, components : Of each expert's two hidden layers, and of its mixture.
    router : False leaves the gating to the metric window alone.
    layer_norm : Normalise the latent code, as the paper's text does and its code does not.
    min_std, max_std : Bounds on a component's spread, in standard deviations of the target.
    learning_rate, epochs : AdamW's step size, and the first phase's most full-batch steps.
    patience : End the first phase after this many epochs without a better validation NLL.
    random_state : Seeds the splits, the anchor and the starting weights.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    calibration : False skips the line, and so trains on its rows as well.
    trained_fraction : Keep the model as it was this far through the epochs that led to the final
        one, of which each phase has half.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import AnchorMoE
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = AnchorMoE(anchor_stages=20, epochs=5, random_state=0).fit(X, y)
    >>> mean, std = model.predict(X[:3], return_std=True)
    >>> mean.shape, std.shape
    ((3,), (3,))
    """

    calibration: bool = True
    trained_fraction: Annotated[float, Field(ge=0, le=1)] = 1.0

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        _require_rows(train, _MIN_ROWS)
        seed = integer_seed(self.random_state)
        self.calibration_ = None
        if self.calibration:
            train, spare = _split(train, _CALIBRATION_SHARE, seed)
        self._fit_density(train, validation, seed)
        if self.calibration:
            self.calibration_ = Linear().fit(self._distribution(spare.X).mean[:, None], spare.y)

    def _fit_density(self, known: Rows, validation: Rows | None, seed: int) -> None:
        train = known
        if validation is None:
            train, validation = _split(known, _VALIDATION_SHARE, seed)
        anchor = [] if self.anchor == "none" else [self._new_anchor(seed).fit(*train, *validation)]
        train, validation = anchored(train, anchor), anchored(validation, anchor)
        if anchor:
            self.anchor_spread_ = anchors.spread(validation)
        first = Encoding(Scaler.of(*train), coupled=bool(anchor) and self.coupling != "free")
        network = self._new_network(seed)
        self._search(network, first, train, validation)

        epochs = round(2 * self.best_epoch_ * self.trained_fraction)
        if epochs < self.best_epoch_:
            self._finish(self._new_network(seed), anchor, first, train, epochs)
            return
        anchor = [anchors.refit(each, known) for each in anchor]
        known = anchored(known, anchor)
        scaler = Scaler.of(*known)
        if not anchor:  # The authors' ablation keeps the first phase's feature scaling.
            scaler = replace(first.scaler, y_mean=scaler.y_mean, y_std=scaler.y_std)
        second = replace(first, scaler=scaler)
        self._finish(network, anchor, second, known, epochs - self.best_epoch_)

    def _point(self, mixture: GaussianMixture) -> Floats:
        if self.calibration_ is None:
            return mixture.mean
        return self.calibration_.predict(mixture.mean[:, None])


@estimator
class CrossFitAnchorMoE(AnchoredMixture):
    """Anchor-MoE trained on out-of-fold anchors. This is not the paper's method.

    The paper's experts see the anchor's residuals on its own training rows, which are too small.
    Here one anchor is fitted per fold, the experts see each row's residual under the anchor that
    was not trained on it, and new rows get the anchors' average. The experts work in units of
    those residuals, so they start near the right spread. The second phase is a quarter as long as
    the first, and no rows are spent on calibration.

    Parameters
    ----------
    anchor : "boosting" or a registered point model, which runs with its defaults.
    anchor_stages, anchor_depth : The most trees of the boosting anchor, and their depth.
    coupling : A component's mean is the anchor plus an offset ("delta"), or the anchor itself
        ("anchor").
    latent_dim, experts, active_experts : The latent code's size, the number of experts, and how
        many of them a row is sent to: the paper's D, K and k.
    width, components : Of each expert's two hidden layers, and of its mixture.
    router : False leaves the gating to the metric window alone.
    layer_norm : Normalise the latent code, as the paper's text does and its code does not.
    min_std, max_std : Bounds on a component's spread, in root mean square out-of-fold residuals.
    learning_rate, epochs : AdamW's step size, and the first phase's most full-batch steps.
    patience : End the first phase after this many epochs without a better validation NLL.
    random_state : Seeds the splits, the anchor and the starting weights.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    anchor_folds : How many anchors to fit.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import CrossFitAnchorMoE
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = CrossFitAnchorMoE(anchor_stages=20, epochs=5, random_state=0).fit(X, y)
    >>> mean, std = model.predict(X[:3], return_std=True)
    >>> mean.shape, std.shape
    ((3,), (3,))
    """

    anchor_folds: Annotated[int, Field(ge=2)] = 5
    min_std: Positive = 0.1
    max_std: Positive = 10.0
    patience: Count | None = 30

    def check_settings(self) -> None:
        super().check_settings()
        if self.anchor == "none" or self.coupling == "free":
            raise UsageError(
                "Cross-fitting models an anchor's residuals, so it takes neither anchor='none' "
                "nor coupling='free'. Use anchor-moe for those."
            )

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        _require_rows(train, max(_MIN_ROWS, self.anchor_folds))
        seed = integer_seed(self.random_state)
        anchor, known = self._cross_fit(train, seed)
        self.anchor_spread_ = anchors.spread(known)
        encoding = Encoding(replace(Scaler.of(*known), y_std=self.anchor_spread_), coupled=True)
        network = self._new_network(seed)
        if validation is None:
            self._search(network, encoding, *_split(known, _VALIDATION_SHARE, seed))
        else:
            self._search(network, encoding, known, anchored(validation, anchor))
        self._finish(network, anchor, encoding, known, ceil(self.best_epoch_ / 4))

    def _cross_fit(self, train: Rows, seed: int) -> tuple[Anchor, Rows]:
        return anchors.cross_fit(self._new_anchor(seed), train, self.anchor_folds, seed)


def _split(rows: Rows, share: float, seed: int) -> tuple[Rows, Rows]:
    """Hold out a share of the rows, and at least two, since a line needs as many."""
    size = max(ceil(share * len(rows.y)), 2)
    kept, held = train_test_split(np.arange(len(rows.y)), test_size=size, random_state=seed)
    return rows.take(kept), rows.take(held)


def _require_rows(rows: Rows, least: int) -> None:
    if len(rows.y) < least:
        raise ModelError(f"Anchor-MoE needs {least} rows to split, and was given {len(rows.y)}")
