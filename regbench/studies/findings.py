"""What a study gives back: tables, figures, and how the paper's claims fared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from matplotlib.figure import Figure

from regbench.core.files import write_file
from regbench.report.figures.style import save
from regbench.report.render.formats import render
from regbench.report.table import Entry, Table


@dataclass(frozen=True)
class TriedClaim:
    """A paper's statement, tried on one or more cases."""

    statement: str
    outcomes: Sequence[bool]
    """Whether it held, case by case."""
    cases: str = "cases"
    evidence: str = ""

    @property
    def verdict(self) -> Entry:
        held, tried = sum(self.outcomes), len(self.outcomes)
        count = f" ({held} of {tried} {self.cases})" if tried > 1 else ""
        if held == tried:
            return Entry(f"holds{count}", tone="good")
        if held:
            return Entry(f"partly{count}", tone="caution")
        return Entry(f"does not hold{count}", tone="bad")


@dataclass(frozen=True)
class Findings:
    tables: Sequence[Table]
    figures: Mapping[str, Figure] = field(default_factory=dict)
    claims: Sequence[TriedClaim] = ()

    @property
    def all_tables(self) -> list[Table]:
        """The tables, followed by one of the claims."""
        rows = [(each.statement, each.verdict, each.evidence) for each in self.claims]
        claims = Table.plain("The paper's claims", ("Claim", "Verdict", "Evidence"), rows)
        return [*self.tables, claims] if rows else list(self.tables)

    def unjudged(self, reason: str) -> "Findings":
        """Return the findings without verdicts, with the reason on each figure and table."""
        for figure in self.figures.values():
            figure.suptitle(reason, fontsize=9)
        remark = f"{reason}: this is no reproduction, and no claim is judged."
        tables = [replace(table, notes=[*table.notes, remark]) for table in self.tables]
        return replace(self, tables=tables, claims=())

    def write(self, folder: Path, name: str) -> list[Path]:
        """Write the tables as Markdown and LaTeX, and each figure as PNG and PDF."""
        texts = {
            folder / f"{name}.md": render(self.all_tables, "markdown"),
            folder / f"{name}.tex": render(self.all_tables, "latex"),
        }
        drawings = {
            folder / f"{name}-{part}.{suffix}": figure
            for part, figure in self.figures.items()
            for suffix in ("png", "pdf")
        }
        for path, text in texts.items():
            write_file(path, text.encode())
        for path, figure in drawings.items():
            save(figure, path)
        return [*texts, *drawings]


def beside(rerun: str, published: str | None) -> Entry:
    """Return a cell with the paper's value under ours. Pass its table through `layered`."""
    return Entry(rerun, below=(Entry(published or "", tone="muted"),))


def layered(table: Table) -> Table:
    """Name the lines of `beside` cells, or drop the second where the paper has no value."""
    if any(line.text for row in table.rows for entry in row for line in entry.below):
        return replace(table, layers=("rerun", "published"))
    sections = [
        replace(section, rows=[[replace(entry, below=()) for entry in row] for row in section.rows])
        for section in table.sections
    ]
    return replace(table, sections=sections)
