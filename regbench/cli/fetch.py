"""`regbench fetch`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from regbench.cli import options
from regbench.cli.data_options import finds_data
from regbench.cli.options import split
from regbench.cli.output import emit
from regbench.data.options import DataOptions


@finds_data
def fetch(
    data: DataOptions,
    dataset: options.Datasets = None,
    paper: options.PaperName = None,
    to: Annotated[Path | None, Option(metavar="DIR", help="Write a mirror for --data-dir.")] = None,
) -> None:
    """Download datasets ahead of time; all of them unless some are named."""
    from regbench.data import sources
    from regbench.data.files import fetch_each
    from regbench.papers import load_paper

    names = [*split(dataset), *(load_paper(paper).datasets if paper else ())]
    names = names or [entry.name for entry in sources.catalogue_entries(data)]
    for name, paths in fetch_each(names, lambda name: sources.fetch(name, data, to)):
        emit(f"{name}: {', '.join(map(str, paths)) or 'needs no download'}\n")
