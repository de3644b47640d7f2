"""Racing: a grid search that drops the settings that fall behind on the validation rows."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import ceil, inf
from statistics import fmean
from typing import Generic, TypeVar

from regbench.core.cell import Settings, Shape
from regbench.core.digests import digest
from regbench.models import together
from regbench.models.pruning import PausableFit
from regbench.models.spec import ModelSpec
from regbench.searches.base import Attempt, Search
from regbench.searches.grid import GridSearch

REVISION = 1
"""The race's revision. Raise it when the same rungs, or a new `work`, would drop other settings."""

OWN_RUNGS = (1 / 9, 1 / 3)
"""The rungs for a user's model, as shares of its limit on epochs or trees."""

_Attempt = TypeVar("_Attempt", bound=Attempt)


def survivors(runners: int) -> int:
    """Return how many fits go on after a rung: the best third, and at least two."""
    return min(runners, max(2, ceil(runners / 3)))


class Race(GridSearch):
    name = "race"

    def for_model(self, spec: ModelSpec, shape: Shape) -> Search:
        if spec.is_external:
            return RestartingRace(spec)
        return ResumingRace(spec, shape) if spec.rungs else GridSearch()


class ResumingRace(Race):
    """The race for a built-in model, whose fit pauses at each rung."""

    def __init__(self, spec: ModelSpec, shape: Shape) -> None:
        assert spec.rungs is not None
        self._defaults, self._rungs, self._shape = spec.defaults, spec.rungs, shape

    def choose(
        self, candidates: Sequence[Settings], attempt: Callable[[Settings], _Attempt]
    ) -> _Attempt:
        field = _Field([partial(attempt, settings) for settings in candidates])
        runners = list(range(len(candidates)))

        def run_to(rung: float, runner: int) -> int:
            field.run(runner, rung / self._work(candidates[runner]))
            return runner

        try:
            for rung in self._rungs.steps:
                places = survivors(len(runners))
                leaders: list[int] = []
                # Dropping as they come in bounds the fits in memory.
                for runner in together.each(partial(run_to, rung), runners):
                    leaders = sorted([*leaders, runner], key=field.standing)
                    if len(leaders) > places:
                        field.drop(leaders.pop())
                runners = leaders
            list(together.each(partial(run_to, inf), runners))
        except Exception:
            field.clear()
            raise
        return field.winner

    def cost(self, seconds: Sequence[float]) -> float:
        runners, share, reached = len(seconds), 0.0, 0.0
        for rung in self._rungs.steps:
            part = min(1.0, rung / self._rungs.usual)
            runners, share, reached = survivors(runners), share + runners * (part - reached), part
        return fmean(seconds) * (share + runners * (1 - reached))

    def revisions(self, spec: ModelSpec) -> Mapping[str, str]:
        return {"the race": digest([REVISION, self._rungs.steps])}

    def _work(self, settings: Settings) -> float:
        return self._rungs.work(self._shape, {**self._defaults, **settings})


class _Field(Generic[_Attempt]):
    """The fits of one race, each known by its place in the grid."""

    def __init__(self, fits: Sequence[Callable[[], _Attempt]]) -> None:
        self._fits, self._errors = fits, dict[int, float]()
        self._under_way: dict[int, PausableFit[_Attempt]] = {}
        self._ended: list[tuple[float, int, _Attempt]] = []

    @property
    def winner(self) -> _Attempt:
        """Return the fit that the grid would choose among those that ran to their end."""
        return self._ended[0][2]

    def standing(self, runner: int) -> tuple[float, int]:
        return self._errors[runner], runner

    def run(self, runner: int, steps: float) -> None:
        if runner not in self._errors:
            self._under_way[runner] = PausableFit(self._fits[runner])
        if fit := self._under_way.get(runner):
            fit.run_to(steps)
            self._errors[runner] = fit.least_error
            if fit.finished:
                result = self._under_way.pop(runner).result()
                self._ended = [min([*self._ended, (result.loss, runner, result)])]

    def drop(self, runner: int) -> None:
        if fit := self._under_way.pop(runner, None):
            fit.drop()
            fit.result()  # What would have failed the grid fails the race.

    def clear(self) -> None:
        for fit in self._under_way.values():
            fit.drop()


class RestartingRace(Race):
    """The race for a user's model, which is fitted anew at each rung, up to a `race_limit`."""

    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec

    def choose(
        self, candidates: Sequence[Settings], attempt: Callable[[Settings], _Attempt]
    ) -> _Attempt:
        limits = [self._spec.step_limit(settings) for settings in candidates]
        longest = max((steps for limit in limits for steps in limit.values()), default=0)

        def loss(runner: int, share: float) -> float:
            rung = ceil(share * longest)
            lowered = {name: min(steps, rung) for name, steps in limits[runner].items()}
            return attempt({**candidates[runner], **lowered}).loss

        runners = list(range(len(candidates)))
        for share in OWN_RUNGS:
            if longest and (places := survivors(len(runners))) < len(runners):
                runners = sorted(sorted(runners, key=partial(loss, share=share))[:places])
        return super().choose([candidates[runner] for runner in runners], attempt)

    def revisions(self, spec: ModelSpec) -> Mapping[str, str]:
        return {"the race": digest([REVISION, OWN_RUNGS])}


KIND = Race
