"""What keeps CG-CLR's codebook out of poor local minima. Neither step is in its paper.

Designs and lines are standardised, and laid out as in `lines`.
"""

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.clusterwise.lines import closest_line, fit_lines, hard_em, random_labels

ROWS_PER_COEFFICIENT = 2
"""The fewest rows per coefficient for a refit. With fewer, least squares mostly fits noise."""

_EM_TRIES = 8
_EM_ROUNDS = 30
_REFIT_ROUNDS = 20
_STRAY = 2 * 1.4826
"""The residual, in median absolute residuals, that is two standard deviations of a Normal."""


def em_codebook(design: Floats, y: Floats, k: int, rng: np.random.Generator) -> Floats:
    """The `k` lines that fit the rows best, of several runs of hard EM.

    Half the runs start from random groups, which suits lines that cross, and half from
    neighbourhoods, which suits lines that each hold in a region.
    """
    points = np.column_stack([design, y])
    starts = (
        _neighbourhoods(points, k, rng) if attempt % 2 else random_labels(len(y), k, rng)
        for attempt in range(_EM_TRIES)
    )
    runs = (hard_em(design, y, labels, k, _EM_ROUNDS) for labels in starts)
    lines, _ = min(runs, key=lambda run: np.square(residuals(design, y, *run)).sum())
    return lines


def refit_codebook(design: Floats, y: Floats, proxy: Floats, codebook: Floats) -> Floats:
    """Refit each rule by least squares on the rows that the `proxy` predictions route to it.

    One misrouted row can bend a rule, so a row is left out if it lies far from its own rule and
    nearer another. New rules move the routing, so this repeats until it settles. A rule with too
    few rows stays as it is, as do the coefficients that its rows say nothing about.
    """
    lines, before = codebook.astype(np.float64), None
    for _ in range(_REFIT_ROUNDS):
        labels = closest_line(design, proxy, lines)
        errors = residuals(design, y, lines, labels)
        near = np.abs(errors) <= _STRAY * np.median(np.abs(errors))
        used = near | (closest_line(design, y, lines) == labels)
        sizes = np.bincount(labels[used], minlength=len(lines))
        used &= sizes[labels] >= ROWS_PER_COEFFICIENT * design.shape[1]
        members = np.where(used, labels, -1)
        if not used.any() or (before is not None and np.array_equal(members, before)):
            break
        lines += fit_lines(design[used], errors[used], labels[used], np.zeros_like(lines))
        before = members
    return lines


def residuals(design: Floats, y: Floats, lines: Floats, labels: Indices) -> Floats:
    return np.asarray(y - np.vecdot(design, lines[labels]))


def _neighbourhoods(points: Floats, k: int, rng: np.random.Generator) -> Indices:
    """Each point's nearest of `k` random ones."""
    centres = points[rng.choice(len(points), k, replace=k > len(points))]
    return np.asarray(np.argmax(points @ centres.T - np.vecdot(centres, centres) / 2, axis=1))
