"""Writes the paragraph that describes an experiment, from what its stored results record."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

from regbench.analysis.cell_score import CellScore
from regbench.analysis.fairness import fewer_rows, searched_within_fit
from regbench.analysis.matrix import ScoreRow, column
from regbench.analysis.ranking import Ranking
from regbench.core.cell import RACE, Cell
from regbench.core.records import CellResult
from regbench.models.specs import registered
from regbench.protocols import Protocol
from regbench.report.citing.compute import on_compute, on_unlike_times
from regbench.report.citing.experiment import Experiment, model_subject
from regbench.report.citing.prose import cited, series
from regbench.report.table import printable
from regbench.report.wording import counted, published_in_ranks

_TUNING = {
    "grid": "We searched a grid for {}.",
    "race": "We raced a grid, dropping settings that fell behind on the validation rows, for {}.",
    "random": "We ran a random search, with the defaults as its first trial, for {}.",
    "none": "We searched no settings for {}.",
    "unrecorded": "The number of settings that were tried is not recorded for {}.",
}
_REFITTED = (
    "The final fit used the training and validation rows together, unless the model cannot do "
    "without validation rows."
)
_NOT_REFITTED = "Models were fitted on the training rows, with no refit on the validation rows."


@dataclass(frozen=True)
class Methods:
    experiment: Experiment

    def paragraph(self) -> str:
        parts = [self._scope, self._splits, self._imported, self._tests]
        if (own := self._run_by_regbench).experiment.evaluated:
            parts[3:] = [own._tuning, own._seeds, self._tests, own._sources]
        return " ".join(sentence for part in parts for sentence in part())

    @cached_property
    def _run_by_regbench(self) -> "Methods":
        """The same experiment without the imported results, of whose training nothing is known."""
        matrices = [
            replace(matrix, rows=[row for row in matrix.rows if not _is_imported(row)])
            for matrix in self.experiment.matrices
        ]
        return Methods(replace(self.experiment, matrices=matrices))

    def _imported(self) -> Iterator[str]:
        if who := self._who(lambda score: score.imported):
            yield (
                f"The forecasts of {who} were made outside regbench, which scored them but did not "
                "see how they were trained or tuned."
            )
            if self._run_by_regbench.experiment.evaluated:
                yield "What follows on training, seeds and time applies to the other models."

    @cached_property
    def _datasets(self) -> dict[str, str]:
        """The labels of the datasets on which some model has a result."""
        used = {name for row in self.experiment.evaluated for name in row.scores}
        return {name: label for name, label in self.experiment.datasets.items() if name in used}

    @property
    def _scores(self) -> list[CellScore]:
        return [score for row in self.experiment.evaluated for score in row.scores.values()]

    def _scope(self) -> Iterator[str]:
        experiment = self.experiment
        models = series(row.label + cited(model_subject(row)) for row in experiment.evaluated)
        datasets = series(
            label + cited(experiment.dataset_subject(name))
            for name, label in self._datasets.items()
        )
        yield f"We evaluated {models}."
        yield f"The {'datasets were' if len(self._datasets) > 1 else 'dataset was'} {datasets}."
        gaps = [
            f"{row.label} on {series(lacking)}"
            for row in experiment.evaluated
            if (lacking := [x for name, x in self._datasets.items() if name not in row.scores])
        ]
        if gaps:
            yield f"There is no result for {series(gaps)}."

    def _splits(self) -> Iterator[str]:
        experiment, protocol = self.experiment, self.experiment.protocol
        metrics = series(matrix.measure.caption for matrix in experiment.matrices)
        yield f"We report the test {metrics}."
        taken = "from" if protocol.is_one_split else "a mean over"
        yield f"Each score is {taken} {_folds(protocol)}{cited(experiment.splits_subject)}."
        for name, label in self._datasets.items():
            own = column(experiment.evaluated, name)[0].protocol
            if own.caption != protocol.caption and not protocol.file:
                yield f"On {label} it is over {_folds(own)}."
        for folds, who in self._by(_fewer_folds).items():
            yield f"We ran {folds} for {who}."
        if any(score.from_residuals for each in experiment.matrices for score in each.scores):
            who = self._who(lambda x: any(each.from_residuals for each in x.fold_scores))
            yield (
                "Point forecasts were scored as Normal distributions with the spread of their "
                f"validation residuals, for {who}."
            )

    def _tuning(self) -> Iterator[str]:
        yield "Every search and stopping rule ran within a fold, without its test rows."
        for kind, sentence in _TUNING.items():
            if models := list(self._tuned_by(kind)):
                yield sentence.format(series(models))
        if who := self._who(_has_given_settings):
            yield f"Some settings or their grids were given in place of the defaults, for {who}."
        if who := self._who(lambda score: score.reduced):
            yield f"A reduced tuning budget, which may handicap a model, applied to {who}."
        if who := self._who(lambda score: score.budget == "smoke"):
            yield f"Only a smoke test, with training cut short, was run for {who}."
        if any(score.cell.bag == 1 for score in self._scores):
            yield _REFITTED if self.experiment.protocol.refits else _NOT_REFITTED
        for bag, who in self._by(_bag).items():
            yield (
                f"Forecasts were averaged over fits to {bag} inner folds, with any search run on "
                f"the first and no refit, for {who}. A bagged point model got a Student-t "
                "distribution, learned from its out-of-fold residuals."
            )
        if (fraction := self._scores[0].cell.train_fraction) < 1:
            yield f"Each fit kept a random {100 * fraction:g}% of its training rows."
        if who := self._who(_splits_its_own):
            yield f"A model that splits the non-test rows by its own recipe got them all: {who}."
        for shares, who in self._by(self._fewer_rows).items():
            yield f"Training used {shares} for {who}."

    def _tuned_by(self, kind: str) -> Iterator[str]:
        """Name the models that were tuned in this way, each with its number of trials."""
        for row in self.experiment.evaluated:
            found = {
                name: stored
                for name, score in row.scores.items()
                if (stored := [each for each in score.cell_results if _search(each) == kind])
            }
            if not found:
                continue
            words = row.label + self._where(found, row.scores)
            counts = {n for stored in found.values() for each in stored for n in _trials(each)}
            if kind not in ("none", "unrecorded"):
                span = f"{min(counts)} to " if len(counts) > 1 else ""
                words += f" ({span}{counted(max(counts), 'setting')})"
            yield words

    def _fewer_rows(self, score: CellScore) -> str | None:
        rivals = [each for each in self._scores if each.cell.dataset == score.cell.dataset]
        shares = fewer_rows(score, rivals)
        return shares and "{:.0%} of the rows, not {:.0%},".format(*shares)

    def _seeds(self) -> Iterator[str]:
        seeds = list(map(str, self._scores[0].seeds))
        if len(seeds) == 1:
            yield f"Each model was run once on each fold, from seed {seeds[0]}."
        else:
            yield f"Each model was run from seeds {series(seeds)}, averaged within each fold."

    def _tests(self) -> Iterator[str]:
        protocol, statistics = self.experiment.protocol, self.experiment.statistics
        if "statistic:holm" in statistics:
            yield (
                f"Two models are compared on a dataset by a {protocol.test}{cited(statistics[0])}, "
                f"at the 5% level after Holm's adjustment{cited('statistic:holm')}. Bold type in "
                "the tables follows the same test without that adjustment."
            )
        elif protocol.test is None and len(self.experiment.evaluated) > 1:
            folds = "One split allows" if protocol.is_one_split else "These folds allow"
            yield f"{folds} no paired test, so differences on a dataset are not tested."
        if "statistic:ranks" in statistics:
            yield (
                "Across datasets, models are compared by their mean ranks, with Nemenyi's test at "
                f"the 5% level{cited('statistic:ranks')}."
            )
        if "statistic:elo" in statistics:
            yield (
                f"Elo ratings are a Bradley–Terry fit{cited('statistic:elo')}, with 95% intervals "
                "from resampling the datasets."
            )
        rankings = map(Ranking.of, self.experiment.matrices)
        if published := max(map(published_in_ranks, rankings), key=len):
            yield (
                f"The ranks include {published}{cited(self.experiment.splits_subject)}. A method "
                "that we reran enters once, by its published scores."
            )

    def _sources(self) -> Iterator[str]:
        lookups = [each for score in self._scores for each in score.lookups]
        local = [x.cell_result for x in lookups if x.cell_result and not x.from_reference]
        shipped = [x.cell_result for x in lookups if x.cell_result and x.from_reference]
        if local:
            yield from on_compute("Our runs", local)
        if shipped:
            who = self._who(lambda score: score.from_reference)
            which = f"The results for {who}" if local else "All results"
            yield f"{which} are the reference results that ship with regbench, and were not rerun."
            yield from on_compute("The reference runs", shipped)
        yield from on_unlike_times([*local, *shipped])

    def _who(self, applies: Callable[[CellScore], bool]) -> str:
        """Name the models that something applies to, or return "" if there are none."""
        return self._by(lambda score: "yes" if applies(score) else None).get("yes", "")

    def _by(self, describe: Callable[[CellScore], str | None]) -> dict[str, str]:
        """Name the models that have each description, with the datasets unless it fits all."""
        models: dict[str, list[str]] = {}
        for row in self.experiment.evaluated:
            described = {name: describe(score) for name, score in row.scores.items()}
            for text in dict.fromkeys(filter(None, described.values())):
                datasets = [name for name in described if described[name] == text]
                models.setdefault(text, []).append(row.label + self._where(datasets, row.scores))
        return {text: series(names) for text, names in models.items()}

    def _where(self, some: Collection[str], every: Collection[str]) -> str:
        """Say on which of a model's datasets something holds, in the shorter way."""
        if not (rest := [name for name in every if name not in some]):
            return ""
        if len(rest) < len(some) - 1:
            return f" except on {series(self._datasets[name] for name in rest)}"
        return f" on {series(self._datasets[name] for name in some)}"


