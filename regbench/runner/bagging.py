"""Fits a model on K inner folds and averages the fits. It is handed no test rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from sklearn.model_selection import GroupKFold, KFold

from regbench.core.arrays import Floats, Indices
from regbench.core.cell import Settings
from regbench.core.errors import ModelError
from regbench.core.prediction import Prediction
from regbench.distributions.averaging import averaged
from regbench.models import together
from regbench.models.encoding import Encoding
from regbench.runner.folders import Scratch
from regbench.runner.spread_model import SpreadModel
from regbench.runner.task import FoldTask
from regbench.runner.tuning import Tuned, tune

_ROUNDING, _BEYOND_NOISE = 1e-5, 4


@dataclass(frozen=True, kw_only=True)
class Bag(Tuned):
    """The fitted members. The inherited fields are the first member's, which ran the search."""

    members: Sequence[Tuned]
    encoding: Encoding
    spread_models: Mapping[str, SpreadModel] = field(default_factory=dict)
    """A spread model for each output that has no distribution of its own."""

    def predict(self, X: Floats) -> dict[str, Prediction]:
        by_member = [member.predict(X.copy()) for member in self.members]
        outputs = {}
        for name in by_member[0]:
            point = np.mean([each[name].point for each in by_member], axis=0)
            if name in self.spread_models:
                distribution = self.spread_models[name].around(self.encoding.filled(X), point)
            else:
                own = [each[name].distribution for each in by_member]
                distribution = averaged([each for each in own if each is not None], len(X))
            outputs[name] = Prediction(point, distribution)
        return outputs


def bag(
    task: FoldTask,
    X: Floats,
    y: Floats,
    groups: Indices | None,
    scratch: Scratch | None,
    encoding: Encoding,
) -> Bag:
    """Search on the first inner fold, and fit the chosen settings on each of the others.

    Each member gets its held-out part as its validation rows, and nothing is refitted.
    """
    folds = inner_folds(len(y), task.resolved.cell.bag, groups)

    def fit_member(settings: Settings | None, number: int) -> Tuned:
        train, held_out = folds[number]
        rows, member = np.concatenate([train, held_out]), _member_task(task, number)
        return tune(member, X[rows], y[rows], len(train), scratch, encoding, settings)

    first = fit_member(None, 0)
    members = [first, *together.each(partial(fit_member, first.settings), range(1, len(folds)))]
    if task.spec.is_external:
        _refuse_shared_state(first, members[-1], X[folds[0][1]])
    # The search chose the settings that suit the first held-out part, so its residuals are small.
    unbiased = np.concatenate([held_out for _, held_out in folds[1 if first.trials else 0 :]])
    spread_models = {}
    for name, output in first.validation.items():
        if output.distribution is None or output.from_residuals:
            out_of_fold = np.empty(len(y))
            for fitted, (_, held_out) in zip(members, folds, strict=True):
                out_of_fold[held_out] = fitted.validation[name].point
            grouped = None if groups is None else folds
            spread_models[name] = SpreadModel.fit(
                encoding.filled(X), y, out_of_fold, unbiased, grouped, task.seed
            )
    shared = vars(replace(first, rows=len(y)))
    return Bag(**shared, members=members, encoding=encoding, spread_models=spread_models)


def _refuse_shared_state(first: Tuned, last: Tuned, X_val: Floats) -> None:
    """Fail if the first member has lost its validation predictions, and now gives the last's."""
    name, stored = next(iter(first.validation.items()))

    def predicted(member: Tuned) -> Floats:
        return member.model.outputs(X_val.copy())[name].point

    now = predicted(first)
    drift = _distance(now, stored.point)
    if drift <= _ROUNDING * stored.point.std():
        return
    # Random predictions drift too, but no further than they differ from one call to the next.
    noise = max(_distance(now, predicted(member)) for member in (first, last))
    if drift > _BEYOND_NOISE * noise:
        raise ModelError(
            "the members of its bag overwrite each other: the first now predicts as the last does. "
            "Keep what `fit` learns on `self`, not in a class attribute, a global or a fixed file"
        )


def _distance(first: Floats, second: Floats) -> float:
    return float(np.sqrt(np.mean((first - second) ** 2)))


def inner_folds(rows: int, count: int, groups: Indices | None) -> list[tuple[Indices, Indices]]:
    """Cut the rows into parts, alike for every model and seed. Groups stay together."""
    units = rows if groups is None else len(np.unique(groups))
    if units < count:
        what = "rows" if groups is None else "groups"
        raise ModelError(f"it has only {units} training {what}; lower --bag to that or less")
    splitter = (KFold if groups is None else GroupKFold)(count, shuffle=True, random_state=0)
    return list(splitter.split(np.arange(rows), groups=groups))


def _member_task(task: FoldTask, number: int) -> FoldTask:
    """Give each member a seed of its own."""
    seed = (task.seed + number) % 2**31
    runtime = (
        {**task.runtime, "random_state": seed} if "random_state" in task.runtime else task.runtime
    )
    return replace(task, refits=False, seed=seed, runtime=runtime)
