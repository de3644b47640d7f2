import gzip
import hashlib
import io
import shutil
import socket
import subprocess
import sys
import tarfile
import threading
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from regbench.core.errors import UsageError
from regbench.data.archives import open_unpacked
from regbench.data.catalogue import shipped_catalogue
from regbench.data.files import obtain
from regbench.data.options import DataOptions
from regbench.data.sources import fetch, find_source

DATA = b"x,y\n" + b"".join(b"%d,%d\n" % (i * 7 % 11, i * i) for i in range(30))


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz", compresslevel=1) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def cut_off(handler):
    handler.send(DATA[:50], len(DATA))


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return sorted(path.relative_to(folder).as_posix() for path in found)


@pytest.fixture
def squares(catalogue):
    """The options for a dataset `squares` at these URLs."""

    def squares(*urls, **file):
        file = {"path": "squares/data.csv", "sha256": sha256(DATA), "urls": list(urls), **file}
        return catalogue(squares={"files": [file], "target": "y"})

    return squares


@pytest.mark.parametrize(
    "body",
    [
        DATA,
        gzip.compress(DATA),
        zipped({"__MACOSX/._data.csv": b"?", "data.csv": DATA}),
        zipped({"rebuilt/with/folders/data.csv": DATA}),
        tarred({"README": b"?", "folder/data.csv": DATA}),
    ],
    ids=["plain", "gzip", "zip", "zip-folders", "tar"],
)
def test_a_file_is_downloaded_once(server, cache, squares, body, capsys):
    options = squares(url := server.offer(body))
    for _ in range(2):
        assert find_source("squares", options).load().y.tolist() == [i * i for i in range(30)]
    assert server.requests == {url: 1}
    assert files_in(cache) == ["squares/data.csv"]
    assert capsys.readouterr() == ("", f"Downloading {url}\n")


