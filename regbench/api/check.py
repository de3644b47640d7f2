"""The gate: stored scores against a paper, or against earlier results."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from regbench.api.selection import Names
from regbench.api.view import View
from regbench.cells.lookup import Answer, Results, reference_directory
from regbench.core.choices import FOLDS, Metric
from regbench.core.errors import UsageError
from regbench.judging.gate import Gatekeeper
from regbench.report.gate import GateReport


def check(
    dataset: Names | None = None,
    model: Names | None = None,
    *,
    against: Path | str | None = None,
    folds: int = FOLDS,
    tolerance: float | None = None,
    **selection: Any,
) -> GateReport:
    """Judge a results directory as `regbench check` does. The answer's `passed` is the verdict.

    `selection` takes the command's other options: `paper`, `table`, `metric`, `params`,
    `protocol`, `budget`, `seed` and `results`.
    """
    view = View.of(dataset=dataset, model=model, fallback=False, **selection)
    _check_options(view, against, folds, tolerance)
    shipped = against is None or against == "reference"
    earlier = reference_directory() if shipped else Path(against or "")
    if not (shipped or earlier.is_dir()):
        raise UsageError(f"--against takes `reference` or a directory, and {against} is neither.")
    gate = Gatekeeper(view.stored, Results(earlier), against is not None, folds, tolerance)
    if view.paper:
        places = list(view.rerun.paper.places(view.table, view.dataset, view.model))
        judgements = list(gate.judge_paper(view.rerun, places, view.metric))
    else:
        metrics: Sequence[Metric] = view.metric or ("rmse", "nll", "crps")
        judgements = [j for answer in _answers(view) for j in gate.judge_cell(answer, metrics)]
    if not judgements:
        where = view.rerun.paper.name if view.paper else view.stored.store.directory
        raise UsageError(f"Nothing to check: no cell of {where} is selected.")
    return GateReport(judgements, "the reference" if shipped else str(against), view.commands)


def _check_options(view: View, against: object, folds: int, tolerance: float | None) -> None:
    if not (view.paper or against):
        raise UsageError("Say what to check against: --paper NAME, or --against reference|DIR.")
    if view.with_model or (view.paper and view.params):
        raise UsageError("A paper fixes its rows. Check another model with --model and --against.")
    if not 1 <= folds <= FOLDS:
        raise UsageError(f"--folds takes a number from 1 to {FOLDS}, not {folds}.")
    if folds < FOLDS and not against:
        raise UsageError(f"A paper's figures are means of {FOLDS} folds; --folds needs --against.")
    if tolerance is not None and not 0 <= tolerance < 1:
        raise UsageError(f"--tolerance is a share below 1, as 0.03 is 3%; {tolerance:g} is not.")


def _answers(view: View) -> list[Answer]:
    """Cells that are named in full must exist. Otherwise it takes what the directory has."""
    stored = view.stored
    if view.model and view.dataset:
        entrants = view.entrants(view.model)
        return [stored.find(cell) for entrant in entrants for cell in entrant.cells.values()]
    if view.model:  # Every one of them must have a result somewhere.
        found = []
        for entrant in view.entrants(view.model):
            answers = list(map(stored.find, entrant.cells.values()))
            found += [each for each in answers if each.state != "missing"] or answers
        return found
    for fault in stored.damaged():
        raise fault
    return [
        stored.find(replace(answer.cell, budget="paper")) if view.budget == "paper" else answer
        for answer in stored.answers()
        if (answer.cell.dataset in view.datasets or not view.datasets)
        and view.protocol in (None, answer.cell.protocol)
        and view.seed in (0, answer.cell.seed)
        if not _superseded(answer, stored)
    ]


def _superseded(answer: Answer, stored: Results) -> bool:
    """A smoke trial that was followed by the real run."""
    real = replace(answer.cell, budget="lean")
    return answer.cell.budget == "smoke" and stored.find(real).state not in ("smoke", "missing")
