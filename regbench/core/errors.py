"""The errors that users see as a line or two, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(ValueError):
    """Bad usage or input. The message names the cause and the way out."""


class ModelError(ValueError):
    """A model cannot fit these rows, or gave a prediction that cannot be scored."""


def unknown(kind: str, name: str, known: Iterable[str]) -> UsageError:
    """Return the error for a mistyped name, which offers the nearest valid one."""
    names = {option.casefold(): option for option in known}
    if nearest := get_close_matches(name.casefold(), names, n=1, cutoff=0.5):
        return UsageError(f"Unknown {kind} {name!r}. Did you mean {names[nearest[0]]!r}?")
    choices = f"Choose from: {', '.join(names.values())}." if names else "There are none."
    return UsageError(f"Unknown {kind} {name!r}. {choices}")
