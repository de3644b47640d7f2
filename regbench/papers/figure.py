"""A number as a paper prints it."""

import re
from dataclasses import dataclass, replace
from typing import cast

from regbench.scoring.intervals import Estimate, Spread

_NUMBER = r"\s*([-+]?\d+(?:\.\d+)?)\s*"
_INTERVAL = re.compile(rf"\[{_NUMBER},{_NUMBER}\]")
_MEAN = re.compile(rf"{_NUMBER}(?:(?:±|\+/?-){_NUMBER}(?:\((sd|se|interval)\))?)?")


@dataclass(frozen=True)
class Figure:
    estimate: Estimate
    metric: str
    spread: Spread | None
    """What the printed spread means, if there is one."""
    decimals: int

    @classmethod
    def parse(
        cls, text: str, metric: str = "rmse", spread: Spread = "sd", folds: int = 20
    ) -> "Figure":
        """Read `5.37`, `5.37 ± 0.37`, `5.37 ± 0.08 (se)` or `[5.19, 5.54]`."""
        plain = text.strip().replace("−", "-")
        meaning: Spread | None
        if found := _INTERVAL.fullmatch(plain):
            low, high = float(found[1]), float(found[2])
            mean, width, meaning = (low + high) / 2, (high - low) / 2, "interval"
        elif found := _MEAN.fullmatch(plain):
            mean, width = float(found[1]), float(found[2] or 0)
            meaning = cast(Spread, found[3] or spread) if found[2] else None
        if not found or width < 0:
            raise ValueError(f"{text!r} is not a figure like '5.37 ± 0.37' or '[5.19, 5.54]'")
        estimate = Estimate.from_width(mean, width, meaning or "se", folds)
        return cls(estimate, metric, meaning, decimals=len(found[1].partition(".")[2]))

    @property
    def mean(self) -> float:
        return self.estimate.mean

    @property
    def rounding(self) -> float:
        """Half the last printed digit."""
        return 0.5 * 10.0**-self.decimals

    def converted(self, metric: str, log_scale: float) -> "Figure":
        """An NLL in its other unit: `nll` is `nll_z` plus the log of the target's spread."""
        shift = log_scale if metric == "nll" else -log_scale
        return replace(self, estimate=self.estimate.shifted(shift), metric=metric)

    def __str__(self) -> str:
        return self.estimate.text(self.spread, self.decimals)
