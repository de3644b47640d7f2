"""The mean rank of each row of a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from regbench.analysis.matrix import Line, Sheet
from regbench.report.table import Entry
from regbench.report.tables import footnotes
from regbench.report.wording import counted, not_ranked


@dataclass(frozen=True)
class Standings:
    """Every ranked row is ranked on the same datasets, so none gains by missing a hard one."""

    sheet: Sheet

    @cached_property
    def mean_ranks(self) -> dict[int, float]:
        """By the row's position in the sheet. Ties share their ranks."""
        from scipy.stats import rankdata  # Takes a second, which other tables must not pay.

        if len(self._entered) < 2 or not self._datasets:
            return {}
        losses = [
            [line.readings[name].loss for name in self._datasets] for line in self._entered.values()
        ]
        means = rankdata(losses, axis=0).mean(axis=1).tolist()
        return dict(zip(self._entered, means, strict=True))

    def entry(self, position: int) -> Entry:
        if position not in self.mean_ranks:
            return Entry("–", tone="muted")
        readings = self.sheet.lines[position].readings
        reduced = any(readings[name].reduced for name in self._datasets)
        return Entry(f"{self.mean_ranks[position]:.2f}", footnotes.REDUCED if reduced else "")

    @property
    def note(self) -> str:
        if not self.mean_ranks:
            return "No ranks: they take two rows or more, all with full results on one dataset."
        text = f"Rank: the mean over {counted(len(self._datasets), 'dataset')}; 1 is the best."
        left_out = [x for name, x in self.sheet.datasets.items() if name not in self._datasets]
        unranked = [x for n, x in enumerate(self.sheet.lines) if n not in self._entered]
        left_out += [x.label for x in unranked if not self.sheet.sits_out(x)]
        if left_out:
            text += f" Left out, for want of full results: {'; '.join(left_out)}."
        return " ".join([text, *not_ranked(x.label for x in unranked if self.sheet.sits_out(x))])

    @cached_property
    def _entered(self) -> dict[int, Line]:
        """A row with no full result at all would leave no dataset to rank the others on."""
        lines = ((n, x) for n, x in enumerate(self.sheet.lines) if not self.sheet.sits_out(x))
        return {n: line for n, line in lines if any(_full(line, name) for name in line.readings)}

    @cached_property
    def _datasets(self) -> list[str]:
        lines = self._entered.values()
        return [name for name in self.sheet.datasets if all(_full(line, name) for line in lines)]


def best_first(sheets: Sequence[Sheet]) -> list[Sheet]:
    """Sheets with the same rows, sorted within each group by the first sheet's mean ranks."""
    ranks, lines, groups = Standings(sheets[0]).mean_ranks, sheets[0].lines, list(sheets[0].groups)
    order = sorted(
        range(len(lines)), key=lambda n: (groups.index(lines[n].group), ranks.get(n, inf))
    )
    return [replace(sheet, lines=[sheet.lines[n] for n in order]) for sheet in sheets]


def _full(line: Line, dataset: str) -> bool:
    return dataset in line.readings and not line.readings[dataset].flaw
