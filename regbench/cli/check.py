"""`regbench check`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Exit, Option

from regbench.cli import options, table_options
from regbench.cli.options import parse_params, split
from regbench.cli.output import emit
from regbench.core.choices import FOLDS


def check(
    paper: options.PaperName = None,
    table: options.Tables = None,
    dataset: options.Datasets = None,
    model: options.Models = None,
    against: Annotated[
        str | None,
        Option(metavar="reference|DIR", help="Test every cell for regression, paired by fold."),
    ] = None,
    folds: options.Folds = FOLDS,
    tolerance: Annotated[
        float | None,
        Option(
            metavar="X",
            help="Of a regression: a share of RMSE and CRPS (by default 0.03), nats of NLL (0.05).",
        ),
    ] = None,
    metric: table_options.Metrics = None,
    format: Annotated[Literal["terminal", "markdown", "csv", "json"], Option()] = "terminal",
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    out: options.Out = None,
    param: options.Params = None,
    protocol: options.ProtocolName = None,
    budget: options.BudgetName = "lean",
    seed: options.Seed = 0,
    results: options.ResultsDir = None,
    target: table_options.Target = None,
    catalogue: table_options.Catalogue = None,
) -> None:
    """Exit 1 unless the stored results agree with a paper, or with earlier results."""
    from regbench.api.check import check as judge

    gate = judge(
        split(dataset),
        split(model),
        paper=paper,
        table=split(table),
        against=against,
        folds=folds,
        tolerance=tolerance,
        metric=split(metric),
        params=parse_params(param),
        protocol=protocol,
        budget=budget,
        seed=seed,
        results=results,
        target=target,
        catalogue=catalogue,
    )
    emit(gate.render(format), out)
    if junit:
        emit(gate.to_junit(), junit)
    if not gate.passed:
        raise Exit(1)
