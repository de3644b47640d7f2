"""Takes the protocol, search, bag and datasets from the stored results, where none is named."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from regbench.core.cell import DEFAULTS_ONLY, RACE, Cell
from regbench.core.errors import UsageError
from regbench.core.notes import note
from regbench.data.catalogue import shipped_catalogue
from regbench.papers import load_paper, paper_names
from regbench.request.names import RequestedModel
from regbench.request.request import Request
from regbench.results.directories import reference_directory
from regbench.results.lookup import Results

_PAPERS_PROTOCOLS = ("holdout", "nested-cv")


def as_stored(request: Request, models: Sequence[RequestedModel]) -> list[RequestedModel]:
    """Place each model on datasets, as it is stored. No model is imported, and no data read."""
    results, names = request.results, {each.model for each in models}
    local = results.store.cells_of(names)
    if request.paper:
        placed = [request.added_to_paper(each, list(request.paper.datasets)) for each in models]
    else:
        placed = _under_one_protocol(request, models, local)
    placed = _under_stored_tuning(request, placed, local)
    placed = [_or_papers_recipe(results, each) for each in placed]
    if request.paper or request.datasets:
        return placed
    if not (tried := {name for each in placed for name in datasets_tried(results, each)}):
        named = ", ".join(each.label for each in models)
        raise UsageError(f"There is no result of {named} yet. See `regbench run`.")
    return [each.on(tried) for each in placed]


def all_variants(request: Request) -> list[list[RequestedModel]]:
    """List every stored variant, by protocol. If none is stored, list the shipped ones."""
    cells = _narrowed(request, request.results.store.cells())
    if not cells and request.datasets:
        cells = _narrowed(request, Results(reference_directory()).store.cells())
    if not cells:
        raise UsageError(
            f"There is no such result in {request.results.store.directory}. "
            "Try `regbench table --paper cgclr`, or `regbench run` first."
        )
    protocols = dict.fromkeys(cell.protocol for cell in cells)
    return [_variants(request, [c for c in cells if c.protocol == name]) for name in protocols]


def datasets_tried(results: Results, model: RequestedModel) -> set[str]:
    return {name for name, cell in model.cells.items() if _has(results, cell)}


def _has(results: Results, cell: Cell) -> bool:
    return results.find(cell).state != "missing"


def _stored_counts(results: Results, placed: Iterable[RequestedModel]) -> tuple[int, int]:
    """Count the models' cells that are stored locally, and those stored locally or shipped."""
    lookups = (results.find(cell) for each in placed for cell in each.cells.values())
    found = [each for each in lookups if each.state != "missing"]
    return sum(not each.from_reference for each in found), len(found)


def _under_one_protocol(
    request: Request, models: Sequence[RequestedModel], local: Sequence[Cell]
) -> list[RequestedModel]:
    """Place the models under the named protocol, or else the one with most of their cells."""
    results, named = request.results, request.datasets
    datasets = named or list(dict.fromkeys([*shipped_catalogue(), *(c.dataset for c in local)]))
    local = [cell for cell in local if cell.dataset in datasets]

    def under(protocol: str) -> list[RequestedModel]:
        placed = []
        for model in models:
            names = named or filter(model.is_defined_on, datasets)
            placed.append(
                replace(model, cells={n: request.cell(model, n, protocol) for n in names})
            )
        return placed

    def count(protocol: str) -> tuple[int, int]:
        return _stored_counts(results, _under_stored_tuning(request, under(protocol), local))

    if request.protocol:
        return under(request.protocol)
    usual = request.usual_protocol([each for each in models if not each.is_external])
    protocols = dict.fromkeys([usual, *_PAPERS_PROTOCOLS, *(cell.protocol for cell in local)])
    counts = {protocol: count(protocol) for protocol in protocols}
    chosen = max(counts, key=counts.__getitem__)
    if others := [name for name, (here, _) in counts.items() if here and name != chosen]:
        note(f"Reading {chosen}. For the results under {', '.join(others)}, give --protocol.")
    return under(chosen)


def _under_stored_tuning(
    request: Request, placed: Sequence[RequestedModel], stored: Sequence[Cell]
) -> list[RequestedModel]:
    """Give each model the search and bag that most were run with, if it has such results.

    A search or a bag that the request names is kept.
    """
    results, asked = request.results, [cell for each in placed for cell in each.cells.values()]
    pairs = ((request.search or x.search, request.bag or x.bag) for x in (*asked, *stored))
    tunings = [{"search": search, "bag": bag} for search, bag in dict.fromkeys(pairs)]
    if len(tunings) < 2:
        return list(placed)

    def stored_under(tuning: dict[str, object]) -> tuple[int, int]:
        return _stored_counts(results, (each.with_cells(**tuning) for each in placed))

    tunings.sort(key=stored_under, reverse=True)
    options = [[each.with_cells(**tuning) for tuning in tunings] for each in placed]
    return [next((x for x in each if datasets_tried(results, x)), each[0]) for each in options]


def _or_papers_recipe(results: Results, model: RequestedModel) -> RequestedModel:
    """Fall back on a paper's settings for the model, if it is stored only with those."""

    def recipe(cell: Cell) -> Cell:
        if cell.settings or cell.grid or _has(results, cell):
            return cell
        for paper in map(load_paper, paper_names()):
            if cell.model in paper.rows and paper.protocol == cell.protocol:
                theirs = paper.cell(cell.model, cell.dataset)
                found = replace(cell, settings=theirs.settings, grid=theirs.grid)
                if _has(results, found):
                    return found
        return cell

    cells = {name: recipe(cell) for name, cell in model.cells.items()}
    if cells == model.cells:
        return model
    return replace(model, given_label=f"{model.label} (paper's recipe)", cells=cells)


def _narrowed(request: Request, cells: Iterable[Cell]) -> list[Cell]:
    """Keep the cells that the request selects. One with nothing to tune matches any search."""
    kept = [
        cell
        for cell in cells
        if cell.seed in request.seeds and request.protocol in (None, cell.protocol)
        if not request.datasets or cell.dataset in request.datasets
        if cell.train_fraction == request.fraction and request.bag in (None, cell.bag)
    ]
    if request.search is None:  # A race counts as its grid, so it needs no row of its own.
        return [replace(x, search=Cell.search) if x.search == RACE else x for x in kept]
    asked = (replace(cell, search=request.search) for cell in kept)
    return [cell for cell in asked if _has(request.results, cell)]


def _variants(request: Request, cells: Sequence[Cell]) -> list[RequestedModel]:
    datasets = request.datasets or [cell.dataset for cell in cells]
    tunings = Counter(variant for variant, _ in {(x.variant, x.tuned_variant) for x in cells})
    variants = {}
    for cell in cells:  # The caption gives the search and the bag, so a label needs them rarely.
        in_full = replace(cell, train_fraction=1.0).tuned_variant
        in_full = in_full.replace(f", {DEFAULTS_ONLY}", " (defaults)")
        variants[in_full if tunings[cell.variant] > 1 else cell.variant] = cell
    placed = []
    for label, cell in variants.items():
        asked = replace(cell, budget=request.options.budget, seed=request.seeds[0])
        on_each = {name: replace(asked, dataset=name) for name in datasets}
        placed.append(RequestedModel(cell.model, given_label=label, cells=on_each))
    return placed
