"""The commands that tables and the gate offer, ready to paste into a shell."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from regbench.analysis.cell_score import CellScore
from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.core.cell import Cell
from regbench.core.origin import Origin
from regbench.core.refs import ModelRef, ProtocolRef
from regbench.core.syntax import quoted, spelled
from regbench.models.external import is_object
from regbench.models.specs import registered
from regbench.request.options.cells import CellOptions
from regbench.results.likeness import reading_flags
from regbench.results.lookup import FINISHED

_FROM_PYTHON = "regbench.run(...) in Python, with the objects that it was run with"
_IMPORT_FROM_PYTHON = "regbench.import_forecasts(...) in Python, with the table that they are for"


@dataclass(frozen=True)
class Commands:
    """Writes commands that repeat the user's own paper and folders."""

    paper: str | None = None
    results: str | None = None
    catalogue: str | None = None
    data_dir: str | None = None

    @classmethod
    def of(cls, options: CellOptions) -> "Commands":
        places = (options.paper, options.results, options.catalogue, options.data_dir)
        return cls(*(str(place) if place else None for place in places))

    def to_fill(self, matrix: ScoreMatrix, row: ScoreRow, gaps: Sequence[CellScore]) -> str:
        """Write the command that runs what one row of a table lacks.

        A paper's own rows share one command, unless a race or a fuller grid is to be finished.
        """
        first, in_paper = gaps[0], self.paper and matrix.paper and matrix.table
        if first.imported:
            return self._to_import(gaps)
        if any(map(_stands_in, gaps)):
            return self._one_by_one(gaps)
        if in_paper and row.paper_row:
            return self._paper_command(matrix, first, ["--table", str(matrix.table)])
        alike = all(_same_but_for_dataset(gap.cell, first.cell) for gap in gaps)
        if not alike or _in_memory(first) or (first.cell.grid and first.lookup.origin.model):
            return self._one_by_one(gaps)
        if in_paper:
            return self._paper_command(matrix, first, _model("--with", first))
        if any(gap.lookup.origin.reading or gap.lookup.origin.catalogue for gap in gaps):
            return self._one_by_one(gaps)
        datasets = ",".join(gap.cell.dataset for gap in gaps)
        words = ["--dataset", datasets, *_model("--model", first), *_protocol(first)]
        return self._run([*words, *_params(first.cell)], first)

    def to_rerun(self, score: CellScore) -> str:
        """Write the command that runs a cell again if it is complete, or else its missing folds."""
        if score.imported:
            return self._to_import([score])
        if _in_memory(score):
            return _FROM_PYTHON
        cell, origin = score.cell, score.lookup.origin
        words = list(self._dataset(cell, origin))
        if cell.grid and cell.model not in registered():  # Only a paper's file can give that.
            model = ["--model", score.paper_row] if score.paper_row else _model("--model", score)
            words += [*model, "--paper", self.paper or "YOUR_PAPER.yaml"]
        else:
            words += [*_model("--model", score), *_protocol(score), *_params(cell)]
        if score.selection:
            words += ["--folds", str(score.selection)]
        if score.flaw in (None, "not stored"):
            words.append("--force")
        return self._run(words, score, as_stored=True)

    def _to_import(self, scores: Sequence[CellScore]) -> str:
        """Write the commands that take new forecasts: one for each dataset and seed."""
        commands = []
        for score in scores:
            if _in_memory(score):
                return _IMPORT_FROM_PYTHON
            if score.cell.train_fraction < 1:
                return (
                    "this command without --train-fraction, which does not apply to imported "
                    "forecasts"
                )
            words = ["regbench", "import", "FORECASTS.csv", "--as", score.cell.model]
            words += [*self._dataset(score.cell, score.lookup.origin), *_protocol(score)]
            if score.selection:
                words += ["--folds", str(score.selection)]
            lacking = [each for each in score.lookups if each.state not in FINISHED]
            for seed in (each.cell.seed for each in lacking or score.lookups):
                seeded = ["--seed", str(seed)] if seed else []
                commands.append(shlex.join([*words, *seeded, *self._folders()]))
        return " && ".join(commands)

    def _folders(self) -> list[str]:
        folders = {
            "--catalogue": self.catalogue,
            "--data-dir": self.data_dir,
            "--results": self.results,
        }
        return [word for flag, value in folders.items() if value for word in (flag, value)]

    def _one_by_one(self, gaps: Sequence[CellScore]) -> str:
        return " && ".join(dict.fromkeys(map(self.to_rerun, gaps)))

    def _paper_command(self, matrix: ScoreMatrix, first: CellScore, rows: list[str]) -> str:
        assert self.paper is not None
        assert matrix.paper is not None
        words = ["--paper", self.paper, *rows]
        if len(matrix.datasets) < len(matrix.paper.datasets_of(str(matrix.table))):
            words += ["--dataset", ",".join(map(quoted, matrix.datasets))]
        if first.paper_row is None:
            words += _params(first.cell)
        origin = first.lookup.origin
        if origin.catalogue and not self.catalogue:
            words += ["--catalogue", _relative(origin.catalogue)]
        usual = matrix.paper.cell(first.paper_row, "") if first.paper_row else matrix.paper
        return self._run(words, first, search=usual.search, seeds=matrix.paper.seeds, bag=usual.bag)

    def _run(
        self,
        words: Sequence[str],
        score: CellScore,
        as_stored: bool = False,
        search: str = Cell.search,
        seeds: Sequence[int] = (0,),
        bag: int = Cell.bag,
    ) -> str:
        """Write a `run` command, which would take `search`, `seeds` and `bag` unless told.

        `as_stored` asks for the race or the full grid that stood in for the cell, if one did.
        """
        wanted = score.search if as_stored else score.cell.search
        in_full = as_stored and _outranks_lean(score)
        options = {
            "--search": wanted if wanted != search else None,
            "--bag": str(score.cell.bag) if score.cell.bag != bag else None,
            "--train-fraction": str(fraction)
            if (fraction := score.cell.train_fraction) < 1
            else None,
            "--budget": "paper" if in_full or score.cell.budget == "paper" else None,
            "--seed": ",".join(map(str, score.seeds)) if score.seeds != list(seeds) else None,
        }
        given = [word for flag, value in options.items() if value for word in (flag, value)]
        return shlex.join(["regbench", "run", *words, *given, *self._folders()])

    def _dataset(self, cell: Cell, origin: Origin) -> Iterator[str]:
        yield from ("--dataset", quoted(_relative(origin.dataset or cell.dataset)))
        if origin.catalogue and not self.catalogue:
            yield from ("--catalogue", _relative(origin.catalogue))
        yield from reading_flags(origin)


