"""What `table`, `check`, `compare` and `report` are asked to look at."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from regbench.api.selection import (
    is_row,
    listed,
    model_cell,
    stored_cells,
    stored_datasets,
    with_settings,
)
from regbench.cells.lookup import Results, reference_directory
from regbench.core.cell import Cell, Settings
from regbench.core.choices import Budget, Metric, Protocol
from regbench.core.errors import UsageError, unknown
from regbench.data.sources import catalogue_entries
from regbench.judging.sheet import Entrant, Rerun, Sheet, plain_sheet
from regbench.models.external import stored_name
from regbench.models.registry import registered
from regbench.papers import Paper, load_paper, paper_names
from regbench.papers.loading import paper_of_row
from regbench.report.commands import Commands


@dataclass(frozen=True)
class View:
    """The fields are the commands' options. Make one with `of`."""

    dataset: Sequence[str] = ()
    model: Sequence[str] = ()
    paper: str | Path | None = None
    table: Sequence[str] = ()
    with_model: Sequence[str] = ()
    label: Sequence[str] = ()
    group: Sequence[str] = ()
    metric: Sequence[Metric] = ()
    params: Settings = field(default_factory=dict)
    protocol: Protocol | None = None
    budget: Budget = "lean"
    seed: int = 0
    results: Path | str | None = None
    catalogue: Path | str | None = None
    target: str | None = None
    fallback: bool = True
    """On the reference results, for cells that were never tried."""

    @classmethod
    def of(cls, **given: Any) -> "View":
        """From Python's looser types: one name needs no list, and None means the default."""
        given = {name: value for name, value in given.items() if value is not None}
        for name, value in given.items():
            if name not in cls.__dataclass_fields__:
                raise unknown("argument", name, cls.__dataclass_fields__)
            if name in ("dataset", "model", "with_model"):
                given[name] = listed(value)
            elif name in ("table", "label", "group", "metric"):
                given[name] = list(map(str, [value] if isinstance(value, str | int) else value))
        return cls(**given)

    def __post_init__(self) -> None:
        for kind, value, choices in (
            ("protocol", self.protocol, Protocol),
            ("budget", self.budget, Budget),
            *(("metric", metric, Metric) for metric in self.metric),
        ):
            if value is not None and value not in get_args(choices):
                raise unknown(kind, value, get_args(choices))
        if self.paper is None and (self.table or self.with_model):
            raise UsageError("--table and --with go with --paper.")
        if self.params and not (self.paper or self.model):
            raise UsageError("--param goes with --model.")
        rows, option = (self.with_model, "--with") if self.with_model else (self.model, "--model")
        if len(self.label) > len(rows) or len(self.group) not in (0, min(1, len(rows)), len(rows)):
            raise UsageError(
                f"Give a --label for each {option}, in order, and one --group for all or for each."
            )

    @cached_property
    def stored(self) -> Results:
        return Results(self.results, self.fallback)

    @cached_property
    def commands(self) -> Commands:
        places = (self.paper, self.results, self.catalogue)
        return Commands(*(str(place) if place else None for place in places))

    @cached_property
    def rerun(self) -> Rerun:
        paper = load_paper(self.paper or "")
        if self.protocol not in (None, paper.protocol):
            raise UsageError(f"{paper.name} uses {paper.protocol}; leave --protocol out.")
        return Rerun(paper, self.stored, self.budget, self.seed)

    @cached_property
    def datasets(self) -> list[str]:
        """Those that were named, as results call them."""
        suffix = f":{self.target}" if self.target else ""
        names = [name + suffix * bool(Path(name).suffix) for name in self.dataset]
        return stored_datasets(self.stored, names)

    def sheets(self) -> list[Sheet]:
        """A paper's tables (by default its main one), or else one for each protocol and metric."""
        if self.paper:
            return self._paper_sheets(self.rerun.paper)
        sets = [self.entrants(self.model)] if self.model else self._all_entrants()
        return [
            plain_sheet([row for each in entrants for row in _outputs(each)], self.stored, metric)
            for entrants in sets
            for metric in self.metric or ["rmse"]
        ]

    def entrants(self, models: Sequence[str]) -> list[Entrant]:
        """Each model on the named datasets, or else on those where any of them has a result."""
        datasets = self.datasets or self._known_datasets()
        request = (self.protocol, self.params, self.budget, self.seed)
        cells = stored_cells(self.stored, datasets, models, *request)
        entrants = [
            self.entrant(number, model, cells[number :: len(models)])
            for number, model in enumerate(models)
        ]
        if self.datasets:
            return entrants
        tried = {name for each in entrants for name, cell in each.cells.items() if self.has(cell)}
        if not tried:
            raise UsageError(f"There is no result of {', '.join(models)} yet. See `regbench run`.")
        return [each.on(tried) for each in entrants]

    def entrant(self, number: int, model: str, cells: Sequence[Cell]) -> Entrant:
        """The row for the model that was named at this position."""
        found = [self._or_published_recipe(cell) for cell in cells]
        label = model if is_row(model) else replace(cells[0], model=stored_name(model)).variant
        label += " (paper's recipe)" * (found != list(cells))
        return Entrant(
            label=self.label[number] if number < len(self.label) else label,
            cells={cell.dataset: cell for cell in found},
            output=paper_of_row(model).rows[model].output if is_row(model) else None,
            group=self.group[number % len(self.group)] if self.group else None,
        )

    def guests(self, models: Sequence[str]) -> list[Entrant]:
        """Models from outside the paper, on its datasets and protocol."""
        paper = self.rerun.paper
        if self.params and not models:
            raise UsageError(
                "A paper fixes its rows' settings. --param is for a model added to it."
            )
        cells = [model_cell(m, name, paper.protocol) for name in paper.datasets for m in models]
        cells = with_settings(cells, self.params)
        cells = [replace(cell, budget=self.budget, seed=self.seed) for cell in cells]
        return [self.entrant(n, model, cells[n :: len(models)]) for n, model in enumerate(models)]

    def _paper_sheets(self, paper: Paper) -> list[Sheet]:
        if (self.label or self.group) and not self.with_model:
            raise UsageError("In a paper's table, --label and --group describe the --with rows.")
        guests = self.guests(self.with_model)
        metrics: Sequence[Metric | None] = self.metric or [None]
        sheets = [
            self.rerun.sheet(table, metric, self.dataset, self.model, guests)
            for table in paper.table_ids(self.table or [paper.main_table])
            for metric in metrics
        ]
        if not (sheets := [sheet for sheet in sheets if sheet.lines]):
            raise UsageError(f"No cell of {paper.name} has that table, dataset and model.")
        return sheets

    def _all_entrants(self) -> list[list[Entrant]]:
        """By protocol: every variant in the results, or failing that in the reference results."""
        cells = self._cells_in(self.stored)
        if not cells and self.datasets:
            cells = self._cells_in(Results(reference_directory()))
        if not cells:
            raise UsageError(
                f"There is no such result in {self.stored.store.directory}. "
                "Try `regbench table --paper cgclr`, or `regbench run` first."
            )
        sets = []
        for protocol in dict.fromkeys(cell.protocol for cell in cells):
            variants = {cell.variant: cell for cell in cells if cell.protocol == protocol}
            names = self.datasets or [cell.dataset for cell in cells if cell.protocol == protocol]
            sets.append(
                [
                    Entrant(label, {d: replace(cell, dataset=d, budget=self.budget) for d in names})
                    for label, cell in variants.items()
                ]
            )
        return sets

    def _cells_in(self, results: Results) -> list[Cell]:
        return [
            cell
            for cell in (answer.cell for answer in results.answers())
            if cell.seed == self.seed and self.protocol in (None, cell.protocol)
            if not self.datasets or cell.dataset in self.datasets
        ]

    def _known_datasets(self) -> list[str]:
        own = (answer.cell.dataset for answer in self.stored.answers())
        return list(dict.fromkeys([*(entry.name for entry in catalogue_entries()), *own]))

    def has(self, cell: Cell) -> bool:
        return self.stored.find(cell).state != "missing"

    def _or_published_recipe(self, cell: Cell) -> Cell:
        """NGBoost on boston, say, may be stored only with the settings that a paper gives it."""
        if cell.settings or self.has(cell):
            return cell
        for paper in map(load_paper, paper_names()):
            if cell.model in paper.rows and paper.protocol == cell.protocol:
                recipe = paper.cell(cell.model, cell.dataset)
                if self.has(recipe := replace(recipe, budget=cell.budget, seed=cell.seed)):
                    return recipe
        return cell


def _outputs(entrant: Entrant) -> list[Entrant]:
    """A row for each output of the model, unless the row names one."""
    spec = registered().get(next(iter(entrant.cells.values())).model)
    if entrant.output or spec is None or len(spec.outputs) == 1:
        return [entrant]
    return [
        replace(entrant, label=f"{entrant.label}, {name}", output=name) for name in spec.outputs
    ]
