"""Trains a network on a GPU, in one group with all the other fits of its kind."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import ceil

import torch

from regbench.models import pruning, together
from regbench.models.engine.gpu.fit import Fit
from regbench.models.engine.gpu.group import Group

_STEPS_BETWEEN_LOOKS = 400
_MOST_EPOCHS_BETWEEN_LOOKS = 50
_LEAST_SHARE_IN_USE = 0.6
"""A group is formed again without its stopped fits when only this share of them still train."""

_groups: dict[Hashable, Group] = {}


def train(fit: Fit) -> None:
    """Train until the fit's patience or epochs run out, or a race drops it."""
    goes_on = True
    while goes_on and not fit.is_finished:
        reported = len(fit.errors)
        allowed = pruning.steps_to_pause() if len(fit.validation) else fit.schedule.epochs
        fit.pause_at = ceil(min(fit.schedule.epochs, fit.epoch + allowed))
        together.wait(fit, _advance)
        news = fit.errors[reported:]
        if fit.epoch - fit.best_epoch > fit.schedule.patience:
            news.pop()  # As in `run_epochs`, a race does not hear of the epoch that ends a fit.
        goes_on = all(map(pruning.report, news))


def _advance(fits: Sequence[Fit]) -> list[Fit]:
    """Train the fits for a few epochs, and return those that have stopped."""
    by_kind = defaultdict(list)
    for fit in fits:
        by_kind[fit.kind].append(fit)
    for kind in _groups.keys() - by_kind.keys():
        del _groups[kind]
    for kind, members in by_kind.items():
        if kind not in _groups or not _suits(_groups[kind], members):
            _groups[kind] = Group(members)
            torch.cuda.empty_cache()  # The memory of the last group's graphs is not reused.

    steps = max(fit.steps_per_epoch for fit in fits)
    epochs_left = max(fit.pause_at - fit.epoch for fit in fits)
    for _ in range(
        min(ceil(_STEPS_BETWEEN_LOOKS / steps), _MOST_EPOCHS_BETWEEN_LOOKS, epochs_left)
    ):
        for group in _groups.values():
            group.run_epoch()
    stopped = [fit for group in _groups.values() for fit in group.report()]
    if len(stopped) == len(fits):
        _groups.clear()
    return stopped


def _suits(group: Group, fits: Sequence[Fit]) -> bool:
    return set(fits) == set(group.members) and len(fits) > _LEAST_SHARE_IN_USE * group.size
