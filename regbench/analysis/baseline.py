"""Matches today's results with the earlier ones that the gate compares them with."""

from dataclasses import replace

from regbench.core.cell import Cell
from regbench.core.refs import DatasetRef, ModelRef, ProtocolRef
from regbench.request.stored_request import StoredRequest
from regbench.results.filenames import without_folders
from regbench.results.likeness import difference, same_rows
from regbench.results.lookup import Lookup, Results


def counterpart(lookup: Lookup, baseline: Results) -> Lookup:
    """Find the same cell at the same budget on the same rows, or else say why there is none.

    It may be stale: a model that has changed since is just what the gate is for.
    """
    ours = lookup.cell_result
    assert ours is not None
    if not ours.origin:  # Built in, so that no other result need be read.
        found = baseline.find(ours.cell)
        theirs = found.cell_result
        if theirs and theirs.cell == ours.cell and same_rows(theirs, ours):
            return found
    namesakes = _namesakes(ours.cell, lookup.origin.model, baseline)
    for each in namesakes:
        if each.cell_result and same_rows(each.cell_result, ours):
            return each
    reasons = (f"the earlier one is {difference(x.origin, lookup.origin)}" for x in namesakes)
    return Lookup(ours.cell, "missing", reasons=tuple(reasons))


def vanished(request: StoredRequest, baseline: Results) -> list[Lookup]:
    """List the cells that the request selects in the baseline, and that today's results lack."""
    kept = {
        id(earlier)
        for today in request.results.lookups
        for earlier in _namesakes(today.cell, today.origin.model, baseline)
    }
    return [
        Lookup(each.cell, "missing", origin=each.origin)
        for each in baseline.lookups
        if id(each) not in kept and _is_selected(each, request, baseline)
    ]


def _is_selected(earlier: Lookup, request: StoredRequest, baseline: Results) -> bool:
    cell, bare = earlier.cell, _bare(earlier.cell)
    if cell.budget == "smoke" or (cell.budget == "lean" and request.options.budget == "paper"):
        return False
    datasets = [without_folders(DatasetRef.parse(name)) for name in request.datasets]
    if datasets and DatasetRef.parse(bare.dataset) not in datasets:
        return False
    if request.protocol and _bare(replace(cell, protocol=request.protocol)) != bare:
        return False
    if request.search not in (None, cell.search) or request.bag not in (None, cell.bag):
        return False
    if (request.named or request.seeds != [0]) and cell.seed not in request.seeds:
        return False
    narrowed = request.named or request.options.train_fraction
    if narrowed and cell.train_fraction not in request.fractions:
        return False
    for model in request.models:
        if _bare(replace(cell, model=model.model)) == bare and model.is_defined_on(cell.dataset):
            asked = model.cell(cell.dataset, cell.protocol)
            found = baseline.find(replace(cell, settings=asked.settings, grid=asked.grid))
            if found.cell_result is earlier.cell_result:
                return True
    return not request.named


def _namesakes(cell: Cell, model: ModelRef | None, baseline: Results) -> list[Lookup]:
    """Match cells without their folders, which each directory chooses for itself.

    A model is that of the same file if the baseline has it, and else that of the same name.
    """
    alike = [each for each in baseline.lookups if _bare(each.cell) == _bare(cell)]
    same_file = [each for each in alike if model and each.origin.model == model]
    return same_file or [each for each in alike if each.cell.model == cell.model]


def _bare(cell: Cell) -> Cell:
    return replace(
        cell,
        dataset=str(without_folders(DatasetRef.parse(cell.dataset))),
        model=str(without_folders(ModelRef.parse(cell.model))),
        protocol=str(without_folders(ProtocolRef.parse(cell.protocol))),
    )
