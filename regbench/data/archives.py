"""Reading from zip, tar and gzip files, never past the limit and never to a path that they name."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO

from regbench.core.errors import UsageError
from regbench.data.limits import check_bytes

DAMAGED = (
    EOFError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    RuntimeError,  # An encrypted zip, or an unknown method of compression.
)
"""What the standard library raises for an archive that it cannot read."""


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def open_unpacked(path: Path) -> BufferedIOBase:
    return gzip.open(path) if is_gzip(path) else path.open("rb")


def blocks(stream: IO[bytes] | BufferedIOBase, what: str) -> Iterator[bytes]:
    """Yield a stream's bytes in blocks, refusing it as soon as they pass the limit."""
    size = 0
    while block := stream.read(2**20):
        size += len(block)
        check_bytes(what, size)
        yield block


def member_blocks(archive: Path, member: str) -> Iterator[bytes]:
    """Yield the bytes of one member, in whichever folder it is, or of a file that is no archive."""
    with open_unpacked(archive) as stream:
        start = stream.read(512)
    if start.startswith(b"PK") and not is_gzip(archive):
        yield from _zip_member(archive, member)
    elif start[257:262] == b"ustar":
        yield from _tar_member(archive, member)
    else:
        with open_unpacked(archive) as stream:
            yield from blocks(stream, "The unpacked file")


def _zip_member(path: Path, member: str) -> Iterator[bytes]:
    with zipfile.ZipFile(path) as archive:
        matches = [info for info in archive.infolist() if _is_member(info.filename, member)]
        if not matches:
            raise UsageError(f"The archive holds no {member}.")
        info = min(matches, key=lambda info: len(info.filename))
        check_bytes(f"The unpacked {member}", info.file_size)
        with archive.open(info) as stream:
            yield from blocks(stream, f"The unpacked {member}")


def _tar_member(path: Path, member: str) -> Iterator[bytes]:
    with tarfile.open(path) as archive:
        for info in archive:
            check_bytes("The unpacked archive", info.offset_data + info.size)
            wanted = info.isfile() and _is_member(info.name, member)
            if wanted and (stream := archive.extractfile(info)):
                yield from blocks(stream, f"The unpacked {member}")
                return
    raise UsageError(f"The archive holds no {member}.")


def _is_member(name: str, member: str) -> bool:
    parts = PurePosixPath(member).parts
    return PurePosixPath(name).parts[-len(parts) :] == parts
