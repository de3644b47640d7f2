"""`regbench compare`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from regbench.cli import options, table_options
from regbench.cli.options import parse_params, split
from regbench.cli.output import emit


def compare(
    model: options.Models = None,
    dataset: options.Datasets = None,
    paper: options.PaperName = None,
    table: options.Tables = None,
    metric: table_options.Metrics = None,
    all_pairs: Annotated[
        bool, Option("--all-pairs", help="Test every pair, not only the first model's.")
    ] = False,
    diagram: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw the critical-difference diagram: .pdf, .png or .svg."),
    ] = None,
    label: table_options.Labels = None,
    format: table_options.Format = None,
    standalone: table_options.Standalone = False,
    out: options.Out = None,
    param: options.Params = None,
    protocol: options.ProtocolName = None,
    budget: options.BudgetName = "lean",
    seed: options.Seed = 0,
    results: options.ResultsDir = None,
    target: table_options.Target = None,
) -> None:
    """Test the first model against the others on shared folds, and rank them over datasets."""
    from regbench.api.compare import compare as test

    text = test(
        split(model),
        split(dataset),
        paper=paper,
        table=split(table),
        metric=split(metric),
        all_pairs=all_pairs,
        diagram=diagram,
        label=label,
        format=table_options.chosen_format(format, out, standalone),
        standalone=standalone,
        colour=table_options.in_colour(out),
        params=parse_params(param),
        protocol=protocol,
        budget=budget,
        seed=seed,
        results=results,
        target=target,
    )
    emit(text, out)
