"""Models by name: every `SPEC` in `models/specs`, and users' own."""

from typing import TYPE_CHECKING

from regbench.core.errors import unknown
from regbench.models.external import external_spec, is_external
from regbench.models.spec import ModelSpec
from regbench.models.specs import registered

if TYPE_CHECKING:
    from regbench.models.base import Regressor


def find_spec(name: str) -> ModelSpec:
    """A built-in model by name, or a user's by `file.py:Class` or `package.module:Class`."""
    if is_external(name):
        return external_spec(name)
    if name not in registered():
        raise unknown("model", name, registered())
    return registered()[name]


def point_models() -> list[str]:
    return [name for name, spec in registered().items() if not spec.probabilistic]


def with_defaults(name: str, limit: int | None = None, **settings: object) -> "Regressor":
    """A model for use inside another, with those of the settings that it has.

    `limit` lowers its most trees, epochs or iterations.
    """
    model: Regressor = find_spec(name).load()()
    known = model.get_params()
    model.set_params(**{each: settings[each] for each in settings.keys() & known})
    if limit is not None:
        limits = {"n_estimators", "epochs", "iterations", "max_iter"} & known.keys()
        model.set_params(**{each: min(limit, getattr(model, each)) for each in limits})
    return model
