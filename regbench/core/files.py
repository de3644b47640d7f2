"""Writes a file that the user asked for."""

import shutil
from pathlib import Path
from uuid import uuid4

from regbench.core.errors import UsageError


def write_file(path: Path | str, content: bytes) -> None:
    """Write a file. An earlier one of that name is replaced only once the new one is complete."""
    try:
        target = Path(path).expanduser()
        if target.exists() and not target.is_file():  # A device or a pipe cannot be replaced.
            target.write_bytes(content)
        else:
            _replace(target.resolve(), content)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".regbench-{uuid4().hex}")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
