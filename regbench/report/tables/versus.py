"""Which cells of a table differ significantly from those of one of its rows."""

from dataclasses import dataclass
from functools import cached_property

from regbench.analysis.comparison import PairedComparison, with_holm
from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.core.errors import UsageError
from regbench.report.render.records import Record
from regbench.report.wording import counted, why_no_test
from regbench.scoring.paired import ALPHA

BETTER, WORSE = "△", "▽"

Place = tuple[int, str]
"""A row's position in the matrix, and a dataset."""


@dataclass(frozen=True)
class Versus:
    matrix: ScoreMatrix
    position: int
    """The position of the row that the others are tested against."""

    def __post_init__(self) -> None:
        if self.matrix.protocol.test is None:
            raise UsageError(f"{why_no_test(self.matrix.protocol)} Leave --versus out.")

    def mark(self, place: Place) -> str:
        if place not in self._tests:
            return ""
        return {"better": BETTER, "worse": WORSE}.get(self._tests[place].outcome, "")

    @property
    def caption(self) -> str:
        return (
            f"{BETTER} and {WORSE}: significantly better and worse than {self._baseline.label} at "
            f"{ALPHA:.0%}, by a {self.matrix.protocol.test}"
        )

    @property
    def notes(self) -> list[str]:
        """The notes on the tests. They name untested figures, which would pass for ties."""
        notes = []
        if self._tests:
            family = counted(len(self._tests), "test")
            notes.append(f"Holm's method adjusts p within a metric, over {family}.")
        untested: dict[str, list[str]] = {}
        for (position, dataset), obstacle in self._obstacles.items():
            row = self.matrix.rows[position]
            if obstacle and row.scores[dataset].has_figure:
                untested.setdefault(self.matrix.datasets[dataset], []).append(row.label)
        if untested:
            places = (f"{', '.join(labels)} on {dataset}" for dataset, labels in untested.items())
            notes.append(f"Not tested, since a test takes two full results: {'; '.join(places)}.")
        return notes

    def record(self, place: Place) -> Record:
        test = self._tests.get(place)
        return {
            "outcome": test.outcome if test else self._obstacles.get(place),
            "p": test and test.p_value,
            "p_holm": test and test.adjusted,
        }

    @property
    def _baseline(self) -> ScoreRow:
        return self.matrix.rows[self.position]

    @cached_property
    def _obstacles(self) -> dict[Place, str | None]:
        """The reason why each cell of the other rows cannot be tested, or None if it can."""
        obstacles: dict[Place, str | None] = {}
        for position, row in enumerate(self.matrix.rows):
            if position == self.position:
                continue
            for dataset, ours in row.scores.items():
                if theirs := self._baseline.scores.get(dataset):
                    obstacle = (
                        ours.flaw or theirs.flaw or PairedComparison(ours, theirs).why_untested
                    )
                    obstacles[position, dataset] = obstacle
                else:
                    obstacles[position, dataset] = "n/a"
        return obstacles

    @cached_property
    def _tests(self) -> dict[Place, PairedComparison]:
        places = [place for place, obstacle in self._obstacles.items() if not obstacle]
        pairs = [
            PairedComparison(
                self.matrix.rows[position].scores[dataset], self._baseline.scores[dataset]
            )
            for position, dataset in places
        ]
        return dict(zip(places, with_holm(pairs), strict=True))
