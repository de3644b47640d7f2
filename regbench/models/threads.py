"""Limits the threads of fits that may run outside the runner, which limits its own."""

from collections.abc import Iterator
from contextlib import contextmanager

import sklearn  # noqa: F401  A limit reaches only the libraries that are already loaded.
import torch
from threadpoolctl import threadpool_limits


@contextmanager
def limit_threads(count: int) -> Iterator[None]:
    """Use so many threads. On a busy machine more wait on each other, which counts as CPU time."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        with threadpool_limits(count):
            yield
    finally:
        torch.set_num_threads(before)
