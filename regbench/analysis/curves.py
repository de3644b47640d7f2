"""The points of a curve: one score matrix for each value of a setting or training fraction."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from regbench.analysis.build import plain_matrix
from regbench.analysis.matrix import ScoreMatrix, on_like_data
from regbench.core.errors import UsageError
from regbench.request.names import RequestedModel
from regbench.request.stored_defaults import as_stored
from regbench.request.stored_request import StoredRequest

TRAIN_FRACTION = "train-fraction"

Points = Sequence[tuple[Any, ScoreMatrix]]
"""Each value on the horizontal axis, in order, with a matrix that has a row for each curve."""


def curve_points(request: StoredRequest, over: str, metric: str) -> Points:
    """Find the stored results at every value of `over`. Nothing else varies along a curve."""
    models = request.parsed([*request.named, *request.added])
    if over == TRAIN_FRACTION:
        points = _over_fractions(request, models or _stored_variants(request), metric)
    elif models:
        points = _over_setting(request, models, over, metric)
    else:
        raise UsageError(f"Name the model whose {over} varies, with --model.")
    rows = iter(on_like_data([row for _, matrix in points for row in matrix.rows]))
    return [(x, replace(each, rows=list(islice(rows, len(each.rows))))) for x, each in points]


def _stored_variants(request: StoredRequest) -> list[RequestedModel]:
    """List the models that are stored at some fraction below 1."""
    cells = {x.variant: x for x in request.results.store.cells() if x.train_fraction < 1}
    return [RequestedModel(cell.model, cell.settings, cell.grid) for cell in cells.values()]


def _over_fractions(
    request: StoredRequest, models: Sequence[RequestedModel], metric: str
) -> Points:
    names = {model.model for model in models}
    stored = {cell.train_fraction for cell in request.results.store.cells() if cell.model in names}
    fractions = request.fractions if request.options.train_fraction else sorted(stored | {1.0})
    if len(fractions) < 2:
        raise UsageError(
            "A learning curve needs two fractions or more. "
            "Run the models with --train-fraction 0.1,0.3,1 first."
        )
    placed = request.labelled(_placed(request.at(fractions[0]), models), "--model")
    points = []
    for fraction in fractions:
        moved = [model.with_cells(train_fraction=fraction) for model in placed]
        points.append((fraction, plain_matrix(request, moved, metric)))
    return points


def _over_setting(
    request: StoredRequest, models: Sequence[RequestedModel], setting: str, metric: str
) -> Points:
    """Return the points over a setting. A model stored without it is the same at every point."""
    curves: list[RequestedModel] = []
    for model in models:
        if (curve := _with_value(model, setting, None)) not in curves:
            curves.append(curve)
    own_values = [_values(request, models, curve, setting) for curve in curves]
    values = _in_order([value for each in own_values for value in each])
    if len(values) < 2:
        raise UsageError(
            f"A curve needs results at two values of {setting} or more. Run each as a model of "
            f"its own, as in --model 'NAME({setting}=1),NAME({setting}=2)'."
        )
    curves = request.labelled([replace(x, given_label=x.label) for x in curves], "--model")
    at_each = [
        _with_value(curve, setting, value) if own else curve
        for value in values
        for curve, own in zip(curves, own_values, strict=True)
    ]
    placed = iter(_placed(request, at_each))
    return [(x, plain_matrix(request, list(islice(placed, len(curves))), metric)) for x in values]


def _values(
    request: StoredRequest, named: Sequence[RequestedModel], curve: RequestedModel, setting: str
) -> list[Any]:
    """List the values that were named for this curve, or else those that it is stored with."""
    alike = [each for each in named if _with_value(each, setting, None) == curve]
    if values := [each.settings[setting] for each in alike if setting in each.settings]:
        return values
    default = []
    for stored in request.results.store.cell_results():
        cell, fingerprint = stored.cell, stored.fingerprint
        others = {name: pin for name, pin in cell.settings.items() if name != setting}
        selected = request.paper or not request.datasets or cell.dataset in request.datasets
        if selected and (cell.model, others) == (curve.model, dict(curve.settings)):
            if setting in cell.settings:
                values.append(cell.settings[setting])
            elif setting in fingerprint.defaults and setting not in fingerprint.grid:
                default = [fingerprint.defaults[setting]]  # A pin that changes nothing is dropped.
    return values + default if values else []


def _with_value(model: RequestedModel, setting: str, value: Any) -> RequestedModel:
    """Pin the setting to a value, or with None take its pin away."""
    others = {name: pin for name, pin in model.settings.items() if name != setting}
    return replace(model, settings=others if value is None else {**others, setting: value})


def _in_order(values: Sequence[Any]) -> list[Any]:
    """Sort numbers by size, and put any other values after them."""
    numbers = sorted({value for value in values if is_number(value)})
    others = {repr(value): value for value in values if not is_number(value) and value is not None}
    return [*numbers, *others.values()]


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _placed(request: StoredRequest, models: Sequence[RequestedModel]) -> list[RequestedModel]:
    placed = as_stored(request, models)
    return [each.on(request.datasets) for each in placed] if request.datasets else placed
