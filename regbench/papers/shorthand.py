"""What a user's paper may write briefly: a shipped paper's row, and `Model(setting=value)`."""

from collections.abc import Callable, Collection
from typing import Any

from regbench.core.errors import unknown
from regbench.core.syntax import parse_variant
from regbench.papers.consistency import Mistakes, raise_first
from regbench.papers.paper import Paper
from regbench.papers.schema import Row, Tuning


def spelled_out(paper: Paper, shipped: Collection[str], load: Callable[[str], Paper]) -> Paper:
    raise_first(_mistakes(paper, shipped, load))
    rows = {}
    for name, row in paper.rows.items():
        model, settings = parse_variant(row.model)
        row = row.model_copy(update={"model": model, "settings": settings | row.settings})
        if row.paper:
            row = _borrowed(row, load(row.paper), row.row or name, paper.datasets)
        rows[name] = row
    return paper.model_copy(update={"rows": rows})


def _mistakes(paper: Paper, shipped: Collection[str], load: Callable[[str], Paper]) -> Mistakes:
    for name, row in paper.rows.items():
        if row.paper is None:
            if row.row:
                yield ("rows", name, "row"), "say which shipped `paper` the row is from"
        elif row.paper not in shipped:
            yield ("rows", name, "paper"), str(unknown("shipped paper", row.paper, shipped))
        elif row.model:
            yield ("rows", name, "model"), "a row from another `paper` has that row's model"
        elif (wanted := row.row or name) not in (rows := load(row.paper).rows):
            yield ("rows", name), str(unknown(f"row of {row.paper}", wanted, rows))


def _borrowed(own: Row, source: Paper, name: str, datasets: Collection[str]) -> Row:
    """The source's row, under whatever the user's own says."""
    theirs, per_dataset = source.rows[name], {}
    for dataset in dict.fromkeys([*datasets, *own.per_dataset]):
        tuning = theirs.per_dataset.get(dataset, Tuning()).over(theirs)
        per_dataset[dataset] = own.per_dataset.get(dataset, Tuning()).over(own.over(tuning))
    update: dict[str, Any] = {
        "model": source.model_of(name),
        "label": own.label or theirs.label,
        "output": own.output or theirs.output,
        "per_dataset": per_dataset,
        "without": [*own.without, *(each for each in theirs.without if each in datasets)],
    }
    return own.model_copy(update=update)
