"""Types for models' settings. A setting's annotation is also its validation rule."""

from dataclasses import fields
from functools import cache
from typing import Annotated, Any, Literal, get_type_hints

import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from regbench.core.errors import UsageError

Count = Annotated[int, Field(ge=1)]
Whole = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Fraction = Annotated[float, Field(ge=0, lt=1)]
"""A number from 0 up to, but not including, 1."""
Share = Annotated[float, Field(gt=0, le=1)]
"""A number above 0, up to and including 1."""
Seed = Whole | np.random.RandomState | None
EngineName = Literal["compiled", "torch"]

_CONFIG = ConfigDict(strict=True, allow_inf_nan=False, arbitrary_types_allowed=True)


def check_settings(model: Any) -> None:
    """Refuse a dataclass whose fields break their annotations."""
    for name, rule in _rules(model.__class__).items():
        value = getattr(model, name)
        try:
            rule.validate_python(value.item() if isinstance(value, np.generic) else value)
        except ValidationError as error:
            wanted = (each["msg"].removeprefix("Input should be ") for each in error.errors())
            raise UsageError(
                f"Invalid setting {name}={value!r} for {type(model).__name__}: "
                f"it should be {' or '.join(wanted)}."
            ) from None


@cache
def _rules(model: type) -> dict[str, TypeAdapter[Any]]:
    hints = get_type_hints(model, include_extras=True)
    return {each.name: TypeAdapter(hints[each.name], config=_CONFIG) for each in fields(model)}
