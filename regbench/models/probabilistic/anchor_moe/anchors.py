"""Which point models can be the anchor, and how one is fitted out of fold."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import KFold

from regbench.core.arrays import Floats
from regbench.core.errors import UsageError, unknown
from regbench.models.base import Regressor, Rows
from regbench.models.registry import point_models, with_defaults
from regbench.models.scaling import Scaler
from regbench.models.specs import registered

Anchor = Sequence[Regressor]
"""Fitted point models whose forecasts are averaged. Empty where the anchor is ablated."""


def check_anchor(name: str) -> None:
    choices = ["boosting", "none", *point_models()]
    if name in choices:
        return
    if name in registered():
        raise UsageError(
            f"The anchor must be a point model, and {name!r} is probabilistic. "
            f"Choose from: {', '.join(choices)}."
        )
    raise unknown("anchor", name, choices)


def registered_anchor(name: str, **runtime: object) -> Regressor:
    """A registered model with its defaults, and those of the runtime settings that it has."""
    return with_defaults(name, None, **runtime)


def with_anchor(X: Floats, anchor: Anchor) -> Floats:
    """The features, followed by the anchor's forecast if there is an anchor."""
    if not anchor:
        return X
    return np.column_stack([X, np.mean([model.predict(X) for model in anchor], axis=0)])


def anchored(rows: Rows, anchor: Anchor) -> Rows:
    return Rows(with_anchor(rows.X, anchor), rows.y)


def spread(rows: Rows) -> float:
    """The root mean square residual of anchored rows, kept positive where the anchor is exact."""
    rounding = np.finfo(np.float32).eps * Scaler.of(*rows).y_std
    return float(max(np.sqrt(np.mean((rows.y - rows.X[:, -1]) ** 2)), rounding))


def refit(model: Regressor, rows: Rows) -> Regressor:
    """A new fit that stops where `model` did."""
    again: Regressor = clone(model).set_params(**model.refit_settings())
    return again.fit(*rows)


def cross_fit(model: Regressor, rows: Rows, folds: int, seed: int) -> tuple[Anchor, Rows]:
    """One fit per fold, and the rows, each anchored by the fit that only stopped early on it."""
    fits, out_of_fold = [], np.empty(len(rows.y))
    for inside, outside in KFold(folds, shuffle=True, random_state=seed).split(rows.X):
        fits.append(clone(model).fit(*rows.take(inside), *rows.take(outside)))
        out_of_fold[outside] = fits[-1].predict(rows.X[outside])
    return fits, Rows(np.column_stack([rows.X, out_of_fold]), rows.y)