def test_a_terminal_gets_a_progress_bar(server, squares, monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    fetch("squares", squares(server.offer(DATA)))
    assert f"{len(DATA)}/{len(DATA)} bytes" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("reply", "attempts", "reason"),
    [
        (404, 1, "HTTP 404"),
        (503, 3, "HTTP 503"),
        (lambda handler: handler.send(b"", 0, 202), 3, r"sent an empty reply \(HTTP 202\)"),
        (b"", 3, "sent an empty reply"),
        (b"<!DOCTYPE html><h1>Down for maintenance</h1>", 1, "sent a web page"),
        (DATA.replace(b"841", b"840"), 1, "wrong checksum"),
        (zipped({"data.csv": DATA[:-1]}), 1, "wrong checksum"),
        (zipped({"other.csv": DATA}), 1, "The archive holds no data.csv"),
        (zipped({"data.csv": DATA})[:-30], 3, "the archive is damaged"),
        (tarred({"data.csv": DATA})[:150], 3, "the archive is damaged"),
        (cut_off, 3, "the transfer was cut off"),
        (lambda handler: None, 3, "the transfer was cut off"),
        (lambda handler: handler.send(DATA[:50], None), 1, "wrong checksum"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_is_never_cached(server, cache, squares, reply, attempts, reason):
    bad = server.offer(reply)
    with pytest.raises(UsageError, match=f"{bad}: {reason}"):
        fetch("squares", squares(bad))
    assert server.requests == {bad: attempts}
    assert files_in(cache) == []

    (path,) = fetch("squares", squares(bad, server.offer(DATA)))
    assert path.read_bytes() == DATA


def test_a_passing_fault_is_retried(server, squares):
    (path,) = fetch("squares", squares(server.offer(503, cut_off, DATA)))
    assert path.read_bytes() == DATA


def test_faults_of_any_kind_share_two_retries(server, squares):
    url = server.offer(503, cut_off, 503, DATA)
    with pytest.raises(UsageError, match="HTTP 503"):
        fetch("squares", squares(url))
    assert server.requests == {url: 3}


@pytest.mark.parametrize("begin", [lambda handler: None, cut_off], ids=["headers", "body"])
def test_a_stall_is_retried(server, squares, monkeypatch, begin):
    monkeypatch.setattr("regbench.data.download.TIMEOUTS", (4, 0.5))

    def stall(handler):
        begin(handler)
        handler.rfile.read()  # Until the client hangs up.

    (path,) = fetch("squares", squares(server.offer(stall, DATA)))
    assert path.read_bytes() == DATA


@pytest.mark.parametrize("status", [202, 429, 503])
@pytest.mark.parametrize(("asked", "waited"), [("5", 5), ("86400", 30)])
def test_retry_after_is_waited_for_within_a_cap(server, squares, pauses, status, asked, waited):
    url = server.offer(lambda handler: handler.send(b"", 0, status, [("Retry-After", asked)]), DATA)
    (path,) = fetch("squares", squares(url))
    assert (path.read_bytes(), pauses) == (DATA, [waited])


def test_a_redirect_and_compression_in_transit(server, squares):
    packed = gzip.compress(DATA)
    encoding = [("Content-Encoding", "gzip")]
    moved = server.offer(cut_off, lambda handler: handler.send(packed, len(packed), 200, encoding))
    url = server.offer(lambda handler: handler.send(b"", 0, 302, [("Location", moved)]))
    (path,) = fetch("squares", squares(url))
    assert path.read_bytes() == DATA


def test_fetch_goes_on_past_a_failure(server, catalogue, tmp_path):
    def entry(folder, reply):
        file = {"path": f"{folder}/data.csv", "sha256": sha256(DATA), "urls": [server.offer(reply)]}
        return {"files": [file], "target": "y"}

    options = catalogue(lost=entry("a", 404), found=entry("b", DATA), barred=entry("c", 403))
    command = [sys.executable, "-m", "regbench", "fetch", "--dataset", "lost,found,barred"]
    places = ["--catalogue", options.catalogue, "--to", tmp_path / "to"]
    printed = subprocess.run([*command, *places], capture_output=True, text=True)
    assert printed.returncode == 2
    assert files_in(tmp_path / "to") == ["b/data.csv"]
    assert printed.stdout.startswith("found: ")
    assert "HTTP 404" in printed.stderr
    assert "HTTP 403" in printed.stderr
    assert printed.stderr.endswith("Not fetched: lost, barred.\n")


def test_when_every_source_fails_the_error_says_what_to_do(server, cache, squares, monkeypatch):
    monkeypatch.setattr("regbench.data.download.TIMEOUTS", (1, 0.1))
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as silent:
        closed.bind(("127.0.0.1", 0))
        urls = [f"http://127.0.0.1:{own.getsockname()[1]}/" for own in (closed, silent)]
        with pytest.raises(UsageError) as refusal:
            fetch("squares", options := squares(*urls))
    by_hand = cache / "squares" / "data.csv"
    for part in f"{urls[0]}: no connection", f"{urls[1]}: timed out", f"save it as {by_hand}":
        assert part in str(refusal.value)
    assert "`--dataset diabetes` and `regbench table` need no download" in str(refusal.value)

    by_hand.write_bytes(DATA)
    assert fetch("squares", replace(options, offline=True)) == [by_hand]


def test_without_a_network_nothing_is_retried(server, squares, monkeypatch):
    lookups = []

    def no_network(*arguments):
        lookups.append(arguments)
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

    monkeypatch.setattr(socket, "getaddrinfo", no_network)
    with pytest.raises(UsageError, match=r"no connection \(Temporary failure"):
        fetch("squares", squares(server.offer(DATA), server.offer(DATA)))
    assert len(lookups) == 2


def test_offline_asks_no_server(server, squares, monkeypatch):
    options = squares(server.offer(DATA))
    with pytest.raises(UsageError, match="--offline"):
        fetch("squares", replace(options, offline=True))
    monkeypatch.setenv("REGBENCH_OFFLINE", "1")
    with pytest.raises(UsageError, match="REGBENCH_OFFLINE"):
        fetch("squares", options)
    assert not server.requests


def test_a_damaged_copy_is_named_or_replaced_and_a_mirror_is_left_alone(server, squares, tmp_path):
    options = replace(squares(server.offer(DATA)), data_dir=tmp_path / "mirror")
    (cached,) = fetch("squares", options)
    (mirrored,) = fetch("squares", options, to=options.data_dir)
    for path in cached, mirrored:
        path.write_bytes(DATA[:99])
    with pytest.raises(UsageError, match=f"{mirrored}: wrong checksum"):
        fetch("squares", replace(options, offline=True))
    assert fetch("squares", options) == [cached]
    assert (cached.read_bytes(), mirrored.read_bytes()) == (DATA, DATA[:99])


def test_either_of_two_checksums_is_the_same_dataset(server, cache, squares):
    copy = DATA.replace(b"\n", b"\r\n")
    source = find_source(
        "squares", squares(server.offer(copy), sha256=[sha256(DATA), sha256(copy)])
    )
    assert source.load().checksums == (sha256(copy),)
    identity = source.identity
    shutil.rmtree(cache)
    assert identity == find_source("squares", squares(server.offer(DATA))).identity


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_member_is_written_only_where_the_catalogue_says(server, squares, tmp_path, pack):
    body = pack({"../../outside": b"?", f"{tmp_path}/absolute": b"?", "../../data.csv": DATA})
    fetch("squares", squares(server.offer(body)))
    assert files_in(tmp_path) == ["cache/data/squares/data.csv", "catalogue.yaml"]


@pytest.mark.parametrize(
    "reply",
    [
        lambda handler: handler.send(bytes(20_000), None),
        lambda handler: handler.send(b"", 20_000),
        gzip.compress(bytes(20_000)),
        tarred({"padding": bytes(20_000), "data.csv": DATA}),
    ],
    ids=["endless", "announced", "gzip", "tar"],
)
def test_a_download_stops_at_the_limit(server, cache, squares, monkeypatch, reply):
    monkeypatch.setattr("regbench.data.limits.MAX_BYTES", 10_000)
    with pytest.raises(UsageError, match="larger than the limit"):
        fetch("squares", squares(server.offer(reply)))
    assert files_in(cache) == []


def test_an_unwritable_cache_is_found_before_downloading(server, cache, squares):
    cache.parent.write_text("A file, where a folder should be.")
    with pytest.raises(UsageError, match=r"Cannot write to the cache .* REGBENCH_CACHE"):
        fetch("squares", squares(server.offer(DATA)))
    assert not server.requests


def test_a_full_disk_is_told_and_leaves_nothing_behind(server, cache, squares):
    resource = pytest.importorskip("resource")
    options = squares(server.offer(DATA))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    code = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50, {limits[1]}))"
    _, error = fetching(options, before=code).communicate()
    assert "UsageError: Cannot write to the cache" in error
    assert files_in(cache) == []


def fetching(options, before="pass"):
    code = f"""if True:
        from pathlib import Path
        from regbench.data import download
        from regbench.data.sources import fetch
        from regbench.data.options import DataOptions
        {before}
        print("ready", flush=True)
        fetch("squares", DataOptions(catalogue=Path({str(options.catalogue)!r})))
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", code], text=True, **pipes)


@pytest.mark.parametrize("killed", [False, True])
def test_two_processes_share_a_cache(server, cache, squares, killed):
    begun, resume = threading.Event(), threading.Event()

    def slow(handler):
        cut_off(handler)
        begun.set()
        resume.wait(60)
        if not killed:
            handler.wfile.write(DATA[50:])

    options = squares(url := server.offer(slow, DATA))
    with fetching(options) as first:
        assert begun.wait(60)
        with fetching(options) as second:
            second.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                second.wait(0.5)
            if killed:
                first.kill()
            resume.set()
            assert second.wait(60) == 0
        assert (first.wait(60) != 0) == killed
    assert server.requests == {url: 1 + killed}
    assert files_in(cache) == ["squares/data.csv"]
    assert (cache / "squares" / "data.csv").read_bytes() == DATA


def test_fetch_writes_a_mirror_of_every_shipped_file(mirror, server, tmp_path, monkeypatch):
    """Each entry as shipped, but with its URLs pointing at local copies."""
    entries, urls = {}, {}
    for name, entry in shipped_catalogue().items():
        for file in (file for file in entry.files if file.path not in urls):
            original = obtain(file, DataOptions(offline=True)).path
            with open_unpacked(original) as stream:
                body = stream.read()
            if file.urls[0].endswith(".zip") or file.member:
                packed = sorted(original.parent.glob("*.zip"))
                member = file.member or Path(file.path).name
                body = packed[0].read_bytes() if packed else zipped({member: body})
            urls[file.path] = (server.offer(body),)
        files = tuple(file.model_copy(update={"urls": urls[file.path]}) for file in entry.files)
        entries[name] = entry.model_copy(update={"files": files})
    monkeypatch.setattr("regbench.data.sources.shipped_catalogue", lambda: entries)
    monkeypatch.delenv("REGBENCH_DATA_DIR")

    for name in entries:
        fetch(name, to=tmp_path / "mirror")
    assert files_in(tmp_path / "mirror") == sorted(urls)
    assert list(server.requests.values()) == [1] * len(urls)

    monkeypatch.setenv("REGBENCH_CACHE", str(tmp_path / "elsewhere"))
    options = DataOptions(data_dir=tmp_path / "mirror", offline=True)
    assert find_source("wine", options).load().X.shape == (6497, 11)
