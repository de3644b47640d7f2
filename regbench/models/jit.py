"""Compiles kernels with numba, and caches them safely.

numba's own cache misses an edit to a callee in another file, and raises where it cannot write.
So each module's kernels are cached in a folder named by a hash of every source they can reach.
"""

import atexit
import hashlib
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import is_jitted

from regbench.core.places import cache_dir

_F = TypeVar("_F", bound=Callable[..., Any])

# Lets sums vectorise. Unlike full fast-math, NaN and infinity keep their meaning.
_REORDERING = {"reassoc", "contract", "nsz"}


def kernel(function: _F) -> _F:
    """Compile a function of arrays and numbers, releasing the GIL.

    It may call kernels of its own module, and ones imported by name from another.
    """
    # A callee that is not inlined exists as several machine codes, which order a sum differently,
    # and which of them runs depends on whether the cache was warm.
    compile_ = numba.njit(
        cache=True, forceinline=True, nogil=True, fastmath=_REORDERING, error_model="numpy"
    )
    previous = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache_folder(function.__module__))
    try:
        return cast(_F, compile_(function))
    finally:
        numba.config.CACHE_DIR = previous


@cache
def _cache_folder(module: str) -> Path:
    sources = hashlib.sha256()
    for name in sorted({__name__, *_reached_from(module)}):
        sources.update(Path(str(sys.modules[name].__file__)).read_bytes())
    folder = cache_dir() / "compiled" / sources.hexdigest()[:16]
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="regbench-compiled-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _reached_from(module: str) -> set[str]:
    """A module, and those whose kernels it imports."""
    kernels = filter(is_jitted, vars(sys.modules[module]).values())
    callees = {each.__module__ for each in kernels} - {module}
    return {module}.union(*map(_reached_from, callees))
