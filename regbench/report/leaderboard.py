"""Lays a leaderboard out as a table, for the command, the report and the README."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from typing import TYPE_CHECKING

from regbench.analysis.leaderboard import Leaderboard, Standing, is_users
from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.core.records import on_unlike_machines
from regbench.papers.methods import PublishedRow
from regbench.papers.schema import Style
from regbench.protocols import find_protocol
from regbench.report.commands import Commands
from regbench.report.names import distinct_names
from regbench.report.render.records import Record
from regbench.report.table import Entry, Section, Table
from regbench.report.tables import captions, footnotes
from regbench.report.wording import (
    PUBLISHED,
    counted,
    decimals_for,
    decimals_of,
    left_out_of_ranks,
    published_in_ranks,
)

if TYPE_CHECKING:
    from regbench.report.figures.plot_data import PlotData

TOP = 10
"""The rows that a long list keeps, besides the user's and their neighbours."""

LEVEL, WORSE, BETTER = "=", "▽", "△"

_NOTHING = Entry("–", tone="muted")


def leaderboard(data: "PlotData", protocol: str) -> Table | None:
    """Return the whole leaderboard for the report, or None if the models cannot be ranked."""
    rows = [ScoreRow(x.name, "", x.scores, x.paper_row, x.added) for x in data.series]
    matrix = ScoreMatrix("", find_protocol(protocol), data.measure.name, Style(), data.titles, rows)
    matrix = replace(matrix, published=list(data.ranking.published.values()))
    if not (board := Leaderboard(matrix)).standings:
        return None
    table = LeaderboardTable(board, Commands(), [row.label for row in rows], top=None).table()
    return replace(table, notes=[*table.notes, *data.left_out])


