"""`regbench run`."""

from typing import Annotated

from typer import Exit, Option

from regbench.cli import options
from regbench.cli.data_options import reads_data
from regbench.cli.options import parse_params, split
from regbench.cli.output import show
from regbench.core.choices import FOLDS
from regbench.core.notes import note
from regbench.data.options import DataOptions


@reads_data
def run(
    data: DataOptions,
    dataset: options.Datasets = None,
    model: options.Models = None,
    paper: options.PaperName = None,
    table: options.Tables = None,
    with_model: Annotated[
        list[str] | None,
        Option(
            "--with", metavar="MODEL", help="Run this on the paper's datasets and protocol instead."
        ),
    ] = None,
    param: options.Params = None,
    protocol: options.ProtocolName = None,
    budget: options.BudgetName = "lean",
    folds: options.Folds = FOLDS,
    seed: options.Seed = 0,
    force: Annotated[bool, Option("--force", help="Run finished folds again.")] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only list the work and its rough cost.")
    ] = False,
    results: options.ResultsDir = None,
    jobs: options.Jobs = None,
    device: Annotated[str, Option(metavar="cpu|cuda|cuda:N", help="Where models train.")] = "cpu",
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Fail a fold that takes longer.")
    ] = None,
) -> None:
    """Fit and score models on datasets, or all that a paper's tables need."""
    from regbench.api.overview import outcome_table, plan_table
    from regbench.api.run import Request, carry_out, plan
    from regbench.runner.execute import Execution

    request = Request(
        datasets=split(dataset),
        models=split(model),
        paper=paper,
        tables=split(table),
        with_models=split(with_model),
        params=parse_params(param),
        protocol=protocol,
        budget=budget,
        seed=seed,
        folds=folds,
        force=force,
        data=data,
    )
    if dry_run:
        show(plan_table(plan(request, results)))
        return
    try:
        outcome = carry_out(request, results, Execution(jobs, device, scheduler, timeout))
    except KeyboardInterrupt:
        note("Interrupted. Finished folds are stored, and the same command resumes.")
        raise Exit(130) from None
    show(outcome_table(outcome.experiments, folds))
    if outcome.failures:
        note(f"Failed folds: {len(outcome.failures)}. The same command retries them.")
        raise Exit(1)
