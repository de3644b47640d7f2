"""`regbench study`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from regbench.cli import options
from regbench.cli.data_options import reads_data
from regbench.cli.options import split
from regbench.cli.output import emit
from regbench.cli.table_options import in_colour
from regbench.core.choices import FOLDS
from regbench.data.options import DataOptions

_FIGURES = Path("figures")


@reads_data
def study(
    data: DataOptions,
    name: Annotated[str, Argument(help="See `regbench list studies`.")],
    dataset: options.Datasets = None,
    model: Annotated[
        list[str] | None,
        Option("--model", metavar="NAME", help="For calibration: whose stored results to draw."),
    ] = None,
    budget: options.BudgetName = "lean",
    folds: Annotated[
        int, Option(min=1, max=FOLDS, metavar="N", help="Only the first N folds or seeds.")
    ] = FOLDS,
    seed: options.Seed = 0,
    out: Annotated[Path, Option(metavar="DIR", help="Where figures and tables go.")] = _FIGURES,
    results: options.ResultsDir = None,
    jobs: options.Jobs = None,
) -> None:
    """Rerun one of a paper's figures or side experiments."""
    from regbench.api import study as api
    from regbench.report.formats import render

    findings = api.study(
        name,
        split(dataset),
        split(model),
        budget=budget,
        folds=folds,
        seed=seed,
        out=out,
        results=results,
        jobs=jobs,
        **vars(data),
    )
    emit(render(findings.all_tables, colour=in_colour(None)))
