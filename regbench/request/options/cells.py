"""The options that say which cells are meant. A field added here reaches every command."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from regbench.core.choices import Budget
from regbench.core.errors import UsageError
from regbench.core.flags import Options, option
from regbench.core.syntax import distinct, parse_params, split
from regbench.data.options import DataOptions, Texts


class Estimator(Protocol):
    """An instance or a class. docs/your-model.md says what else it may have."""

    @property
    def fit(self) -> Any: ...

    @property
    def predict(self) -> Any: ...


class Frame(Protocol):
    """A pandas DataFrame."""

    @property
    def columns(self) -> Any: ...


Rows = Frame | tuple[Any, Any]
"""A table that holds the target, or `(X, y)`."""
Dataset = str | Path | Rows
Datasets = Dataset | Iterable[Dataset] | Mapping[str, Rows]
"""One or several. A mapping gives names to tables in memory."""
Model = str | Path | Estimator
Models = Model | Iterable[Model]
Place = Path | str | None


def repeated(help: str, metavar: str, **flag: Any) -> Any:
    return option((), help, metavar, kind=list[str], **flag)


def _parse_seeds(texts: list[str]) -> list[int]:
    seeds = distinct(texts)
    if not (seeds and all(each.strip().isdecimal() for each in seeds)):
        raise UsageError(f"--seed takes whole numbers from 0, as in 0,1,2, not {','.join(texts)}.")
    return list(map(int, seeds))


@dataclass(frozen=True)
class Selecting(Options):
    subject = "Which cells"


@dataclass(frozen=True)
class ModelOption(Selecting):
    model: Models | None = repeated(
        "A model, a paper's row, FILE.py:Class or NAME(setting=value). Repeats, or takes commas.",
        "NAME",
        parse=split,
    )


@dataclass(frozen=True)
class DatasetOption(Selecting):
    dataset: Datasets | None = repeated(
        "A dataset or your own file. Repeats, or takes commas.", "NAME", parse=distinct
    )


@dataclass(frozen=True, kw_only=True)
class PaperOption(Selecting):
    paper: Place = option(None, "A paper's name, or your own YAML file.", "NAME")


@dataclass(frozen=True, kw_only=True)
class ParamsOption(Selecting):
    params: Mapping[str, Any] | None = option(
        None,
        "Pin a setting. Repeats.",
        "NAME=VALUE",
        kind=list[str],
        name="param",
        parse=parse_params,
    )


@dataclass(frozen=True, kw_only=True)
class ProtocolOption(Selecting):
    protocol: str | None = option(
        None,
        "How rows are split: holdout, nested-cv, kfold:K, kfold:KxR, group:COLUMN, time:COLUMN, "
        "file:SPLITS.csv, or task for OpenML's own.",
        "NAME",
    )


@dataclass(frozen=True, kw_only=True)
class BudgetOption(Selecting):
    budget: Budget = option("lean", "How much tuning a model gets.", kind=Budget)


@dataclass(frozen=True, kw_only=True)
class ResultsOption(Selecting):
    results: Place = option(
        None, "By default $REGBENCH_RESULTS, else results/local.", "DIR", kind=Path
    )


@dataclass(frozen=True, kw_only=True)
class Filters(DataOptions, ResultsOption, ProtocolOption, ParamsOption, ModelOption, DatasetOption):
    """What narrows the stored results."""

    subject = Selecting.subject

    search: str | None = option(None, "How settings are tried: grid, race or random:N.", "NAME")
    seed: int | Iterable[int] | None = option(
        None,
        "Seeds the models; the folds are fixed. Several, as in 0,1,2, are averaged within a fold.",
        "N",
        kind=list[str],
        parse=_parse_seeds,
    )


@dataclass(frozen=True, kw_only=True)
class CellOptions(BudgetOption, PaperOption, Filters):
    """Models on datasets, or a paper's cells, which those names then narrow."""

    table: Texts | int | None = repeated("One of the paper's tables, or all.", "ID", parse=distinct)
    with_model: Models | None = repeated(
        "A model to add to the paper's, on its datasets and protocol. Repeats.",
        "MODEL",
        name="with",
        parse=split,
    )


@dataclass(frozen=True, kw_only=True)
class ViewOptions(CellOptions):
    """What the commands that only read take besides."""

    subject = "Which scores, and what they are called"

    metric: Texts | None = repeated(
        "The score to read, such as rmse, nll, crps, mae, r2, coverage_90 or cpu_seconds.",
        "NAME",
        parse=distinct,
    )
    label: Texts | None = repeated("A name for each model, or for each of your own.", "TEXT")
    group: Texts | None = repeated("The group of all your rows, or of each in order.", "TEXT")
    fallback: bool = True
    """On the shipped results, for cells that were never tried."""
