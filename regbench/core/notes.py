"""Prints remarks for the user on standard error, so that standard output holds only results."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_QUIET = ContextVar("quiet", default=False)


def note(text: str) -> None:
    if not _QUIET.get():
        print(text, file=sys.stderr)


@contextmanager
def silenced(quiet: bool) -> Iterator[None]:
    """Drop every note that is made inside this, if `quiet`."""
    token = _QUIET.set(quiet or _QUIET.get())
    try:
        yield
    finally:
        _QUIET.reset(token)
