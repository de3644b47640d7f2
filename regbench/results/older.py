"""Finds the results in formats 1 and 2 whose models would be fitted or scored otherwise today.

Their fingerprints cannot show it, since it is true of only some tables and some users' models.
"""

from regbench.core.cell import Settings
from regbench.core.records import CellResult, FoldResult
from regbench.data.source import Source
from regbench.models.early_stopping import stops_early
from regbench.models.inspection import is_probabilistic, transforms_target, unwrapped
from regbench.models.seeds import lacks_seeds, with_runtime
from regbench.models.selection import takes_frame
from regbench.models.spec import Form, ModelSpec
from regbench.models.specs import registered
from regbench.results.encoding import differs_from_array

_NOW_PROBABILISTIC = {"skpro", "quantile-forest", "quantile_forest"}


def scored_by_points(stored: CellResult) -> bool:
    """Return whether a library's distributions were ignored, which are scored today."""
    return any(
        _NOW_PROBABILISTIC & fold.imports.packages.keys()
        and all(each.from_residuals for each in fold.scores.values())
        for fold in _older_folds(stored)
    )


def given_an_array(stored: CellResult, source: Source) -> bool:
    """Return whether a built-in model got a table one-hot that it now takes as it is."""
    spec = registered().get(stored.cell.model)
    return spec is not None and bool(_older_folds(stored)) and _differs(spec.form, source)


def fitted_otherwise(
    stored: CellResult, source: Source, spec: ModelSpec, settings: Settings, adds_folds: bool
) -> bool:
    """Return whether a run must fit a user's model anew. This imports the model.

    A model that was given the wrong columns always must. After the other changes its folds are
    still sound, so they stay unless new ones would join them.
    """
    if not (spec.is_external and _older_folds(stored)):
        return False
    runtime = {"random_state": 0} if "random_state" in spec.setting_names else {}
    with spec.opened() as model_class:
        model = model_class(**with_runtime(settings, runtime))
        if takes_frame(model) and _differs("frame", source):
            return True
        carries_distribution = transforms_target(unwrapped(model)[1]) and is_probabilistic(model)
        return adds_folds and (carries_distribution or stops_early(model) or lacks_seeds(model))


def _older_folds(stored: CellResult) -> list[FoldResult]:
    return [fold for fold in stored.done if fold.train_share is None]


def _differs(form: Form, source: Source) -> bool:
    if form == "array" or not (source.folder and source.is_available):
        return False
    return differs_from_array(form, source.load())
