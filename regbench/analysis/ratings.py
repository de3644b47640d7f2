"""Win rates, Elo ratings and improvability, as TabArena (Erickson et al. 2025) defines them.

Each function takes losses with a row for each model and a column for each dataset. Every pair of
models meets once on each dataset, and a tie is half a win.
"""

from dataclasses import dataclass
from math import log

import numpy as np
from scipy.special import expit, log_expit

from regbench.core.arrays import Floats, Indices
from regbench.scoring.paired import ALPHA

BASE_RATING = 1000.0
RESAMPLES = 1000

_POINTS = 400 / log(10)
"""Elo points for each unit of log odds, so that 400 points are odds of ten to one."""


@dataclass(frozen=True)
class Elo:
    """The Bradley–Terry fit, with 95% intervals from resampling the datasets."""

    ratings: Floats
    low: Floats
    high: Floats
    separated: bool
    """Whether some models never lose to the rest, so that the likelihood alone has no maximum."""

    @classmethod
    def of(cls, losses: Floats, anchor: int | None = None) -> "Elo":
        """Fit the ratings. The model in row `anchor`, or else the average, is rated 1000.

        Each resample is centred on its own average, so the anchor has an interval too, and its
        luck is not added to everyone else's.
        """
        meetings = _meetings(losses)
        wins, datasets = meetings.sum(axis=2), losses.shape[1]
        fitted = _strengths(wins, start=np.zeros(len(losses)))
        chances = np.full(datasets, 1 / datasets)
        draws = np.random.default_rng(0).multinomial(datasets, chances, size=RESAMPLES)
        resampled = [_strengths(meetings @ counts, start=fitted) for counts in draws]
        low, high = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
        origin = 0.0 if anchor is None else fitted[anchor]
        ratings, low, high = (BASE_RATING + _POINTS * (x - origin) for x in (fitted, low, high))
        return cls(ratings, low, high, separated=bool(_tiers(wins).any()))


def win_rates(losses: Floats) -> Floats:
    """Return the share of its meetings that each model wins."""
    models, datasets = losses.shape
    return np.asarray(_meetings(losses).sum(axis=(1, 2)) / ((models - 1) * datasets))


def improvabilities(errors: Floats) -> Floats:
    """Return the mean share of each model's error that the best model on each dataset saves."""
    kept = np.divide(errors.min(axis=0), errors, out=np.ones(errors.shape), where=errors > 0)
    return np.asarray(1 - kept.mean(axis=1))


def _meetings(losses: Floats) -> Floats:
    """Return what each model scores against each other one on each dataset: 1, ½ or 0."""
    own, rival = losses[:, None], losses[None]
    others = 1 - np.eye(len(losses))
    return np.asarray(((own < rival) + (own == rival) / 2) * others[:, :, None])


def _tiers(wins: Floats) -> Indices:
    """Number the models' tiers from 0, such that no model ever loses to one of a later tier."""
    order = np.argsort(-wins.sum(axis=1))
    wins = wins[np.ix_(order, order)]
    gaps = [not wins[top:, :top].any() for top in range(1, len(wins))]
    return np.cumsum([0, *gaps])[np.argsort(order)]


def _strengths(wins: Floats, start: Floats) -> Floats:
    """Maximise the Bradley–Terry likelihood by Newton's method. The log strengths sum to zero.

    With several tiers it has no maximum, so models of different tiers get a share of a tie. For
    an unbeaten model these shares add up to one tie.
    """
    tiers = _tiers(wins)
    wins = wins + (tiers[:, None] != tiers) / (2 * (len(wins) - 1))
    games, strengths = wins + wins.T, start
    while True:
        chances = expit(strengths[:, None] - strengths)
        gradient = (wins - games * chances).sum(axis=1)
        weights = games * chances * chances.T
        # Adding a constant to every entry fixes the sum, which the likelihood leaves free.
        step = np.linalg.solve(np.diag(weights.sum(axis=1)) - weights + 1, gradient)
        reached = _log_likelihood(wins, strengths)
        while np.abs(step).max() > 1e-6 and _log_likelihood(wins, strengths + step) <= reached:
            step /= 2
        strengths = strengths + step
        if np.abs(step).max() <= 1e-6:
            return strengths


def _log_likelihood(wins: Floats, strengths: Floats) -> float:
    return float(np.sum(wins * log_expit(strengths[:, None] - strengths)))
