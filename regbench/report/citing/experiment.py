"""Gathers the selected results under one protocol, and says what there is to cite for them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from regbench.analysis.cell_score import CellScore
from regbench.analysis.leaderboard import DATASETS_FOR_ELO
from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.analysis.ranking import Ranking
from regbench.data.openml.names import task_number
from regbench.models.specs import registered
from regbench.protocols import Protocol
from regbench.report.citing.references import references_for
from regbench.report.names import distinct_names
from regbench.report.table import printable


@dataclass(frozen=True)
class Experiment:
    matrices: Sequence[ScoreMatrix]
    """The matrices, which share a protocol. Each is for one metric or one of a paper's tables."""
    own_labels: Collection[str] = ()

    @property
    def protocol(self) -> Protocol:
        return self.matrices[0].protocol

    @cached_property
    def rows(self) -> list[ScoreRow]:
        """One row for each model, under its printed name. Scores with a figure are preferred."""
        merged: dict[tuple[str, ...], ScoreRow] = {}
        for row in (row for matrix in self.matrices for row in matrix.rows if row.scores):
            earlier = merged.setdefault(_identity(row), row)
            kept = {name: each for name, each in earlier.scores.items() if each.has_figure}
            merged[_identity(row)] = replace(
                earlier, scores={**earlier.scores, **row.scores, **kept}
            )
        names = distinct_names(list(merged.values()), self.own_labels)
        return [replace(row, label=name) for row, name in zip(merged.values(), names, strict=True)]

    @cached_property
    def datasets(self) -> dict[str, str]:
        """The label of each selected dataset."""
        return {n: printable(x) for matrix in self.matrices for n, x in matrix.datasets.items()}

    @cached_property
    def evaluated(self) -> list[ScoreRow]:
        """The rows with only those scores that have a figure. A row with none is left out."""
        rows = [
            replace(row, scores={name: x for name, x in row.scores.items() if x.has_figure})
            for row in self.rows
        ]
        return [row for row in rows if row.scores]

    @cached_property
    def statistics(self) -> list[str]:
        """The subjects of the tests and ratings that these results allow."""
        subjects = []
        datasets = [name for row in self.evaluated for name in row.scores]
        if self.protocol.test and len(set(datasets)) < len(datasets):
            subjects += [f"test:{_kind(self.protocol)}", "statistic:holm"]
        rankings = map(Ranking.of, self.matrices)
        ranked = max((len(each.datasets) for each in rankings if each.losses), default=0)
        if ranked > 1:
            subjects.append("statistic:ranks")
        if ranked >= DATASETS_FOR_ELO:
            subjects.append("statistic:elo")
        return subjects

    @property
    def splits_subject(self) -> str:
        return f"splits:{_kind(self.protocol)}"

    def dataset_subject(self, dataset: str) -> str:
        scores = [row.scores[dataset] for row in self.rows if dataset in row.scores]
        stored = scores[0].cell.dataset if scores else dataset
        if any(score.lookup.origin.catalogue for score in scores):
            return f"own dataset:{stored}"  # It has no reference, even if a shipped namesake has.
        return "dataset:openml" if task_number(stored) else f"dataset:{stored}"

    def subjects(self) -> Iterator[str]:
        """Yield all that is to be cited, whether or not it has been run yet."""
        if paper := self.matrices[0].paper:
            yield f"paper:{paper.name}"
        yield from map(self.dataset_subject, self.datasets)
        yield from map(model_subject, self.rows)
        yield self.splits_subject
        yield from self.statistics

    def uncited(self) -> list[str]:
        """Name the datasets and the user's models for which no reference is known."""
        datasets = [
            label
            for name, label in self.datasets.items()
            if not references_for(self.dataset_subject(name))
        ]
        return datasets + [x.label for x in self.rows if _first(x).cell.model not in registered()]


def experiments(matrices: Sequence[ScoreMatrix], own_labels: Collection[str]) -> list[Experiment]:
    """Gather matrices by their protocol."""
    gathered: dict[str, list[ScoreMatrix]] = {}
    for matrix in matrices:
        gathered.setdefault(matrix.protocol.name, []).append(matrix)
    return [Experiment(each, own_labels) for each in gathered.values()]


def model_subject(row: ScoreRow) -> str:
    return f"model:{_first(row).cell.model}"


def _first(row: ScoreRow) -> CellScore:
    return next(iter(row.scores.values()))


def _identity(row: ScoreRow) -> tuple[str, ...]:
    """Return what a row keeps from table to table. Two rows may share a label."""
    return (row.paper_row,) if row.paper_row else (row.label, _first(row).cell.tuned_variant)


def _kind(protocol: Protocol) -> str:
    return protocol.name.partition(":")[0]
