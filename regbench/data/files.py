"""Finding a catalogue's files: beside the catalogue, in a mirror, in the cache, or by download."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from regbench.core.digests import file_checksum
from regbench.core.errors import UsageError
from regbench.core.places import cache_dir
from regbench.data.archives import DAMAGED, blocks, is_gzip, open_unpacked
from regbench.data.catalogue import DataFile
from regbench.data.limits import check_bytes
from regbench.data.options import DataOptions


@dataclass(frozen=True)
class Copy:
    """A file on this machine with the expected content."""

    path: Path
    checksum: str


def obtain(file: DataFile, options: DataOptions, folder: Path | None = None) -> Copy:
    """A verified copy of the file. `folder` is that of a user's catalogue."""
    if folder and not file.sha256:
        return Copy(folder / file.path, own_checksum(folder / file.path))
    cached = cache_dir() / "data" / file.path
    places = [place / file.path for place in (folder, options.mirror) if place]
    failures: dict[str, str] = {}
    for path in [*places, cached] if file.urls else places:
        if copy := _look_at(path, file, failures):
            return copy
    if options.may_download and file.urls and (copy := _download(file, cached, failures)):
        return copy
    raise UsageError(_unobtainable(file, failures, cached, options))


def fetch_each(
    names: Iterable[str], fetch: Callable[[str], list[Path]]
) -> Iterator[tuple[str, list[Path]]]:
    """Yield each dataset that can be had, with its files. The others fail together at the end."""
    failures: dict[str, str] = {}
    for name in names:
        try:
            paths = fetch(name)
        except UsageError as failure:
            failures[name] = str(failure)
        else:
            yield name, paths
    if failures:
        reasons = dict.fromkeys(failures.values())  # Datasets may share a file.
        raise UsageError("\n".join([*reasons, f"Not fetched: {', '.join(failures)}."]))


def own_checksum(path: Path) -> str:
    """Return the checksum of a user's file, which no catalogue records."""
    try:
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is a folder, a pipe or a device. Name a saved file.")
        check_bytes(str(path), path.stat().st_size)
        return file_checksum(path)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def add_to_mirror(copy: Copy, file: DataFile, mirror: Path) -> Path:
    """Puts the file where `--data-dir` will find it, unless a good copy is there."""
    if present := _look_at(mirror / file.path, file, {}):
        return present.path
    path = (mirror / file.path).with_name(copy.path.name)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            shutil.copyfile(copy.path, partial)
            return partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another --to.") from None


def _look_at(path: Path, file: DataFile, failures: dict[str, str]) -> Copy | None:
    """The file at this path, or gzipped beside it, if its checksum is right."""
    failures[str(path)] = "not there"
    for candidate in (path, Path(f"{path}.gz")):
        try:
            if not candidate.is_file():
                continue
            checksum = own_checksum(candidate)
            if checksum not in file.sha256 and is_gzip(candidate):
                checksum = _unpacked_checksum(candidate)
        except (UsageError, OSError, *DAMAGED) as error:
            failures[str(path)] = f"unreadable ({error})"
        else:
            if checksum in file.sha256:
                return Copy(candidate, checksum)
            failures[str(path)] = f"wrong checksum ({checksum})"
    return None


def _unpacked_checksum(path: Path) -> str:
    checksum = hashlib.sha256()
    with open_unpacked(path) as stream:
        for block in blocks(stream, f"The unpacked {path.name}"):
            checksum.update(block)
    return checksum.hexdigest()


def _download(file: DataFile, cached: Path, failures: dict[str, str]) -> Copy | None:
    from filelock import FileLock

    from regbench.data.download import SourceFailed, download

    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{cached}.lock"):
            # Another run may have fetched it while this one waited.
            if copy := _look_at(cached, file, {}):
                return copy
            for url in file.urls:
                try:
                    download(url, file, cached)
                    return Copy(cached, file_checksum(cached))
                except SourceFailed as failure:
                    failures[url] = str(failure)
    except OSError as error:
        raise UsageError(
            f"Cannot write to the cache {cached.parent}: {error.strerror or error}. "
            "Make room there, or set REGBENCH_CACHE to another folder."
        ) from None
    return None


def _unobtainable(
    file: DataFile, failures: dict[str, str], cached: Path, options: DataOptions
) -> str:
    lines = [f"Cannot get {file.path}. Tried:"]
    lines += [f"  {place}: {reason}" for place, reason in failures.items()]
    if file.urls:
        if not options.may_download:
            lines.append("  no download, because of --offline or REGBENCH_OFFLINE")
        lines += [
            f"Get {file.member or cached.name} by hand from {file.urls[0]} (unpack any archive) "
            f"and save it as {cached}.",
            "`--dataset diabetes` and `regbench table` need no download.",
        ]
    return "\n".join(lines)
