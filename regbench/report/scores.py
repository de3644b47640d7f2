"""A sheet of readings as a table: precision, emphasis and marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import multimode
from string import ascii_lowercase
from typing import Literal

from regbench.core.choices import TEST_TO_TRAIN
from regbench.judging.readings import Reading
from regbench.judging.sheet import Line, Sheet
from regbench.papers.schema import Note
from regbench.report import footnotes
from regbench.report.commands import Commands
from regbench.report.records import Record
from regbench.report.table import Entry, Section, Table
from regbench.report.wording import METRICS, PROTOCOLS, VERDICT_TONES, decimals_for
from regbench.scoring.intervals import Estimate, Spread
from regbench.scoring.margins import is_nll


@dataclass(frozen=True)
class ScoreTable:
    sheet: Sheet
    commands: Commands
    published: bool = True
    """Show the paper's figures, with verdicts, notes and claims."""
    corrected: bool = False
    """Show Nadeau and Bengio's intervals instead of the paper's spread."""

    def table(self) -> Table:
        sheet = self.sheet
        notes = footnotes.on_marks(sheet, self.commands)
        if self._compared:
            notes += footnotes.on_paper(sheet, self._letters)
        sections = [
            Section(group, [self._row(line) for line in lines])
            for group, lines in sheet.groups.items()
        ]
        source = f"{sheet.paper.name} {sheet.table}" if sheet.paper else sheet.protocol
        return Table(
            self._caption(),
            header=[Entry("Model"), *map(Entry, sheet.datasets.values())],
            sections=sections,
            notes=notes,
            name=f"{source} {sheet.metric}",
            layers=("rerun", "published", "verdict") if self._compared else (),
            emphasis=self._emphasis_key(),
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
        if self.corrected:
            return Estimate.of(reading.values.values(), overlap=TEST_TO_TRAIN[self.sheet.protocol])
        return Estimate.of(
            reading.values.values(), self.sheet.paper.ddof if self.sheet.paper else 1
        )

    @property
    def _spread(self) -> Spread:
        return "interval" if self.corrected else self.sheet.style.spread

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
        scope = f"Test {METRICS[self.sheet.metric]}, over {PROTOCOLS[self.sheet.protocol]}"
        if seeds := {reading.cell.seed for reading in self.sheet.readings} - {0}:
            scope += f", with seed {', '.join(map(str, sorted(seeds)))}"
        return ". ".join(filter(None, [title.rstrip("."), scope, spread, "Lower is better."]))

    def _emphasis_key(self) -> dict[Literal["bold", "underline"], str]:
        grouped = len(self.sheet.groups) > 1
        winner = "the best" + " full result" * any(r.flaw for r in self.sheet.readings)
        best = f"{winner} of its group" if grouped else winner
        if self.sheet.style.emphasis == "best":
            return {"bold": f"{best} on the dataset"}
        if self.sheet.style.emphasis == "none":
            return {}
        rule = "its 95% interval overlaps that of"
        if grouped:
            return {"bold": f"{rule} {best}", "underline": f"{rule} {winner} overall"}
        return {"bold": f"{rule} {best}"}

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
        caveats = footnotes.caveats([reading], len(reading.values)) if reading.has_figure else ""
        if not self._compared:
            return replace(entry, below=(Entry(caveats, tone="caution"),) if caveats else ())
        printed = Entry()
        if reading.published:
            letters = ",".join(self._letters[note] for note in reading.published.notes)
            printed = Entry(str(reading.published.shown), letters, tone="muted")
        verdict = caveats or reading.verdict * reading.has_figure
        return replace(entry, below=(printed, Entry(verdict, tone=VERDICT_TONES[reading.verdict])))

    def _rerun(self, line: Line, dataset: str) -> Entry:
        reading = line.readings[dataset]
        if not reading.has_figure:
            return Entry(reading.verdict, tone=VERDICT_TONES[reading.verdict])
        decimals = self._decimals(reading, dataset)
        text = self.estimate(reading).text(self._spread, decimals)
        groups = self.sheet.groups
        overall = self.sheet.style.emphasis == "overlap" and len(groups) > 1
        return Entry(
            text,
            footnotes.marks(reading, self.sheet),
            bold=self._leads(reading, groups[line.group], dataset, decimals),
            underline=overall and self._leads(reading, self.sheet.lines, dataset, decimals),
        )

    def _leads(self, reading: Reading, lines: Sequence[Line], dataset: str, decimals: int) -> bool:
        """Only full results compete, and it takes two of them."""
        rivals = [rival for rival in _column(lines, dataset) if not rival.flaw]
        if reading.flaw or len(rivals) < 2 or self.sheet.style.emphasis == "none":
            return False
        best = min(rivals, key=lambda rival: rival.mean)
        if self.sheet.style.emphasis == "best":
            return round(reading.mean, decimals) <= round(best.mean, decimals)
        return self.estimate(reading).interval[0] <= self.estimate(best).interval[1]

    def _decimals(self, reading: Reading, dataset: str) -> int:
        """The paper's, unless they would print the dataset's best score as next to nothing."""
        column = _column(self.sheet.lines, dataset)
        figures = [other.published for other in column if other.published]
        smallest = min(other.mean for other in column if other.has_figure)
        if not figures:
            return 3 if is_nll(self.sheet.metric) else decimals_for(smallest, 4)
        own = [reading.published] if reading.published else figures
        decimals = max(multimode(figure.shown.decimals for figure in own))
        if any(figure.coarse for figure in figures) and not is_nll(self.sheet.metric):
            return max(decimals, decimals_for(smallest, 2))
        return decimals

    def _record(self, line: Line, dataset: str, reading: Reading) -> Record:
        sheet = self.sheet
        estimate = self.estimate(reading) if reading.has_figure else None
        spread = estimate if estimate and estimate.folds > 1 else None
        record = {
            "paper": sheet.paper and sheet.paper.name,
            "table": sheet.table,
            "group": line.group,
            "label": line.label,
            "dataset": dataset,
            "model": reading.cell.variant,
            "output": reading.output or next((next(iter(r.scores)) for r in reading.done), None),
            "protocol": sheet.protocol,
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
        if not (self.published and sheet.paper):
            return record
        figure = reading.published
        return record | {
            "published": figure and figure.best.mean,
            "published_standard_error": figure and figure.best.estimate.error,
            "tolerance": figure and figure.tolerance,
            "verdict": reading.verdict,
            "notes": figure and " ".join(map(footnotes.sentence, figure.notes)),
        }


def _column(lines: Sequence[Line], dataset: str) -> list[Reading]:
    return [line.readings[dataset] for line in lines if dataset in line.readings]
