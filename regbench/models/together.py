"""Lets many fits share a GPU, while each is written as if it were alone.

Each fit has a thread, and only one thread runs at a time. A fit hands its work to `wait` and lets
the next one run. When every fit is waiting, all their work goes to the GPU at once. Outside `run`,
`each` is the plain `map`, and `wait` does the work by itself.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future
from itertools import islice
from threading import Semaphore, Thread
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

Advance = Callable[[Sequence[_Item]], Collection[_Item]]
"""Takes some pieces of work a step further, and returns those that are done."""


class _Turns:
    """Passes the turn from thread to thread. A thread without the turn stands at its own gate."""

    def __init__(self, fits_at_once: int) -> None:
        self.fits_at_once = fits_at_once
        self._ready: deque[Semaphore] = deque()
        self._waiting: dict[Advance[Any], dict[Any, tuple[Semaphore, Future[None]]]] = {}
        self._turn_is_back = Semaphore(0)

    def start(self, task: Callable[[], None]) -> None:
        gate = Semaphore(0)

        def in_turn() -> None:
            gate.acquire()
            try:
                task()
            finally:
                self._turn_is_back.release()

        Thread(target=in_turn, daemon=True).start()
        self._ready.append(gate)

    def map(
        self, function: Callable[[_Item], _Result], items: Iterable[_Item], at_once: int
    ) -> list[_Result]:
        outcomes = [(item, Future[_Result]()) for item in items]
        if not outcomes:
            return []
        left, gate, threads = deque(outcomes), Semaphore(0), min(at_once, len(outcomes))

        def take_items() -> None:
            nonlocal threads
            while left:
                item, outcome = left.popleft()
                try:
                    outcome.set_result(function(item))
                except BaseException as error:
                    outcome.set_exception(error)
                    left.clear()
            threads -= 1
            if not threads:
                self._ready.append(gate)

        for _ in range(threads):
            self.start(take_items)
        self._stand_at(gate)
        return [outcome.result(timeout=0) for _, outcome in outcomes]

    def wait(self, work: _Item, advance: Advance[_Item]) -> None:
        gate, outcome = Semaphore(0), Future[None]()
        self._waiting.setdefault(advance, {})[work] = gate, outcome
        self._stand_at(gate)
        outcome.result(timeout=0)

    def run_to_the_end(self) -> None:
        while self._ready or any(self._waiting.values()):
            while self._ready:
                self._ready.popleft().release()
                self._turn_is_back.acquire()
            for advance, waiting in self._waiting.items():
                if waiting:
                    self._advance(advance, waiting)

    def _advance(
        self, advance: Advance[_Item], waiting: dict[_Item, tuple[Semaphore, Future[None]]]
    ) -> None:
        try:
            done, failure = advance(list(waiting)), None
        except Exception as error:
            done, failure = list(waiting), error
        for gate, outcome in map(waiting.pop, done):
            if failure is None:
                outcome.set_result(None)
            else:
                outcome.set_exception(failure)
            self._ready.append(gate)

    def _stand_at(self, gate: Semaphore) -> None:
        self._turn_is_back.release()
        gate.acquire()


_turns: _Turns | None = None


def run(
    function: Callable[[_Item], _Result],
    folds: Iterable[_Item],
    folds_at_once: int,
    fits_at_once: int,
) -> list[_Result]:
    """Call the function on several folds at a time. Within a fold, `each` runs `fits_at_once`."""
    global _turns
    _turns = turns = _Turns(fits_at_once)
    outcome = Future[list[_Result]]()

    def call_all() -> None:
        try:
            outcome.set_result(turns.map(function, folds, folds_at_once))
        except BaseException as error:
            outcome.set_exception(error)

    try:
        turns.start(call_all)
        turns.run_to_the_end()
    finally:
        _turns = None
    return outcome.result(timeout=0)


def each(function: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """Map a function that fits a model over items that do not depend on each other.

    Like `map`, it is lazy, so the caller can let go of one lot of fits before the next one starts.
    """
    if _turns is None:
        yield from map(function, items)
        return
    left = iter(items)
    while lot := list(islice(left, _turns.fits_at_once)):
        yield from _turns.map(function, lot, len(lot))


def wait(work: _Item, advance: Advance[_Item]) -> None:
    """Return when `advance` has finished this work, which it does beside that of other fits."""
    if _turns is not None:
        _turns.wait(work, advance)
        return
    while not advance([work]):
        pass
