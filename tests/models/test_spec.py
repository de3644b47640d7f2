import gc
import time
from concurrent.futures import ThreadPoolExecutor

from regbench.models import spec
from regbench.models.specs import registered


def test_defaults_can_be_read_from_many_threads_as_on_a_cluster():
    """A collection in mid-parse lets another thread in, which Python 3.11's parser cannot bear."""

    def let_others_in(phase, _):
        time.sleep(0.0002)

    expected = [each.defaults for each in registered().values()]
    spec._declared_defaults.cache_clear()
    thresholds = gc.get_threshold()
    gc.set_threshold(100, 10**6, 10**6)
    gc.callbacks.append(let_others_in)
    try:
        with ThreadPoolExecutor(8) as threads:
            found = list(threads.map(lambda each: each.defaults, registered().values()))
    finally:
        gc.callbacks.remove(let_others_in)
        gc.set_threshold(*thresholds)
    assert found == expected
