"""The gate: stored scores against a paper, or against earlier results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from regbench.analysis.baseline import Baseline
from regbench.analysis.cell_score import under_seeds
from regbench.analysis.gate import Gatekeeper
from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.report.tables.gate import GateReport
from regbench.request.options.commands import CheckOptions
from regbench.request.stored_request import View
from regbench.results.lookup import Answer, Results
from regbench.results.shelf import reference_directory
from regbench.scoring.metrics import HEADLINE


@takes(CheckOptions)
def check(options: CheckOptions) -> GateReport:
    """Judge a results directory as `regbench check` does. The answer's `passed` is the verdict."""
    view, against = View(replace(options, fallback=False)), options.against
    _check_options(view, options)
    shipped = against is None or against == "reference"
    earlier = reference_directory() if shipped else Path(against or "").expanduser()
    if not (shipped or earlier.is_dir()):
        raise UsageError(f"--against takes `reference` or a directory, and {against} is neither.")
    gate = Gatekeeper(
        view.results,
        Baseline(Results(earlier)),
        regression_only=against is not None,
        folds=options.folds,
        tolerance=options.tolerance,
        allow_better=options.allow_better,
    )
    if view.paper:
        judgements = list(gate.judge_paper(view.rerun, view.places(), view.metrics))
    else:
        cells = _named(view) if view.named else (([each], None) for each in _stored(view))
        metrics = view.metrics or HEADLINE
        judgements = [j for seeds, output in cells for j in gate.judge_cell(seeds, metrics, output)]
    if not judgements:
        where = view.paper.name if view.paper else view.results.store.directory
        raise UsageError(f"Nothing to check: no cell of {where} is selected.")
    return GateReport(judgements, "the reference" if shipped else str(against), view.commands)


def _check_options(view: View, options: CheckOptions) -> None:
    folds, tolerance = options.folds, options.tolerance
    if not (view.paper or options.against):
        raise UsageError("Say what to check against: --paper NAME, or --against reference|DIR.")
    if view.added or (view.paper and view.params):
        raise UsageError("A paper fixes its rows. Check another model with --model and --against.")
    if folds is not None and folds < 1:
        raise UsageError(f"--folds takes a number from 1, not {folds}.")
    if view.paper and folds not in (None, view.paper.folds) and not options.against:
        raise UsageError(
            f"The paper's figures are means of {view.paper.folds} folds; --folds needs --against."
        )
    if tolerance is not None and not 0 <= tolerance < 1:
        raise UsageError(f"--tolerance is a share below 1, as 0.03 is 3%; {tolerance:g} is not.")


def _named(view: View) -> Iterator[tuple[Sequence[Answer], str | None]]:
    """A model must have a result on every dataset that is named, or else on some dataset."""
    for entrant in view.entrants():
        cells = [under_seeds(view.results, cell, view.seeds) for cell in entrant.cells.values()]
        tried = [seeds for seeds in cells if any(each.state != "missing" for each in seeds)]
        for seeds in cells if view.datasets else tried or cells:
            yield seeds, entrant.output


def _stored(view: View) -> list[Answer]:
    """What the directory has: under every seed, unless the seeds are other than the default."""
    results = view.results
    for fault in results.damaged():
        raise fault
    answers = [
        answer
        for answer in results.answers()
        if (answer.cell.dataset in view.datasets or not view.datasets)
        and view.protocol in (None, answer.cell.protocol)
        and view.search in (None, answer.cell.search)
        and (view.seeds == [0] or answer.cell.seed in view.seeds)
        if not _superseded(answer, results)
    ]
    for name in view.datasets:
        if all(answer.cell.dataset != name for answer in answers):
            raise UsageError(
                f"Nothing to check on {name}: {results.store.directory} has no result."
            )
    if view.options.budget == "paper":
        return [results.find(replace(answer.cell, budget="paper")) for answer in answers]
    return answers


def _superseded(answer: Answer, results: Results) -> bool:
    """A smoke trial that was followed by the real run."""
    real = replace(answer.cell, budget="lean")
    return answer.cell.budget == "smoke" and results.find(real).state not in ("smoke", "missing")
