"""The HTML report."""

from dataclasses import replace

from regbench.api.table import score_tables
from regbench.core.cell import Cell
from regbench.core.flags import takes
from regbench.models.specs import registered
from regbench.papers import load_paper, paper_names
from regbench.report.page import to_html
from regbench.report.section import ReportSection
from regbench.request.names import listed, texts
from regbench.request.options.commands import ReportOptions
from regbench.request.request import seeds_of
from regbench.results.lookup import Results
from regbench.scoring.metrics import HEADLINE


@takes(ReportOptions)
def report(options: ReportOptions) -> str:
    """Return the page that `regbench report` writes.

    With nothing selected, it covers the user's own results, and then every shipped paper unless
    all that is stored is of other datasets than the papers'.
    """
    if options.paper or listed(options.dataset) or listed(options.model):
        return to_html([_section(options)])
    cells = [] if listed(options.with_model) or options.table else _stored_cells(options)
    datasets = {name for paper in paper_names() for name in load_paper(paper).datasets}
    sections = []
    if any(cell.dataset not in datasets or cell.model not in registered() for cell in cells):
        sections.append(_section(options))
    if not cells or any(cell.dataset in datasets for cell in cells):
        sections += [_section(replace(options, paper=name)) for name in paper_names()]
    return to_html(sections)


def _stored_cells(options: ReportOptions) -> list[Cell]:
    seeds = seeds_of(options.seed) or [0]
    return [cell for cell in Results(options.results).store.cells() if cell.seed in seeds]


def _section(options: ReportOptions) -> ReportSection:
    labels = texts(options.label)
    if options.paper:
        paper, options = load_paper(options.paper), replace(options, table=options.table or "all")
        return ReportSection(paper.title, paper.citation, score_tables(options), labels)
    tables = score_tables(replace(options, metric=options.metric or HEADLINE))
    return ReportSection("Your results", "", tables, labels)
