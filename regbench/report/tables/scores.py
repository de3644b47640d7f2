"""Builds the table of a score matrix, with its figures, emphasis, marks and notes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import multimode
from string import ascii_lowercase

from regbench.analysis.cell_score import CellScore
from regbench.analysis.matrix import ScoreMatrix, ScoreRow, column
from regbench.analysis.ranking import Ranking
from regbench.core.errors import UsageError
from regbench.papers.paper import Paper
from regbench.papers.schema import Note
from regbench.report.commands import Commands
from regbench.report.names import distinct_names, printed_name
from regbench.report.render.records import Record
from regbench.report.table import Entry, Section, Table
from regbench.report.tables import captions, footnotes, literature
from regbench.report.tables.emphasis import Emphasis
from regbench.report.tables.form import Form
from regbench.report.tables.precision import Precision, parting
from regbench.report.tables.score_records import score_record
from regbench.report.tables.versus import WORSE, Versus
from regbench.report.wording import (
    VERDICT_TONES,
    counted,
    decimals_for,
    left_out_of_ranks,
    published_in_ranks,
)
from regbench.scoring.intervals import Estimate, Spread


@dataclass(frozen=True)
class ScoreTable:
    matrix: ScoreMatrix
    commands: Commands
    published: bool = True
    """Whether to show the paper's figures, verdicts, notes and claims. A manuscript has none."""
    form: Form = field(default_factory=Form)
    evidence: bool = True
    """Whether to give the notes on the paper's figures in full, or only their first sentences."""
    ranked: bool = False
    versus: int | None = None
    """The position of the row that the others are tested against."""
    own_labels: Collection[str] = ()
    """The labels that the user gave to rows, which no proper name replaces."""
    together: Sequence[ScoreMatrix] = ()
    """Every matrix of the combined table that this is a part of. They share marks and letters."""

    def __post_init__(self) -> None:
        if self.form.corrected and self.matrix.protocol.overlap is None:
            raise UsageError(
                f"No correction is known for the folds of {self.matrix.protocol.name}. "
                "Leave --interval out."
            )

    @cached_property
    def named_matrix(self) -> ScoreMatrix:
        """The matrix, with names that tell its rows apart in a caption or a note."""
        return self._named(self.matrix)

    def table(self) -> Table:
        matrix = self.named_matrix
        rows: dict[str, list[list[Entry]]] = {}
        for position, row in enumerate(self.matrix.rows):
            rows.setdefault(row.group, []).append(self._row(position, row))
        sections = [Section(group, each) for group, each in rows.items()]
        if (
            self._compared
            and matrix.quoted
            and any(x.figures for y in self._matrices for x in y.quoted)
        ):
            sections.append(literature.section(matrix, self.ranked))
        source = f"{matrix.paper.name} {matrix.table}" if matrix.paper else matrix.protocol.name
        headings = [Entry("Model"), *map(self._heading, matrix.datasets)]
        return Table(
            self._caption(),
            header=[*headings, Entry("Rank")] if self.ranked else headings,
            sections=sections,
            notes=self._notes(matrix),
            name=f"{source} {matrix.metric}",
            layers=("rerun", "published", "verdict") if self._compared else (),
            emphasis=self._emphasis.key,
            flipped=(matrix.style.models_in == "columns") != self.form.transposed,
        )

    def housekeeping(self) -> list[str]:
        """List the remarks that a table for a manuscript leaves out."""
        return [] if self.published else footnotes.housekeeping(self._whole, self.commands)

    def records(self) -> list[Record]:
        """Return an unrounded record for each cell."""
        reruns: list[Record] = [
            {**self._record(row, dataset), **self._asked_for(position, dataset)}
            for position, row in enumerate(self.matrix.rows)
            for dataset in row.scores
        ]
        quoted = literature.records(self.matrix) if self.published and self.matrix.quoted else []
        return reruns + [{**dict.fromkeys(reruns[0]), **each} for each in quoted]

    def estimate(self, score: CellScore) -> Estimate:
        if self.form.corrected:
            return score.protocol.corrected(score.values)
        return score.protocol.estimate(score.values, self._paper.ddof if self._paper else 1)

    @property
    def _paper(self) -> Paper | None:
        """The paper whose conventions the table follows. A manuscript's follows regbench's."""
        return self.matrix.paper if self.published else None

    @property
    def _spread(self) -> Spread | None:
        if self.form.corrected:
            return "interval"
        if self.form.spread == "none":
            return None
        return self.form.spread or (self.matrix.style.spread if self._paper else "se")

    @cached_property
    def _emphasis(self) -> Emphasis:
        rule = self.matrix.style.emphasis if self._paper else "tested"
        return Emphasis(self.matrix, self.estimate, rule)

    @cached_property
    def _precisions(self) -> dict[str, Precision]:
        """The precision of each dataset's figures. Beside published ones they are never scaled."""
        precisions = {}
        for dataset in self.matrix.datasets:
            scores = [each for each in column(self.matrix.rows, dataset) if each.has_figure]
            estimates = [each.protocol.estimate(each.values, 1) for each in scores]
            precision = Precision.of(estimates, self.matrix.measure, scaled=not self._compared)
            precisions[dataset] = replace(precision, digits=self.form.digits)
        return precisions

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking.of(self.matrix)

    @cached_property
    def _versus(self) -> Versus | None:
        return None if self.versus is None else Versus(self.named_matrix, self.versus)

    @cached_property
    def _matrices(self) -> list[ScoreMatrix]:
        return list(map(self._named, self.together or [self.matrix]))

    @cached_property
    def _whole(self) -> ScoreMatrix:
        """One matrix with the scores of every metric that is printed beside this one."""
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
        names = zip(matrix.rows, distinct_names(matrix.rows, self.own_labels), strict=True)
        return replace(matrix, rows=[replace(row, label=name) for row, name in names])

    def _caption(self) -> str:
        titles = dict.fromkeys(each.title.rstrip(".") for each in self._matrices if self.published)
        parts = [*titles, *captions.of_scores(self._matrices, self._spread, self.form.corrected)]
        if self._versus:
            parts.append(self._versus.caption)
        return ". ".join(filter(None, parts)) + "."

    def _notes(self, matrix: ScoreMatrix) -> list[str]:
        notes = [self._rank_note(matrix)] if self.ranked else []
        if any(each.power for each in self._precisions.values()):
            notes.append("Where a heading has a power of ten, it multiplies the figures.")
        if self._versus:
            notes += self._versus.notes
        if not self.published:
            return notes + footnotes.for_readers(self._whole)
        notes += footnotes.on_marks(self._whole, self.commands)
        if self._compared:
            notes += footnotes.on_paper(matrix, self._letters, self._spread, self.evidence)
            notes += literature.notes(matrix)
        return notes

    def _heading(self, dataset: str) -> Entry:
        unit = self._precisions[dataset].unit
        return Entry(self.matrix.datasets[dataset], below=(Entry(unit),) if unit else ())

    def _row(self, position: int, row: ScoreRow) -> list[Entry]:
        name = printed_name(row, self.own_labels)
        entries = [Entry(name, footnotes.ADDED if row.added and self.published else "")]
        for dataset in self.matrix.datasets:
            entry = self._entry(row, dataset)
            mark = self._versus.mark((position, dataset)) if self._versus else ""
            if mark == WORSE:  # A paper's own rule knows nothing of this test.
                entry = replace(entry, bold=False, underline=False)
            entries.append(replace(entry, marks=mark + entry.marks))
        if self.ranked:
            entries.append(replace(self._rank(position, row), below=self._rank_layers(position)))
        return entries

    def _rank(self, position: int, row: ScoreRow) -> Entry:
        if (rank := self._ranking.mean_ranks.get(position)) is None:
            return Entry("–", tone="muted")
        reduced = any(row.scores[name].reduced for name in self._ranking.datasets)
        return Entry(f"{rank:.2f}", footnotes.REDUCED if reduced else "")

    def _rank_layers(self, position: int) -> tuple[Entry, ...]:
        """Give a rerun the rank of the published scores that stand for it."""
        ranking = self._ranking
        if self._compared and ranking.reruns.get(position) in ranking.mean_ranks:
            rank = ranking.mean_ranks[ranking.reruns[position]]
            return Entry(f"{rank:.2f}", tone="muted"), Entry()
        return self._blank_layers

    def _rank_note(self, matrix: ScoreMatrix) -> str:
        ranking, labels = self._ranking, [row.label for row in matrix.rows]
        if not ranking.mean_ranks:
            return "No ranks: they need two rows with complete results on every dataset."
        text = f"Rank: the mean over {counted(len(ranking.datasets), 'dataset')}; 1 is the best."
        if published := published_in_ranks(ranking):
            text += f" The ranks include {published}."
        return " ".join([text, *left_out_of_ranks(ranking, labels, matrix)])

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
        verdict = caveats or (score.verdict if score.has_figure and score.published else "")
        return replace(entry, below=(printed, Entry(verdict, tone=VERDICT_TONES[score.verdict])))

    def _rerun(self, row: ScoreRow, dataset: str) -> Entry:
        score = row.scores[dataset]
        if not score.has_figure:
            return Entry(score.verdict, tone=VERDICT_TONES[score.verdict])
        precision, estimate = self._precision(score, dataset), self.estimate(score)
        text, decimals = precision.text(estimate, self._spread), precision.decimals_for(estimate)
        marks = footnotes.marks_in_manuscript(score, self._whole)
        if self.published:
            marks = footnotes.marks(score, self._whole)
        return Entry(
            text,
            marks,
            bold=self._emphasis.is_bold(row, dataset, decimals),
            underline=self._emphasis.is_underlined(row, dataset, decimals),
        )

    def _precision(self, score: CellScore, dataset: str) -> Precision:
        """Take the paper's decimals, or more if they would hide a score or an interval's width."""
        scores = column(self.matrix.rows, dataset)
        figures = [other.published for other in scores if other.published]
        ours = self._precisions[dataset]
        if self.form.digits or not (self._compared and figures):
            return ours
        if self.matrix.style.decimals == "own":
            printed = score.published.shown.decimals if score.published else 0
            return ours if ours.decimals >= printed else Precision(printed)
        own = [score.published] if score.published else figures
        decimals = max(multimode(figure.shown.decimals for figure in own))
        shown = [other for other in scores if other.has_figure]
        if self.matrix.measure.relative and any(figure.coarse for figure in figures):
            decimals = max(decimals, decimals_for(min(other.mean for other in shown), 2))
        if self._spread == "interval":
            decimals = max(parting(self.estimate(other), decimals) for other in shown)
        return Precision(decimals)

    def _asked_for(self, position: int, dataset: str) -> Record:
        """The fields that --rank and --versus add to a record."""
        fields: dict[str, object] = {}
        if self.ranked:
            fields["mean_rank"] = self._ranking.mean_ranks.get(position)
        if self._versus:
            fields["versus"] = self.matrix.rows[self._versus.position].label
            fields |= self._versus.record((position, dataset))
        return fields

    def _record(self, row: ScoreRow, dataset: str) -> Record:
        score = row.scores[dataset]
        estimate = self.estimate(score) if score.has_figure else None
        return score_record(
            self.matrix, row, dataset, estimate, self.form.corrected, self.published
        )
