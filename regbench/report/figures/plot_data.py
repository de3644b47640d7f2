"""What a figure may draw of a score matrix: its full results, with their names and marks."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from regbench.analysis.cell_score import CellScore
from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.analysis.ranking import Ranking
from regbench.core.errors import UsageError
from regbench.models.specs import registered
from regbench.report.figures.looks import PUBLISHED_LOOK, Look, looks
from regbench.report.names import distinct_names
from regbench.report.table import printable
from regbench.report.tables.captions import small_test_sets
from regbench.report.tables.cautions import cautions
from regbench.report.tables.footnotes import (
    ADDED,
    FEWER_FOLDS,
    IMPORTED,
    RACED,
    REDUCED,
    RESIDUALS,
    caveats,
)
from regbench.report.wording import PUBLISHED, left_out_of_ranks
from regbench.scoring.metrics import Metric

_KEY = {
    REDUCED: "Tuned on a reduced budget",
    RACED: "Tuned by a race",
    FEWER_FOLDS: "One fold for each test set",
    RESIDUALS: "A point model, as a Normal with its validation spread",
    IMPORTED: "Imported forecasts, whose training regbench did not see",
    ADDED: "Not in the paper",
}


class NothingToDraw(UsageError):
    """The selection is sound, but too little of it has a full result."""


@dataclass(frozen=True)
class Series:
    """One model across the datasets."""

    name: str
    look: Look
    scores: Mapping[str, CellScore]
    added: bool = False
    position: int = 0
    """What the ranking knows it by."""
    paper_row: str | None = None
    published: bool = False
    """Whether it is ranked by its published scores, and so has none of its own."""

    @property
    def marks(self) -> str:
        applies = {
            ADDED: self.added,
            PUBLISHED: self.published,
            IMPORTED: any(each.imported for each in self.scores.values()),
            REDUCED: any(each.reduced for each in self.scores.values()),
            RACED: any(each.raced for each in self.scores.values()),
            FEWER_FOLDS: any(each.one_per_test_set for each in self.scores.values()),
            RESIDUALS: any(each.from_residuals for each in self.scores.values()),
        }
        return "".join(mark for mark in applies if applies[mark])

    @property
    def label(self) -> str:
        return self.name + self.marks


@dataclass(frozen=True)
class PlotData:
    measure: Metric
    titles: Mapping[str, str]
    """The label of each dataset that was selected."""
    series: Sequence[Series]
    left_out: Sequence[str] = ()
    """A sentence on each thing that was selected and is not drawn."""
    maths: bool = False
    """Whether the part of a model's name between dollar signs is mathematics."""
    ranking: Ranking = field(default_factory=lambda: Ranking({}, ()))
    unranked: Sequence[str] = ()
    """A sentence on each thing that the ranking leaves out."""
    cautions: Sequence[str] = ()

    @classmethod
    def of(
        cls, matrix: ScoreMatrix, own_labels: Collection[str] = (), maths: bool = False
    ) -> "PlotData":
        """Gather a matrix's data. Looks are chosen before any is left out, so figures agree."""
        matrix = replace(matrix, rows=[row for row in matrix.rows if row.scores])
        names, styles = distinct_names(matrix.rows, own_labels), looks_of(matrix.rows)
        series = [
            Series(names[n], styles[n], row.scores, row.added, n, row.paper_row)
            for n, row in enumerate(matrix.rows)
        ]
        titles = {name: printable(label) for name, label in matrix.datasets.items()}
        ranking = Ranking.of(matrix)
        unranked = left_out_of_ranks(ranking, names, replace(matrix, datasets=titles))
        data = cls(matrix.measure, titles, series, (), maths, ranking, unranked, cautions(matrix))
        return data.without(_flaw)

    @property
    def datasets(self) -> list[str]:
        """The datasets that have something to draw."""
        return [name for name in self.titles if any(name in each.scores for each in self.series)]

    @property
    def scores(self) -> list[CellScore]:
        return [score for each in self.series for score in each.scores.values()]

    def column(self, dataset: str) -> list[tuple[Series, CellScore]]:
        return [(each, each.scores[dataset]) for each in self.series if dataset in each.scores]

    def without(self, obstacle: Callable[[CellScore], str | None]) -> "PlotData":
        """Leave out each score for which `obstacle` gives a reason, and record the reason."""
        series, remarks = [], list(self.left_out)
        for each in self.series:
            obstacles = {name: obstacle(score) for name, score in each.scores.items()}
            for why in dict.fromkeys(filter(None, obstacles.values())):
                names = [self.titles[name] for name in obstacles if obstacles[name] == why]
                where = f" on {', '.join(names)}" if len(names) < len(self.titles) else ""
                remarks.append(f"Left out: {each.name}{where} ({why}).")
            if kept := {name: x for name, x in each.scores.items() if not obstacles[name]}:
                series.append(replace(each, scores=kept))
        return replace(self, series=series, left_out=remarks)

    def ranked(self) -> "PlotData":
        """Keep only the ranked models, best first, on the datasets that they are ranked on."""
        ranking = self.ranking
        by_position = {
            each.position: replace(each, scores={x: each.scores[x] for x in ranking.datasets})
            for each in self.series
            if each.position in ranking.mean_ranks
        }
        by_position |= {
            n: Series(printable(row.label), PUBLISHED_LOOK, {}, position=n, published=True)
            for n, row in ranking.published.items()
        }
        series = [by_position[position] for position in ranking.mean_ranks]
        return replace(self, series=series, left_out=[*self.left_out, *self.unranked])

    def require(self, condition: object, otherwise: str) -> None:
        if not condition:
            raise NothingToDraw("\n".join([otherwise, *self.left_out]))

    def require_results(self) -> None:
        self.require(
            self.series,
            "There is no full result to draw. With the same options, `regbench table` gives the "
            "commands that fill the cells.",
        )

    def key(self, hollow: bool = True) -> list[str]:
        """What the marks in use mean. With `hollow`, a marker shows where a budget was reduced."""
        used = "".join(each.marks for each in self.series)
        more = {REDUCED: " where the marker is hollow"} if hollow else {}
        return [f"{x} {meaning}{more.get(x, '')}." for x, meaning in _KEY.items() if x in used]

    def sources(self) -> list[str]:
        """What the figure's author should know of the results, and the figure does not say."""
        remarks = list(self.cautions)
        if sizes := small_test_sets(self.scores):
            remarks.append(f"{sizes}.")
        shipped = [
            each.name if len(where) == len(each.scores) else f"{each.name} on {', '.join(where)}"
            for each in self.series
            if (where := [self.titles[n] for n, x in each.scores.items() if x.from_reference])
        ]
        if all(x.from_reference for x in self.scores) and not any(x.published for x in self.series):
            remarks.append("All these are reference results that ship with regbench.")
        elif shipped:
            remarks.append(
                f"From the reference results that ship with regbench: {'; '.join(shipped)}."
            )
        unseen = (name for x in self.scores for lookup in x.lookups for name in lookup.unverified)
        if names := ", ".join(dict.fromkeys(unseen)):
            remarks.append(f"Could not check for changes since the run: {names}.")
        return remarks


def looks_of(rows: Sequence[ScoreRow]) -> list[Look]:
    firsts = [next(iter(row.scores.values())) for row in rows]
    return looks([each.cell.model for each in firsts], [_departures(each) for each in firsts])


def _departures(score: CellScore) -> int:
    spec = registered().get(score.cell.model)
    side_output = spec is not None and score.output not in (None, spec.outputs[0])
    return len(score.cell.settings) + len(score.cell.grid) + side_output


def _flaw(score: CellScore) -> str | None:
    if score.flaw and score.has_figure:
        return caveats([score])
    return score.flaw