def _in_memory(score: CellScore) -> bool:
    origin = score.lookup.origin
    return is_object(score.cell.model) or bool(origin.reading and not origin.dataset)


def _same_but_for_dataset(first: Cell, second: Cell) -> bool:
    return replace(first, dataset=second.dataset) == second


def _model(flag: str, score: CellScore) -> list[str]:
    """Return the arguments that name a model. A built-in one takes its grid in parentheses."""
    cell = score.cell
    if cell.grid and cell.model in registered():
        return [flag, replace(cell, settings={}).variant]
    return [flag, quoted(_relative(score.lookup.origin.model or cell.model))]


def _protocol(score: CellScore) -> list[str]:
    name, splits = score.cell.protocol, score.lookup.origin.splits
    return ["--protocol", str(ProtocolRef.parse(name).at(_relative(splits))) if splits else name]


def _stands_in(score: CellScore) -> bool:
    """Return whether a race or a fuller grid is stored, which the plain cell would not resume."""
    asked = score.cell
    return score.search != asked.search or (asked.budget != "paper" and _outranks_lean(score))


def _outranks_lean(score: CellScore) -> bool:
    """Return whether it was run in full, where a plain rerun would add a reduced result."""
    stored, spec = score.lookup.cell_result, registered().get(score.cell.model)
    if not (stored and spec and score.budget == "paper"):
        return False
    return spec.grid("lean", stored.shape) != spec.grid("paper", stored.shape)


def _params(cell: Cell) -> Iterator[str]:
    for name, value in cell.settings.items():
        yield from ("--param", f"{name}={spelled(value)}")


def _relative(place: Path | ModelRef | str) -> str:
    path = Path(str(place))
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else str(place)
