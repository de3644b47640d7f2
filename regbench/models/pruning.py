"""Lets a race pause or drop a fit. A training loop calls `report` after each step.

Each fit has a thread, because CatBoost's loop cannot be left and entered again. Only one thread
runs at a time, so a paused fit does exactly what it would have done alone.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from math import inf
from typing import Any, Generic, TypeVar

_Result = TypeVar("_Result")
_THIS_THREAD = threading.local()


def current() -> "PausableFit[Any] | None":
    """The fit that this thread carries out, if it is in a race."""
    return getattr(_THIS_THREAD, "fit", None)


def report(validation_error: float, steps: int = 1) -> bool:
    """Report the error after so many more steps. Returns False if training should stop."""
    fit = current()
    return fit is None or fit.report(validation_error, steps)


def steps_to_pause() -> float:
    """Return how many steps a loop may take before it reports them, without passing a rung."""
    fit = current()
    return inf if fit is None else fit.steps_to_pause


class PausableFit(Generic[_Result]):
    """A fit that runs only while someone waits in `run_to`."""

    def __init__(self, fit: Callable[[], _Result]) -> None:
        self.steps, self.least_error, self.dropped = 0, inf, False
        self.paused_seconds = 0.0
        """The CPU time that the process has spent on other things since the fit began."""
        self._limit, self._outcome = 0.0, Future[_Result]()
        self._its_turn, self._our_turn = threading.Semaphore(0), threading.Semaphore(0)
        threading.Thread(target=self._run, args=[fit], daemon=True).start()

    @property
    def finished(self) -> bool:
        return self._outcome.done()

    @property
    def steps_to_pause(self) -> float:
        return 1 if self.dropped else self._limit - self.steps

    def run_to(self, steps: float) -> None:
        """Run the fit until it has taken that many steps in all, or has ended."""
        self._limit = steps
        if not self.finished and self.steps < steps:
            self._its_turn.release()
            self._our_turn.acquire()

    def drop(self) -> None:
        self.dropped = not self.finished
        self.run_to(inf)

    def result(self) -> _Result:
        """Return a finished fit's result, or raise what the fit raised."""
        return self._outcome.result(timeout=0)

    def report(self, validation_error: float, steps: int) -> bool:
        if self.dropped:
            return False
        self.steps += steps
        self.least_error = min(self.least_error, validation_error)
        if self.steps >= self._limit:
            paused = time.process_time()
            self._our_turn.release()
            self._its_turn.acquire()
            self.paused_seconds += time.process_time() - paused
        return not self.dropped

    def _run(self, fit: Callable[[], _Result]) -> None:
        self._its_turn.acquire()
        _THIS_THREAD.fit = self
        try:
            self._outcome.set_result(fit())
        except BaseException as error:
            self._outcome.set_exception(error)
        finally:
            self._our_turn.release()
