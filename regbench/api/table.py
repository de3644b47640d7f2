"""Tables of stored scores."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from regbench.analysis.build import score_matrices
from regbench.analysis.matrix import ScoreMatrix
from regbench.analysis.ranking import best_first
from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.report.commands import Commands
from regbench.report.render.in_format import in_format
from regbench.report.table import Table, printable
from regbench.report.tables.combined import combinable, combined
from regbench.report.tables.form import Form
from regbench.report.tables.named_row import baseline_rows
from regbench.report.tables.scores import ScoreTable
from regbench.report.widths import in_inches
from regbench.request.options.commands import ReportOptions, TableOptions
from regbench.request.stored_request import StoredRequest


@takes(TableOptions)
def table(options: TableOptions) -> str | Any:
    """Return the text that `regbench table` prints, or with `format="frame"` a DataFrame."""
    _check_bare(options)
    request = StoredRequest(options)
    tables = _in_parts(request, options)
    return in_format(
        options,
        lambda: _finished(tables, request, options),
        lambda: [record for parts in tables for part in parts for record in part.records()],
        bare=options.bare,
        inches=in_inches(options.width),
    )


def score_tables(options: ReportOptions, published: bool = True) -> list[ScoreTable]:
    request, form = StoredRequest(options), Form(options.interval == "corrected")
    return [
        ScoreTable(matrix, Commands.of(options), published, form, own_labels=request.labels)
        for matrix in score_matrices(request)
    ]


def _check_bare(options: TableOptions) -> None:
    if options.bare and (options.standalone or options.caption):
        raise UsageError("--bare writes only the tabular; leave --standalone and --caption out.")
    if options.bare and options.format not in ("terminal", "latex"):
        raise UsageError("--bare gives LaTeX's tabular; leave --format out.")


def _in_parts(request: StoredRequest, options: TableOptions) -> list[list[ScoreTable]]:
    """Return each table as one part for each of its metrics."""
    form = Form(options.interval == "corrected", options.spread, options.digits, options.transpose)
    matrices = [x for fraction in request.fractions for x in score_matrices(request.at(fraction))]
    tables = combinable(matrices) if options.combine else [[matrix] for matrix in matrices]
    if options.rank:
        tables = list(map(best_first, tables))
    baselines: list[int | None] = [None] * len(tables)
    if options.versus is not None:
        baselines = baseline_rows(request, [together[0] for together in tables], options.versus)
        for (matrix, *_), baseline in zip(tables, baselines, strict=True):
            if baseline is None:
                where = f"Table {matrix.table}" if matrix.table else matrix.protocol.name
                note(f"{where} has no row {options.versus}, so none of its cells is tested.")
    return [
        [
            ScoreTable(
                matrix,
                Commands.of(options),
                options.published,
                form,
                evidence=options.evidence,
                ranked=options.rank,
                versus=baseline,
                own_labels=request.labels,
                together=together,
            )
            for matrix in together
        ]
        for together, baseline in zip(tables, baselines, strict=True)
    ]


def _finished(
    tables: Sequence[Sequence[ScoreTable]], request: StoredRequest, options: TableOptions
) -> list[Table]:
    """Build the tables. The remarks that have no place in them go to standard error."""
    finished, asides = [], []
    for parts in tables:
        each = combined(parts) if options.combine else parts[0].table()
        if options.caption:
            each = replace(each, caption=options.caption, description=each.caption)
        if options.raw_labels:
            given = [*request.labels, *request.groups, options.caption or ""]
            each = replace(each, raw=[*given, *_papers_labels(parts[0].matrix)])
        if options.bare:
            asides += [each.caption, *each.footer]
        asides += parts[0].housekeeping()
        finished.append(each)
    for aside in dict.fromkeys(asides):
        note(printable(aside))
    return finished


def _papers_labels(matrix: ScoreMatrix) -> list[str]:
    """List the labels that a paper's file spells out. An id or a path is text."""
    rows = [row for row in matrix.rows if row.paper_row]
    labels = [row.label for row in rows if row.label != row.paper_row]
    datasets = [label for name, label in matrix.datasets.items() if label != name]
    return [*labels, *datasets, *(row.group for row in rows)]
