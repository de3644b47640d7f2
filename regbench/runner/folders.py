"""Gives each fit of a user's model a current folder and a temporary folder of its own.

A fit's current folder holds a link to each file of the project, in copies of its folders, and each
folder above it holds links too. A relative path therefore finds what it finds in the project, while
a new file stays private.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from regbench.runner.folder_copies import FolderCopies, link_entries

_FIT = "regbench-fit-"


@dataclass(frozen=True)
class FitFolders:
    current: Path
    temporary: Path

    @contextmanager
    def entered(self) -> Iterator[None]:
        with chdir(self.current), temporary_files_in(self.temporary):
            yield


class Scratch:
    """The folder in which one worker keeps its fits' folders."""

    def __init__(self, root: Path) -> None:
        self.root, self.project = root.resolve(), Path.cwd()
        self.temporary = self.root / "t"
        self._parent = self.root / "p"
        self._parent.mkdir()
        above = list(reversed(self.project.parents))
        for folder, inner in zip(above, [*above[1:], None], strict=False):
            link_entries(folder, self._parent)
            if inner:
                self._parent /= inner.name
                self._parent.unlink(missing_ok=True)
                self._parent.mkdir()
        self._copies = FolderCopies(self.project, self._parent / f"{_FIT}shared")

    def new_fit(self) -> FitFolders:
        temporary = Path(tempfile.mkdtemp(prefix="", dir=self.temporary))
        current = self._parent / f"{_FIT}{temporary.name}"
        current.mkdir()
        linked = self._copies.lay_out(current)
        return FitFolders(current if linked else self.project, temporary)

    @contextmanager
    def for_one_fold(self) -> Iterator[None]:
        """Remove the folders of the fits that are made inside the block when it ends."""
        self.temporary.mkdir(exist_ok=True)
        self._copies.refresh()
        try:
            yield
        finally:
            for temporary in self.temporary.iterdir():
                shutil.rmtree(self._parent / f"{_FIT}{temporary.name}", ignore_errors=True)
            shutil.rmtree(self.temporary, ignore_errors=True)

    def outside(self, path: Path) -> Path | None:
        """Return the user's own path for an absolute path, or None if the file is private."""
        if not path.is_relative_to(self.root):
            return path
        place = self.root
        for part in path.relative_to(self.root).parts:
            place /= part
            if place.is_symlink():
                target = place.parent / place.readlink() / path.relative_to(place)
                return self.outside(Path(os.path.normpath(target)))
        is_private = path.is_relative_to(self.temporary) or _FIT in str(path)
        return None if is_private else path

    def attach(self, path: Path) -> None:
        """Send a new file to the project if its folder exists there, as a log's folder may."""
        if not path.is_relative_to(self._parent) or self.outside(path):
            return
        parts = path.relative_to(self._parent).parts[1:]
        if len(parts) > 1 and (own := self.project.joinpath(*parts)).parent.is_dir():
            with suppress(OSError):  # The fit already has a private file of that name.
                path.symlink_to(own)

    def detach(self, path: Path) -> None:
        """Take away a fit's link to a file of the project, so that writing makes a private file."""
        folder = path.parent
        if folder.parent == self._parent and folder.name.startswith(_FIT) and path.is_symlink():
            path.unlink()


@contextmanager
def temporary_files_in(folder: Path) -> Iterator[None]:
    """Send the temporary files of this process, and of those that it starts, to a folder."""
    earlier = tempfile.gettempdir()
    tempfile.tempdir = os.environ["TMPDIR"] = str(folder)
    try:
        yield
    finally:
        tempfile.tempdir = os.environ["TMPDIR"] = earlier
