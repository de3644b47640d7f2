"""LightGBM's and XGBoost's wheels need the system's OpenMP library, which pip cannot install."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from regbench.core.errors import UsageError

# Each loader's own words. XGBoost's message names every system's library, whatever the cause.
_REMEDIES = {
    r"Library not loaded: \S*libomp": "Install it with `brew install libomp`.",
    r"libgomp\S*: cannot open": "Install your system's libgomp, as with `apt install libgomp1`.",
}


@contextmanager
def needing_openmp(library: str) -> Iterator[None]:
    """Turn the loader's complaint about OpenMP, during an import in the block, into advice."""
    try:
        yield
    except (OSError, ValueError) as error:  # XGBoost wraps the OSError in a ValueError of its own.
        for complaint, remedy in _REMEDIES.items():
            if re.search(complaint, str(error)):
                raise UsageError(f"{library} needs OpenMP, which is missing. {remedy}") from error
        raise
