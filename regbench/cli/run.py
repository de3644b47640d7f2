"""`regbench run`."""

from typing import Annotated

from typer import Exit, Option

from regbench.cli.declare import Given, offers
from regbench.cli.output import show
from regbench.core.notes import note
from regbench.request.options.commands import RunOptions
from regbench.request.options.shared import RUNNING

EXAMPLE = "--dataset diabetes --model my_model.py:Neighbours,linear"

DryRun = Annotated[
    bool,
    Option(
        "--dry-run",
        help="Only list the work and its rough cost.",
        rich_help_panel=RUNNING,
    ),
]


@offers(RunOptions)
def run(given: Given, dry_run: DryRun = False) -> None:
    from regbench.api.run import carry_out, plan
    from regbench.report.tables.overview import outcome_table, plan_table
    from regbench.runner.task import Mishap

    options = RunOptions(**given)
    if dry_run:
        show(plan_table(plan(options).jobs))
        return
    try:
        outcome = carry_out(options)
    except KeyboardInterrupt:
        note("Interrupted. Finished folds are stored, and the same command resumes.")
        raise Exit(130) from None
    show(outcome_table(outcome.lookups, options.folds))
    if outcome.failures:
        if all(isinstance(result, Mishap) for _, result in outcome.failures):
            advice = "The same command retries them."
        else:
            advice = "Fix the cause shown above before you run them again."
        note(f"Failed folds: {len(outcome.failures)}. {advice}")
        raise Exit(1)
