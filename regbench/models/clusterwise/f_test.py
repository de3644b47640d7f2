"""The number of rules, by the sequential F-test of Bu, Kim and Lee (2026, Appendix D)."""

from collections.abc import Callable
from dataclasses import dataclass

from scipy.special import fdtrc


@dataclass(frozen=True)
class FTest:
    """The test of `k` rules against one fewer."""

    k: int
    statistic: float
    p_value: float
    """Twice the upper tail, as in the authors' code."""


def choose_k(
    squared_error: Callable[[int], float], rows: int, columns: int, most: int, significance: float
) -> tuple[int, list[FTest]]:
    """Add rules, up to `most`, while each lowers the training error significantly.

    The test takes the clusters as given, although they were fitted to the same targets. So it
    adds a needless rule more often than `significance` says.
    """
    tests, coefficients = [], columns + 1
    k, error = 1, squared_error(1)
    while k < most and error > 0 and (freedom := rows - (k + 1) * coefficients) > 0:
        lower = squared_error(k + 1)
        statistic = (error / lower - 1) * freedom / coefficients if lower else float("inf")
        tail = float(fdtrc(coefficients, freedom, max(statistic, 0.0)))
        tests.append(FTest(k + 1, statistic, min(2 * tail, 1.0)))
        if tests[-1].p_value > significance:
            break
        k, error = k + 1, lower
    return k, tests
