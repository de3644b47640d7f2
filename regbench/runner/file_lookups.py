"""Records the files whose existence a model asks about, for which Python has no audit event.

A model asks before it resumes from a checkpoint, even if compiled code then reads the file.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_QUESTIONS = ((os.path, "exists"), (os.path, "isfile"), (Path, "exists"), (Path, "is_file"))


@contextmanager
def recording_lookups(paths: set[str]) -> Iterator[None]:
    """Add to `paths` each one that is asked about inside the block, as an absolute path."""
    originals = [(owner, name, getattr(owner, name)) for owner, name in _QUESTIONS]
    for owner, name, ask in originals:
        setattr(owner, name, _recorded(ask, paths))
    try:
        yield
    finally:
        for owner, name, ask in originals:
            setattr(owner, name, ask)


def _recorded(ask: Callable[..., bool], paths: set[str]) -> Callable[..., bool]:
    def recorded(path: Any, **options: Any) -> bool:
        with suppress(TypeError, OSError):  # It may be a file descriptor.
            paths.add(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100 (it also takes out `..`)
        return ask(path, **options)

    return recorded
