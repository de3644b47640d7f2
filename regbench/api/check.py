"""The gate: stored scores against a paper, or against earlier results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path

from regbench.analysis.baseline import vanished
from regbench.analysis.cell_score import under_seeds
from regbench.analysis.gate import Gate
from regbench.core.choices import ONE_PER_TEST_SET
from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.report.commands import Commands
from regbench.report.tables.gate import GateReport
from regbench.request.options.commands import CheckOptions
from regbench.request.stored_request import StoredRequest
from regbench.results.directories import directory_to_read, reference_directory
from regbench.results.lookup import Lookup, Results
from regbench.scoring.metrics import HEADLINE

_Judged = tuple[Sequence[Lookup], str | None]
"""A cell under each of its seeds, and the output to judge if only one is."""


@takes(CheckOptions)
def check(options: CheckOptions) -> GateReport:
    """Judge a results directory as `regbench check` does. `passed` holds the verdict."""
    against, folds = options.against, options.folds
    # The shipped results are judged as they are. A user's need every fold, unless asked otherwise.
    of_shipped = directory_to_read(options.results).resolve() == reference_directory().resolve()
    all_folds = folds != ONE_PER_TEST_SET and not of_shipped
    request = StoredRequest(options, Results(options.results, all_folds=all_folds))
    _check_options(request, options)
    shipped = against is None or against == "reference"
    earlier = reference_directory() if shipped else Path(against or "").expanduser()
    if not (shipped or earlier.is_dir()):
        raise UsageError(f"--against takes `reference` or a directory, and {against} is neither.")
    gate = Gate(
        request,
        Results(earlier),
        regression_only=against is not None,
        folds=folds,
        tolerance=options.tolerance,
        allow_better=options.allow_better,
    )
    if request.paper:
        judgements = list(gate.judge_paper())
    else:
        gone = [] if shipped else vanished(request, gate.earlier)
        cells = list(_named(request)) if request.named else _stored(request, gone)
        missing = {
            (x.cell.dataset, x.cell.model) for seeds, _ in cells for x in seeds if not x.cell_result
        }
        cells += [([x], None) for x in gone if (x.cell.dataset, x.cell.model) not in missing]
        metrics = request.metrics or HEADLINE
        judgements = [j for seeds, output in cells for j in gate.judge_cell(seeds, metrics, output)]
    if not judgements:
        where = request.paper.name if request.paper else request.results.store.directory
        raise UsageError(f"Nothing to check: no cell of {where} is selected.")
    return GateReport(
        judgements, "the reference" if shipped else str(against), Commands.of(options)
    )


def _check_options(request: StoredRequest, options: CheckOptions) -> None:
    folds, tolerance = options.folds, options.tolerance
    if not (request.paper or options.against):
        raise UsageError("Say what to check against: --paper NAME, or --against reference|DIR.")
    if request.added or (request.paper and request.params):
        raise UsageError(
            "--paper checks only the paper's own models. Check another model with --model and "
            "--against."
        )
    if folds not in (None, ONE_PER_TEST_SET) and not (
        isinstance(folds, Integral) and int(folds) > 0
    ):
        raise UsageError(f"--folds takes a number from 1, or {ONE_PER_TEST_SET}; not {folds}.")
    if (
        request.paper
        and folds not in (None, ONE_PER_TEST_SET, request.paper.folds)
        and not options.against
    ):
        raise UsageError(
            f"The paper's figures are means of {request.paper.folds} folds; "
            "--folds needs --against."
        )
    if tolerance is not None and not 0 <= tolerance < 1:
        raise UsageError(f"--tolerance is a share below 1, as 0.03 is 3%; {tolerance:g} is not.")


def _named(request: StoredRequest) -> Iterator[_Judged]:
    """Yield the named models' cells: on every named dataset, or else on those that were tried."""
    at_each_fraction = map(request.at, request.fractions)
    for model in (model for each in at_each_fraction for model in each.stored_models()):
        cells = [under_seeds(request.results, cell, request.seeds) for cell in model.cells.values()]
        tried = [seeds for seeds in cells if any(each.state != "missing" for each in seeds)]
        for seeds in cells if request.datasets else tried or cells:
            yield seeds, model.output


def _stored(request: StoredRequest, gone: Sequence[Lookup]) -> list[_Judged]:
    """List what the directory has: under every seed, unless particular seeds are named."""
    results = request.results
    for fault in results.store.damaged():
        raise fault
    lookups = [
        lookup
        for lookup in results.lookups
        if (lookup.cell.dataset in request.datasets or not request.datasets)
        and request.protocol in (None, lookup.cell.protocol)
        and request.search in (None, lookup.cell.search)
        and request.bag in (None, lookup.cell.bag)
        and (not request.options.train_fraction or lookup.cell.train_fraction in request.fractions)
        and (request.seeds == [0] or lookup.cell.seed in request.seeds)
        if not _superseded(lookup, results)
    ]
    for name in request.datasets:
        if all(lookup.cell.dataset != name for lookup in (*lookups, *gone)):
            raise UsageError(
                f"Nothing to check on {name}: {results.store.directory} has no result."
            )
    if request.options.budget == "paper":
        lookups = [results.find(replace(lookup.cell, budget="paper")) for lookup in lookups]
    return [([lookup], None) for lookup in lookups]


def _superseded(lookup: Lookup, results: Results) -> bool:
    """Tell whether it is a smoke trial that was followed by the real run."""
    real = replace(lookup.cell, budget="lean")
    return lookup.cell.budget == "smoke" and results.find(real).state not in ("smoke", "missing")
