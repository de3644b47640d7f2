"""Models compared: paired tests on each dataset, and mean ranks over them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from regbench.analysis.comparison import PairedComparison, with_holm
from regbench.analysis.matrix import ScoreMatrix
from regbench.analysis.ranking import Ranking, best_first
from regbench.analysis.rulings import obstacle_to
from regbench.report.commands import Commands
from regbench.report.render.records import Record
from regbench.report.table import Entry, Section, Table, Tone
from regbench.report.tables import captions, footnotes
from regbench.report.tables.precision import parting
from regbench.report.wording import (
    PUBLISHED,
    counted,
    decimals_of,
    left_out_of_ranks,
    published_in_ranks,
    why_no_test,
)
from regbench.scoring.intervals import Estimate

_TONES: dict[str, Tone] = {"better": "good", "worse": "bad", "undecided": "muted"}


Pair = tuple[str, int, int]
"""A dataset, and the positions of two rows."""


@dataclass(frozen=True)
class Comparison:
    matrix: ScoreMatrix
    commands: Commands
    all_pairs: bool = False
    """Whether every pair is tested. Otherwise the first model is tested against each other."""
    first_is_best: bool = False
    """Whether the first model was chosen by its scores. p is then adjusted over every pair."""

    @classmethod
    def of_best(
        cls, matrix: ScoreMatrix, commands: Commands, all_pairs: bool = False
    ) -> "Comparison":
        """Set the model of the best mean rank against the others."""
        (ordered,) = best_first([matrix])
        return cls(ordered, commands, all_pairs, first_is_best=True)

    @cached_property
    def tests(self) -> dict[Pair, PairedComparison]:
        """The tests that are shown."""
        return {pair: x for pair, x in self._family.items() if self.all_pairs or pair[1] == 0}

    @cached_property
    def _family(self) -> dict[Pair, PairedComparison]:
        """The tests over which p is adjusted."""
        rows = self.matrix.rows
        pairs = [
            (dataset, first, second)
            for first, second in combinations(range(len(rows)), 2)
            for dataset in self.matrix.datasets
            if self.all_pairs or self.first_is_best or first == 0
            if dataset in rows[first].scores and dataset in rows[second].scores
        ]
        family = [PairedComparison(rows[a].scores[x], rows[b].scores[x]) for x, a, b in pairs]
        return dict(zip(pairs, with_holm(family), strict=True))

    @cached_property
    def ranking(self) -> Ranking | None:
        """The ranking, if two models or more are ranked on two datasets or more."""
        ranking = Ranking.of(self.matrix)
        return ranking if ranking.mean_ranks and len(ranking.datasets) > 1 else None

    def tables(self) -> list[Table]:
        return [self.tests_table(), *([self._ranks_table(self.ranking)] if self.ranking else [])]

    def records(self) -> list[Record]:
        """Return a record for each paired test."""
        ranks = self.ranking.mean_ranks if self.ranking else {}
        records: list[Record] = []
        for (dataset, first, second), pair in self.tests.items():
            gap = None if pair.why_untested else self._gap(pair)
            record = {
                "dataset": dataset,
                "metric": self.matrix.metric,
                "first": self.matrix.rows[first].label,
                "second": self.matrix.rows[second].label,
                "first_budget": pair.first.budget,
                "second_budget": pair.second.budget,
                "first_source": pair.first.source,
                "second_source": pair.second.source,
                "folds": len(pair.folds),
                "first_mean": pair.means[0] if pair.means else None,
                "second_mean": pair.means[1] if pair.means else None,
                "difference": gap and gap.mean,
                "low": gap and gap.interval[0],
                "high": gap and gap.interval[1],
                "p": gap and pair.p_value,
                "p_holm": gap and pair.adjusted,
                "outcome": pair.why_untested or pair.outcome,
                "first_rank": ranks.get(first),
                "second_rank": ranks.get(second),
                "folds_won": pair.won if pair.means else None,
            }
            records.append(record)
        return records

    def _gap(self, pair: PairedComparison) -> Estimate:
        """Return A minus B, or where the best value is a target, their distances from it."""
        if self.matrix.measure.best == "higher":
            return replace(pair.gap, mean=-pair.gap.mean)
        return pair.gap

    @cached_property
    def _tested(self) -> list[PairedComparison]:
        return [pair for pair in self.tests.values() if not pair.why_untested]

    def tests_table(self) -> Table:
        sections: dict[str, list[list[Entry]]] = {}
        for (dataset, first, second), pair in self.tests.items():
            title = f"A: {self.matrix.rows[first].label}; B: {self.matrix.rows[second].label}"
            sections.setdefault(title, []).append(self._row(dataset, pair))
        metric = self.matrix.measure
        scope = f"{metric.caption}, fold by fold, over {captions.folds_and_seeds(self.matrix)}"
        opening = f"Paired t tests of {scope}" if self.matrix.protocol.test else f"Test {scope}"
        caption = ". ".join(filter(None, [opening, captions.tuning(self.matrix), metric.direction]))
        gap = (
            "A − B"
            if isinstance(metric.best, str)
            else f"|A − {metric.best}| − |B − {metric.best}|"
        )
        headings = ["Dataset", "A", "B", f"{gap}, 95% interval", "Won", "Holm p", "A is"]
        shown = range(len(headings)) if self.matrix.protocol.test else (0, 1, 2, 4)
        if len(self.matrix.datasets) == 1 and not self.all_pairs and len(sections) > 1:
            # One line for each rival says it all, without a heading over each.
            (dataset,), headings[0] = self.matrix.datasets.values(), "Model B"
            rivals = [self.matrix.rows[second].label for *_, second in self.tests]
            lines = zip(rivals, sections.values(), strict=True)
            title = f"A: {self.matrix.rows[0].label}, on {dataset}"
            sections = {title: [[Entry(rival), *row[1:]] for rival, (row,) in lines]}
        return Table(
            caption,
            header=[Entry(headings[column]) for column in shown],
            sections=[
                Section(title, [[row[column] for column in shown] for row in rows])
                for title, rows in sections.items()
            ],
            notes=[
                self._method(),
                *self._beside_claims(),
                *footnotes.on_marks(self.matrix, self.commands),
            ],
            name=f"tests {self.matrix.metric}",
        )

    def _method(self) -> str:
        protocol = self.matrix.protocol
        won = "Won counts the folds on which A is better."
        if protocol.test is None:
            return f"{won} {why_no_test(protocol)}"
        family = counted(sum(not pair.why_untested for pair in self._family.values()), "test")
        if len(self._family) > len(self.tests):
            family += " (every pair, since A was chosen for ranking best)"
        return (
            f"Intervals and p are those of a {protocol.test}. Only p is adjusted, by Holm's method "
            f"over {family}; the last column takes it at 5%. {won}"
        )

    def _beside_claims(self) -> Iterator[str]:
        """Say where a paper's table may rule otherwise on one of these pairs, and why."""
        if any(pair.outcome != pair.outcome_alone for pair in self._tested):
            yield (
                "Alone means without the adjustment. A paper's claim to win is ruled on that way, "
                "so its table may say that it holds."
            )
        if any(map(obstacle_to, self._tested)):
            yield (
                "A result that is unfinished or had other tuning is tested here, but decides no "
                "paper's claim."
            )

    def _row(self, dataset: str, pair: PairedComparison) -> list[Entry]:
        name, scores = Entry(self.matrix.datasets[dataset]), (pair.first, pair.second)
        if not pair.means:
            states = [Entry("" if x.has_figure else x.verdict, tone="muted") for x in scores]
            why = "too few folds" if pair.why_untested == "too few folds" else "not tested"
            return [name, *states, Entry(), Entry(), Entry(), Entry(why, tone="muted")]
        decimals = decimals_of(self.matrix.measure, min(pair.means))
        means = [
            Entry(f"{mean:.{decimals}f}", footnotes.marks(score, self.matrix))
            for mean, score in zip(pair.means, scores, strict=True)
        ]
        caveats = footnotes.caveats(scores)
        below = (Entry(caveats, tone="caution"),) if caveats else ()
        won = Entry(f"{pair.won}/{len(pair.folds)}")
        if pair.why_untested:
            reason = Entry(pair.why_untested, tone="muted")
            return [name, *means, Entry(), replace(won, below=below), Entry(), reason]
        difference = self._gap(pair)
        gap = Entry(difference.text("interval", parting(difference, decimals)), below=below)
        p, outcome = Entry(_p(pair.adjusted)), Entry(pair.outcome, tone=_TONES[pair.outcome])
        if pair.outcome_alone != pair.outcome:
            p = replace(p, below=(Entry(_p(pair.p_value), tone="muted"),))
            outcome = replace(outcome, below=(Entry(f"{pair.outcome_alone} alone", tone="muted"),))
        return [name, *means, gap, won, p, outcome]

    def _ranks_table(self, ranking: Ranking) -> Table:
        matrix, notes, rows = self.matrix, [], []
        if ranking.p_value is not None:
            p = _p(ranking.p_value, "= ")
            notes.append(f"Friedman's test that all models rank alike: p {p}.")
        difference = ranking.critical_difference
        notes.append(f"Nemenyi's critical difference at 5%: {difference:.2f} ranks.")
        notes += left_out_of_ranks(ranking, [row.label for row in matrix.rows], matrix)
        if published := published_in_ranks(ranking):
            notes.append(f"{PUBLISHED} One of {published}.")
        for position, rank in ranking.mean_ranks.items():
            rows.append([self._marked_label(position, ranking), f"{rank:.2f}"])
        caption = f"Mean ranks over {len(ranking.datasets)} datasets. Rank 1 is the best."
        return Table.plain(caption, ["Model", "Mean rank"], rows, notes)

    def _marked_label(self, position: int, ranking: Ranking) -> str:
        if position in ranking.published:
            return ranking.published[position].label + PUBLISHED
        row = self.matrix.rows[position]
        marks = "".join(footnotes.marks(row.scores[x], self.matrix) for x in ranking.datasets)
        return row.label + "".join(dict.fromkeys(marks))


def _p(value: float, equals: str = "") -> str:
    return "< 0.001" if value < 0.001 else f"{equals}{value:.3f}"
