"""A sheet of readings as a table: precision, emphasis and marks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import multimode
from string import ascii_lowercase

from regbench.analysis.cell_score import Reading
from regbench.analysis.matrix import Line, Sheet, column
from regbench.core.errors import UsageError
from regbench.papers.schema import Note
from regbench.report.commands import Commands
from regbench.report.names import proper_name
from regbench.report.render.records import Record
from regbench.report.table import Entry, Section, Table
from regbench.report.tables import captions, footnotes, literature
from regbench.report.tables.emphasis import Emphasis
from regbench.report.tables.standings import Standings
from regbench.report.tables.versus import Versus
from regbench.report.wording import VERDICT_TONES, decimals_for, decimals_of
from regbench.scoring.intervals import Estimate, Spread


@dataclass(frozen=True)
class ScoreTable:
    sheet: Sheet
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
    together: Sequence[Sheet] = ()
    """Every sheet of the combined table that this is a part of. They share marks and letters."""

    def __post_init__(self) -> None:
        if self.corrected and self.sheet.protocol.overlap is None:
            raise UsageError(
                f"No correction is known for the folds of {self.sheet.protocol.name}. "
                "Leave --interval out."
            )

    def table(self) -> Table:
        sheet = self._named(self.sheet)
        rows: dict[str, list[list[Entry]]] = {}
        for position, line in enumerate(sheet.lines):
            rows.setdefault(line.group, []).append(self._row(position, line))
        sections = [Section(group, each) for group, each in rows.items()]
        if (
            self._compared
            and sheet.quoted
            and any(x.figures for y in self._sheets for x in y.quoted)
        ):
            sections.append(literature.section(sheet, self.ranked))
        source = f"{sheet.paper.name} {sheet.table}" if sheet.paper else sheet.protocol.name
        headings = ["Model", *sheet.datasets.values(), *(["Rank"] if self.ranked else [])]
        return Table(
            self._caption(),
            header=list(map(Entry, headings)),
            sections=sections,
            notes=self._notes(sheet),
            name=f"{source} {sheet.metric}",
            layers=("rerun", "published", "verdict") if self._compared else (),
            emphasis=self._emphasis.key,
            flipped=sheet.style.models_in == "columns",
        )

    def housekeeping(self) -> list[str]:
        """What the table leaves out, where it is one for a manuscript."""
        return [] if self.published else footnotes.housekeeping(self._whole, self.commands)

    def records(self) -> list[Record]:
        """One for each cell, unrounded."""
        reruns: list[Record] = [
            {**self._record(line, dataset, reading), **self._asked_for(position, dataset)}
            for position, line in enumerate(self.sheet.lines)
            for dataset, reading in line.readings.items()
        ]
        quoted = literature.records(self.sheet) if self.published and self.sheet.quoted else []
        return reruns + [{**dict.fromkeys(reruns[0]), **each} for each in quoted]

    def estimate(self, reading: Reading) -> Estimate:
        protocol, paper = reading.protocol, self.sheet.paper
        if self.corrected:
            return protocol.corrected(reading.values)
        return protocol.estimate(reading.values, paper.ddof if paper else 1)

    @property
    def _spread(self) -> Spread:
        return "interval" if self.corrected else self.sheet.style.spread

    @cached_property
    def _emphasis(self) -> Emphasis:
        return Emphasis(self.sheet, self.estimate)

    @cached_property
    def _standings(self) -> Standings:
        return Standings(self._named(self.sheet))

    @cached_property
    def _versus(self) -> Versus | None:
        return None if self.versus is None else Versus(self._named(self.sheet), self.versus)

    @cached_property
    def _sheets(self) -> list[Sheet]:
        return list(map(self._named, self.together or [self.sheet]))

    @cached_property
    def _whole(self) -> Sheet:
        """With the readings of every metric that is printed beside this one."""
        lines = [line for sheet in self._sheets for line in sheet.lines]
        return replace(self._sheets[0], metric=self.sheet.metric, lines=lines)

    @cached_property
    def _compared(self) -> bool:
        return self.published and any(reading.published for reading in self._whole.readings)

    @cached_property
    def _letters(self) -> Mapping[Note, str]:
        used = [n for r in self._whole.readings if r.published for n in r.published.notes]
        notes = dict.fromkeys(used)
        return {note: ascii_lowercase[n % 26] * (n // 26 + 1) for n, note in enumerate(notes)}

    def _named(self, sheet: Sheet) -> Sheet:
        return replace(sheet, lines=[replace(x, label=self._name(x)) for x in sheet.lines])

    def _name(self, line: Line) -> str:
        without_output = line.label.rpartition(", ")[0]
        if line.label in self.own_labels or without_output in self.own_labels:
            return line.label
        return proper_name(line)

    def _caption(self) -> str:
        titles = dict.fromkeys(each.title.rstrip(".") for each in self._sheets if self.published)
        parts = [*titles, *captions.of_scores(self._sheets, self.corrected)]
        if self._versus:
            parts.append(self._versus.caption)
        return ". ".join(filter(None, parts)) + "."

    def _notes(self, sheet: Sheet) -> list[str]:
        notes = [self._standings.note] if self.ranked else []
        if self._versus:
            notes += self._versus.notes
        if not self.published:
            return notes + footnotes.for_readers(self._whole)
        notes += footnotes.on_marks(self._whole, self.commands)
        if self._compared:
            notes += footnotes.on_paper(sheet, self._letters, self.evidence)
            notes += literature.notes(sheet)
        return notes

    def _row(self, position: int, line: Line) -> list[Entry]:
        row = [Entry(line.label, footnotes.ADDED if line.added and self.published else "")]
        for dataset in self.sheet.datasets:
            entry = self._entry(line, dataset)
            mark = self._versus.mark((position, dataset)) if self._versus else ""
            row.append(replace(entry, marks=mark + entry.marks))
        if self.ranked:
            row.append(replace(self._standings.entry(position), below=self._blank_layers))
        return row

    @property
    def _blank_layers(self) -> tuple[Entry, ...]:
        return (Entry(), Entry()) if self._compared else ()

    def _entry(self, line: Line, dataset: str) -> Entry:
        if dataset not in line.readings:
            return Entry("n/a", tone="muted", below=self._blank_layers)
        reading = line.readings[dataset]
        entry = self._rerun(line, dataset)
        if (setting := self.sheet.style.show) and setting in reading.cell.settings:
            entry = replace(entry, text=f"{setting}={reading.cell.settings[setting]} {entry.text}")
        caveats = footnotes.caveats([reading]) if reading.has_figure else ""
        if not self._compared:
            return replace(entry, below=(Entry(caveats, tone="caution"),) if caveats else ())
        printed = Entry()
        if reading.published:
            letters = ",".join(self._letters[note] for note in reading.published.notes)
            printed = Entry(str(reading.published.shown), letters, tone="muted")
        verdict = (caveats or reading.verdict) if reading.has_figure else ""
        return replace(entry, below=(printed, Entry(verdict, tone=VERDICT_TONES[reading.verdict])))

    def _rerun(self, line: Line, dataset: str) -> Entry:
        reading = line.readings[dataset]
        if not reading.has_figure:
            return Entry(reading.verdict, tone=VERDICT_TONES[reading.verdict])
        decimals = self._decimals(reading, dataset)
        text = self.estimate(reading).text(self._spread, decimals)
        marks = footnotes.marks_for_readers(reading)
        if self.published:
            marks = footnotes.marks(reading, self._whole)
        return Entry(
            text,
            marks,
            bold=self._emphasis.is_bold(line, dataset, decimals),
            underline=self._emphasis.is_underlined(line, dataset, decimals),
        )

    def _decimals(self, reading: Reading, dataset: str) -> int:
        """The paper's, unless they would print the dataset's best score as next to nothing."""
        readings, metric = column(self.sheet.lines, dataset), self.sheet.measure
        figures = [other.published for other in readings if other.published]
        smallest = min(other.mean for other in readings if other.has_figure)
        if not figures or self.sheet.style.decimals == "own":
            return decimals_of(metric, smallest)
        own = [reading.published] if reading.published else figures
        decimals = max(multimode(figure.shown.decimals for figure in own))
        if metric.relative and any(figure.coarse for figure in figures):
            return max(decimals, decimals_for(smallest, 2))
        return decimals

    def _asked_for(self, position: int, dataset: str) -> Record:
        """The fields that --rank and --versus add to a record."""
        fields: dict[str, object] = {}
        if self.ranked:
            fields["mean_rank"] = self._standings.mean_ranks.get(position)
        if self._versus:
            fields["versus"] = self.sheet.lines[self._versus.position].label
            fields |= self._versus.record((position, dataset))
        return fields

    def _record(self, line: Line, dataset: str, reading: Reading) -> Record:
        sheet = self.sheet
        estimate = self.estimate(reading) if reading.has_figure else None
        spread = estimate if estimate and estimate.folds > 1 else None
        record: dict[str, object] = {
            "paper": sheet.paper and sheet.paper.name,
            "table": sheet.table,
            "group": line.group,
            "label": line.label,
            "dataset": dataset,
            "model": reading.cell.variant,
            "output": reading.output or next((next(iter(r.scores)) for r in reading.done), None),
            "protocol": reading.cell.protocol,
            "budget": reading.budget,
            "source": reading.source,
            "state": reading.flaw or "complete",
            "folds": len(reading.values),
            "metric": sheet.metric,
            "from_residuals": reading.from_residuals,
            "mean": estimate and estimate.mean,
            "standard_error": spread and spread.error,
            "low": spread and spread.interval[0],
            "high": spread and spread.interval[1],
            "interval": "corrected" if self.corrected else "uncorrected",
        }
        if self.published and sheet.paper:
            figure = reading.published
            record |= {
                "published": figure and figure.best.mean,
                "published_standard_error": figure and figure.best.estimate.error,
                "tolerance": figure and figure.tolerance,
                "verdict": reading.verdict,
                "notes": figure and " ".join(map(footnotes.sentence, figure.notes)),
            }
        seeds = " ".join(map(str, reading.seeds))
        return record | {
            "test_sets": reading.test_sets,
            "search": reading.search,
            "seeds": seeds,
        }
