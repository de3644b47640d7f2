import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml

from regbench.data.options import DataOptions
from regbench.data.sources import find_source


@pytest.fixture
def cache(monkeypatch, tmp_path):
    """An empty download cache."""
    monkeypatch.setenv("REGBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "data"


@pytest.fixture
def houses():
    """A small clean table whose target is `price`."""
    generator = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "area": generator.uniform(30, 2500, 30).round(2),
            "rooms": generator.integers(1, 7, 30),
            "city": generator.choice(["Zürich", "São Paulo", "New York"], 30),
            "price": generator.uniform(1e3, 2e6, 30).round(2),
        }
    )


@pytest.fixture
def saved(tmp_path):
    """Saves a frame, text or bytes as a user's file, and gives its source."""

    def saved(content, name="houses.csv", **options):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return find_source(str(tmp_path / name), DataOptions(**{"target": "price", **options}))

    return saved


@pytest.fixture
def catalogue(tmp_path):
    """Writes entries as a user's catalogue, and gives the options that name it."""

    def catalogue(**entries):
        path = tmp_path / "catalogue.yaml"
        path.write_text(yaml.safe_dump(entries, sort_keys=False))
        return DataOptions(catalogue=path)

    return catalogue


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.requests = {}, Counter()

    def offer(self, *replies):
        """A URL that gives each reply in turn, then the last again.

        A reply is a body, a status, or a function that writes to the handler.
        """
        url = f"http://127.0.0.1:{self.server_port}/{len(self.replies)}"
        self.replies[url] = replies
        return url


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = f"http://127.0.0.1:{self.server.server_port}{self.path}"
        replies = self.server.replies[url]
        reply = replies[min(self.server.requests[url], len(replies) - 1)]
        self.server.requests[url] += 1
        if callable(reply):
            reply(self)
        elif isinstance(reply, int):
            self.send_error(reply)
        else:
            self.send(reply, len(reply))

    def send(self, body, announced, status=200, headers=()):
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        if announced is not None:
            self.send_header("Content-Length", str(announced))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that urllib3 would have slept before each retry."""
    pauses = []
    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=pauses.append))
    return pauses


@pytest.fixture
def server(isolated, cache, pauses, monkeypatch):
    """A web server on loopback. Downloads are allowed, so use only the URLs that it offers."""
    monkeypatch.delenv("REGBENCH_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
