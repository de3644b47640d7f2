"""Imports a user's model from a snapshot of its local sources, apart from any other model's."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

from regbench.models.external.source import imported_names


@dataclass(frozen=True)
class LocalFile(Loader):
    """A module as it was read. Compiling these bytes also passes by a stale `.pyc`."""

    path: Path
    source: bytes | None
    """The file's content, or None for a package that has no `__init__.py`."""

    @property
    def is_package(self) -> bool:
        return self.path.name == "__init__.py"

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self.source or b"", self.path, "exec", dont_inherit=True), vars(module))


class Importer(MetaPathFinder):
    """Finds a model's modules: installed ones first, then in its folder, then on `sys.path`.

    It keeps every local file that it finds, and is sent to the workers with them. So they need no
    copy of the files, and see no later edit.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: dict[str, LocalFile] = {}
        self.libraries: set[str] = set()
        """The installed modules that the files name in their imports."""
        self._modules: dict[str, ModuleType] = {}

    def __getstate__(self) -> object:
        return {**vars(self), "_modules": {}}

    def gather(self, names: Iterable[str]) -> None:
        """Read these modules, if they are local, and all that their `import` lines may import."""
        waiting, seen = list(names), set()
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            waiting += filter(None, [name.rpartition(".")[0]])
            if file := self._read_with_parents(name):
                package = name if file.is_package else name.rpartition(".")[0]
                waiting += imported_names(file.source or b"", package)
            elif name.partition(".")[0] not in self.files:
                self.libraries.add(name)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make the folder's modules importable in the block, and restore any they hid after it."""
        if self in sys.meta_path:
            yield
            return
        hidden = self._take_out_modules()
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)
        sys.path.append(str(self.folder))  # For any process that the model starts.
        try:
            yield
        finally:
            with suppress(ValueError):
                sys.meta_path.remove(self)
                del sys.path[-1 - sys.path[::-1].index(str(self.folder))]
            self._modules = self._take_out_modules()
            sys.modules.update(hidden)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self.files:
            found = self.locate(name, path)
            if not self._keep(name, found):
                return found
        file = self.files[name]
        inside = [str(file.path.parent)] if file.is_package else None
        return spec_from_file_location(
            name, file.path, loader=file, submodule_search_locations=inside
        )

    def is_taken(self, name: str) -> bool:
        """Return whether the standard library or an installed package has this name."""
        found = self.locate(name, None)
        return found is not None and not is_local(found.origin)

    def locate(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        others = (each for each in sys.meta_path if not isinstance(each, Importer))
        found = next(filter(None, (each.find_spec(name, path) for each in others)), None)
        if path is not None or (found and found.origin and not is_local(found.origin)):
            return found
        own = PathFinder.find_spec(name, [str(self.folder)])
        return own if own and (own.origin or not found) else found

    def _keep(self, name: str, found: ModuleSpec | None) -> bool:
        if found and found.origin and found.origin.endswith(".py") and is_local(found.origin):
            path = Path(found.origin).absolute()
            self.files[name] = LocalFile(path, path.read_bytes())
        elif found and not found.origin:
            folder = self.folder.joinpath(*name.split("."))
            if folder.is_dir() and _is_only_at(found, folder):
                self.files[name] = LocalFile(folder / "__init__.py", None)
        return name in self.files

    def _read_with_parents(self, name: str) -> LocalFile | None:
        parent_name = name.rpartition(".")[0]
        if name not in self.files and not parent_name:
            self._keep(name, self.locate(name, None))
        elif name not in self.files:
            parent = self._read_with_parents(parent_name)
            if parent and parent.is_package:
                self._keep(name, _in_package(name, parent.path.parent))
        return self.files.get(name)

    def _take_out_modules(self) -> dict[str, ModuleType]:
        """Remove and return the imported modules that are named like one in the folder."""
        beside = {name for name, file in self.files.items() if self.folder in file.path.parents}
        with suppress(OSError):  # A cluster's worker need not have the folder.
            stems = (path.stem for path in self.folder.glob("*.py") if path.stem in sys.modules)
            beside |= {stem for stem in stems if not self.is_taken(stem)}
        beside -= {"__main__"}
        if not beside:
            return {}
        names = [name for name in list(sys.modules) if name.partition(".")[0] in beside]
        return {name: sys.modules.pop(name) for name in names}


def is_local(origin: str | None) -> bool:
    """Whether a module's file is the user's: no part of Python, a package or regbench itself."""
    if origin in ("built-in", "frozen"):
        return False
    return origin is None or not os.path.realpath(origin).startswith(_installed_places())


def _in_package(name: str, folder: Path) -> ModuleSpec | None:
    """Find a module by its last part, as `PathFinder` would want its parent imported."""
    return PathFinder.find_spec(name.rpartition(".")[2], [str(folder)])


def _is_only_at(namespace: ModuleSpec, folder: Path) -> bool:
    places = [Path(place).absolute() for place in namespace.submodule_search_locations or ()]
    return all(place == folder for place in places)


@cache
def _installed_places() -> tuple[str, ...]:
    places = [sysconfig.get_path(kind) for kind in ("stdlib", "platstdlib", "purelib", "platlib")]
    places += [*site.getsitepackages(), site.getusersitepackages(), str(Path(__file__).parents[2])]
    places += [place for place in sys.path if place.endswith(("site-packages", "dist-packages"))]
    return tuple(os.path.join(os.path.realpath(place), "") for place in places)  # noqa: PTH118
