"""The content of a table of scores: a reading for each model and dataset."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from regbench.cells.lookup import Answer, Results
from regbench.core.cell import Cell
from regbench.core.choices import Budget, Metric, Protocol
from regbench.judging.comparison import Ruling, ruling
from regbench.judging.readings import Reading
from regbench.papers.paper import Paper
from regbench.papers.published import published, quantity
from regbench.papers.schema import Style


@dataclass(frozen=True)
class Entrant:
    """A row that the user asks for, as opposed to one in a paper's file."""

    label: str
    cells: Mapping[str, Cell]
    """By dataset."""
    output: str | None = None
    group: str | None = None

    def on(self, datasets: Collection[str]) -> "Entrant":
        cells = {name: cell for name, cell in self.cells.items() if name in datasets}
        return replace(self, cells=cells)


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
class Sheet:
    title: str
    protocol: Protocol
    metric: Metric
    style: Style
    datasets: Mapping[str, str]
    """Their labels."""
    lines: Sequence[Line]
    paper: Paper | None = None
    table: str | None = None
    claims: Mapping[str, Mapping[str, Ruling]] = field(default_factory=dict)
    """By statement, then dataset."""

    @property
    def readings(self) -> Iterator[Reading]:
        return (reading for line in self.lines for reading in line.readings.values())

    @property
    def groups(self) -> dict[str, list[Line]]:
        groups: dict[str, list[Line]] = {}
        for line in self.lines:
            groups.setdefault(line.group, []).append(line)
        return groups


@dataclass(frozen=True)
class Rerun:
    """A paper, read against a results directory."""

    paper: Paper
    results: Results
    budget: Budget = "lean"
    seed: int = 0

    def cell(self, row: str, dataset: str) -> Cell:
        return replace(self.paper.cell(row, dataset), budget=self.budget, seed=self.seed)

    def find(self, row: str, dataset: str) -> Answer:
        return self.results.find(self.cell(row, dataset))

    def entrant(self, row: str, datasets: Sequence[str]) -> Entrant:
        """One of the paper's rows, for use outside its tables."""
        entry = self.paper.rows[row]
        cells = {name: self.cell(row, name) for name in datasets if name not in entry.without}
        return Entrant(row, cells, entry.output)

    def reading(self, table: str, row: str, dataset: str, metric: Metric) -> Reading:
        figure = published(self.paper, table, row, dataset, metric)
        return Reading(self.find(row, dataset), metric, self.paper.rows[row].output, figure)

    def sheet(
        self,
        table: str,
        metric: Metric | None = None,
        datasets: Sequence[str] = (),
        models: Sequence[str] = (),
        entrants: Sequence[Entrant] = (),
    ) -> Sheet:
        """One table, narrowed to `datasets` and `models`, with the user's rows added."""
        paper, layout = self.paper, self.paper.tables[table]
        metric = metric or layout.metric
        readings: dict[str, dict[str, Reading]] = {}
        for _, row, dataset in paper.places([table], datasets, models):
            readings.setdefault(row, {})[dataset] = self.reading(table, row, dataset, metric)
        lines = [
            Line(paper.row_label(row, table), group, readings[row], row, paper.rows[row].added)
            for group, rows in layout.groups.items()
            for row in rows
            if row in readings
        ]
        shown = [name for name in paper.datasets_of(table) if not datasets or name in datasets]
        for entrant in entrants if lines else []:
            group = _group(entrant, list(layout.groups))
            lines.append(_line(entrant.on(shown), group, self.results, metric))
        labels = {name: paper.dataset_label(name) for name in shown}
        same_metric = quantity(metric) == quantity(layout.metric)
        claims = _claims(paper, table, readings) if same_metric else {}
        title = f"{paper.name}, Table {table}: {layout.title}"
        return Sheet(title, paper.protocol, metric, layout, labels, lines, paper, table, claims)


def plain_sheet(entrants: Sequence[Entrant], results: Results, metric: Metric) -> Sheet:
    """Any models on any datasets, all under one protocol."""
    cells = [cell for entrant in entrants for cell in entrant.cells.values()]
    datasets = {name: name for entrant in entrants for name in entrant.cells}
    lines = [_line(each, each.group or "", results, metric) for each in entrants]
    style = Style(spread="se", emphasis="overlap")
    return Sheet("", cells[0].protocol, metric, style, datasets, lines)


def _line(entrant: Entrant, group: str, results: Results, metric: Metric) -> Line:
    readings = {
        name: Reading(results.find(cell), metric, entrant.output)
        for name, cell in entrant.cells.items()
    }
    return Line(entrant.label, group, readings)


def _group(entrant: Entrant, groups: Sequence[str]) -> str:
    """One of the table's groups, in any letter case, or else a new one."""
    if entrant.group is None:
        return "" if "" in groups else "Added"
    return next((g for g in groups if g.casefold() == entrant.group.casefold()), entrant.group)


def _claims(
    paper: Paper, table: str, readings: Mapping[str, Mapping[str, Reading]]
) -> dict[str, dict[str, Ruling]]:
    """A claim is ruled on only where every row that it names is in the table."""
    claims: dict[str, dict[str, Ruling]] = {}
    for claim in (claim for claim in paper.claims if claim.table == table):
        for dataset in claim.datasets or paper.datasets_of(table):
            if all(dataset in readings.get(row, {}) for row in (claim.row, *claim.beats)):
                rivals = [(paper.row_label(r, table), readings[r][dataset]) for r in claim.beats]
                verdict = ruling(readings[claim.row][dataset], rivals)
                claims.setdefault(claim.statement, {})[dataset] = verdict
    return claims
