"""A sheet of readings as a table: precision, emphasis and marks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import multimode
from string import ascii_lowercase

from regbench.analysis.cell_score import CellScore
from regbench.analysis.matrix import ScoreMatrix, ScoreRow, column
from regbench.analysis.ranking import Ranking
from regbench.core.errors import UsageError
from regbench.papers.schema import Note
from regbench.report.commands import Commands
from regbench.report.names import proper_name
from regbench.report.render.records import Record
from regbench.report.table import Entry, Section, Table
from regbench.report.tables import captions, footnotes, literature
from regbench.report.tables.emphasis import Emphasis
from regbench.report.tables.versus import Versus
from regbench.report.wording import (
    VERDICT_TONES,
    counted,
    decimals_for,
    decimals_of,
    left_out_of_ranks,
)
from regbench.scoring.intervals import Estimate, Spread


@dataclass(frozen=True)
class ScoreTable:
    matrix: ScoreMatrix
    commands: Commands
    published: bool = True
    """Show the paper's figures, with verdicts, notes and claims. If not, it is for a manuscript."""
    corrected: bool = False
    """Show Nadeau and Bengio's intervals instead of the paper's spread."""
    evidence: bool = True
    """Give the notes on the paper's figures in full, and not only their first sentences."""
    ranked: bool = False
    versus: int | None = None
    """The position of the row that the others are tested against."""
    own_labels: Collection[str] = ()
    """What the user called rows, which no proper name replaces."""
    together: Sequence[ScoreMatrix] = ()
    """Every sheet of the combined table that this is a part of. They share marks and letters."""

    def __post_init__(self) -> None:
        if self.corrected and self.matrix.protocol.overlap is None:
            raise UsageError(
                f"No correction is known for the folds of {self.matrix.protocol.name}. "
                "Leave --interval out."
            )

    def table(self) -> Table:
        matrix = self._named(self.matrix)
        rows: dict[str, list[list[Entry]]] = {}
        for position, row in enumerate(matrix.rows):
            rows.setdefault(row.group, []).append(self._row(position, row))
        sections = [Section(group, each) for group, each in rows.items()]
        if (
            self._compared
            and matrix.quoted
            and any(x.figures for y in self._matrices for x in y.quoted)
        ):
            sections.append(literature.section(matrix, self.ranked))
        source = f"{matrix.paper.name} {matrix.table}" if matrix.paper else matrix.protocol.name
        headings = ["Model", *matrix.datasets.values(), *(["Rank"] if self.ranked else [])]
        return Table(
            self._caption(),
            header=list(map(Entry, headings)),
            sections=sections,
            notes=self._notes(matrix),
            name=f"{source} {matrix.metric}",
            layers=("rerun", "published", "verdict") if self._compared else (),
            emphasis=self._emphasis.key,
            flipped=matrix.style.models_in == "columns",
        )

    def housekeeping(self) -> list[str]:
        """What the table leaves out, where it is one for a manuscript."""
        return [] if self.published else footnotes.housekeeping(self._whole, self.commands)

    def records(self) -> list[Record]:
        """One for each cell, unrounded."""
        reruns: list[Record] = [
            {**self._record(row, dataset, score), **self._asked_for(position, dataset)}
            for position, row in enumerate(self.matrix.rows)
            for dataset, score in row.scores.items()
        ]
        quoted = literature.records(self.matrix) if self.published and self.matrix.quoted else []
        return reruns + [{**dict.fromkeys(reruns[0]), **each} for each in quoted]

    def estimate(self, score: CellScore) -> Estimate:
        protocol, paper = score.protocol, self.matrix.paper
        if self.corrected:
            return protocol.corrected(score.values)
        return protocol.estimate(score.values, paper.ddof if paper else 1)

    @property
    def _spread(self) -> Spread:
        return "interval" if self.corrected else self.matrix.style.spread

    @cached_property
    def _emphasis(self) -> Emphasis:
        return Emphasis(self.matrix, self.estimate)

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking.of(self.matrix)

    @cached_property
    def _versus(self) -> Versus | None:
        return None if self.versus is None else Versus(self._named(self.matrix), self.versus)

    @cached_property
    def _matrices(self) -> list[ScoreMatrix]:
        return list(map(self._named, self.together or [self.matrix]))

    @cached_property
    def _whole(self) -> ScoreMatrix:
        """With the readings of every metric that is printed beside this one."""
        rows = [row for matrix in self._matrices for row in matrix.rows]
        return replace(self._matrices[0], metric=self.matrix.metric, rows=rows)

    @cached_property
    def _compared(self) -> bool:
        return self.published and any(score.published for score in self._whole.scores)

    @cached_property
    def _letters(self) -> Mapping[Note, str]:
        used = [n for r in self._whole.scores if r.published for n in r.published.notes]
        notes = dict.fromkeys(used)
        return {note: ascii_lowercase[n % 26] * (n // 26 + 1) for n, note in enumerate(notes)}

    def _named(self, matrix: ScoreMatrix) -> ScoreMatrix:
        return replace(matrix, rows=[replace(x, label=self._name(x)) for x in matrix.rows])

    def _name(self, row: ScoreRow) -> str:
        without_output = row.label.rpartition(", ")[0]
        if row.label in self.own_labels or without_output in self.own_labels:
            return row.label
        return proper_name(row)

    def _caption(self) -> str:
        titles = dict.fromkeys(each.title.rstrip(".") for each in self._matrices if self.published)
        parts = [*titles, *captions.of_scores(self._matrices, self.corrected)]
        if self._versus:
            parts.append(self._versus.caption)
        return ". ".join(filter(None, parts)) + "."

    def _notes(self, matrix: ScoreMatrix) -> list[str]:
        notes = [self._rank_note(matrix)] if self.ranked else []
        if self._versus:
            notes += self._versus.notes
        if not self.published:
            return notes + footnotes.for_readers(self._whole)
        notes += footnotes.on_marks(self._whole, self.commands)
        if self._compared:
            notes += footnotes.on_paper(matrix, self._letters, self.evidence)
            notes += literature.notes(matrix)
        return notes

    def _row(self, position: int, row: ScoreRow) -> list[Entry]:
        entries = [Entry(row.label, footnotes.ADDED if row.added and self.published else "")]
        for dataset in self.matrix.datasets:
            entry = self._entry(row, dataset)
            mark = self._versus.mark((position, dataset)) if self._versus else ""
            entries.append(replace(entry, marks=mark + entry.marks))
        if self.ranked:
            entries.append(replace(self._rank(position, row), below=self._blank_layers))
        return entries

    def _rank(self, position: int, row: ScoreRow) -> Entry:
        if (rank := self._ranking.mean_ranks.get(position)) is None:
            return Entry("–", tone="muted")
        reduced = any(row.scores[name].reduced for name in self._ranking.datasets)
        return Entry(f"{rank:.2f}", footnotes.REDUCED if reduced else "")

    def _rank_note(self, matrix: ScoreMatrix) -> str:
        ranking, labels = self._ranking, [row.label for row in matrix.rows]
        if not ranking.mean_ranks:
            return "No ranks: they need two rows with complete results on every dataset."
        text = f"Rank: the mean over {counted(len(ranking.datasets), 'dataset')}; 1 is the best."
        return " ".join([text, *left_out_of_ranks(ranking, labels, matrix.datasets)])

    @property
    def _blank_layers(self) -> tuple[Entry, ...]:
        return (Entry(), Entry()) if self._compared else ()

    def _entry(self, row: ScoreRow, dataset: str) -> Entry:
        if dataset not in row.scores:
            return Entry("n/a", tone="muted", below=self._blank_layers)
        score = row.scores[dataset]
        entry = self._rerun(row, dataset)
        if (setting := self.matrix.style.show) and setting in score.cell.settings:
            entry = replace(entry, text=f"{setting}={score.cell.settings[setting]} {entry.text}")
        caveats = footnotes.caveats([score]) if score.has_figure else ""
        if not self._compared:
            return replace(entry, below=(Entry(caveats, tone="caution"),) if caveats else ())
        printed = Entry()
        if score.published:
            letters = ",".join(self._letters[note] for note in score.published.notes)
            printed = Entry(str(score.published.shown), letters, tone="muted")
        verdict = (caveats or score.verdict) if score.has_figure else ""
        return replace(entry, below=(printed, Entry(verdict, tone=VERDICT_TONES[score.verdict])))

    def _rerun(self, row: ScoreRow, dataset: str) -> Entry:
        score = row.scores[dataset]
        if not score.has_figure:
            return Entry(score.verdict, tone=VERDICT_TONES[score.verdict])
        decimals = self._decimals(score, dataset)
        text = self.estimate(score).text(self._spread, decimals)
        marks = footnotes.marks_in_manuscript(score, self._whole)
        if self.published:
            marks = footnotes.marks(score, self._whole)
        return Entry(
            text,
            marks,
            bold=self._emphasis.is_bold(row, dataset, decimals),
            underline=self._emphasis.is_underlined(row, dataset, decimals),
        )

    def _decimals(self, score: CellScore, dataset: str) -> int:
        """The paper's, unless they would print the dataset's best score as next to nothing."""
        scores, metric = column(self.matrix.rows, dataset), self.matrix.measure
        figures = [other.published for other in scores if other.published]
        smallest = min(other.mean for other in scores if other.has_figure)
        if not figures or self.matrix.style.decimals == "own":
            return decimals_of(metric, smallest)
        own = [score.published] if score.published else figures
        decimals = max(multimode(figure.shown.decimals for figure in own))
        if metric.relative and any(figure.coarse for figure in figures):
            return max(decimals, decimals_for(smallest, 2))
        return decimals

    def _asked_for(self, position: int, dataset: str) -> Record:
        """The fields that --rank and --versus add to a record."""
        fields: dict[str, object] = {}
        if self.ranked:
            fields["mean_rank"] = self._ranking.mean_ranks.get(position)
        if self._versus:
            fields["versus"] = self.matrix.rows[self._versus.position].label
            fields |= self._versus.record((position, dataset))
        return fields

    def _record(self, row: ScoreRow, dataset: str, score: CellScore) -> Record:
        matrix = self.matrix
        estimate = self.estimate(score) if score.has_figure else None
        spread = estimate if estimate and estimate.folds > 1 else None
        record: dict[str, object] = {
            "paper": matrix.paper and matrix.paper.name,
            "table": matrix.table,
            "group": row.group,
            "label": row.label,
            "dataset": dataset,
            "model": score.cell.variant,
            "output": score.output or next((next(iter(r.scores)) for r in score.done), None),
            "protocol": score.cell.protocol,
            "budget": score.budget,
            "source": score.source,
            "state": score.flaw or ("one per test set" if score.one_per_test_set else "complete"),
            "folds": len(score.values),
            "metric": matrix.metric,
            "from_residuals": score.from_residuals,
            "mean": estimate and estimate.mean,
            "standard_error": spread and spread.error,
            "low": spread and spread.interval[0],
            "high": spread and spread.interval[1],
            "interval": "corrected" if self.corrected else "uncorrected",
        }
        if self.published and matrix.paper:
            figure = score.published
            record |= {
                "published": figure and figure.best.mean,
                "published_standard_error": figure and figure.best.estimate.error,
                "tolerance": figure and figure.tolerance,
                "verdict": score.verdict,
                "notes": figure and " ".join(map(footnotes.sentence, figure.notes)),
            }
        seeds = " ".join(map(str, score.seeds))
        return record | {
            "test_sets": score.test_sets,
            "search": score.search,
            "seeds": seeds,
        }
