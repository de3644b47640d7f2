"""The mean rank of each row of a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.report.table import Entry
from regbench.report.tables import footnotes
from regbench.report.wording import counted, not_ranked


@dataclass(frozen=True)
class Standings:
    """Every ranked row is ranked on the same datasets, so none gains by missing a hard one."""

    matrix: ScoreMatrix

    @cached_property
    def mean_ranks(self) -> dict[int, float]:
        """By the row's position in the sheet. Ties share their ranks."""
        from scipy.stats import rankdata  # Takes a second, which other tables must not pay.

        if len(self._entered) < 2 or not self._datasets:
            return {}
        losses = [
            [row.scores[name].loss for name in self._datasets] for row in self._entered.values()
        ]
        means = rankdata(losses, axis=0).mean(axis=1).tolist()
        return dict(zip(self._entered, means, strict=True))

    def entry(self, position: int) -> Entry:
        if position not in self.mean_ranks:
            return Entry("–", tone="muted")
        scores = self.matrix.rows[position].scores
        reduced = any(scores[name].reduced for name in self._datasets)
        return Entry(f"{self.mean_ranks[position]:.2f}", footnotes.REDUCED if reduced else "")

    @property
    def note(self) -> str:
        if not self.mean_ranks:
            return "No ranks: they take two rows or more, all with full results on one dataset."
        text = f"Rank: the mean over {counted(len(self._datasets), 'dataset')}; 1 is the best."
        left_out = [x for name, x in self.matrix.datasets.items() if name not in self._datasets]
        unranked = [x for n, x in enumerate(self.matrix.rows) if n not in self._entered]
        left_out += [x.label for x in unranked if not self.matrix.sits_out(x)]
        if left_out:
            text += f" Left out, for want of full results: {'; '.join(left_out)}."
        return " ".join([text, *not_ranked(x.label for x in unranked if self.matrix.sits_out(x))])

    @cached_property
    def _entered(self) -> dict[int, ScoreRow]:
        """A row with no full result at all would leave no dataset to rank the others on."""
        rows = ((n, x) for n, x in enumerate(self.matrix.rows) if not self.matrix.sits_out(x))
        return {n: row for n, row in rows if any(_full(row, name) for name in row.scores)}

    @cached_property
    def _datasets(self) -> list[str]:
        rows = self._entered.values()
        return [name for name in self.matrix.datasets if all(_full(row, name) for row in rows)]


def best_first(matrices: Sequence[ScoreMatrix]) -> list[ScoreMatrix]:
    """Sheets with the same rows, sorted within each group by the first sheet's mean ranks."""
    ranks, rows, groups = (
        Standings(matrices[0]).mean_ranks,
        matrices[0].rows,
        list(matrices[0].groups),
    )
    order = sorted(range(len(rows)), key=lambda n: (groups.index(rows[n].group), ranks.get(n, inf)))
    return [replace(matrix, rows=[matrix.rows[n] for n in order]) for matrix in matrices]


def _full(row: ScoreRow, dataset: str) -> bool:
    return dataset in row.scores and not row.scores[dataset].flaw
