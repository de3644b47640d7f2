"""The content of a table of scores: a reading for each model and dataset."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from regbench.analysis.alignment import aligned
from regbench.analysis.cell_score import Reading, under_seeds
from regbench.analysis.claims import RuledClaim
from regbench.core.cell import Cell
from regbench.papers.paper import Paper
from regbench.papers.quoted import QuotedLine
from regbench.papers.schema import Style
from regbench.protocols import Protocol, find_protocol
from regbench.results.lookup import Results
from regbench.scoring.metrics import METRICS, Metric


@dataclass(frozen=True)
class Line:
    """One model across the datasets."""

    label: str
    group: str
    readings: Mapping[str, Reading]
    row: str | None = None
    """Its id in the paper's file."""
    added: bool = False
    """The paper's file adds it to the paper's own rows."""


@dataclass(frozen=True)
class Entrant:
    """A row that the user asks for, as opposed to one in a paper's file."""

    label: str
    cells: Mapping[str, Cell]
    """By dataset."""
    output: str | None = None
    group: str | None = None
    seeds: Sequence[int] = (0,)

    def on(self, datasets: Collection[str]) -> "Entrant":
        cells = {name: cell for name, cell in self.cells.items() if name in datasets}
        return replace(self, cells=cells)

    def line(self, results: Results, metric: str, group: str) -> Line:
        readings = {
            name: Reading(under_seeds(results, cell, self.seeds), metric, self.output)
            for name, cell in self.cells.items()
        }
        return Line(self.label, group, readings)


@dataclass(frozen=True)
class Sheet:
    title: str
    protocol: Protocol
    metric: str
    style: Style
    datasets: Mapping[str, str]
    """Their labels."""
    lines: Sequence[Line]
    """As `on_like_data` leaves them."""
    paper: Paper | None = None
    table: str | None = None
    claims: Sequence[RuledClaim] = ()
    quoted: Sequence[QuotedLine] = ()

    @property
    def measure(self) -> Metric:
        return METRICS[self.metric]

    @property
    def readings(self) -> Iterator[Reading]:
        return (reading for line in self.lines for reading in line.readings.values())

    @cached_property
    def all_shipped(self) -> bool:
        """Every figure is from the reference results."""
        return {each.from_reference for each in self.readings if each.has_figure} == {True}

    @property
    def groups(self) -> dict[str, list[Line]]:
        groups: dict[str, list[Line]] = {}
        for line in self.lines:
            groups.setdefault(line.group, []).append(line)
        return groups

    def sits_out(self, line: Line) -> bool:
        """Whether ranks do without it: a row not defined on a dataset would take that from all."""
        whole = [each for each in self.lines if len(each.readings) == len(self.datasets)]
        return len(line.readings) < len(self.datasets) and len(whole) > 1


def plain_sheet(entrants: Sequence[Entrant], results: Results, metric: str) -> Sheet:
    """Any models on any datasets, all under one protocol."""
    cells = [cell for entrant in entrants for cell in entrant.cells.values()]
    datasets = {name: name for entrant in entrants for name in entrant.cells}
    lines = on_like_data([each.line(results, metric, each.group or "") for each in entrants])
    style = Style(spread="se", emphasis="overlap")
    return Sheet("", find_protocol(cells[0].protocol), metric, style, datasets, lines)


def on_like_data(lines: Sequence[Line]) -> list[Line]:
    """With every column `aligned`."""
    datasets = dict.fromkeys(name for line in lines for name in line.readings)
    columns = {name: iter(aligned(column(lines, name))) for name in datasets}
    return [
        replace(line, readings={name: next(columns[name]) for name in line.readings})
        for line in lines
    ]


def column(lines: Sequence[Line], dataset: str) -> list[Reading]:
    return [line.readings[dataset] for line in lines if dataset in line.readings]
