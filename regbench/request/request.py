"""Works out which cells a command's options select, in the same way for every command."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from regbench.core.cell import DEFAULTS_ONLY, Cell
from regbench.core.errors import UsageError
from regbench.data.openml.names import task_number
from regbench.papers import Paper, load_paper
from regbench.protocols import find_protocol
from regbench.request.names import (
    RequestedModel,
    listed,
    named_datasets,
    named_models,
    pins_by_model,
    texts,
    with_params,
)
from regbench.request.options.cells import CellOptions
from regbench.request.resolver import Resolver
from regbench.results.lookup import Results
from regbench.searches import find_search

QUICK_BASELINES = ("mean", "linear", "rf", "lightgbm", "catboost")
"""The models that `run` fits on a dataset if none is named."""


class Request:
    """The cells that a command's options select, with every name resolved."""

    def __init__(self, options: CellOptions, results: Results) -> None:
        self.options, self.results = options, results
        self.resolver = Resolver(results, options.data)
        self.tables, self.params = texts(options.table), dict(options.params or {})
        self.named, self.added = listed(options.model), listed(options.with_model)
        """The models as --model and --with gave them."""
        self.paper = load_paper(options.paper) if options.paper else None
        self.seeds = seeds_of(options.seed) or (list(self.paper.seeds) if self.paper else [0])
        self.fractions = fractions_of(options.train_fraction) or [1.0]
        self.bag = _checked_bag(options.bag)
        self.search = find_search(options.search).name if options.search else None
        if self.paper is None and (self.tables or self.added):
            raise UsageError("--table and --with go with --paper.")
        if self.paper and options.protocol:
            _check_protocol(self.paper, options.protocol)

    def cells(self) -> list[Cell]:
        """List the cells that `run` fits. With --with, a paper's rows count only if named."""
        if self.fractions[1:]:
            return [cell for fraction in self.fractions for cell in self.at(fraction).cells()]
        if self.paper:
            cells = self._papers_cells()
        elif self.datasets:
            models = self.models or self.parsed(QUICK_BASELINES)
            protocol = self.protocol or self.usual_protocol(models)
            cells = [self.cell(x, name, protocol) for name in self.datasets for x in models]
            if not (self.named or self.search):
                cells = [replace(cell, search=DEFAULTS_ONLY) for cell in cells]
        else:
            raise UsageError(
                "Say what to run: --dataset, perhaps with --model, or --paper. "
                "`regbench list datasets`, `models` and `papers` show the names."
            )
        return [replace(cell, seed=seed) for cell in cells for seed in self.seeds]

    def at(self, fraction: float) -> Self:
        """Return the same request for one fraction of the training rows."""
        request = copy(self)
        request.fractions = [fraction]
        return request

    @property
    def fraction(self) -> float:
        if self.fractions[1:]:
            raise UsageError(
                "This command takes one --train-fraction at a time. "
                "`regbench plot curve` shows several together."
            )
        return self.fractions[0]

    @cached_property
    def protocol(self) -> str | None:
        """The paper's protocol, or else the one that was asked for, if any."""
        typed = self.paper.protocol if self.paper else self.options.protocol
        return self.resolver.resolve_protocol(typed) if typed else None

    def usual_protocol(self, models: Sequence[RequestedModel]) -> str:
        """Pick `task` on OpenML, `holdout` if all models are probabilistic, else `nested-cv`."""
        if any(map(task_number, self.datasets)):
            return "task"
        specs = (self.results.inputs.spec(each.model) for each in models)  # Imports a user's.
        return "holdout" if all(spec.predicts_distribution() for spec in specs) else "nested-cv"

    @cached_property
    def datasets(self) -> list[str]:
        """The named datasets, under the paper's names if there is one, else the results'."""
        if self.paper is None:
            return named_datasets(self.options.dataset, self.resolver)
        if not all(isinstance(each, str | Path) for each in listed(self.options.dataset)):
            raise UsageError("With a paper, `dataset` can name only that paper's datasets.")
        return texts(self.options.dataset)

    @cached_property
    def models(self) -> list[RequestedModel]:
        return self.parsed(self.named)

    def parsed(self, given: Sequence[Any]) -> list[RequestedModel]:
        models = named_models(given, self.resolver)
        return with_params(models, self.params) if models else []

    def cell(self, model: RequestedModel, dataset: str, protocol: str) -> Cell:
        search = self.search or (self.paper.search if self.paper else Cell.search)
        bag = self.bag or (self.paper.bag if self.paper else Cell.bag)
        return self._as_asked(replace(model.cell(dataset, protocol), search=search, bag=bag))

    @property
    def the_paper(self) -> Paper:
        assert self.paper is not None
        return self.paper

    def paper_cell(self, row: str, dataset: str) -> Cell:
        """Return the cell of a paper's row. Beside --with alone, it keeps its search and bag."""
        cell = self.the_paper.cell(row, dataset)
        if self.named or not self.added:
            cell = replace(cell, search=self.search or cell.search, bag=self.bag or cell.bag)
        return self.resolver.resolve_cell(self._as_asked(cell))

    def paper_model(self, row: str, datasets: Sequence[str]) -> RequestedModel:
        """Return one of the paper's rows, for use outside its tables."""
        entry, model = self.the_paper.rows[row], self.the_paper.model_of(row)
        cells = {n: self.paper_cell(row, n) for n in datasets if n not in entry.without}
        return RequestedModel(
            model, output=entry.output, given_label=row, in_paper=True, cells=cells
        )

    @cached_property
    def rows(self) -> list[str]:
        """The paper's rows that --model selects, under the paper's own names."""
        paper = self.the_paper
        known = {*paper.rows, *map(paper.model_of, paper.rows)}
        return [
            row
            for name in self.named
            for row in ([name] if isinstance(name, str) and name in known else self._rows_of(name))
        ]

    def places(self) -> list[tuple[str, str, str]]:
        return list(self.the_paper.places(self.tables, self.datasets, self.rows))

    def added_to_paper(self, model: RequestedModel, datasets: Sequence[str]) -> RequestedModel:
        """Place a model from outside the paper on some of its datasets, under its protocol."""
        assert self.protocol is not None
        cells = {}
        for name in filter(model.is_defined_on, datasets):
            protocol = self.the_paper.datasets[name].protocol or self.protocol
            cells[name] = self.cell(model, self.resolver.resolve_papers_dataset(name), protocol)
        return replace(model, cells=cells)

    def _as_asked(self, cell: Cell) -> Cell:
        budget, seed = self.options.budget, self.seeds[0]
        return replace(cell, budget=budget, seed=seed, train_fraction=self.fraction)

    def _papers_cells(self) -> list[Cell]:
        if not (places := self.places()):
            raise UsageError(f"No cell of {self.the_paper.name} has that table, dataset and model.")
        cells = []
        if self.named or not self.added:
            cells = [self.paper_cell(row, dataset) for _, row, dataset in places]
        datasets = list(dict.fromkeys(dataset for *_, dataset in places))
        for model in named_models(self.added, self.resolver):
            cells += self.added_to_paper(model, datasets).cells.values()
        pins = pins_by_model([cell.model for cell in cells], self.params)
        return [replace(cell, settings={**cell.settings, **pins[cell.model]}) for cell in cells]

    def _rows_of(self, name: Any) -> list[str]:
        """List the rows with this model and settings, or else the name, for the paper to refuse."""
        paper = self.the_paper
        if isinstance(name, str) and not {":", "("} & set(name):
            return [name]
        (model,) = named_models([name], self.resolver)
        rows = [
            row
            for _, row, dataset in paper.places(["all"], self.datasets)
            if self.resolver.resolve_models([paper.model_of(row)]) == [model.model]
            and paper.cell(row, dataset).settings.items() >= model.settings.items()
        ]
        return list(dict.fromkeys(rows)) or [model.label]


def seeds_of(given: Any) -> list[int]:
    seeds = listed(given)
    if not all(isinstance(seed, Integral) and int(seed) >= 0 for seed in seeds):
        raise UsageError(f"A seed is a whole number from 0, not {given!r}.")
    return sorted(set(map(int, seeds)))


def fractions_of(given: Any) -> list[float]:
    fractions = listed(given)
    if not all(isinstance(each, Real) and 0 < float(each) <= 1 for each in fractions):
        raise UsageError(
            "--train-fraction takes shares above 0 and up to 1, as in 0.1,0.5,1; "
            f"not {','.join(map(str, fractions))}."
        )
    return sorted(set(map(float, fractions)))


def _checked_bag(given: Any) -> int | None:
    if given is not None and not (isinstance(given, Integral) and int(given) >= 1):
        raise UsageError(f"--bag takes a whole number from 1, not {given!r}.")
    return None if given is None else int(given)


def _check_protocol(paper: Paper, typed: str) -> None:
    if find_protocol(typed).name != paper.protocol:
        raise UsageError(f"{paper.name} uses the {paper.protocol} protocol; leave --protocol out.")
