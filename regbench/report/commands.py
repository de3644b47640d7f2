"""The `regbench run` commands that tables and the gate offer, ready to paste into a shell."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from regbench.core.cell import Cell
from regbench.core.choices import FOLDS
from regbench.judging.readings import Reading
from regbench.judging.sheet import Line, Sheet
from regbench.models.registry import registered


@dataclass(frozen=True)
class Commands:
    """It holds the options as the user gave them."""

    paper: str | None = None
    results: str | None = None
    catalogue: str | None = None

    def to_fill(self, sheet: Sheet, line: Line, gaps: Sequence[Reading]) -> str:
        """Runs what one line of a table lacks. A paper's own rows all share one command."""
        cell = gaps[0].cell
        if self.paper and sheet.paper and sheet.table:
            words = ["--paper", self.paper]
            words += ["--table", sheet.table] if line.row else ["--with", cell.model]
            if len(sheet.datasets) < len(sheet.paper.datasets_of(sheet.table)):
                words += ["--dataset", ",".join(sheet.datasets)]
            return self._run([*words, *([] if line.row else _params(cell))], cell)
        if any(gap.cell.settings != cell.settings or gap.cell.grid or _origin(gap) for gap in gaps):
            return " && ".join(map(self.to_rerun, gaps))
        datasets = ",".join(gap.cell.dataset for gap in gaps)
        words = ["--dataset", datasets, "--model", cell.model, "--protocol", cell.protocol]
        return self._run([*words, *_params(cell)], cell)

    def to_rerun(self, reading: Reading) -> str:
        """Runs one cell: again if it is complete, or else its missing folds."""
        cell, origin = reading.cell, _origin(reading)
        model = _relative(origin.get("model", cell.model))
        words = [*self._dataset(cell, origin), "--model", model]
        if cell.grid and self.paper:  # Only a paper's file can give a grid.
            words += ["--paper", self.paper]
        else:
            words += ["--protocol", cell.protocol, *_params(cell)]
        words += ["--folds", str(reading.folds)] * (reading.folds < FOLDS)
        if _outranks_lean(reading):
            cell = replace(cell, budget="paper")
        return self._run(words + ["--force"] * (reading.flaw is None), cell)

    def _run(self, words: list[str], cell: Cell) -> str:
        words += ["--budget", "paper"] * (cell.budget == "paper")
        words += ["--seed", str(cell.seed)] * (cell.seed != 0)
        for flag, path in (("--catalogue", self.catalogue), ("--results", self.results)):
            words += [flag, path] if path else []
        return shlex.join(["regbench", "run", *words])

    def _dataset(self, cell: Cell, origin: Mapping[str, str]) -> Iterator[str]:
        yield from ("--dataset", _relative(origin.get("dataset", cell.dataset)))
        if "catalogue" in origin and not self.catalogue:
            yield from ("--catalogue", _relative(origin["catalogue"]))
        for option, value in json.loads(origin.get("reading", "{}")).items():
            for each in value if isinstance(value, list) else [value]:
                yield from (f"--{option.replace('_', '-')}", str(each))


def _origin(reading: Reading) -> Mapping[str, str]:
    return reading.answer.experiment.origin if reading.answer.experiment else {}


def _outranks_lean(reading: Reading) -> bool:
    """It was run in full, where a plain rerun would give a reduced result beside it."""
    stored, spec = reading.answer.experiment, registered().get(reading.cell.model)
    if not (stored and spec and reading.budget == "paper"):
        return False
    return spec.grid("lean", stored.shape) != spec.grid("paper", stored.shape)


def _params(cell: Cell) -> Iterator[str]:
    for name, value in cell.settings.items():
        text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
        yield from ("--param", f"{name}={text}")


def _relative(place: str) -> str:
    path = Path(place)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else place
