"""What exists: datasets, models, papers and studies."""

from collections.abc import Iterator

from regbench.core.cell import Cell, Grid, Shape
from regbench.data.options import DataOptions
from regbench.data.source import Source
from regbench.data.sources import catalogue_entries
from regbench.models.spec import ModelSpec
from regbench.models.specs import registered
from regbench.papers import load_paper, paper_names
from regbench.protocols import find_protocol
from regbench.report.table import Table
from regbench.results.resolve import resolve
from regbench.studies.registry import STUDIES


def datasets_table(options: DataOptions) -> Table:
    rows = [
        (each.name, f"{each.rows or 0:,}", str(each.columns or "?"), each.summary)
        for each in catalogue_entries(options)
    ]
    return Table.plain("Datasets", ("Name", "Rows", "Columns", "What is predicted"), rows)


def papers_table() -> Table:
    papers = {name: load_paper(name) for name in paper_names()}
    rows = [(name, p.protocol, ", ".join(p.tables), p.title) for name, p in papers.items()]
    variants = [
        f"Rows of {name} that work as a --model: {', '.join(r for r in p.rows if '/' in r)}."
        for name, p in papers.items()
    ]
    return Table.plain("Papers", ("Name", "Protocol", "Tables", "Title"), rows, variants)


def studies_table() -> Table:
    rows = [(each.name, f"{each.paper} {each.parts}".strip(), each.summary) for each in STUDIES]
    return Table.plain("Studies", ("Name", "Paper", "What it shows"), rows)


def model_lines(source: Source) -> Iterator[tuple[ModelSpec, dict[str, str]]]:
    """Yield each model with a description of its defaults and its grids on this dataset."""
    for _, spec in sorted(registered().items()):
        cell = Cell(source.name, "holdout" if spec.probabilistic else "nested-cv", spec.name)
        shape = Shape(find_protocol(cell.protocol).training_rows(source), source.columns)
        lean = resolve(cell, "", shape)
        reduced = lean.cell.budget == "lean"
        reduction = f" ({spec.reduction})" if spec.reduction else ""
        lines = {
            "install": spec.extra.command if spec.extra and not spec.extra.installed else "",
            "settings": ", ".join(f"{name}={value}" for name, value in spec.defaults.items()),
            "paper": _in_words(spec.grid("paper", shape)),
            "lean": (_in_words(lean.grid) if reduced else f"as paper on {source.name}") + reduction,
        }
        yield spec, {name: text for name, text in lines.items() if text}


def _in_words(grid: Grid) -> str:
    parts = (f"{name} {', '.join(map(str, values))}" for name, values in grid.items())
    return "; ".join(parts) or "the defaults"
