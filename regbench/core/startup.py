"""Shortens the start and the end of regbench's own processes."""

import atexit
import gc


def collect_less_often() -> None:
    """Numerical libraries import many objects that never become garbage.

    Searching them costs a quarter of a second during the imports, and as much again at exit.
    """
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
