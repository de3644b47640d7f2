"""Builds the score matrices that a request selects."""

from collections.abc import Sequence
from dataclasses import replace

from regbench.analysis.cell_score import CellScore, under_seeds
from regbench.analysis.claims import ruled_claims
from regbench.analysis.matrix import ScoreMatrix, ScoreRow, on_like_data
from regbench.core.errors import UsageError
from regbench.models.specs import registered
from regbench.papers.methods import published_rows
from regbench.papers.paper import Paper
from regbench.papers.published import published, quantity
from regbench.papers.quoted import quoted_rows
from regbench.papers.schema import Style
from regbench.protocols import find_protocol
from regbench.request.names import RequestedModel
from regbench.request.stored_defaults import all_variants
from regbench.request.stored_request import StoredRequest


def score_matrices(request: StoredRequest) -> list[ScoreMatrix]:
    """Build a paper's tables (by default its main one), or one for each protocol and metric."""
    if not request.paper:
        named = request.stored_models()
        return [
            plain_matrix(request, [row for each in models for row in _outputs(each)], metric)
            for models in ([named] if named else all_variants(request))
            for metric in request.metrics or ["rmse"]
        ]
    paper, added = request.paper, request.added_models()
    tables = paper.table_ids(request.tables or [paper.main_table])
    matrices = [
        _paper_matrix(request, table, metric, added)
        for table, metric in _tables_and_metrics(paper, tables, request.metrics)
    ]
    if not (matrices := [matrix for matrix in matrices if matrix.rows]):
        raise UsageError(f"No cell of {paper.name} has that table, dataset and model.")
    return matrices


def plain_matrix(
    request: StoredRequest, models: Sequence[RequestedModel], metric: str
) -> ScoreMatrix:
    """Build a matrix of any models on any datasets, all under one protocol."""
    cells = [cell for model in models for cell in model.cells.values()]
    datasets = {name: name for model in models for name in model.cells}
    rows = on_like_data([_row(request, each, metric, each.group or "") for each in models])
    style = Style(spread="se")
    return ScoreMatrix("", find_protocol(cells[0].protocol), metric, style, datasets, rows)


def paper_score(
    request: StoredRequest, table: str, row: str, dataset: str, metric: str
) -> CellScore:
    """Return one cell of a paper's table, with its published figure."""
    paper = request.the_paper
    lookups = under_seeds(request.results, request.paper_cell(row, dataset), request.seeds)
    figure = published(paper, table, row, dataset, metric)
    return CellScore(lookups, metric, paper.rows[row].output, figure, paper_row=row)


def _tables_and_metrics(
    paper: Paper, tables: Sequence[str], metrics: Sequence[str]
) -> list[tuple[str, str]]:
    """Pair tables with metrics. Among tables of the same cells, a metric takes only its own."""
    if not metrics:
        return [(table, paper.tables[table].metric) for table in tables]
    alike: dict[object, list[str]] = {}
    for table in tables:
        cells = frozenset((row, dataset) for _, row, dataset in paper.places([table], [], []))
        alike.setdefault(cells, []).append(table)
    pairs = []
    for group in alike.values():
        for metric in metrics:
            own = [x for x in group if quantity(paper.tables[x].metric) == quantity(metric)]
            pairs += [(table, metric) for table in own or group[:1]]
    return pairs


def _paper_matrix(
    request: StoredRequest, table: str, metric: str, added: Sequence[RequestedModel]
) -> ScoreMatrix:
    paper, datasets = request.the_paper, request.datasets
    layout = paper.tables[table]
    scores: dict[str, dict[str, CellScore]] = {}
    for _, row, dataset in paper.places([table], datasets, request.rows):
        scores.setdefault(row, {})[dataset] = paper_score(request, table, row, dataset, metric)
    rows = [
        ScoreRow(paper.row_label(row, table), group, scores[row], row, paper.rows[row].added)
        for group, members in layout.groups.items()
        for row in members
        if row in scores
    ]
    shown = [name for name in paper.datasets_of(table) if not datasets or name in datasets]
    if rows:
        groups = list(layout.groups)
        rows += [_row(request, each.on(shown), metric, _group(each, groups)) for each in added]
    rows = on_like_data(rows)
    labels = {name: paper.dataset_label(name) for name in shown}
    claims, title = [], f"{paper.name}, the rows of Table {table}"
    if quantity(metric) == quantity(layout.metric):
        claims = ruled_claims(paper, table, {x.paper_row: x.scores for x in rows if x.paper_row})
        title = f"{paper.name}, Table {table}: {layout.title}"
    protocols = {paper.protocol_on(name) for name in shown}
    protocol = find_protocol(protocols.pop() if len(protocols) == 1 else paper.protocol)
    matrix = ScoreMatrix(title, protocol, metric, layout, labels, rows, paper, table, claims)
    if request.rows:
        return matrix
    quoted = quoted_rows(paper, metric, shown)
    return replace(matrix, quoted=quoted, published=published_rows(paper, metric))


def _row(request: StoredRequest, model: RequestedModel, metric: str, group: str) -> ScoreRow:
    scores = {
        name: CellScore(under_seeds(request.results, cell, request.seeds), metric, model.output)
        for name, cell in model.cells.items()
    }
    return ScoreRow(model.label, group, scores)


def _group(model: RequestedModel, groups: Sequence[str]) -> str:
    """Match the model's group to one of the table's, in any letter case, or start a new one."""
    if model.group is None:
        return "" if "" in groups else "Added"
    return next((g for g in groups if g.casefold() == model.group.casefold()), model.group)


def _outputs(model: RequestedModel) -> list[RequestedModel]:
    """Give each output of the model a row, unless the request names one."""
    spec = registered().get(model.model)
    if model.output or spec is None or len(spec.outputs) == 1:
        return [model]
    return [replace(model, given_label=f"{model.label}, {x}", output=x) for x in spec.outputs]
