"""A sheet of readings as a table: precision, emphasis and marks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import multimode
from string import ascii_lowercase

from regbench.core.errors import UsageError
from regbench.judging.readings import Reading
from regbench.judging.sheet import Line, Sheet, column
from regbench.papers.schema import Note
from regbench.report import captions, footnotes
from regbench.report.commands import Commands
from regbench.report.emphasis import Emphasis
from regbench.report.records import Record
from regbench.report.table import Entry, Section, Table
from regbench.report.wording import VERDICT_TONES, decimals_for, decimals_of
from regbench.scoring.intervals import Estimate, Spread


@dataclass(frozen=True)
class ScoreTable:
    sheet: Sheet
    commands: Commands
    published: bool = True
    """Show the paper's figures, with verdicts, notes and claims."""
    corrected: bool = False
    """Show Nadeau and Bengio's intervals instead of the paper's spread."""

    def __post_init__(self) -> None:
        if self.corrected and self.sheet.protocol.overlap is None:
            raise UsageError(
                f"No correction is known for the folds of {self.sheet.protocol.name}. "
                "Leave --interval out."
            )

    def table(self) -> Table:
        sheet = self.sheet
        notes = footnotes.on_marks(sheet, self.commands)
        if self._compared:
            notes += footnotes.on_paper(sheet, self._letters)
        sections = [
            Section(group, [self._row(line) for line in lines])
            for group, lines in sheet.groups.items()
        ]
        source = f"{sheet.paper.name} {sheet.table}" if sheet.paper else sheet.protocol.name
        return Table(
            self._caption(),
            header=[Entry("Model"), *map(Entry, sheet.datasets.values())],
            sections=sections,
            notes=notes,
            name=f"{source} {sheet.metric}",
            layers=("rerun", "published", "verdict") if self._compared else (),
            emphasis=self._emphasis.key,
            flipped=sheet.style.models_in == "columns",
        )

    def records(self) -> list[Record]:
        """One for each cell, unrounded."""
        return [
            self._record(line, dataset, reading)
            for line in self.sheet.lines
            for dataset, reading in line.readings.items()
        ]

    def estimate(self, reading: Reading) -> Estimate:
        protocol, paper = self.sheet.protocol, self.sheet.paper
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
    def _compared(self) -> bool:
        return self.published and any(reading.published for reading in self.sheet.readings)

    @cached_property
    def _letters(self) -> Mapping[Note, str]:
        used = [n for r in self.sheet.readings if r.published for n in r.published.notes]
        notes = dict.fromkeys(used)
        return {note: ascii_lowercase[n % 26] * (n // 26 + 1) for n, note in enumerate(notes)}

    def _caption(self) -> str:
        spread = {
            "sd": "Mean ± standard deviation over the folds",
            "se": "Mean ± standard error, not corrected for the overlap of the folds",
            "interval": "95% t intervals of the mean, not corrected for the overlap of the folds",
        }[self._spread]
        if self.corrected:
            spread = "95% intervals of the mean, corrected for the overlap of the folds"
            spread += " (Nadeau and Bengio)"
        title = self.sheet.title if self.published else ""
        metric = self.sheet.measure
        scope = f"Test {metric.caption}, over {captions.folds_and_seeds(self.sheet)}"
        parts = [title.rstrip("."), scope, spread, captions.tuning(self.sheet), metric.direction]
        return ". ".join(filter(None, parts))

    def _row(self, line: Line) -> list[Entry]:
        name = Entry(line.label, footnotes.ADDED if line.added else "")
        return [name, *(self._entry(line, dataset) for dataset in self.sheet.datasets)]

    def _entry(self, line: Line, dataset: str) -> Entry:
        if dataset not in line.readings:
            return Entry("n/a", tone="muted", below=(Entry(), Entry()) if self._compared else ())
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
        return Entry(
            text,
            footnotes.marks(reading, self.sheet),
            bold=self._emphasis.is_bold(line, dataset, decimals),
            underline=self._emphasis.is_underlined(line, dataset, decimals),
        )

    def _decimals(self, reading: Reading, dataset: str) -> int:
        """The paper's, unless they would print the dataset's best score as next to nothing."""
        readings, metric = column(self.sheet.lines, dataset), self.sheet.measure
        figures = [other.published for other in readings if other.published]
        smallest = min(other.mean for other in readings if other.has_figure)
        if not figures:
            return decimals_of(metric, smallest)
        own = [reading.published] if reading.published else figures
        decimals = max(multimode(figure.shown.decimals for figure in own))
        if metric.relative and any(figure.coarse for figure in figures):
            return max(decimals, decimals_for(smallest, 2))
        return decimals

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
            "search": reading.cell.search,
            "seeds": seeds,
        }
