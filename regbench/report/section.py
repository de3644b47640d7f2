"""One part of the report: a paper, or the user's own selection."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from regbench.analysis.matrix import Line, Sheet, on_like_data
from regbench.papers.published import quantity
from regbench.report.figures.agreement import agreement
from regbench.report.figures.calibration import METRIC, calibration
from regbench.report.figures.canvas import Drawing
from regbench.report.figures.cost import cost
from regbench.report.figures.plot_data import Lineup, NothingToDraw
from regbench.report.figures.ranks import ranks
from regbench.report.table import Table
from regbench.report.tables.claims import ClaimCard, cards
from regbench.report.tables.leaderboard import contenders, leaderboard
from regbench.report.tables.scores import ScoreTable
from regbench.report.wording import tally


@dataclass(frozen=True)
class Chapter:
    """Its first table is the main one."""

    title: str
    citation: str
    tables: Sequence[ScoreTable]
    own_labels: Sequence[str] = ()

    @property
    def sheets(self) -> list[Sheet]:
        return [table.sheet for table in self.tables]

    @property
    def name(self) -> str:
        """A short one."""
        paper = self.sheets[0].paper
        return paper.name if paper else self.title

    def verdicts(self, raced: bool = False) -> dict[str, int]:
        """Of the published results. One that several tables print counts once."""
        verdicts = {
            (line.row, dataset, quantity(sheet.metric)): reading.verdict
            for sheet in self.sheets
            for line in sheet.lines
            for dataset, reading in line.readings.items()
            if reading.published and reading.raced == raced
        }
        return tally(verdicts.values())

    def claims(self) -> list[ClaimCard]:
        return [card for sheet in self.sheets for card in cards(sheet)]

    def leaderboards(self) -> Iterator[Table]:
        for sheet in self._overviews:
            if board := leaderboard(self._lineup(sheet), sheet.protocol.name):
                yield board

    def agreement(self, sheet: Sheet) -> Drawing | None:
        if sheet.paper is None:
            return None
        return self._drawn(partial(agreement, ddof=sheet.paper.ddof), sheet)

    def figures(self) -> dict[str, Drawing]:
        """Of the main table's overview, by kind."""
        sheet = self._overviews[0]
        drawings = {
            "ranks": self._drawn(lambda lineup: ranks(contenders(lineup)), sheet),
            "cost": None if sheet.measure.of_the_machine else self._drawn(cost, sheet),
            "calibration": self._drawn(calibration, _read_by(METRIC, sheet)),
        }
        return {kind: drawing for kind, drawing in drawings.items() if drawing}

    @cached_property
    def _overviews(self) -> list[Sheet]:
        """The first table of each protocol and score, with the models that later ones add."""
        overviews: dict[tuple[str, str], Sheet] = {}
        for sheet in self.sheets:
            kind = (sheet.protocol.name, quantity(sheet.metric))
            first = overviews.setdefault(kind, sheet)
            lines = list(first.lines)
            for line in _read_by(first.metric, sheet).lines if sheet is not first else []:
                shown = {n: each for n, each in line.readings.items() if n in first.datasets}
                if shown and _models(line).isdisjoint(x for each in lines for x in _models(each)):
                    lines.append(replace(line, readings=shown))
            overviews[kind] = replace(first, lines=on_like_data(lines))
        return list(overviews.values())

    def _lineup(self, sheet: Sheet) -> Lineup:
        return Lineup.of(sheet, self.own_labels)

    def _drawn(self, kind: Callable[[Lineup], Drawing], sheet: Sheet) -> Drawing | None:
        try:
            return kind(self._lineup(sheet))
        except NothingToDraw:
            return None


def _models(line: Line) -> set[str]:
    return {reading.cell.model for reading in line.readings.values()}


def _read_by(metric: str, sheet: Sheet) -> Sheet:
    """The same results under another metric, apart from any published figure."""
    lines = []
    for line in sheet.lines:
        readings = {n: replace(x, metric=metric, published=None) for n, x in line.readings.items()}
        lines.append(replace(line, readings=readings))
    return replace(sheet, metric=metric, lines=lines)
