"""One HTML page with everything in it: no script, and nothing to fetch."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from regbench.report.figures.style import to_svg
from regbench.report.section import Chapter
from regbench.report.table import Table, printable
from regbench.report.tables.footnotes import MEANINGS
from regbench.report.wording import VERDICT_TONES


def to_html(chapters: Sequence[Chapter]) -> str:
    templates = Environment(
        loader=PackageLoader("regbench.report.render", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"svg": lambda figure: Markup(to_svg(figure)), "text": printable}
    return templates.get_template("page.html").render(
        chapters=chapters,
        tones=VERDICT_TONES,
        meanings=MEANINGS,
        environment=_environment(chapters),
    )


def _environment(chapters: Sequence[Chapter]) -> Table:
    """What the folds on the page recorded, which need not be what wrote the page."""
    seen: dict[str, set[str]] = {}
    readings = (r for chapter in chapters for sheet in chapter.sheets for r in sheet.readings)
    for reading in readings:
        for result in reading.done if reading.has_figure else []:
            for name, value in result.environment.items():
                seen.setdefault(name, set()).add(value)
    rows = [[name, "; ".join(sorted(values))] for name, values in sorted(seen.items())]
    return Table.plain("As recorded by the folds on this page", ["Item", "Seen"], rows)
