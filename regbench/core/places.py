"""Where shipped files and caches live."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(name: str) -> Path:
    """Return the path of `datasets.yaml`, `baselines` or `results/reference`, installed or not."""
    installed = _PACKAGE / "shipped"
    return (installed if installed.is_dir() else _PACKAGE.parent) / name


def cache_dir() -> Path:
    """The folder for downloads and compiled code. It may not exist yet."""
    return Path(os.environ.get("REGBENCH_CACHE") or user_cache_path("regbench"))
