"""Watches the files that one fold of a user's model opens, through Python's audit hooks.

What it reads is recorded, so that its results go stale with those files. It may not read what
another fold wrote, in this run or an earlier one, since that fold trained on this one's test rows.
"""

import json
import os
import re
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import local
from typing import Any

from platformdirs import user_cache_path, user_config_path

from regbench.core.digests import digest
from regbench.core.errors import ModelError
from regbench.core.places import cache_dir
from regbench.models.external.importer import is_local
from regbench.runner.file_lookups import recording_lookups
from regbench.runner.folders import Scratch

_EVENTS = frozenset({"open", "os.rename", "sqlite3.connect"})
_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/share/", "/usr/lib", "/System/")
_CACHE_VARIABLE = re.compile(
    r"(HF|TORCH|KERAS)_HOME|MPLCONFIGDIR|(HF|NUMBA|TORCHINDUCTOR|TRITON|TABPFN)_\w*CACHE(_DIR)?"
)
_JOBLIB_FILES = ("func_code.py", "output.pkl")
_SAVE_PRIVATELY = (
    "Make the model save such files in tempfile.mkdtemp(), or in a relative folder that the "
    "project does not have. If it is an input of your own, save it again"
)


class FileWatch:
    """Watches one fold's files. It needs its own process, as an audit hook cannot be removed."""

    def __init__(self, scratch: Scratch, run_started: float) -> None:
        self._scratch, self._run_started = scratch, run_started
        self._log = _WriteLog()
        self._inputs: dict[Path, list[int] | None] = {}
        self._written: set[Path] = set()
        self._replaced: set[Path] = set()
        """The written files that hold nothing from before this fold."""
        self._looked_up: set[str] = set()
        self._active, self._thread = False, local()

    @contextmanager
    def active(self) -> Iterator[None]:
        sys.addaudithook(self._audit)
        self._active = True
        try:
            with recording_lookups(self._looked_up):
                yield
        finally:
            self._active = False
            for path in self._written:
                self._log.note(path, _stamp(path))

    def inputs(self) -> list[Path]:
        """Return the user's files that the fold read. Raises if one may hold test rows."""
        for path, stamp in self._inputs.items():
            if stamp is None or _stamp(path) != stamp:
                self._log.note(path.resolve(), _stamp(path))
                raise _resumed(path)
        for path in filter(None, map(self._users_own, sorted(self._looked_up))):
            if os.path.isfile(path) and path.suffix != ".py":  # noqa: PTH113 (it never raises)
                self._check_unopened(path, path.resolve())
        return list(self._inputs)

    def _check_unopened(self, path: Path, real: Path) -> None:
        """Refuse a fit's file that the fold looked for, and so may have read by other means."""
        # An empty file counts too, since another worker may be saving it again at this moment.
        if real not in self._written and self._is_from_a_fit(real):
            self._log.note(real, _stamp(real))
            raise _unseen(path)

    def _users_own(self, text: str) -> Path | None:
        """Return the user's own path for a file, or None if it is a fit's or a library's."""
        if "__pycache__" in text or text.startswith(_library_folders()):
            return None
        path = self._scratch.outside(Path(text))
        return None if path is None or _belongs_to_a_library(path) else path

    def _is_from_a_fit(self, real: Path) -> bool:
        # Compiled code, such as that of `torch.save`, writes without an audit event.
        return self._run_started < real.stat().st_ctime <= time.time() or self._log.has(real)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or not self._active or getattr(self._thread, "busy", False):
            return
        if isinstance(arguments[0], int):
            return
        caller = sys._getframe().f_back
        if caller and caller.f_globals.get("__name__") == "tokenize":
            return  # A warning or a traceback is quoting a line of source.
        self._thread.busy = True
        try:
            if event == "open":
                self._opens(arguments[0], arguments[2])
            elif event == "os.rename":
                self._opens(arguments[0], os.O_RDONLY)
                self._opens(arguments[1], os.O_WRONLY | os.O_TRUNC)
            else:
                self._opens(arguments[0], os.O_RDWR)
        finally:
            self._thread.busy = False

    def _opens(self, name: Any, flags: int) -> None:
        text = os.path.abspath(os.fsdecode(name))  # noqa: PTH100 (it also takes out `..`)
        if flags & os.O_CREAT and not flags & os.O_EXCL:
            self._scratch.attach(Path(text))
        if (path := self._users_own(text)) is None:
            return
        real, truncates = path.resolve(), bool(flags & os.O_TRUNC)
        has_content = real.is_file() and real.stat().st_size > 0
        if has_content and not (truncates or flags & os.O_WRONLY):
            self._reads(path, real)
        if not flags & (os.O_WRONLY | os.O_RDWR):
            return
        if truncates and path in self._inputs:
            self._inputs[path] = None  # The fold fails even if the model catches this error.
            raise _resumed(path)
        if truncates:
            self._scratch.detach(Path(text))
        if self._scratch.outside(Path(text)) and path not in self._inputs:
            self._written.add(real)
            self._log.note(real, None)
            if truncates or not has_content:
                self._replaced.add(real)

    def _reads(self, path: Path, real: Path) -> None:
        if real in self._replaced and self._log.is_ours(real):
            return
        if any(folder in self._replaced for folder in real.parents):
            return
        if self._is_from_a_fit(real):
            self._log.note(real, _stamp(real))
            raise _foreign(path)
        self._inputs.setdefault(path, _stamp(real))


