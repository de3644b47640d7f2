"""Which cells of a sheet are bold or underlined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from regbench.analysis.cell_score import Reading
from regbench.analysis.matrix import Line, Sheet, column
from regbench.scoring.intervals import Estimate

TOO_WIDE = 3
"""An interval over so many times as wide as the best's overlaps it only by being vague."""


@dataclass(frozen=True)
class Emphasis:
    sheet: Sheet
    estimate: Callable[[Reading], Estimate]
    """As the table prints it."""

    @property
    def key(self) -> dict[Literal["bold", "underline"], str]:
        if self.sheet.style.emphasis == "none":
            return {}
        grouped = len(self.sheet.groups) > 1
        best = "the best of its group" if grouped else "the best"
        withheld = ""
        if any(reading.pending for reading in self.sheet.readings):
            withheld = ". There is no emphasis where a rival lacks a full result"
        if self.sheet.style.emphasis == "best":
            return {"bold": f"{best} on the dataset{withheld}"}
        rule = "its 95% interval overlaps that of"
        if self._narrows_an_interval():
            withheld += f". An interval over {TOO_WIDE} times as wide as the best's earns none"
        if grouped:
            return {"bold": f"{rule} {best}", "underline": f"{rule} the best overall{withheld}"}
        return {"bold": f"{rule} {best}{withheld}"}

    def is_bold(self, line: Line, dataset: str, decimals: int) -> bool:
        return self._leads(line.readings[dataset], self.sheet.groups[line.group], dataset, decimals)

    def is_underlined(self, line: Line, dataset: str, decimals: int) -> bool:
        overall = self.sheet.style.emphasis == "overlap" and len(self.sheet.groups) > 1
        return overall and self._leads(line.readings[dataset], self.sheet.lines, dataset, decimals)

    def _leads(self, reading: Reading, lines: Sequence[Line], dataset: str, decimals: int) -> bool:
        best = _best(column(lines, dataset))
        if reading.flaw or best is None or self.sheet.style.emphasis == "none":
            return False
        if self.sheet.style.emphasis == "best":
            loss = self.sheet.measure.loss
            return loss(round(reading.mean, decimals)) <= loss(round(best.mean, decimals))
        return self._overlaps(reading, best) and not self._overlaps_by_width(reading, best)

    def _overlaps(self, reading: Reading, best: Reading) -> bool:
        return abs(reading.mean - best.mean) <= self._reach(reading) + self._reach(best)

    def _overlaps_by_width(self, reading: Reading, best: Reading) -> bool:
        """Its interval is too wide, and one as wide as the best's would not overlap that."""
        too_wide = self._reach(reading) > TOO_WIDE * self._reach(best)
        too_far = abs(reading.mean - best.mean) > 2 * self._reach(best)
        return too_wide and too_far and self._overlaps(reading, best)

    def _narrows_an_interval(self) -> bool:
        return any(
            self._overlaps_by_width(reading, best)
            for lines in (self.sheet.lines, *self.sheet.groups.values())
            for dataset in self.sheet.datasets
            if (best := _best(column(lines, dataset)))
            for reading in column(lines, dataset)
            if not reading.flaw
        )

    def _reach(self, reading: Reading) -> float:
        return self.estimate(reading).width("interval")


def _best(readings: Sequence[Reading]) -> Reading | None:
    """It takes two full results, and no cell that might yet turn out to be the best."""
    full = [reading for reading in readings if not reading.flaw]
    if len(full) < 2 or any(reading.pending for reading in readings):
        return None
    return min(full, key=lambda reading: reading.loss)
