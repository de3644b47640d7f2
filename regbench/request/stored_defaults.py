"""The readers' second step: a protocol, search or dataset that was not named is the stored one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from regbench.analysis.matrix import Entrant
from regbench.core.cell import RACE, Cell
from regbench.core.errors import UsageError
from regbench.core.notes import note
from regbench.data.catalogue import shipped_catalogue
from regbench.papers import load_paper, paper_names
from regbench.request.names import NamedModel
from regbench.request.request import Request
from regbench.results.lookup import Results
from regbench.results.shelf import reference_directory

_PAPERS_PROTOCOLS = ("holdout", "nested-cv")


def as_stored(request: Request, models: Sequence[NamedModel]) -> list[Entrant]:
    """A row for each model. None is imported, and no data is read."""
    results, names = request.results, {each.model for each in models}
    local = [cell for cell in _cells_in(results) if cell.model in names]
    if request.paper:
        entrants = [request.guest(each, list(request.paper.datasets)) for each in models]
    else:
        entrants = _under_one_protocol(request, models, local)
    if not request.search:
        entrants = _under_stored_searches(results, entrants, [cell.search for cell in local])
    entrants = [_or_papers_recipe(results, each) for each in entrants]
    if request.paper or request.datasets:
        return entrants
    if not (tried := {name for each in entrants for name in datasets_tried(results, each)}):
        named = ", ".join(each.label for each in models)
        raise UsageError(f"There is no result of {named} yet. See `regbench run`.")
    return [each.on(tried) for each in entrants]


def all_variants(request: Request) -> list[list[Entrant]]:
    """By protocol: every variant in the results, or failing that in the shipped results."""
    cells = _narrowed(request, _cells_in(request.results))
    if not cells and request.datasets:
        cells = _narrowed(request, _cells_in(Results(reference_directory())))
    if not cells:
        raise UsageError(
            f"There is no such result in {request.results.store.directory}. "
            "Try `regbench table --paper cgclr`, or `regbench run` first."
        )
    protocols = dict.fromkeys(cell.protocol for cell in cells)
    return [_variants(request, [c for c in cells if c.protocol == name]) for name in protocols]


def datasets_tried(results: Results, entrant: Entrant) -> set[str]:
    return {name for name, cell in entrant.cells.items() if _has(results, cell)}


def _has(results: Results, cell: Cell) -> bool:
    return results.find(cell).state != "missing"


def _cells_in(results: Results) -> list[Cell]:
    return [cell_result.cell for cell_result in results.shelf.cell_results()]


def _stock(results: Results, entrants: Iterable[Entrant]) -> tuple[int, int]:
    """How many of their cells are stored: here, and here or among the shipped ones."""
    lookups = (results.find(cell) for each in entrants for cell in each.cells.values())
    found = [each for each in lookups if each.state != "missing"]
    return sum(not each.from_reference for each in found), len(found)


def _under_one_protocol(
    request: Request, models: Sequence[NamedModel], local: Sequence[Cell]
) -> list[Entrant]:
    """Unless one was named: that under which most of their cells are stored."""
    results, named = request.results, request.datasets
    datasets = named or list(dict.fromkeys([*shipped_catalogue(), *(c.dataset for c in local)]))
    local = [cell for cell in local if cell.dataset in datasets]

    def under(protocol: str) -> list[Entrant]:
        return [
            request.entrant(x, named or list(filter(x.is_defined_on, datasets)), protocol)
            for x in models
        ]

    def stock(protocol: str) -> tuple[int, int]:
        searches = [request.search] if request.search else [cell.search for cell in local]
        return _stock(results, _under_stored_searches(results, under(protocol), searches))

    if request.protocol:
        return under(request.protocol)
    usual = request.usual_protocol([each for each in models if not each.is_external])
    protocols = dict.fromkeys([usual, *_PAPERS_PROTOCOLS, *(cell.protocol for cell in local)])
    stocks = {protocol: stock(protocol) for protocol in protocols}
    chosen = max(stocks, key=stocks.__getitem__)
    if others := [name for name, (here, _) in stocks.items() if here and name != chosen]:
        note(f"Reading {chosen}. For the results under {', '.join(others)}, give --protocol.")
    return under(chosen)


def _under_stored_searches(
    results: Results, entrants: Sequence[Entrant], stored: Sequence[str]
) -> list[Entrant]:
    """Each takes the search that most of them were run with, if it has results under that."""
    asked = (cell.search for each in entrants for cell in each.cells.values())
    searches = list(dict.fromkeys([*asked, *stored]))
    if len(searches) < 2:
        return list(entrants)

    def under(entrant: Entrant, search: str) -> Entrant:
        return replace(
            entrant, cells={n: replace(c, search=search) for n, c in entrant.cells.items()}
        )

    searches.sort(
        key=lambda name: _stock(results, (under(x, name) for x in entrants)), reverse=True
    )
    options = [[under(each, name) for name in searches] for each in entrants]
    return [next((x for x in each if datasets_tried(results, x)), each[0]) for each in options]


def _or_papers_recipe(results: Results, entrant: Entrant) -> Entrant:
    """NGBoost on boston, say, may be stored only with the settings that a paper gives it."""

    def recipe(cell: Cell) -> Cell:
        if cell.settings or cell.grid or _has(results, cell):
            return cell
        for paper in map(load_paper, paper_names()):
            if cell.model in paper.rows and paper.protocol == cell.protocol:
                theirs = paper.cell(cell.model, cell.dataset)
                if _has(
                    results, found := replace(cell, settings=theirs.settings, grid=theirs.grid)
                ):
                    return found
        return cell

    cells = {name: recipe(cell) for name, cell in entrant.cells.items()}
    if cells == entrant.cells:
        return entrant
    return replace(entrant, label=f"{entrant.label} (paper's recipe)", cells=cells)


def _narrowed(request: Request, cells: Iterable[Cell]) -> list[Cell]:
    """A model with nothing to tune is stored under the grid, whatever search was asked for."""
    kept = [
        cell
        for cell in cells
        if cell.seed in request.seeds and request.protocol in (None, cell.protocol)
        if not request.datasets or cell.dataset in request.datasets
    ]
    if request.search is None:  # A race answers for its grid, so it needs no row of its own.
        return [replace(x, search=Cell.search) if x.search == RACE else x for x in kept]
    asked = (replace(cell, search=request.search) for cell in kept)
    return [cell for cell in asked if _has(request.results, cell)]


def _variants(request: Request, cells: Sequence[Cell]) -> list[Entrant]:
    datasets = request.datasets or [cell.dataset for cell in cells]
    mixed = len({cell.search for cell in cells}) > 1
    variants = {cell.tuned_variant if mixed else cell.variant: cell for cell in cells}
    entrants = []
    for label, cell in variants.items():
        asked = replace(cell, budget=request.options.budget, seed=request.seeds[0])
        on_each = {name: replace(asked, dataset=name) for name in datasets}
        entrants.append(Entrant(label, on_each, seeds=request.seeds))
    return entrants
