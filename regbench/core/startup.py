"""Shortens the start and the end of regbench's own processes."""

import atexit
import gc


def collect_less_often() -> None:
    """Run the garbage collector less often, and keep it from searching at exit.

    Searching the objects of numerical libraries costs 0.25 s at import, and again at exit.
    """
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
