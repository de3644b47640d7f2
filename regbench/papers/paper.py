"""A paper: its datasets, rows, tables, notes and claims, and the cells that they need."""

import re
from collections.abc import Collection, Iterator, Sequence
from statistics import mode
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from regbench.core.cell import Cell
from regbench.core.errors import UsageError, unknown
from regbench.papers.schema import (
    Claim,
    DatasetEntry,
    Layout,
    Name,
    Note,
    Part,
    Prose,
    ProtocolName,
    Provenance,
    PublishedLeaderboard,
    Row,
    SearchName,
)
from regbench.protocols import find_protocol


class Paper(Part):
    name: Prose
    """A short name, for captions."""
    title: Prose
    citation: str = ""
    protocol: ProtocolName
    search: SearchName = "grid"
    bag: PositiveInt = 1
    seeds: Annotated[tuple[NonNegativeInt, ...], Field(min_length=1)] = (0,)
    ddof: Literal[0, 1] = 1
    """What the paper's standard deviations subtract from the number of folds."""
    datasets: Annotated[dict[str, DatasetEntry], Field(min_length=1)]
    rows: dict[str, Row]
    origins: dict[str, Provenance] = Field(default_factory=dict)
    """Where each row's figures were printed. A row that is not among `rows` is only quoted."""
    tables: Annotated[dict[Name, Layout], Field(min_length=1)]
    """The tables, with the main one first."""
    notes: tuple[Note, ...] = ()
    claims: tuple[Claim, ...] = ()
    leaderboard: PublishedLeaderboard | None = None

    def model_of(self, row: str) -> str:
        return self.rows[row].model or row.partition("/")[0]

    def row_label(self, row: str, table: str) -> str:
        return self.tables[table].labels.get(row) or self.rows[row].label or row

    def dataset_label(self, dataset: str) -> str:
        return self.datasets[dataset].label or dataset

    def datasets_of(self, table: str) -> list[str]:
        return self.tables[table].datasets or list(self.datasets)

    def datasets_claimed(self, claim: Claim) -> list[str]:
        return list(dict.fromkeys(claim.grows_with or claim.datasets or self._with_all_rows(claim)))

    def printed(self, table: str, row: str, dataset: str) -> str | None:
        """A published figure exactly as the table has it."""
        figures = self.tables[table].published.get(row, [])
        return dict(zip(self.datasets_of(table), figures, strict=False)).get(dataset)

    def cell(self, row: str, dataset: str) -> Cell:
        shared = self.rows[row]
        tuning = (
            shared.per_dataset[dataset].over(shared) if dataset in shared.per_dataset else shared
        )
        model, search = self.model_of(row), shared.search or self.search
        protocol, bag = self.protocol_on(dataset), shared.bag or self.bag
        return Cell(dataset, protocol, model, tuning.settings, tuning.grid, search=search, bag=bag)

    def protocol_on(self, dataset: str) -> str:
        entry = self.datasets.get(dataset)
        return (entry and entry.protocol) or self.protocol

    @property
    def folds(self) -> int:
        """The number of folds that its printed spreads are over."""
        return find_protocol(self.protocol).count

    @property
    def bagging(self) -> tuple[int, str] | None:
        """The bag and the search that most of its bagged rows have, if it has any."""
        cells = (self.cell(row, "") for row in self.rows)
        terms = [(cell.bag, cell.search) for cell in cells if cell.bag > 1]
        return mode(terms) if terms else None

    @property
    def main_table(self) -> str:
        """The id of the first table, with its other parts: `4` if that is 4a."""
        return re.sub(r"(?<=\d)[a-z]$", "", next(iter(self.tables)))

    def table_ids(self, asked: Sequence[str] = ()) -> list[str]:
        """The tables meant by these names: `4` is 4a and 4b; `all`, or no name, is every one."""
        if not asked or "all" in asked:
            return list(self.tables)
        found: list[str] = []
        for name in asked:
            parts = [key for key in self.tables if re.fullmatch(re.escape(name) + "[a-z]", key)]
            if name not in self.tables and not parts:
                choices = ", ".join([*self.tables, "all"])
                raise UsageError(f"{self.name} has no table {name!r}. Choose from: {choices}.")
            found += [name] if name in self.tables else parts
        return list(dict.fromkeys(found))

    def places(
        self, tables: Sequence[str] = (), datasets: Sequence[str] = (), models: Sequence[str] = ()
    ) -> Iterator[tuple[str, str, str]]:
        """Each (table, row, dataset), narrowed. `models` holds models' names or rows' ids.

        A model's name takes in its variants only where tables are named too. Otherwise it means
        what it does without a paper, so that `check` asks for no more than `run --model` gave.
        """
        _require("dataset of this paper", datasets, self.datasets)
        _require("model of this paper", models, [*self.rows, *map(self.model_of, self.rows)])
        for table in self.table_ids(tables):
            for row in self.tables[table].rows:
                if not models or any(self._means(name, row, bool(tables)) for name in models):
                    for dataset in self.datasets_of(table):
                        wanted = not datasets or dataset in datasets
                        if wanted and dataset not in self.rows[row].without:
                            yield table, row, dataset

    def cells(
        self, tables: Sequence[str] = (), datasets: Sequence[str] = (), models: Sequence[str] = ()
    ) -> list[Cell]:
        """The distinct cells that the tables need, narrowed as in `places`."""
        cells: list[Cell] = []
        for _, row, dataset in self.places(tables, datasets, models):
            if (cell := self.cell(row, dataset)) not in cells:
                cells.append(cell)
        return cells

    def _with_all_rows(self, claim: Claim) -> list[str]:
        undefined = {name for row in (claim.row, *claim.rivals) for name in self.rows[row].without}
        return [name for name in self.datasets_of(claim.table) if name not in undefined]

    def _means(self, name: str, row: str, variants: bool) -> bool:
        if name != self.model_of(row):
            return name == row
        if variants or name not in self.rows:
            return True
        return all(self.cell(name, dataset) == self.cell(row, dataset) for dataset in self.datasets)


def _require(kind: str, names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown(kind, name, known)
