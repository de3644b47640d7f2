"""What a fit imported, and whether any of it has changed since."""

import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

from regbench.core.digests import digest
from regbench.core.records import Imports
from regbench.models.external.importer import Importer, is_local
from regbench.models.external.source import code_hash
from regbench.models.spec import Checksum
from regbench.models.specs import registered

_BUILT_IN = "regbench's "

distributions = cache(metadata.packages_distributions)


def imported(
    importer: Importer,
    new: Mapping[str, object],
    read: Collection[Path],
    checksum: Checksum,
    outside: Callable[[Path], Path | None],
) -> Imports:
    """Describe the `new` modules, which the process has gained for a model, and the files `read`.

    A local file that the sources name counts even if this process never ran it: a child may have.
    `outside` gives the user's own path for one that leads through a fit's folder.
    """
    sources = {file.path: file.source for file in importer.files.values()}
    # These include compiled ones, and any that the model loaded by its own means.
    for path in local_module_files(new.values()):
        if path not in sources and path.is_file():
            sources[path] = path.read_bytes()
    sources = {own: source for path, source in sources.items() if (own := outside(path))}
    sources |= {p: p.read_bytes() for p in read if p.suffix == ".py" and p not in sources}
    tops = {name.partition(".")[0] for name in (*new, *importer.libraries)} - {*importer.files}
    packages = {name for top in tops - {"regbench"} for name in distributions().get(top, ())}
    packages |= {_BUILT_IN + n for n, spec in registered().items() if spec.ref.place in new}

    def name_of(path: Path) -> str:
        return Path(os.path.relpath(path, importer.folder)).as_posix()

    return Imports(
        {name_of(p): code_hash(text) for p, text in sorted(sources.items()) if text is not None},
        {name: version for name in sorted(packages) if (version := version_here(name))},
        {name_of(path): checksum(path) for path in sorted(read) if path not in sources},
    )


def local_module_files(modules: Iterable[object]) -> list[Path]:
    files = (getattr(module, "__dict__", {}).get("__file__") for module in modules)
    return [Path(file) for file in files if isinstance(file, str) and _is_local_file(file)]


@cache
def _is_local_file(file: str) -> bool:
    return Path(file).is_absolute() and is_local(file)


def source_checksum(file: Path) -> str:
    return code_hash(file.read_bytes())


def file_changes(
    recorded: Mapping[str, str], checksum: Checksum, folder: Path, first: Path, strays: str
) -> Iterator[str]:
    """Yield what has become of the recorded files, which are sought from the model's folder.

    That folder was `first`, where a file whose path starts with `strays` may remain.
    """
    for name, earlier in recorded.items():
        places = [folder, first] if name.startswith(strays) else [folder]
        files = [Path(os.path.normpath(place / name)) for place in places]
        if (file := next(filter(Path.is_file, files), None)) is None:
            yield f"{name} is gone"
        elif checksum(file) != earlier:
            yield f"{name} changed"


def package_changes(packages: Mapping[str, str]) -> Iterator[str]:
    """Yield the changed packages. A missing one is no change, so results are read anywhere."""
    for name, earlier in packages.items():
        if (version := version_here(name)) not in (None, earlier):
            yield f"{name} changed" + (
                "" if _is_built_in(name) else f" from {earlier} to {version}"
            )


def version_here(package: str) -> str | None:
    """Return the installed version, without a build's own tag such as `+cpu`."""
    if _is_built_in(package):
        spec = registered().get(package.removeprefix(_BUILT_IN))
        return digest([spec.revision, dict(spec.stands_on)]) if spec else None
    return _installed_version(package, tuple(sys.path))


def _is_built_in(package: str) -> bool:
    return package.startswith(_BUILT_IN)


@cache
def _installed_version(package: str, path: tuple[str, ...]) -> str | None:
    found = metadata.distributions(name=package, path=list(path))
    return next((each.version.partition("+")[0] for each in found), None)
