"""`regbench table`."""

from typing import Annotated

from typer import Option

from regbench.cli import options, table_options
from regbench.cli.options import parse_params, split
from regbench.cli.output import emit


def table(
    paper: options.PaperName = None,
    table: options.Tables = None,
    dataset: options.Datasets = None,
    model: options.Models = None,
    with_model: table_options.With = None,
    label: table_options.Labels = None,
    group: table_options.Groups = None,
    metric: table_options.Metrics = None,
    interval: table_options.Interval = "paper",
    published: Annotated[
        bool, Option(help="Show the paper's figures and the verdicts, or only the reruns.")
    ] = True,
    format: table_options.Format = None,
    standalone: table_options.Standalone = False,
    out: options.Out = None,
    param: options.Params = None,
    protocol: options.ProtocolName = None,
    budget: options.BudgetName = "lean",
    seed: options.Seed = 0,
    results: options.ResultsDir = None,
    target: table_options.Target = None,
    catalogue: table_options.Catalogue = None,
) -> None:
    """Print a paper's tables beside their reruns, or any models on any datasets."""
    from regbench.api.table import table as tabulate

    text = tabulate(
        split(dataset),
        split(model),
        paper=paper,
        table=split(table),
        with_model=split(with_model),
        label=label,
        group=group,
        metric=split(metric),
        interval=interval,
        published=published,
        format=table_options.chosen_format(format, out, standalone),
        standalone=standalone,
        colour=table_options.in_colour(out),
        params=parse_params(param),
        protocol=protocol,
        budget=budget,
        seed=seed,
        results=results,
        target=target,
        catalogue=catalogue,
    )
    emit(text, out)
