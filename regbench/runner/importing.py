"""Matches imported forecasts with the test rows of their folds, and scores them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regbench.core.arrays import Indices
from regbench.core.cell import Cell
from regbench.core.dataset import Fold
from regbench.core.errors import ModelError, UsageError
from regbench.core.records import CellResult, FoldWithRows
from regbench.data.forecasts import Forecasts
from regbench.models.imported import imported_spec
from regbench.results.resolve import resolve
from regbench.runner.exchange import Exchange, spellings
from regbench.runner.plan import Demand, Job
from regbench.runner.splitting import SplitData
from regbench.scoring.forecast import PointForecast
from regbench.scoring.scores import forecast_of, summarise

_SAME_OPTIONS = "Give `import` the --paper, --protocol and --folds that `splits` had."


def scored(forecasts: Forecasts, exchange: Exchange, name: str, seed: int) -> Iterator[CellResult]:
    """Yield a result for each dataset in the table. Nothing is written."""
    for data, lines in _by_dataset(forecasts, exchange).items():
        folds = [data.fold(number) for number in exchange.numbers(data)]
        data.check_folds(folds)
        submission = _Submission(forecasts, lines, data, folds)
        submission.check()
        cell = Cell(data.source.name, data.protocol.name, name, seed=seed)
        source, revisions = data.source, data.protocol.revisions
        resolved = resolve(cell, source.identity, data.shape, imported_spec(name), revisions)
        job = Job(resolved, data, Demand(), exchange.results.store.directory)
        yield replace(
            job.cell_result,
            fingerprint=replace(resolved.fingerprint, parsed=source.parsed),
            folds={fold.number: submission.score(fold) for fold in folds},
            warnings=data.warnings,
        )


def _by_dataset(forecasts: Forecasts, exchange: Exchange) -> dict[SplitData, Indices]:
    """Find the dataset of each line. A dataset that was named must have some."""
    selected, named = exchange.selected(), forecasts.by_dataset()
    known = list(selected.values())
    lines: dict[SplitData, list[Indices]] = {}
    for name, own in named.items():
        place = forecasts.table.place(own[0])
        matches = [data for data in known if name.casefold() in spellings(data.source.name)]
        if selected and len(matches) != 1:
            raise UsageError(f"{place}: the dataset is {name!r}, not {' or '.join(selected)}.")
        if not matches:
            matches = [_unselected(name, place, exchange)]
            known += matches
        lines.setdefault(matches[0], []).append(own)
    if exchange.request.datasets:
        for stem, data in selected.items():
            if data not in lines:
                raise UsageError(f"{forecasts.file} has no line for the dataset {stem}.")
    return {data: np.sort(np.concatenate(parts)) for data, parts in lines.items()}


def _unselected(name: str, place: str, exchange: Exchange) -> SplitData:
    try:
        (stored,) = exchange.request.resolver.resolve_datasets([name])
    except UsageError as error:
        raise UsageError(
            f"{place}: {error} For a table of your own, give `import` the --dataset and the other "
            "options that `splits` had."
        ) from None
    return exchange.split(stored)


@dataclass(frozen=True, eq=False)
class _Submission:
    """The lines of a table of forecasts that belong to one dataset."""

    forecasts: Forecasts
    lines: Indices
    data: SplitData
    folds: Sequence[Fold]

    def check(self) -> None:
        """Refuse the lines unless they give each test row of each fold exactly once."""
        forecasts, lines = self.forecasts, self.lines
        given = _pairs(forecasts.folds[lines], forecasts.rows[lines])
        wanted = np.concatenate([_pairs(fold.number, fold.test) for fold in self.folds])
        if (foreign := ~np.isin(given, wanted)).any():
            line = int(lines[foreign.argmax()])
            hint = self._counted_from_one(wanted) or _SAME_OPTIONS
            raise UsageError(f"{forecasts.table.place(line)}: {self._why_foreign(line)}. {hint}")
        _, firsts = np.unique(given, return_index=True)
        if len(firsts) < len(given):
            again = np.delete(np.arange(len(given)), firsts)[0]
            line, first = lines[again], lines[(given == given[again]).argmax()]
            raise UsageError(
                f"{forecasts.table.place(line)}: fold {forecasts.folds[line]} of {self._name} "
                f"already has row {forecasts.rows[line]}, in line {forecasts.table.rows[first]}. "
                "Give each test row once."
            )
        for fold in self.folds:
            self._check_complete(fold)

    def score(self, fold: Fold) -> FoldWithRows:
        """Score a fold's rows in its own order, so that the order of the lines does not matter."""
        lines, y = self._lines_of(fold), self.data.source.load().y
        lines = lines[np.argsort(self.forecasts.rows[lines])]
        lines = lines[np.searchsorted(self.forecasts.rows[lines], fold.test)]
        try:
            prediction = self.forecasts.prediction(lines)
            forecast = PointForecast(y[fold.test], prediction.point)
            if prediction.distribution is not None:
                forecast = forecast_of(prediction, y[fold.test], float(y[fold.known].std()))
            scores = {"main": summarise(forecast, from_residuals=False)}
        except ModelError as error:
            where = f"{self.forecasts.file}, fold {fold.number} of {self._name}"
            raise UsageError(f"{where} cannot be scored: {error}.") from None
        rows = np.stack([forecast.records(fold.test)])
        return FoldWithRows(fold.number, scores, imported=True, rows=rows)

    @property
    def _name(self) -> str:
        return f"{self.data.source.name} under {self.data.protocol.name}"

    def _lines_of(self, fold: Fold) -> Indices:
        return np.asarray(self.lines[self.forecasts.folds[self.lines] == fold.number])

    def _check_complete(self, fold: Fold) -> None:
        file, lines = self.forecasts.file, self._lines_of(fold)
        if not len(lines):
            raise UsageError(
                f"{file} has no line for fold {fold.number} of {self._name}. Add it, or import "
                "fewer folds with --folds N or --folds one-per-test-set."
            )
        if len(missing := np.setdiff1d(fold.test, self.forecasts.rows[lines])):
            more = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
            raise UsageError(
                f"{self.forecasts.table.place(lines[0])}: fold {fold.number} of {self._name}, "
                f"which starts here, is missing row {missing[0]}{more}. Every test row needs a "
                "forecast."
            )

    def _why_foreign(self, line: int) -> str:
        number, row = self.forecasts.folds[line], self.forecasts.rows[line]
        for fold in self.folds:
            if fold.number == number:
                return f"row {row} is not a test row in fold {number} of {self._name}"
        if number < self.data.protocol.count:
            return f"fold {number} is not among those that --folds selects"
        return f"{self._name} has no fold {number}"

    def _counted_from_one(self, wanted: Indices) -> str | None:
        """Say so if every line would be in its place with other numbering."""
        folds, rows = self.forecasts.folds[self.lines], self.forecasts.rows[self.lines]
        shifts = {"row": (0, 1), "fold": (1, 0), "fold and row": (1, 1)}
        for names, (fold_shift, row_shift) in shifts.items():
            if np.isin(_pairs(folds - fold_shift, rows - row_shift), wanted).all():
                return (
                    f"This file seems to count from 1, but regbench counts from 0: subtract 1 from "
                    f"every {names} number, and check that the model was trained on the right rows."
                )
        return None


def _pairs(folds: Indices | int, rows: Indices) -> Indices:
    """Return one number for each pair of a fold and a row."""
    return np.asarray(folds * 2**32 + rows)
