"""The HTML report."""

from dataclasses import replace

from regbench.api.table import score_tables
from regbench.core.flags import takes
from regbench.papers import load_paper, paper_names
from regbench.report.page import to_html
from regbench.report.section import ReportSection
from regbench.request.names import listed, texts
from regbench.request.options.commands import ReportOptions
from regbench.scoring.metrics import HEADLINE


@takes(ReportOptions)
def report(options: ReportOptions) -> str:
    """The page that `regbench report` writes. With nothing selected, it covers every paper."""
    if options.paper or listed(options.dataset) or listed(options.model):
        return to_html([_section(options)])
    return to_html([_section(replace(options, paper=name)) for name in paper_names()])


def _section(options: ReportOptions) -> ReportSection:
    labels = texts(options.label)
    if options.paper:
        paper, options = load_paper(options.paper), replace(options, table=options.table or "all")
        return ReportSection(paper.title, paper.citation, score_tables(options), labels)
    tables = score_tables(replace(options, metric=options.metric or HEADLINE))
    return ReportSection("Results", "", tables, labels)
