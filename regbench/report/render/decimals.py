"""Where a figure's decimal point is, so that a column can line up on it."""

import re

_WHOLE = re.compile(r"(\w+=\S+ )?[\[<]? ?[-+−]?\d+(,\d{3})*")


def whole_part(text: str) -> str | None:
    """Return the text before the first point, as `[-12` of `[-12.3, 4.5]`, or None for words."""
    found = _WHOLE.match(text)
    return found[0] if found else None
