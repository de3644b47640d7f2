"""Keeps a study's fits to one thread, as the runner keeps a fold's."""

from collections.abc import Iterator
from contextlib import contextmanager

import sklearn  # noqa: F401  A limit reaches only the libraries that are already loaded.
import torch
from threadpoolctl import threadpool_limits


@contextmanager
def one_thread() -> Iterator[None]:
    """Use one thread. On a busy machine more wait on each other, which counts as CPU time."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        torch.set_num_threads(before)
