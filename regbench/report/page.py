"""One HTML page with everything in it: no script, and nothing to fetch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from regbench.judging.sheet import Line, Sheet
from regbench.papers.published import quantity
from regbench.report import claims
from regbench.report.figures.agreement import agreement
from regbench.report.figures.calibration import calibration
from regbench.report.figures.canvas import PAGE, Drawing
from regbench.report.figures.cost import cost
from regbench.report.figures.lineup import Lineup, NothingToDraw
from regbench.report.scores import ScoreTable
from regbench.report.style import to_svg
from regbench.report.table import Table, printable
from regbench.report.wording import VERDICT_TONES, tally


@dataclass(frozen=True)
class Chapter:
    """A paper, or the user's own selection. Its first table is the main one."""

    title: str
    citation: str
    tables: Sequence[ScoreTable]

    @property
    def sheets(self) -> list[Sheet]:
        return [table.sheet for table in self.tables]

    @property
    def verdicts(self) -> dict[str, int]:
        """Of the published results. One that several tables print counts once."""
        verdicts = {
            (line.row, dataset, quantity(sheet.metric)): reading.verdict
            for sheet in self.sheets
            for line in sheet.lines
            for dataset, reading in line.readings.items()
            if reading.published
        }
        return tally(verdicts.values())

    def claims(self) -> Iterator[Table]:
        return (table for sheet in self.sheets for table in claims.tables(sheet))

    @property
    def overview(self) -> Sheet:
        """The main table, with the models that the other tables of its metric add."""
        main = self.sheets[0]
        lines = list(main.lines)
        for sheet in self.sheets[1:]:
            for line in sheet.lines if sheet.metric == main.metric else []:
                if _models(line).isdisjoint(model for other in lines for model in _models(other)):
                    lines.append(line)
        return replace(main, lines=lines)

    def calibration(self) -> Figure | None:
        return _drawn(calibration, self.overview)


def _drawn(kind: Callable[[Lineup, float], Drawing], sheet: Sheet) -> Figure | None:
    try:
        return kind(Lineup.of(sheet), PAGE).figure
    except NothingToDraw:
        return None


def to_html(chapters: Sequence[Chapter]) -> str:
    templates = Environment(
        loader=PackageLoader("regbench.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"svg": lambda figure: Markup(to_svg(figure)), "text": printable}
    return templates.get_template("page.html").render(
        chapters=chapters,
        tones=VERDICT_TONES,
        agreement_figure=lambda sheet: _drawn(agreement, sheet),
        time_figure=lambda sheet: _drawn(cost, sheet),
        environment=_environment(chapters),
    )


def _models(line: Line) -> set[str]:
    return {reading.cell.model for reading in line.readings.values()}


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
