"""Downloads into the cache. A file appears there whole and verified, or not at all."""

import time
from pathlib import Path
from typing import IO

import pooch
import requests
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from regbench.core.digests import file_checksum
from regbench.core.errors import UsageError
from regbench.data.archives import DAMAGED, member_blocks
from regbench.data.catalogue import DataFile
from regbench.data.limits import check_bytes

TIMEOUTS = (4.0, 15.0)
"""Seconds to wait for a connection, and for the next bytes."""
RETRY_PAUSES = (0.5, 1.5)
"""Seconds before each further attempt at one URL."""


class SourceFailed(Exception):
    """One URL did not give the file."""

    def __init__(self, reason: str, *, transient: bool = False) -> None:
        super().__init__(reason)
        self.transient = transient


def download(url: str, file: DataFile, destination: Path) -> None:
    """The caller holds the destination's lock, which covers the two scratch files beside it."""
    received, unpacked = (Path(f"{destination}.{stage}") for stage in ("received", "unpacked"))
    try:
        for pause in (*RETRY_PAUSES, None):
            try:
                _transfer(url, received, destination.name)
                _verified(file, received, unpacked).replace(destination)
                return
            except SourceFailed as failure:
                if pause is None or not failure.transient:
                    raise
                time.sleep(pause)
    except UsageError as refusal:
        raise SourceFailed(str(refusal)) from None
    finally:
        received.unlink(missing_ok=True)
        unpacked.unlink(missing_ok=True)


def _transfer(url: str, path: Path, name: str) -> None:
    console = Console(stderr=True)
    console.print(f"Downloading {url}", markup=False, highlight=False, soft_wrap=True)
    columns = TextColumn(name, markup=False), BarColumn(), DownloadColumn(), TimeRemainingColumn()
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    try:
        with progress, path.open("wb") as output:
            receiver = _Receiver(output, progress)
            downloader = pooch.HTTPDownloader(receiver, chunk_size=2**16, timeout=TIMEOUTS)
            downloader(url, receiver, None)
    except requests.RequestException as error:
        raise _explained(error) from None


class _Receiver:
    """Stands in for pooch's output file and its progress bar, to count the bytes as they come."""

    total = 0
    """The announced size, which pooch sets."""

    def __init__(self, output: IO[bytes], progress: Progress) -> None:
        self._output, self._progress = output, progress
        self._task = progress.add_task("", total=None)

    def write(self, block: bytes) -> None:
        size = self._output.tell() + len(block)
        check_bytes("The download", max(size, self.total))
        self._output.write(block)
        self._progress.update(self._task, completed=size, total=self.total or None)

    def _ignore(self, *_: object) -> None: ...

    flush = update = reset = close = _ignore


def _explained(error: requests.RequestException) -> SourceFailed:
    if isinstance(error, requests.HTTPError):
        status = error.response.status_code
        return SourceFailed(f"HTTP {status}", transient=status >= 500 or status in (408, 429))
    cause: BaseException = error
    while cause.__context__:
        cause = cause.__context__
    if isinstance(cause, TimeoutError):
        return SourceFailed("timed out")
    dropped = isinstance(cause, ConnectionResetError)
    if dropped or isinstance(error, requests.exceptions.ChunkedEncodingError):
        return SourceFailed("the transfer was cut off", transient=True)
    return SourceFailed(f"no connection ({getattr(cause, 'strerror', None) or cause})")


def _verified(file: DataFile, received: Path, unpacked: Path) -> Path:
    """Whichever is the data file: what was received, or what it unpacks to."""
    if file_checksum(received) in file.sha256:
        return received
    try:
        with unpacked.open("wb") as output:
            output.writelines(member_blocks(received, file.member or Path(file.path).name))
    except DAMAGED:
        raise SourceFailed("the archive is damaged or cut off", transient=True) from None
    if (checksum := file_checksum(unpacked)) in file.sha256:
        return unpacked
    with unpacked.open("rb") as content:
        if content.read(100).lstrip().startswith(b"<"):
            raise SourceFailed("sent a web page instead of the data")
    raise SourceFailed(f"wrong checksum ({checksum})")
