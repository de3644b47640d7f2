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
    """A model, as an instance or a class. docs/your-model.md lists its optional members."""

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
selecting = partial(option, heading="Which cells")
naming = partial(option, (), kind=list[str], heading="Which scores, and what they are called")
running = partial(option, heading=RUNNING)
output = partial(option, heading=OUTPUT)
passing = partial(option, heading="What passes")
several = partial(selecting, (), kind=list[str])

dataset = partial(
    several, "A dataset or your own file. Repeats, or takes commas.", "NAME", parse=distinct
)
one_dataset = partial(selecting, ..., "A dataset or your own file.", "NAME")
model = partial(
    several,
    "A model, a paper's row, FILE.py:Class or NAME(setting=value). Repeats, or takes commas.",
    "NAME",
    parse=split,
)
paper = partial(selecting, None, "A paper's name, or your own YAML file.", "NAME")
params = partial(
    selecting,
    None,
    "Pin a setting. Repeats.",
    "NAME=VALUE",
    kind=list[str],
    name="param",
    parse=parse_params,
)
protocol = partial(
    selecting,
    None,
    "How rows are split: holdout, nested-cv, kfold:K, kfold:KxR, group:COLUMN, time:COLUMN, "
    "file:SPLITS.csv, or task for OpenML's own.",
    "NAME",
)
budget = partial(selecting, "lean", "How much tuning a model gets.", kind=Budget)
results = partial(
    selecting, None, "By default $REGBENCH_RESULTS, else results/local.", "DIR", kind=Path
)
folds = partial(
    selecting,
    None,
    "Only the first N folds, or one fold for each test set.",
    "N|one-per-test-set",
    parse=parse_value,
)
one_seed = partial(selecting, 0, "Seeds the models; the folds are fixed.", "N", kind=int, least=0)
jobs = partial(running, None, "Worker processes; by default one per core.", "N", kind=int, least=1)
interval = partial(
    output, "paper", "The paper's own spread, or Nadeau and Bengio's interval.", kind=Interval
)


def parse_seeds(texts: list[str]) -> list[int]:
    seeds = distinct(texts)
    if not (seeds and all(each.strip().isdecimal() for each in seeds)):
        raise UsageError(f"--seed takes whole numbers from 0, as in 0,1,2, not {','.join(texts)}.")
    return list(map(int, seeds))
