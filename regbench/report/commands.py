"""The `regbench run` commands that tables and the gate offer, ready to paste into a shell."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from regbench.analysis.cell_score import Reading
from regbench.analysis.matrix import Line, Sheet
from regbench.core.cell import Cell
from regbench.core.syntax import quoted, spelled
from regbench.models.external import is_object
from regbench.models.specs import registered
from regbench.results.likeness import reading_flags

_FROM_PYTHON = "regbench.run(...) in Python, with the objects that it was run with"


@dataclass(frozen=True)
class Commands:
    """It holds the options as the user gave them."""

    paper: str | None = None
    results: str | None = None
    catalogue: str | None = None
    data_dir: str | None = None

    def to_fill(self, sheet: Sheet, line: Line, gaps: Sequence[Reading]) -> str:
        """Runs what one line of a table lacks.

        A paper's own rows share one command, unless a race or a fuller grid is to be finished.
        """
        first, in_paper = gaps[0], self.paper and sheet.paper and sheet.table
        if any(map(_stands_in, gaps)):
            return self._one_by_one(gaps)
        if in_paper and line.row:
            return self._paper_command(sheet, first, ["--table", str(sheet.table)])
        alike = all(_same_but_for_dataset(gap.cell, first.cell) for gap in gaps)
        if not alike or _in_memory(first) or (first.cell.grid and "model" in first.answer.origin):
            return self._one_by_one(gaps)
        if in_paper:
            return self._paper_command(sheet, first, _model("--with", first))
        if any(gap.answer.origin.keys() & {"reading", "catalogue"} for gap in gaps):
            return self._one_by_one(gaps)
        datasets = ",".join(gap.cell.dataset for gap in gaps)
        words = ["--dataset", datasets, *_model("--model", first), *_protocol(first)]
        return self._run([*words, *_params(first.cell)], first)

    def to_rerun(self, reading: Reading) -> str:
        """Runs one cell: again if it is complete, or else its missing folds."""
        if _in_memory(reading):
            return _FROM_PYTHON
        cell, origin = reading.cell, reading.answer.origin
        words = list(self._dataset(cell, origin))
        if cell.grid and cell.model not in registered():  # Only a paper's file can give that.
            model = ["--model", reading.row] if reading.row else _model("--model", reading)
            words += [*model, "--paper", self.paper or "YOUR_PAPER.yaml"]
        else:
            words += [*_model("--model", reading), *_protocol(reading), *_params(cell)]
        if reading.folds:
            words += ["--folds", str(reading.folds)]
        if reading.flaw in (None, "not stored"):
            words.append("--force")
        return self._run(words, reading, as_stored=True)

    def _one_by_one(self, gaps: Sequence[Reading]) -> str:
        return " && ".join(dict.fromkeys(map(self.to_rerun, gaps)))

    def _paper_command(self, sheet: Sheet, first: Reading, rows: list[str]) -> str:
        assert self.paper is not None
        assert sheet.paper is not None
        words = ["--paper", self.paper, *rows]
        if len(sheet.datasets) < len(sheet.paper.datasets_of(str(sheet.table))):
            words += ["--dataset", ",".join(map(quoted, sheet.datasets))]
        if first.row is None:
            words += _params(first.cell)
        origin = first.answer.origin
        if "catalogue" in origin and not self.catalogue:
            words += ["--catalogue", _relative(origin["catalogue"])]
        usual = sheet.paper.cell(first.row, "").search if first.row else sheet.paper.search
        return self._run(words, first, search=usual, seeds=sheet.paper.seeds)

    def _run(
        self,
        words: Sequence[str],
        reading: Reading,
        as_stored: bool = False,
        search: str = Cell.search,
        seeds: Sequence[int] = (0,),
    ) -> str:
        """`search` and `seeds` are what the command would take if it did not say.

        `as_stored` asks for the race or the full grid that stood in for the cell, if one did.
        """
        wanted = reading.search if as_stored else reading.cell.search
        in_full = as_stored and _outranks_lean(reading)
        options = {
            "--search": wanted if wanted != search else None,
            "--budget": "paper" if in_full or reading.cell.budget == "paper" else None,
            "--seed": ",".join(map(str, reading.seeds)) if reading.seeds != list(seeds) else None,
            "--catalogue": self.catalogue,
            "--data-dir": self.data_dir,
            "--results": self.results,
        }
        given = [word for flag, value in options.items() if value for word in (flag, value)]
        return shlex.join(["regbench", "run", *words, *given])

    def _dataset(self, cell: Cell, origin: Mapping[str, str]) -> Iterator[str]:
        yield from ("--dataset", quoted(_relative(origin.get("dataset", cell.dataset))))
        if "catalogue" in origin and not self.catalogue:
            yield from ("--catalogue", _relative(origin["catalogue"]))
        yield from reading_flags(origin)


def _in_memory(reading: Reading) -> bool:
    origin = reading.answer.origin
    return is_object(reading.cell.model) or ("reading" in origin and "dataset" not in origin)


def _same_but_for_dataset(first: Cell, second: Cell) -> bool:
    return replace(first, dataset=second.dataset) == second


def _model(flag: str, reading: Reading) -> list[str]:
    """A built-in model takes its grid in parentheses."""
    cell = reading.cell
    if cell.grid and cell.model in registered():
        return [flag, replace(cell, settings={}).variant]
    return [flag, quoted(_relative(reading.answer.origin.get("model", cell.model)))]


def _protocol(reading: Reading) -> list[str]:
    name, splits = reading.cell.protocol, reading.answer.origin.get("splits")
    return ["--protocol", f"{name.partition(':')[0]}:{_relative(splits)}" if splits else name]


def _stands_in(reading: Reading) -> bool:
    """What is stored is a race or a fuller grid, which the cell as asked for would not resume."""
    asked = reading.cell
    return reading.search != asked.search or (asked.budget != "paper" and _outranks_lean(reading))


def _outranks_lean(reading: Reading) -> bool:
    """It was run in full, where a plain rerun would give a reduced result beside it."""
    stored, spec = reading.answer.experiment, registered().get(reading.cell.model)
    if not (stored and spec and reading.budget == "paper"):
        return False
    return spec.grid("lean", stored.shape) != spec.grid("paper", stored.shape)


def _params(cell: Cell) -> Iterator[str]:
    for name, value in cell.settings.items():
        yield from ("--param", f"{name}={spelled(value)}")


def _relative(place: str) -> str:
    path = Path(place)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else place