class _WriteLog:
    """Remembers, for every run on this machine, the files that fits wrote outside their folders."""

    def __init__(self) -> None:
        self._folder, self._fold = cache_dir().absolute() / "written", uuid.uuid4().hex

    def note(self, path: Path, stamp: list[int] | None) -> None:
        """Record a file as a fit left it, or without a stamp while it is being written."""
        with suppress(OSError):  # Within one run, a file's time gives it away too.
            self._folder.mkdir(parents=True, exist_ok=True)
            entry = {"fold": self._fold, "stamp": stamp}
            (self._folder / digest(str(path))).write_text(json.dumps(entry))

    def is_ours(self, path: Path) -> bool:
        return bool(self._entry(path).get("fold", self._fold) == self._fold)

    def has(self, path: Path) -> bool:
        """Return whether a fit wrote this file, and nobody has saved it since."""
        entry = self._entry(path)
        return bool(entry) and entry["stamp"] in (None, _stamp(path))

    def _entry(self, path: Path) -> dict[str, Any]:
        try:
            return dict(json.loads((self._folder / digest(str(path))).read_bytes()))
        except OSError:
            return {}
        except ValueError:  # Another fold is writing the entry at this moment.
            return {"fold": None, "stamp": None}


def _stamp(path: Path) -> list[int]:
    try:
        status = path.stat()
    except OSError:
        return []
    return [status.st_mtime_ns, status.st_size]


def _foreign(path: Path) -> ModelError:
    if path.name in _JOBLIB_FILES:
        return ModelError(
            f"it reads {path}, in a joblib cache that all folds share, which may hold test rows. "
            "Give each fold its own, with joblib.Memory(tempfile.mkdtemp())"
        )
    return ModelError(
        f"it reads {path}, which was written by another fit or during a run, and so may hold test "
        f"rows. {_SAVE_PRIVATELY}"
    )


def _unseen(path: Path) -> ModelError:
    return ModelError(
        f"it looks for {path}, which was written by a fit or during a run, so it may resume a fit "
        f"that saw test rows. {_SAVE_PRIVATELY}"
    )


def _resumed(path: Path) -> ModelError:
    return ModelError(
        f"it reads {path} and then changes it, so it may resume a fit that saw test rows. "
        "Delete that file, or save the changes under another name"
    )


@cache
def _library_folders() -> tuple[str, ...]:
    """Return the folders that can be passed over by their name alone, as most opened files are."""
    prefixes = {sys.prefix, sys.base_prefix}
    inside = [f"{prefix}{os.sep}{part}{os.sep}" for prefix in prefixes for part in ("lib", "share")]
    return (*_SYSTEM_FOLDERS, *inside, f"{cache_dir().absolute()}{os.sep}")


def _belongs_to_a_library(path: Path) -> bool:
    """Return whether a file is installed, or in a cache such as `~/.cache/torch` or `~/.keras`."""
    if not is_local(str(path)) or path.parent.suffix in (".egg-info", ".dist-info"):
        return True
    for name in filter(_CACHE_VARIABLE.fullmatch, os.environ):
        if os.environ[name] and path.is_relative_to(Path(os.environ[name]).expanduser()):
            return True
    for home in (user_cache_path(), user_config_path(), Path.home()):
        if home in path.parents:
            folder = path.relative_to(home).parts[0]
            is_hidden_away = home != Path.home() or folder.startswith(".")
            return is_hidden_away and _first_word(folder) in _imported_libraries()
    return False


def _imported_libraries() -> set[str]:
    modules = {name: module for name, module in list(sys.modules.items()) if "." not in name}
    files = {name: getattr(each, "__dict__", {}).get("__file__") for name, each in modules.items()}
    return {_first_word(name) for name, file in files.items() if file and not is_local(file)}


def _first_word(name: str) -> str:
    return re.split(r"[-_.]", name.lstrip("._").lower())[0]