def _is_imported(row: ScoreRow) -> bool:
    return any(score.imported for score in row.scores.values())


def _folds(protocol: Protocol) -> str:
    """Describe a protocol's folds, without the name that it has on the command line."""
    return printable(protocol.caption.removesuffix(f" ({protocol.name})"))


def _fewer_folds(score: CellScore) -> str | None:
    if len(score.values) == score.fold_count:
        return None
    folds = f"only {len(score.values)} of the {score.fold_count} folds"
    return f"{folds}, one for each test set," if score.one_per_test_set else folds


def _has_given_settings(score: CellScore) -> bool:
    return any(each.cell.settings or each.cell.grid for each in score.cell_results)


def _splits_its_own(score: CellScore) -> bool:
    spec = registered().get(score.cell.model)
    return spec is not None and spec.own_split


def _bag(score: CellScore) -> str | None:
    return str(score.cell.bag) if score.cell.bag > 1 else None


def _search(stored: CellResult) -> str:
    """Return the key of `_TUNING` that says how a result was tuned."""
    counts = _trials(stored)
    if not counts:
        return "unrecorded"
    if max(counts) == 1:
        return "none"
    return stored.cell.search if stored.cell.search in (Cell.search, RACE) else "random"


def _trials(stored: CellResult) -> set[int]:
    """Return the numbers of settings that its folds tried, or nothing if that is not recorded."""
    if searched_within_fit(stored):
        return set()
    if any(fold.trials for fold in stored.done):
        return {len(fold.trials) or 1 for fold in stored.done}
    # Format 1 has no trials and no project. Its fingerprint holds only a built-in model's grid.
    if stored.cell.model not in registered() and not stored.origin.project:
        return set()
    if stored.cell.search not in (Cell.search, RACE):
        return {1}
    return {prod(map(len, stored.fingerprint.grid.values()))}
