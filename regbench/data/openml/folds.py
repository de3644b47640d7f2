"""Computes the folds that OpenML draws for a numeric target, from the row count alone."""

from collections.abc import Iterator

import numpy as np

from regbench.core.arrays import Indices


class JavaRandom:
    """The generator that Java's documentation specifies for `java.util.Random`."""

    _MULTIPLIER, _INCREMENT, _MODULUS = 0x5DEECE66D, 11, 2**48

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ self._MULTIPLIER) % self._MODULUS

    def below(self, bound: int) -> int:
        """Return what `nextInt(bound)` would."""
        if bound.bit_count() == 1:
            return bound * self._next_31_bits() >> 31
        unbiased = 2**31 - 2**31 % bound
        while (bits := self._next_31_bits()) >= unbiased:
            pass
        return bits % bound

    def _next_31_bits(self) -> int:
        self._state = (self._state * self._MULTIPLIER + self._INCREMENT) % self._MODULUS
        return self._state >> 17


def openml_folds(rows: int, parts: int, repeats: int = 1) -> Iterator[tuple[Indices, Indices]]:
    """Yield the other rows and the test rows of each fold. Each repeat shuffles the last again."""
    generator, order = JavaRandom(0), list(range(rows))
    for _ in range(repeats):
        for last in range(rows - 1, 0, -1):
            other = generator.below(last + 1)
            order[last], order[other] = order[other], order[last]
        cut = np.array_split(np.array(order), parts)
        for number, test in enumerate(cut):
            yield np.concatenate(cut[:number] + cut[number + 1 :]), test