@dataclass(frozen=True)
class LeaderboardTable:
    board: Leaderboard
    commands: Commands
    own_labels: Collection[str] = ()
    """The labels that the user gave to rows, which no proper name replaces."""
    top: int | None = TOP
    """The number of leading rows to show, or None for every row."""

    def table(self) -> Table:
        lines = [list(self._entries(each)) for each in self._shown]
        header = lines[0]
        rows: list[list[Entry]] = []
        following = 0
        for standing, line in zip(self._shown, lines, strict=True):
            if (number := self.board.standings.index(standing)) > following:
                rows.append([Entry("…", tone="muted"), *[Entry()] * (len(header) - 1)])
            rows.append([entry for _, entry in line])
            following = number + 1
        matrix = self.board.matrix
        return Table(
            self._caption(),
            header=[Entry(heading) for heading, _ in header],
            sections=[Section("", rows)],
            notes=self._notes(),
            name=f"leaderboard {matrix.table or matrix.protocol.name} {matrix.metric}",
            emphasis={"bold": "your model"} if any(map(self._is_users, self._shown)) else {},
        )

    def records(self) -> list[Record]:
        """Return a record for each ranked model, unrounded, however long the list is."""
        return list(map(self._record, self.board.standings))

    def left_out(self) -> list[str]:
        """Say which rows and datasets take no part."""
        return left_out_of_ranks(self.board.ranking, self._names, self.board.matrix)

    @cached_property
    def _names(self) -> list[str]:
        names = distinct_names(self.board.matrix.rows, self.own_labels)
        return [*names, *(row.label for row in self.board.matrix.published)]

    @cached_property
    def _ranked(self) -> ScoreMatrix:
        """The stored results that take part, under their printed names."""
        matrix = self.board.matrix
        rows = [
            replace(each.row, label=self._names[each.position])
            for each in self.board.standings
            if isinstance(each.row, ScoreRow)
        ]
        datasets = {name: matrix.datasets[name] for name in self.board.ranking.datasets}
        return replace(matrix, rows=rows, datasets=datasets)

    @cached_property
    def _shown(self) -> list[Standing]:
        standings = self.board.standings
        if self.top is None or len(standings) <= self.top + 2:
            return standings
        own = [number for number, each in enumerate(standings) if self._is_users(each)]
        return [
            each
            for number, each in enumerate(standings)
            if number < self.top or any(abs(number - other) <= 1 for other in own)
        ]

    def _is_users(self, standing: Standing) -> bool:
        return is_users(standing.row, self.board.matrix)

    def _caption(self) -> str:
        matrix = self._ranked
        where = f"over {len(matrix.datasets)} datasets"
        if len(matrix.datasets) == 1:
            where = f"on {next(iter(matrix.datasets.values()))}"
        scope = matrix.protocol.name
        if matrix.paper:
            scope = f"{matrix.paper.name}, Table {matrix.table}; {scope}"
        if len(seeds := {seed for score in matrix.scores for seed in score.seeds}) > 1:
            scope += f"; the mean of {len(seeds)} seeds"
        return f"{matrix.measure.label} {where} ({scope}), best first."

    def _entries(self, standing: Standing) -> Iterator[tuple[str, Entry]]:
        """Yield each column's heading, with the model's entry in it."""
        one_dataset = len(self._ranked.datasets) == 1
        level = LEVEL if standing.told_from_leader is False else ""
        yield "Model", self._name(standing)
        if not one_dataset:
            yield "Rank", Entry(f"{standing.mean_rank:.2f}", level)
        if self.board.rated:
            yield from _ratings(standing)
        else:
            for dataset, label in self._ranked.datasets.items():
                score = self._score(standing, dataset)
                if one_dataset:
                    yield "Mean", replace(score, marks=score.marks + level)
                else:
                    yield label, score
        if self._counts_folds:
            won = standing.folds_won
            yield "Folds won", Entry("{}/{}".format(*won)) if won else _NOTHING
        if one_dataset and self._tested:
            yield "Holm p", _holm_p(standing)
        yield "Seconds", _seconds(standing)

    def _name(self, standing: Standing) -> Entry:
        marks = PUBLISHED
        if isinstance(row := standing.row, ScoreRow):
            marks = footnotes.ADDED if row.added else ""
            marks += "".join(footnotes.marks(each, self._ranked) for each in row.scores.values())
        digits = len(str(self._shown[-1].place))
        text = f"{standing.place:>{digits}}. {self._names[standing.position]}"
        return Entry(text, "".join(sorted(set(marks))), bold=self._is_users(standing))

    def _score(self, standing: Standing, dataset: str) -> Entry:
        smallest = min(each.means[dataset] for each in self.board.standings)
        decimals, mark = decimals_of(self._ranked.measure, smallest), ""
        if (test := standing.tests.get(dataset)) and not test.why_untested:
            mark = {"better": BETTER, "worse": WORSE, "undecided": ""}[test.outcome]
        return Entry(f"{standing.means[dataset]:z.{decimals}f}", mark)

    @property
    def _tested(self) -> bool:
        return any(each.told_from_leader is not None for each in self.board.standings)

    @property
    def _counts_folds(self) -> bool:
        """Whether it shows the folds won. Beside ratings or several tests there is no room."""
        untested = self._ranked.protocol.test is None and not self.board.rated
        wanted = len(self._ranked.datasets) == 1 or untested
        return wanted and any(each.tests for each in self.board.standings)

    def _notes(self) -> list[str]:
        notes = [
            *self._on_leader(),
            *self._on_one_split(),
            " ".join(self._on_columns()),
            *self._on_times(),
        ]
        if len(self._shown) < len(self.board.standings):
            total = len(self.board.standings)
            notes.append(f"These are {len(self._shown)} of {total} models; --all shows the rest.")
        if self._ranked.rows:
            if tuning := captions.tuning(self._ranked):
                notes.append(f"{tuning}.")
            notes += footnotes.on_marks(self._ranked, self.commands)
        if published := published_in_ranks(self.board.ranking):
            time = "Its time is the published training time, on other hardware."
            notes.append(f"{PUBLISHED} One of {published}. {time}")
        return list(dict.fromkeys([*notes, *self.left_out()]))

    def _on_leader(self) -> Iterator[str]:
        board = self.board
        if not self._tested:
            yield f"The order is not tested: {self._ranked.protocol.name} gives no paired test."
            return
        test = "a paired test at 5%, with Holm's adjustment over all pairs"
        if board.rated:
            test = f"Nemenyi's test at 5%: {board.ranking.critical_difference:.2f} ranks"
        if level := sum(each.told_from_leader is False for each in board.standings):
            yield f"{LEVEL} {counted(level, 'model')} cannot be told from the leader ({test})."
        else:
            yield f"Every model that was tested differs from the leader ({test})."
        tests = (x for each in self._shown for x in each.tests.values() if not x.why_untested)
        outcomes = {each.outcome for each in tests}
        marks = {"worse": WORSE, "better": BETTER}
        if keys := [f"{marks[x]} Clearly {x} than the leader." for x in marks if x in outcomes]:
            yield " ".join(keys)

    def _on_one_split(self) -> Iterator[str]:
        intervals = [each.elo_interval for each in self.board.standings if each.elo_interval]
        if self._ranked.protocol.is_one_split and intervals:
            width = median(high - low for low, high in intervals)
            yield (
                f"This is one split of {len(self._ranked.datasets)} datasets: the median interval "
                f"is {width:.0f} Elo points wide, and another split would give other scores."
            )

    def _on_columns(self) -> Iterator[str]:
        board = self.board
        if board.elo:
            anchor = "the average" if board.anchor is None else self._names[board.anchor]
            yield f"Elo: 400 points are odds of ten to one, and {anchor} is 1000."
            if board.elo.separated:
                yield (
                    "Some models never lose to those below them, so the size of that gap is a "
                    "convention, and the intervals do not allow for that."
                )
            if board.standings[0].improvability is not None:
                yield "Improv.: the share of its error that each dataset's best model saves."
        else:
            yield board.matrix.measure.direction
        if self._counts_folds:
            yield "Folds won: against the leader."
        yield "Seconds: CPU time for a fold, with tuning."

    def _on_times(self) -> Iterator[str]:
        if self._ranked.measure.of_the_machine:
            return  # The notes on the scores say it.
        folds = [fold for score in self._ranked.scores for fold in score.done]
        if on_unlike_machines(folds):
            yield "The times come from different processors or devices, and are not comparable."
        if any(fold.on_gpu for fold in folds):
            yield "The folds that ran on a GPU are timed by the clock."

    def _record(self, standing: Standing) -> Record:
        matrix, row = self._ranked, standing.row
        low, high = standing.elo_interval or (None, None)
        won, folds = standing.folds_won or (None, None)
        only = next(iter(matrix.datasets)) if len(matrix.datasets) == 1 else None
        test = standing.tests.get(only) if only else None
        return {
            "paper": matrix.paper and matrix.paper.name,
            "table": matrix.table,
            "protocol": matrix.protocol.name,
            "place": standing.place,
            "label": row.label,
            "model": _model(row),
            "metric": matrix.metric,
            "datasets": len(matrix.datasets),
            "mean_rank": standing.mean_rank,
            "win_rate": standing.win_rate,
            "elo": standing.elo,
            "elo_low": low,
            "elo_high": high,
            "improvability": standing.improvability,
            "told_from_leader": standing.told_from_leader,
            "folds_won": won,
            "folds": folds,
            "dataset": only,
            "mean": standing.means[only] if only else None,
            "p_holm": test.adjusted if test and not test.why_untested else None,
            "seconds": standing.seconds,
            "source": standing.source,
            "yours": self._is_users(standing),
            "marks": self._name(standing).marks.replace(footnotes.ADDED, ""),
        }


