"""Which folder holds the results."""

import os
from pathlib import Path

from regbench.core.places import shipped


def results_directory(directory: Path | str | None = None) -> Path:
    """Return the folder given, else REGBENCH_RESULTS, else `results/local`."""
    return Path(directory or os.environ.get("REGBENCH_RESULTS") or "results/local").expanduser()


def reference_directory() -> Path:
    return shipped("results/reference")


def directory_to_read(directory: Path | str | None) -> Path:
    """Return the folder to read. `reference` means the shipped results, unless it is a folder."""
    path = results_directory(directory)
    return reference_directory() if path == Path("reference") and not path.exists() else path
