"""Paired tests and ranks between stored results."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from regbench.analysis.build import plain_matrix
from regbench.analysis.matrix import ScoreMatrix
from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.papers.methods import published_rows
from regbench.report.commands import Commands
from regbench.report.render.in_format import in_format
from regbench.report.tables.comparison import Comparison
from regbench.request.names import RequestedModel
from regbench.request.options.commands import CompareOptions
from regbench.request.stored_defaults import all_variants, datasets_tried
from regbench.request.stored_request import StoredRequest


@takes(CompareOptions)
def compare(options: CompareOptions) -> str | Any:
    """Return the text that `regbench compare` prints, or with `format="frame"` a DataFrame."""
    request = StoredRequest(options)
    if len(request.metrics) > 1:
        raise UsageError("Compare one --metric at a time.")
    if request.paper:
        matrix = _in_paper(request)
    else:
        matrix = _matrix(request, _named(request) if request.named else _stored(request), "rmse")
    build = Comparison if request.named else Comparison.of_best
    comparison = build(matrix, Commands.of(options), options.all_pairs)
    if options.diagram:
        _draw(comparison, Path(options.diagram), request.labels)
    return in_format(options, comparison.tables, comparison.records)


def _matrix(request: StoredRequest, models: list[RequestedModel], metric: str) -> ScoreMatrix:
    """Build the models' matrix, by this metric unless the request names one."""
    if len({model.label for model in models}) < len(models):
        raise UsageError("Two of the models have the same name. Give each a --label of its own.")
    return plain_matrix(request, models, request.metrics[0] if request.metrics else metric)


def _stored(request: StoredRequest) -> list[RequestedModel]:
    """List every stored model, under the protocol that has the most of them."""
    by_protocol = {next(iter(x[0].cells.values())).protocol: x for x in all_variants(request)}
    chosen = max(by_protocol, key=lambda protocol: len(by_protocol[protocol]))
    if len(by_protocol[chosen]) < 2:
        raise UsageError(
            f"It takes two models to compare, and only {by_protocol[chosen][0].label} has results "
            f"under {chosen}. Run another, or name a shipped one beside it with --model."
        )
    if others := ", ".join(name for name in by_protocol if name != chosen):
        note(f"Reading {chosen}. For the results under {others}, give --protocol.")
    return request.labelled(by_protocol[chosen], "--model")


def _named(request: StoredRequest) -> list[RequestedModel]:
    """Place the named models, by default on the datasets where the first meets another."""
    if len(request.models) < 2:
        raise UsageError("Name two models or more with --model, or one and a --paper to meet.")
    models = request.stored_models()
    first, *others = (datasets_tried(request.results, each) for each in models)
    shared = first & set().union(*others)
    return [each.on(shared) for each in models] if shared and not request.datasets else models


def _in_paper(request: StoredRequest) -> ScoreMatrix:
    """Place the models on a paper's table. One alone meets all its rows and published methods."""
    paper = request.the_paper
    table = paper.table_ids(request.tables)[0]
    datasets = list(dict.fromkeys(name for *_, name in paper.places([table], request.datasets)))
    if not (request.named and datasets):
        raise UsageError(f"Name a --model, and only datasets of Table {table}, to compare.")
    rows = [
        name if isinstance(name, str) and name in paper.rows else None for name in request.named
    ]
    outsiders = request.parsed(
        [name for name, row in zip(request.named, rows, strict=True) if not row]
    )
    if len(outsiders) < rows.count(None):
        raise UsageError("A model is named twice. With --paper, name an output by the paper's row.")
    placed = iter(request.beside_paper(outsiders))
    models = [request.paper_model(row, datasets) if row else next(placed) for row in rows]
    named = request.labelled([each.on(datasets) for each in models], "--model")
    if len(named) > 1:
        return _matrix(request, named, paper.tables[table].metric)
    rivals = [row for row in paper.tables[table].rows if row not in rows]
    named += [request.paper_model(row, datasets) for row in rivals]
    matrix = _matrix(request, named, paper.tables[table].metric)
    known = [replace(x, paper_row=row) for x, row in zip(matrix.rows, rows + rivals, strict=True)]
    return replace(matrix, rows=known, published=published_rows(paper, matrix.metric))


def _draw(comparison: Comparison, path: Path, labels: list[str]) -> None:
    from regbench.report.figures.plot_data import PlotData
    from regbench.report.figures.ranks import ranks
    from regbench.report.figures.style import save

    if comparison.ranking is None:
        raise UsageError("A diagram needs full results of every model on two datasets or more.")
    drawing = ranks(PlotData.of(comparison.matrix, labels))
    save(drawing.figure, path)
    for remark in drawing.data.left_out:
        note(remark)
