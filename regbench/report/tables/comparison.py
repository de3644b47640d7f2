"""Models compared: paired tests on each dataset, and mean ranks over them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from regbench.analysis.cell_score import CellScore
from regbench.analysis.comparison import PairedTest, paired_tests, why_untested
from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.analysis.ranking import Ranking
from regbench.analysis.rulings import obstacle_to
from regbench.report.commands import Commands
from regbench.report.render.records import Record
from regbench.report.table import Entry, Section, Table, Tone
from regbench.report.tables import captions, footnotes
from regbench.report.wording import counted, decimals_of, not_ranked
from regbench.scoring.intervals import Estimate

_TONES: dict[str, Tone] = {"better": "good", "worse": "bad", "undecided": "muted"}


@dataclass(frozen=True)
class Duel:
    """Two models on one dataset."""

    dataset: str
    first: ScoreRow
    second: ScoreRow

    @property
    def scores(self) -> tuple[CellScore, CellScore]:
        return self.first.scores[self.dataset], self.second.scores[self.dataset]

    @property
    def folds(self) -> list[int]:
        first, second = self.scores
        return sorted(first.values.keys() & second.values.keys())

    @property
    def means(self) -> list[float]:
        """Over the shared folds; empty unless both have a figure on some."""
        folds = self.folds
        if not (folds and all(side.has_figure for side in self.scores)):
            return []
        return [sum(side.values[fold] for fold in folds) / len(folds) for side in self.scores]

    @property
    def obstacle(self) -> str | None:
        return why_untested(*self.scores)


@dataclass(frozen=True)
class Comparison:
    matrix: ScoreMatrix
    commands: Commands
    all_pairs: bool = False
    """Otherwise the first model meets each of the others."""

    @cached_property
    def tests(self) -> list[tuple[Duel, PairedTest | None]]:
        rows = self.matrix.rows
        pairs = combinations(rows, 2) if self.all_pairs else ((rows[0], x) for x in rows[1:])
        duels = [
            Duel(dataset, first, second)
            for first, second in pairs
            for dataset in self.matrix.datasets
            if dataset in first.scores and dataset in second.scores
        ]
        tests = iter(paired_tests([duel.scores for duel in duels if not duel.obstacle]))
        return [(duel, None if duel.obstacle else next(tests)) for duel in duels]

    @cached_property
    def ranking(self) -> Ranking | None:
        """None unless every model has a full result on two datasets or more."""
        datasets = self._ranked_datasets
        scores = {
            self._rank_label(row): [row.scores[dataset].loss for dataset in datasets]
            for row in self._ranked_lines
        }
        return Ranking.of(scores) if len(datasets) > 1 else None

    def tables(self) -> list[Table]:
        return [self._tests_table(), *([self._ranks_table(self.ranking)] if self.ranking else [])]

    def records(self) -> list[Record]:
        """One for each paired test."""
        ranks = self.ranking.mean_ranks if self.ranking else {}
        return [
            {
                "dataset": duel.dataset,
                "metric": self.matrix.metric,
                "first": duel.first.label,
                "second": duel.second.label,
                "first_budget": duel.scores[0].budget,
                "second_budget": duel.scores[1].budget,
                "first_source": duel.scores[0].source,
                "second_source": duel.scores[1].source,
                "folds": len(duel.folds),
                "first_mean": duel.means[0] if duel.means else None,
                "second_mean": duel.means[1] if duel.means else None,
                "difference": test and self._gap(test).mean,
                "low": test and self._gap(test).interval[0],
                "high": test and self._gap(test).interval[1],
                "p": test and test.p_value,
                "p_holm": test and test.adjusted,
                "outcome": test.outcome if test else duel.obstacle,
                "first_rank": ranks.get(self._rank_label(duel.first)),
                "second_rank": ranks.get(self._rank_label(duel.second)),
                "folds_won": test and test.won,
            }
            for duel, test in self.tests
        ]

    def _gap(self, test: PairedTest) -> Estimate:
        """A minus B. Where the best value is a target, of their distances from it."""
        if self.matrix.measure.best == "higher":
            return replace(test.gap, mean=-test.gap.mean)
        return test.gap

    @cached_property
    def _ranked_lines(self) -> list[ScoreRow]:
        return [row for row in self.matrix.rows if not self.matrix.sits_out(row)]

    @cached_property
    def _ranked_datasets(self) -> list[str]:
        rows = self._ranked_lines
        return [
            dataset
            for dataset in self.matrix.datasets
            if all(dataset in row.scores and not row.scores[dataset].flaw for row in rows)
        ]

    def _rank_label(self, row: ScoreRow) -> str:
        scores = [each for name, each in row.scores.items() if name in self._ranked_datasets]
        marks = "".join(footnotes.marks(score, self.matrix) for score in scores)
        return row.label + "".join(dict.fromkeys(marks))

    def _tests_table(self) -> Table:
        sections: dict[str, list[list[Entry]]] = {}
        for duel, test in self.tests:
            title = f"A: {duel.first.label}; B: {duel.second.label}"
            sections.setdefault(title, []).append(self._row(duel, test))
        metric = self.matrix.measure
        scope = f"{metric.caption}, fold by fold, over {captions.folds_and_seeds(self.matrix)}"
        opening = f"Paired t tests of {scope}" if self.matrix.protocol.test else f"Test {scope}"
        caption = ". ".join(filter(None, [opening, captions.tuning(self.matrix), metric.direction]))
        gap = (
            "A − B"
            if isinstance(metric.best, str)
            else f"|A − {metric.best}| − |B − {metric.best}|"
        )
        return Table(
            caption,
            header=[
                Entry(x)
                for x in ("Dataset", "A", "B", f"{gap}, 95% interval", "Won", "Holm p", "A is")
            ],
            sections=[Section(title, rows) for title, rows in sections.items()],
            notes=[
                self._method(),
                *self._beside_claims(),
                *footnotes.on_marks(self.matrix, self.commands),
            ],
            name=f"tests {self.matrix.metric}",
        )

    def _method(self) -> str:
        protocol = self.matrix.protocol
        if protocol.test is None:
            return f"{protocol.name} has no paired test: its folds are no sample of one population."
        family = counted(sum(test is not None for _, test in self.tests), "test")
        return (
            f"Intervals and p are those of a {protocol.test}. Only p is adjusted, by Holm's method "
            f"over {family}; the last column takes it at 5%. Won: the folds where A is better."
        )

    def _beside_claims(self) -> Iterator[str]:
        """Where a paper's table may rule otherwise on one of these pairs, and why."""
        tested = [(duel, test) for duel, test in self.tests if test]
        if any(test.outcome != test.outcome_alone for _, test in tested):
            yield (
                "Alone: without the adjustment. A paper's claim to win is ruled on that way, so "
                "its table may say that it holds."
            )
        if any(obstacle_to(*duel.scores) for duel, _ in tested):
            yield "A result that is not run in full is tested here, but decides no paper's claim."

    def _row(self, duel: Duel, test: PairedTest | None) -> list[Entry]:
        name = Entry(self.matrix.datasets[duel.dataset])
        if not duel.means:
            states = [Entry("" if r.has_figure else r.verdict, tone="muted") for r in duel.scores]
            why = "too few folds" if duel.obstacle == "too few folds" else "not tested"
            return [name, *states, Entry(), Entry(), Entry(), Entry(why, tone="muted")]
        decimals = decimals_of(self.matrix.measure, min(duel.means))
        means = [
            Entry(f"{mean:.{decimals}f}", footnotes.marks(score, self.matrix))
            for mean, score in zip(duel.means, duel.scores, strict=True)
        ]
        caveats = footnotes.caveats(duel.scores)
        below = (Entry(caveats, tone="caution"),) if caveats else ()
        if test is None:
            return [
                name,
                *means,
                Entry(below=below),
                Entry(),
                Entry(),
                Entry(str(duel.obstacle), tone="muted"),
            ]
        gap = Entry(self._gap(test).text("interval", decimals), below=below)
        p, outcome = Entry(_p(test.adjusted)), Entry(test.outcome, tone=_TONES[test.outcome])
        if test.outcome_alone != test.outcome:
            p = replace(p, below=(Entry(_p(test.p_value), tone="muted"),))
            outcome = replace(outcome, below=(Entry(f"{test.outcome_alone} alone", tone="muted"),))
        return [name, *means, gap, Entry(f"{test.won}/{test.folds}"), p, outcome]

    def _ranks_table(self, ranking: Ranking) -> Table:
        notes = [f"Nemenyi's critical difference at 5%: {ranking.critical_difference:.2f} ranks."]
        if ranking.p_value is not None:
            notes.insert(
                0, f"Friedman's test that all models rank alike: p {_p(ranking.p_value, '= ')}."
            )
        ranked = self._ranked_datasets
        if others := [label for name, label in self.matrix.datasets.items() if name not in ranked]:
            notes.append(
                f"Left out, for want of a full result of every model: {', '.join(others)}."
            )
        notes += not_ranked(row.label for row in self.matrix.rows if self.matrix.sits_out(row))
        rows = [[model, f"{rank:.2f}"] for model, rank in ranking.mean_ranks.items()]
        caption = f"Mean ranks over {ranking.datasets} datasets. Rank 1 is the best."
        return Table.plain(caption, ["Model", "Mean rank"], rows, notes)


def _p(value: float, equals: str = "") -> str:
    return "< 0.001" if value < 0.001 else f"{equals}{value:.3f}"
