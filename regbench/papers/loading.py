"""The shipped papers by name, and a user's by path."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from regbench.core.cell import Cell
from regbench.core.errors import UsageError, unknown
from regbench.core.places import shipped
from regbench.core.refs import ModelRef, ProtocolRef
from regbench.core.yamlfile import load_yaml
from regbench.papers.consistency import consistent, runnable
from regbench.papers.paper import Paper
from regbench.papers.shorthand import spelled_out
from regbench.protocols import find_protocol


def paper_names() -> list[str]:
    return sorted(path.stem for path in shipped("baselines").glob("*.yaml"))


def load_paper(name_or_path: str | Path) -> Paper:
    if name_or_path in paper_names():
        return _shipped_paper(name_or_path)
    path = Path(name_or_path).expanduser()
    if path.suffix.lower() not in (".yaml", ".yml") and not path.is_file():
        error = unknown("paper", str(name_or_path), paper_names())
        raise UsageError(f"{error} A paper of your own is a .yaml file.")
    return _with_files_beside(load_yaml(path, _OWN), path.parent)


def row_cell(row: str, dataset: str) -> Cell:
    """The cell that a shipped paper's row, such as `anchor-moe/no-router`, means on a dataset."""
    paper = paper_of_row(row)
    if dataset in paper.rows[row].without:
        raise UsageError(f"{paper.name} gives no settings for {row} on {dataset}.")
    return paper.cell(row, dataset)


def paper_of_row(row: str) -> Paper:
    """Return the first shipped paper that has this row."""
    last_first = map(_shipped_paper, reversed(paper_names()))
    papers = {name: paper for paper in last_first for name in paper.rows}
    if row not in papers:
        raise unknown("row", row, papers)
    return papers[row]


@cache
def _shipped_paper(name: str) -> Paper:
    paper: Paper = load_yaml(shipped("baselines") / f"{name}.yaml", _SHIPPED)
    return paper


def _spelled_out(paper: Paper) -> Paper:
    return spelled_out(paper, paper_names(), _shipped_paper)


_SHIPPED: Any = Annotated[Paper, AfterValidator(consistent)]
_OWN: Any = Annotated[
    Paper, AfterValidator(_spelled_out), AfterValidator(consistent), AfterValidator(runnable)
]


def _with_files_beside(paper: Paper, folder: Path) -> Paper:
    """Seek the files of models and splits beside the paper's, before the current folder."""
    rows = dict(paper.rows)
    for name, row in paper.rows.items():
        model = ModelRef.parse(paper.model_of(name))
        if model.file and (folder / model.file).is_file():
            rows[name] = row.model_copy(update={"model": str(model.at(folder / model.file))})
    protocol, splits = paper.protocol, find_protocol(paper.protocol).file
    if splits and (folder / splits).is_file():
        protocol = str(ProtocolRef.parse(protocol).at(folder / splits))
    return paper.model_copy(update={"rows": rows, "protocol": protocol})
