"""Which cells of a sheet are bold or underlined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from regbench.judging.readings import Reading
from regbench.judging.sheet import Line, Sheet, column
from regbench.scoring.intervals import Estimate


@dataclass(frozen=True)
class Emphasis:
    sheet: Sheet
    estimate: Callable[[Reading], Estimate]
    """As the table prints it."""

    @property
    def key(self) -> dict[Literal["bold", "underline"], str]:
        grouped = len(self.sheet.groups) > 1
        winner = "the best full result" if any(r.flaw for r in self.sheet.readings) else "the best"
        best = f"{winner} of its group" if grouped else winner
        if self.sheet.style.emphasis == "best":
            return {"bold": f"{best} on the dataset"}
        if self.sheet.style.emphasis == "none":
            return {}
        rule = "its 95% interval overlaps that of"
        if grouped:
            return {"bold": f"{rule} {best}", "underline": f"{rule} {winner} overall"}
        return {"bold": f"{rule} {best}"}

    def is_bold(self, line: Line, dataset: str, decimals: int) -> bool:
        return self._leads(line.readings[dataset], self.sheet.groups[line.group], dataset, decimals)

    def is_underlined(self, line: Line, dataset: str, decimals: int) -> bool:
        overall = self.sheet.style.emphasis == "overlap" and len(self.sheet.groups) > 1
        return overall and self._leads(line.readings[dataset], self.sheet.lines, dataset, decimals)

    def _leads(self, reading: Reading, lines: Sequence[Line], dataset: str, decimals: int) -> bool:
        """Only full results compete, and it takes two of them."""
        rivals = [rival for rival in column(lines, dataset) if not rival.flaw]
        if reading.flaw or len(rivals) < 2 or self.sheet.style.emphasis == "none":
            return False
        best, loss = min(rivals, key=lambda rival: rival.loss), self.sheet.measure.loss
        if self.sheet.style.emphasis == "best":
            return loss(round(reading.mean, decimals)) <= loss(round(best.mean, decimals))
        ours, theirs = self.estimate(reading).interval, self.estimate(best).interval
        return ours[0] <= theirs[1] and theirs[0] <= ours[1]
