"""`regbench explain`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from regbench.cli import options, table_options
from regbench.cli.data_options import reads_data
from regbench.cli.options import parse_params
from regbench.cli.output import emit
from regbench.cli.table_options import chosen_format, in_colour
from regbench.core.errors import UsageError
from regbench.core.notes import note
from regbench.data.options import DataOptions


@reads_data
def explain(
    data: DataOptions,
    dataset: Annotated[str, Option(metavar="NAME", help="A dataset or your own file.")],
    model: Annotated[str, Option(metavar="NAME", help="A model made of linear rules.")] = "cgclr",
    param: options.Params = None,
    budget: options.BudgetName = "lean",
    seed: options.Seed = 0,
    heatmap: Annotated[
        Path | None, Option(metavar="FILE", help="Also draw the rules: .png, .pdf or .svg.")
    ] = None,
    format: table_options.Format = None,
    out: options.Out = None,
) -> None:
    """Fit a clusterwise model, and print its clusters and their linear rules."""
    if heatmap and heatmap.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise UsageError(f"Cannot draw {heatmap}: end its name in .png, .pdf or .svg.")

    from regbench.api import explain as api
    from regbench.report.formats import render
    from regbench.report.style import save
    from regbench.studies.rule_views import heat_map, rule_tables

    params, format = parse_params(param), chosen_format(format, out, standalone=False)
    found = api.explain(dataset, model, params=params, budget=budget, seed=seed, **vars(data))
    tables = rule_tables(found)
    emit(render(tables, format, records=list(found.records()), colour=in_colour(out)), out)
    if out or format in ("csv", "json"):  # The warnings must be seen.
        for remark in tables[-1].notes:
            note(remark)
    if heatmap:
        save(heat_map(found), heatmap)
