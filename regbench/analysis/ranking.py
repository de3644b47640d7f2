"""Models ranked over datasets, after Demšar (2006)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, sqrt

import numpy as np

from regbench.scoring.paired import ALPHA


@dataclass(frozen=True)
class Ranking:
    mean_ranks: Mapping[str, float]
    """Best first. Rank 1 is the lowest score."""
    datasets: int
    p_value: float | None
    """Friedman's, that all models rank alike. It takes three models."""
    critical_difference: float
    """Nemenyi's: mean ranks that are closer than this are not told apart."""

    @classmethod
    def of(cls, scores: Mapping[str, Sequence[float]]) -> "Ranking":
        """From each model's mean score on each dataset."""
        from scipy import stats  # Takes a second, which `table` and `check` must not pay.

        ranks = stats.rankdata(list(scores.values()), axis=0)
        models, datasets = ranks.shape
        p_value = None
        if models > 2:
            p_value = float(stats.friedmanchisquare(*ranks).pvalue) if np.ptp(ranks) else 1.0
        q = stats.studentized_range.ppf(1 - ALPHA, models, inf) / sqrt(2)
        means = zip(scores, ranks.mean(axis=1).tolist(), strict=True)
        return cls(
            mean_ranks=dict(sorted(means, key=lambda pair: pair[1])),
            datasets=datasets,
            p_value=p_value,
            critical_difference=float(q * sqrt(models * (models + 1) / (6 * datasets))),
        )

    @property
    def cliques(self) -> list[tuple[float, float]]:
        """The longest spans of mean ranks within which no two models are told apart."""
        ranks = list(self.mean_ranks.values())
        spans: list[tuple[float, float]] = []
        for position, low in enumerate(ranks):
            near = [rank for rank in ranks[position + 1 :] if rank - low < self.critical_difference]
            if near and (not spans or near[-1] > spans[-1][1]):
                spans.append((low, near[-1]))
        return spans