def _ratings(standing: Standing) -> Iterator[tuple[str, Entry]]:
    interval = standing.elo_interval
    yield "Elo", Entry(f"{standing.elo:z.0f}")
    yield "95% interval", Entry("[{:z.0f}, {:z.0f}]".format(*interval)) if interval else _NOTHING
    yield "Wins", Entry(f"{standing.win_rate:.0%}")
    if standing.improvability is not None:
        yield "Improv.", Entry(f"{standing.improvability:.1%}")


def _seconds(standing: Standing) -> Entry:
    if (seconds := standing.seconds) is None:
        return _NOTHING
    mark = PUBLISHED if isinstance(standing.row, PublishedRow) else ""
    return Entry(f"{seconds:.{min(2, decimals_for(seconds, 2))}f}", mark)


def _holm_p(standing: Standing) -> Entry:
    for test in standing.tests.values():
        if not test.why_untested:
            return Entry("< 0.001" if test.adjusted < 0.001 else f"{test.adjusted:.3f}")
    return _NOTHING


def _model(row: ScoreRow | PublishedRow) -> str | None:
    """Return the model with its pinned settings, unless those differ between datasets."""
    if isinstance(row, PublishedRow):
        return row.model
    first, *others = (score.cell for score in row.scores.values())
    return first.variant if all(x.variant == first.variant for x in others) else first.model
