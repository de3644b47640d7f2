"""The options that several commands have, each as a function that gives its dataclass field."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from regbench.core.choices import Budget, Interval
from regbench.core.errors import UsageError
from regbench.core.flags import option
from regbench.core.syntax import distinct, parse_params, parse_value, split


class Estimator(Protocol):
    """A model, as an instance or a class. docs/guides/your-model.md lists its optional members."""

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
"""One dataset or several. A mapping gives names to tables in memory."""
Model = str | Path | Estimator
Models = Model | Iterable[Model] | Mapping[str, Model]
"""One model or several. A mapping gives them labels."""
Place = Path | str | None

RUNNING, OUTPUT = "How it runs", "Output"

# Each of these declares an option under one heading of `--help`.
selecting = partial(option, heading="Which models, datasets and results")
naming = partial(option, (), kind=list[str], heading="Which scores, and what they are called")
running = partial(option, heading=RUNNING)
output = partial(option, heading=OUTPUT)
passing = partial(option, heading="When the check passes")
several = partial(selecting, (), kind=list[str])

dataset = partial(
    several,
    "A dataset's name, or your own file. Repeat it, or use commas, for several.",
    "NAME",
    parse=distinct,
)
one_dataset = partial(selecting, ..., "A dataset or your own file.", "NAME")
model = partial(
    several,
    "A model's name, a row of a paper, FILE.py:Class or NAME(setting=value). Repeat it, or use "
    "commas, for several.",
    "NAME",
    parse=split,
)
paper = partial(selecting, None, "A paper's name, or your own YAML file.", "NAME")
params = partial(
    selecting,
    None,
    "Fix one of the model's settings, so that it is not tuned. Can be repeated.",
    "NAME=VALUE",
    kind=list[str],
    name="param",
    parse=parse_params,
)
protocol = partial(
    selecting,
    None,
    "How rows are split: holdout, nested-cv, kfold:K, kfold:KxR, group:COLUMN, time:COLUMN, "
    "file:SPLITS.csv, tabarena-lite, or task for an OpenML task's own folds.",
    "NAME",
)
budget = partial(
    selecting,
    "lean",
    "How much tuning a model gets: paper is the full grid, lean reduces it for costly models, "
    "and smoke is only a quick trial.",
    kind=Budget,
)
results = partial(
    selecting,
    None,
    "The folder of results. By default it is $REGBENCH_RESULTS, or else results/local.",
    "DIR",
    kind=Path,
)
folds = partial(
    selecting,
    None,
    "Use only the first N folds, or one fold for each test set.",
    "N|one-per-test-set",
    parse=parse_value,
)
one_seed = partial(
    selecting,
    0,
    "The models' random seed, which does not change the folds.",
    "N",
    kind=int,
    least=0,
)
jobs = partial(
    running,
    None,
    "The number of worker processes, by default one per core.",
    "N",
    kind=int,
    least=1,
)
interval = partial(
    output,
    "paper",
    "Show the spread as the paper does, or a 95% interval that is corrected for the overlap "
    "of the folds.",
    kind=Interval,
)


def parse_seeds(texts: list[str]) -> list[int]:
    seeds = distinct(texts)
    if not (seeds and all(each.strip().isdecimal() for each in seeds)):
        raise UsageError(f"--seed takes whole numbers from 0, as in 0,1,2, not {','.join(texts)}.")
    return list(map(int, seeds))
