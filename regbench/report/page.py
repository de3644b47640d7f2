"""One HTML page with everything in it: no script, and nothing to fetch."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from regbench.report.conclusions import MARKS
from regbench.report.figures.style import to_svg
from regbench.report.section import ReportSection
from regbench.report.table import Table, printable
from regbench.report.tables.cautions import data_warnings
from regbench.report.wording import VERDICT_TONES


def to_html(sections: Sequence[ReportSection]) -> str:
    templates = Environment(
        loader=PackageLoader("regbench.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "svg": lambda figure: Markup(to_svg(figure)),
        "text": printable,
        "data_warnings": data_warnings,
    }
    return templates.get_template("page.html").render(
        sections=sections,
        tones=VERDICT_TONES,
        marks=MARKS,
        environment=_environment(sections),
    )


def _environment(sections: Sequence[ReportSection]) -> Table:
    """List what the folds on the page recorded, which need not be what wrote the page."""
    seen: dict[str, set[str]] = {}
    scores = (r for section in sections for matrix in section.matrices for r in matrix.scores)
    for score in scores:
        for result in score.done if score.has_figure else []:
            for name, value in result.environment.items():
                seen.setdefault(name, set()).add(value)
    rows = [[name, "; ".join(sorted(values))] for name, values in sorted(seen.items())]
    return Table.plain("As recorded by the folds on this page", ["Item", "Seen"], rows)
