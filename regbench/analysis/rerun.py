"""A paper, read against a results directory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from regbench.analysis.cell_score import CellScore, under_seeds
from regbench.analysis.claims import ruled_claims
from regbench.analysis.matrix import Entrant, ScoreMatrix, ScoreRow, on_like_data
from regbench.core.cell import Cell
from regbench.core.choices import Budget
from regbench.papers.paper import Paper
from regbench.papers.published import published, quantity
from regbench.papers.quoted import quoted_lines
from regbench.protocols import find_protocol
from regbench.results.lookup import Lookup, Results


@dataclass(frozen=True)
class Rerun:
    paper: Paper
    results: Results
    budget: Budget = "lean"
    seeds: Sequence[int] = (0,)
    search: str | None = None
    """Instead of the paper's own."""

    def cell(self, row: str, dataset: str) -> Cell:
        """Under the first seed."""
        cell = self.paper.cell(row, dataset)
        search = self.search or cell.search
        cell = replace(cell, budget=self.budget, seed=self.seeds[0], search=search)
        return self.results.scope.admit(cell)

    def find(self, row: str, dataset: str) -> Lookup:
        return self.results.find(self.cell(row, dataset))

    def entrant(self, row: str, datasets: Sequence[str]) -> Entrant:
        """One of the paper's rows, for use outside its tables."""
        entry = self.paper.rows[row]
        cells = {name: self.cell(row, name) for name in datasets if name not in entry.without}
        return Entrant(row, cells, entry.output, seeds=self.seeds)

    def score(self, table: str, row: str, dataset: str, metric: str) -> CellScore:
        lookups = under_seeds(self.results, self.cell(row, dataset), self.seeds)
        figure = published(self.paper, table, row, dataset, metric)
        return CellScore(lookups, metric, self.paper.rows[row].output, figure, paper_row=row)

    def matrix(
        self,
        table: str,
        metric: str | None = None,
        datasets: Sequence[str] = (),
        models: Sequence[str] = (),
        entrants: Sequence[Entrant] = (),
    ) -> ScoreMatrix:
        """One table, narrowed to `datasets` and `models`, with the user's rows added."""
        paper, layout = self.paper, self.paper.tables[table]
        metric = metric or layout.metric
        scores: dict[str, dict[str, CellScore]] = {}
        for _, row, dataset in paper.places([table], datasets, models):
            scores.setdefault(row, {})[dataset] = self.score(table, row, dataset, metric)
        rows = [
            ScoreRow(paper.row_label(row, table), group, scores[row], row, paper.rows[row].added)
            for group, rows in layout.groups.items()
            for row in rows
            if row in scores
        ]
        shown = [name for name in paper.datasets_of(table) if not datasets or name in datasets]
        for entrant in entrants if rows else []:
            group = _group(entrant, list(layout.groups))
            rows.append(entrant.on(shown).row(self.results, metric, group))
        rows = on_like_data(rows)
        labels = {name: paper.dataset_label(name) for name in shown}
        claims = []
        if quantity(metric) == quantity(layout.metric):
            own = {row.paper_row: row.scores for row in rows if row.paper_row}
            claims = ruled_claims(paper, table, own)
        title = f"{paper.name}, Table {table}: {layout.title}"
        protocols = {paper.protocol_on(name) for name in shown}
        protocol = find_protocol(protocols.pop() if len(protocols) == 1 else paper.protocol)
        quoted = [] if models else quoted_lines(paper, metric, shown)
        return ScoreMatrix(
            title, protocol, metric, layout, labels, rows, paper, table, claims, quoted
        )


def _group(entrant: Entrant, groups: Sequence[str]) -> str:
    """One of the table's groups, in any letter case, or else a new one."""
    if entrant.group is None:
        return "" if "" in groups else "Added"
    return next((g for g in groups if g.casefold() == entrant.group.casefold()), entrant.group)
