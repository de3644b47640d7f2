"""Earlier results, and which of them is the counterpart of one of today's."""

from dataclasses import replace
from functools import cached_property

from regbench.core.cell import Cell
from regbench.results.filenames import without_folders
from regbench.results.likeness import difference, same_rows
from regbench.results.lookup import Lookup, Results


class Baseline:
    def __init__(self, results: Results) -> None:
        self._results = results

    def counterpart(self, lookup: Lookup) -> Lookup:
        """The same cell at the same budget on the same rows; or else why there is none.

        It may be stale: a model that has changed since is just what the gate is for.
        """
        ours = lookup.cell_result
        assert ours is not None
        if not ours.origin:  # Built in, so that no other result need be read.
            found = self._results.find(ours.cell)
            theirs = found.cell_result
            if theirs and theirs.cell == ours.cell and same_rows(theirs, ours):
                return found
        namesakes = self._namesakes(lookup, ours.cell)
        for each in namesakes:
            if each.cell_result and same_rows(each.cell_result, ours):
                return each
        reasons = (f"the earlier one is {difference(x.origin, lookup.origin)}" for x in namesakes)
        return Lookup(ours.cell, "missing", reasons=tuple(reasons))

    def _namesakes(self, lookup: Lookup, cell: Cell) -> list[Lookup]:
        """Each directory tells files apart by folders of its own choosing.

        So a model is that of the same file if the baseline has it, and else that of the same name.
        """
        alike = [each for each in self._lookups if _bare(each.cell) == _bare(cell)]
        file = lookup.origin.get("model")
        same_file = [each for each in alike if file and each.origin.get("model") == file]
        return same_file or [each for each in alike if each.cell.model == cell.model]

    @cached_property
    def _lookups(self) -> list[Lookup]:
        return self._results.lookups()


def _bare(cell: Cell) -> Cell:
    kind, colon, argument = cell.protocol.partition(":")
    return replace(
        cell,
        dataset=without_folders(cell.dataset),
        model=without_folders(cell.model),
        protocol=kind + colon + without_folders(argument),
    )
