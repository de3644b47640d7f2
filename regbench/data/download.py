"""Downloads into the cache. A file appears there whole and verified, or not at all."""

from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn
from urllib3.util import Retry

from regbench.core.digests import file_checksum
from regbench.core.errors import UsageError
from regbench.data.archives import DAMAGED, member_blocks
from regbench.data.catalogue import DataFile
from regbench.data.limits import check_bytes

TIMEOUTS = (4.0, 15.0)
"""Seconds to wait for a connection, and for the next bytes."""
RETRY = Retry(
    total=2,
    connect=0,  # Without a network, each URL should fail at once.
    other=0,
    status_forcelist=(202, 408, 429, *range(500, 600)),  # 202: the file is not ready yet.
    raise_on_status=False,
    backoff_factor=1,
    retry_after_max=30,
)


class SourceFailed(Exception):
    """One URL did not give the file."""

    def __init__(self, reason: str, *, transient: bool = False) -> None:
        super().__init__(reason)
        self.transient = transient


def download(url: str, file: DataFile, destination: Path) -> None:
    """Download and verify a file. The caller holds the lock, which covers the scratch files too."""
    received, unpacked = (Path(f"{destination}.{stage}") for stage in ("received", "unpacked"))
    retry = RETRY
    try:
        while True:
            with requests.Session() as session, _request(session, url, retry) as reply:
                try:
                    _receive(reply, received, destination.name)
                    _verified(file, received, unpacked).replace(destination)
                    return
                except SourceFailed as failure:
                    # urllib3 retries until the headers are in. A broken body uses what is left.
                    if not (failure.transient and reply.raw.retries.total):
                        raise
                    retry = reply.raw.retries.increment()
            retry.sleep()
    except UsageError as refusal:
        raise SourceFailed(str(refusal)) from None
    finally:
        received.unlink(missing_ok=True)
        unpacked.unlink(missing_ok=True)


def _request(session: requests.Session, url: str, retry: Retry) -> requests.Response:
    Console(stderr=True).print(f"Downloading {url}", markup=False, highlight=False, soft_wrap=True)
    for scheme in "http://", "https://":
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    try:
        return session.get(url, stream=True, timeout=TIMEOUTS)
    except requests.RequestException as error:
        raise _explained(error) from None


def _receive(reply: requests.Response, path: Path, name: str) -> None:
    if not reply.ok:
        raise SourceFailed(f"HTTP {reply.status_code}")
    announced = reply.raw.length_remaining
    check_bytes("The download", announced or 0)
    console = Console(stderr=True)
    columns = TextColumn(name, markup=False), BarColumn(), DownloadColumn(), TimeRemainingColumn()
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    try:
        with progress, path.open("wb") as output:
            task = progress.add_task("", total=announced)
            for block in reply.iter_content(2**16):
                check_bytes("The download", output.tell() + len(block))
                output.write(block)
                progress.update(task, completed=reply.raw.tell())
    except requests.RequestException as error:
        raise _explained(error) from None
    if not path.stat().st_size:
        raise SourceFailed(f"sent an empty reply (HTTP {reply.status_code})", transient=True)


def _explained(error: requests.RequestException) -> SourceFailed:
    cause: BaseException = error
    while cause.__context__:
        cause = cause.__context__
    if isinstance(cause, TimeoutError):
        return SourceFailed("timed out", transient=True)
    dropped = isinstance(cause, ConnectionResetError)
    if dropped or isinstance(error, requests.exceptions.ChunkedEncodingError):
        return SourceFailed("the transfer was cut off", transient=True)
    return SourceFailed(f"no connection ({getattr(cause, 'strerror', None) or cause})")


def _verified(file: DataFile, received: Path, unpacked: Path) -> Path:
    """Return the file with the right checksum: what was received, or what it unpacks to."""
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
