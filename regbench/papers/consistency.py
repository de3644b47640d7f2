"""Mistakes that span the parts of a paper's file, each with its place."""

from collections.abc import Collection, Iterable, Iterator

from pydantic import ValidationError
from pydantic_core import InitErrorDetails

from regbench.core.errors import unknown
from regbench.models.external import is_external
from regbench.models.specs import registered
from regbench.papers.paper import Paper
from regbench.papers.published import quantity

Keys = tuple[str | int, ...]
Mistakes = Iterator[tuple[Keys, str]]


def consistent(paper: Paper) -> Paper:
    """Refuse an inconsistent paper. As a pydantic validator, it lets the error name the line."""
    for check in (_datasets, _rows, _tables, _notes, _claims, _leaderboard):
        raise_first(check(paper))
    return paper


def runnable(paper: Paper) -> Paper:
    """Check the models of a user's paper. Shipped papers skip this, as it reads every spec."""
    raise_first(_models(paper))
    return paper


def raise_first(mistakes: Mistakes) -> None:
    for keys, problem in mistakes:
        context = {"error": ValueError(problem)}
        details = InitErrorDetails(type="value_error", loc=keys, input=None, ctx=context)
        raise ValidationError.from_exception_data("Paper", [details])


def _unknown(keys: Keys, kind: str, names: Iterable[str], known: Collection[str]) -> Mistakes:
    return ((keys, str(unknown(kind, name, known))) for name in names if name not in known)


def _repeated(keys: Keys, names: list[str]) -> Mistakes:
    return ((keys, f"{name!r} is listed twice") for name in names if names.count(name) > 1)


def _datasets(paper: Paper) -> Mistakes:
    for name, entry in paper.datasets.items():
        if entry.protocol and not all(
            x.startswith("holdout") for x in (entry.protocol, paper.protocol)
        ):
            yield ("datasets", name, "protocol"), "only holdout may be cut short, as holdout:5"


def _rows(paper: Paper) -> Mistakes:
    for name, origin in paper.origins.items():
        yield from _unknown(("origins", name), "dataset", origin.except_on, paper.datasets)
    for name, row in paper.rows.items():
        for key in ("per_dataset", "without"):
            yield from _unknown(("rows", name, key), "dataset", getattr(row, key), paper.datasets)


def _leaderboard(paper: Paper) -> Mistakes:
    methods = paper.leaderboard.methods if paper.leaderboard else {}
    yield from _repeated(("leaderboard",), [each.rerun for each in methods.values() if each.rerun])
    for label, method in methods.items():
        place, reruns = ("leaderboard", "methods", label), [method.rerun] if method.rerun else []
        yield from _unknown((*place, "rerun"), "row", reruns, paper.rows)
        for key in method.model_fields_set & {"scores", "seconds"}:
            if (count := len(getattr(method, key))) != len(paper.datasets):
                counts = f"{count} figures for {len(paper.datasets)} datasets"
                yield (*place, key), f"{counts}; write null where nothing is published"


def _models(paper: Paper) -> Mistakes:
    for label, method in paper.leaderboard.methods.items() if paper.leaderboard else ():
        named = [method.model] if method.model else []
        yield from _unknown(("leaderboard", "methods", label), "model", named, registered())
    for name, row in paper.rows.items():
        if is_external(model := paper.model_of(name)):
            continue
        yield from _unknown(("rows", name), "model", [model], registered())
        spec = registered()[model]
        outputs = [row.output] if row.output else []
        yield from _unknown(("rows", name, "output"), "output", outputs, spec.outputs)
        for tuning in (row, *row.per_dataset.values()):
            settings = [*tuning.settings, *tuning.grid]
            yield from _unknown(("rows", name), f"setting of {model}", settings, spec.defaults)


def _tables(paper: Paper) -> Mistakes:
    only_quoted = [row for row in paper.origins if row not in paper.rows]
    for name, table in paper.tables.items():
        place, datasets = ("tables", name), paper.datasets_of(name)
        yield from _unknown((*place, "datasets"), "dataset", datasets, paper.datasets)
        yield from _repeated((*place, "datasets"), datasets)
        for group, rows in table.groups.items():
            keys = (*place, "groups", group) if group else (*place, "rows")
            yield from _unknown(keys, "row", rows, paper.rows)
        yield from _repeated(place, table.rows)
        yield from _unknown((*place, "labels"), "row of this table", table.labels, table.rows)
        for row, figures in table.published.items():
            keys = (*place, "published", row)
            if paper.protocol == "task":
                yield keys, "figures cannot be judged under `task`, whose folds vary in number"
            yield from _unknown(keys, "row of this table", [row], [*table.rows, *only_quoted])
            if len(figures) != len(datasets):
                counts = f"{len(figures)} figures for {len(datasets)} datasets"
                yield keys, f"{counts}; write null where nothing is printed"


def _notes(paper: Paper) -> Mistakes:
    for number, note in enumerate(paper.notes):
        place = ("notes", number)
        yield from _unknown((*place, "rows"), "row", note.rows, paper.rows)
        yield from _unknown((*place, "datasets"), "dataset", note.datasets, paper.datasets)
        yield from _unknown((*place, "tables"), "table", note.tables, paper.tables)
        covered = [cell for cell in paper.places() if note.covers(*cell) and paper.printed(*cell)]
        if not covered:
            yield place, "the note selects no published figure"
        if note.figure and len({(row, dataset) for _, row, dataset in covered}) > 1:
            yield place, "a corrected `figure` must be for one row and one dataset"
        if note.figure and len({quantity(paper.tables[t].metric) for t, *_ in covered}) > 1:
            yield place, "a corrected `figure` must be for one metric; narrow it with `tables`"
        for table, _, dataset in covered if note.unit else []:
            if paper.tables[table].metric not in ("nll", "nll_z"):
                yield place, f"table {table} is not of NLL; narrow the note with `tables`"
            if paper.datasets[dataset].log_scale is None:
                yield place, f"converting units needs the `log_scale` of {dataset}"


def _claims(paper: Paper) -> Mistakes:
    for number, claim in enumerate(paper.claims):
        place = ("claims", number)
        yield from _unknown((*place, "table"), "table", [claim.table], paper.tables)
        rows, datasets = paper.tables[claim.table].rows, paper.datasets_of(claim.table)
        yield from _unknown((*place, "row"), "row of that table", [claim.row], rows)
        yield from _unknown((*place, claim.relation), "row of that table", claim.rivals, rows)
        yield from _repeated((*place, claim.relation), [claim.row, *claim.rivals])
        for key in ("datasets", "grows_with"):
            yield from _unknown(
                (*place, key), "dataset of that table", getattr(claim, key), datasets
            )
        claimed = paper.datasets_claimed(claim)
        largest = [claim.largest_on] if claim.largest_on else []
        yield from _unknown((*place, "largest_on"), "dataset of the claim", largest, claimed)
        if claim.gain_over and len(claimed) < 2:
            yield place, "a claim on gains needs two datasets or more"
        if claim.at_least and claim.at_least > len(claimed):
            yield (*place, "at_least"), f"the claim has only {len(claimed)} datasets"
