"""Hashes that are the same in every process and release: identities and seeds."""

import hashlib
import json
from pathlib import Path


def digest(value: object) -> str:
    """Return a hash of 16 hexadecimal digits for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fold_seed(seed: int, dataset: str, fold: int) -> int:
    """Return a fold's seed. It has 31 bits, so that every library accepts it."""
    return int(digest([seed, dataset, fold]), 16) % 2**31
