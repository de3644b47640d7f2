"""`regbench explain`."""

from pathlib import Path
from typing import Annotated

from regbench.cli.declare import Given, offers
from regbench.cli.output import FormatName, Out, emit, output_option, text_options
from regbench.core.errors import UsageError
from regbench.core.notes import note
from regbench.request.options.commands import ExplainOptions

EXAMPLE = "--dataset diabetes --param k=3 --heatmap rules.png"

HeatMap = Annotated[Path | None, output_option("Also draw the rules: .png, .pdf or .svg.", "FILE")]


@offers(ExplainOptions)
def explain(
    given: Given, heatmap: HeatMap = None, format: FormatName = None, out: Out = None
) -> None:
    if heatmap and heatmap.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise UsageError(f"Cannot draw {heatmap}: end its name in .png, .pdf or .svg.")

    from regbench.api import explain as api
    from regbench.report.figures.style import save
    from regbench.report.render.formats import render
    from regbench.studies.rule_views import heat_map, rule_tables

    found, text = api.explain(**given), text_options({}, format, out)
    tables = rule_tables(found)
    emit(render(tables, records=list(found.records()), **text), out)
    if out or text["format"] in ("csv", "json"):  # The warnings must be seen.
        for remark in tables[-1].notes:
            note(remark)
    if heatmap:
        save(heat_map(found), heatmap)
