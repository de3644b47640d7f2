"""Copies of a project's folders that hold links to its files, so that new files stay out of it."""

import os
import shutil
from collections import deque
from contextlib import suppress
from itertools import islice
from pathlib import Path

_MOST_LINKS, _MOST_LINKS_PER_FOLDER = 2000, 200
"""The most links, in all and per folder. Past them a folder is linked whole, to bound the cost."""


class FolderCopies:
    """Keeps a copy of each of a project's folders, which fits share until one writes into it."""

    def __init__(self, project: Path, place: Path) -> None:
        self._project, self._place = project, place
        self._copies: dict[str, list[str]] = {}
        """The folders that make up the copy of each of the project's."""
        self._most_links = _MOST_LINKS_PER_FOLDER
        place.mkdir()
        link_entries(project, place)

    def refresh(self) -> None:
        """Copy the folders that are new, or whose copies a fit has written into."""
        with suppress(OSError):  # `lay_out` copies for itself whatever is left.
            names = [entry.name for entry in os.scandir(self._project) if _is_folder(entry)]
            self._most_links = min(_MOST_LINKS_PER_FOLDER, _MOST_LINKS // max(len(names), 1))
            for name in names:
                if not self._is_untouched(name):
                    self._copies.pop(name, None)
                    shutil.rmtree(self._place / name, ignore_errors=True)
                    (self._place / name).unlink(missing_ok=True)
                    self._copies[name] = self._copy(name, self._place)

    def lay_out(self, current: Path) -> bool:
        """Give a fit's folder the project's entries. Return False if links cannot be made."""
        with suppress(OSError):
            for entry in os.scandir(self._project):
                if not _is_folder(entry):
                    _link(entry.path, f"{current}/{entry.name}", entry.is_dir())
                elif self._is_untouched(entry.name):
                    _link(f"{self._place}/{entry.name}", f"{current}/{entry.name}", True)
                else:
                    self._copy(entry.name, current)
            return True
        return False

    def _is_untouched(self, name: str) -> bool:
        with suppress(OSError):
            return name in self._copies and not any(map(os.path.getmtime, self._copies[name]))
        return False

    def _copy(self, name: str, into: Path) -> list[str]:
        """Copy a folder from the top down while the links last, and return the folders made."""
        made, links_left = [], self._most_links
        waiting = deque([(f"{self._project}/{name}", f"{into}/{name}")])
        while waiting:
            folder, copy = waiting.popleft()
            entries = _entries(folder, links_left)
            if entries is None:
                _link(folder, copy, True)
                continue
            Path(copy).mkdir()
            made.append(copy)
            links_left -= len(entries)
            for entry in entries:
                if _is_folder(entry) and not entry.is_symlink():
                    waiting.append((entry.path, f"{copy}/{entry.name}"))
                else:
                    _link(entry.path, f"{copy}/{entry.name}", entry.is_dir())
        for copy in made:
            os.utime(copy, (0, 0))  # Any new entry then shows in the folder's time.
        return made


def link_entries(folder: Path, copy: Path) -> None:
    """Link each entry of a folder, if links can be made. Windows needs Developer Mode for that."""
    with suppress(OSError):
        for entry in os.scandir(folder):
            _link(entry.path, f"{copy}/{entry.name}", entry.is_dir())


def _entries(folder: str, most: int) -> list[os.DirEntry[str]] | None:
    """List a folder, or return None if it is too large, unreadable or a virtual environment."""
    with suppress(OSError), os.scandir(folder) as listing:
        entries = list(islice(listing, most + 1))
        if len(entries) <= most and all(entry.name != "pyvenv.cfg" for entry in entries):
            return entries
    return None


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir() and entry.name not in (".git", "__pycache__")


def _link(target: str, link: str, is_folder: bool) -> None:
    os.symlink(target, link, is_folder)  # noqa: PTH211 (a Path for each entry would be slow)
