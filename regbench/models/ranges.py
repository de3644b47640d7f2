"""Ranges for built-in models' search spaces. SciPy's would cost every table a second to import."""

from dataclasses import dataclass
from math import exp, log
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.random import RandomState


@dataclass(frozen=True)
class Uniform:
    low: float
    high: float

    def rvs(self, random_state: "RandomState") -> float:
        return float(random_state.uniform(self.low, self.high))


@dataclass(frozen=True)
class LogUniform:
    low: float
    high: float

    def rvs(self, random_state: "RandomState") -> float:
        return exp(random_state.uniform(log(self.low), log(self.high)))
