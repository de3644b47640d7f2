"""What is known of a model without importing it."""

import ast
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import Any, ClassVar, Literal

from regbench.core.cell import Grid, Settings, Shape
from regbench.core.choices import Budget
from regbench.core.origin import Origin
from regbench.core.records import Imports
from regbench.core.refs import ModelRef
from regbench.models.checkpoints import Checkpoint
from regbench.models.extras import Extra

RUNTIME_SETTINGS = frozenset({"random_state", "device", "n_jobs"})
"""The settings that the runner sets, which are no part of a cell."""

TRAINER: Mapping[str, int] = {"trainer": 1}
"""The revision of `models/engine`. Raise it when the trainer's numerics change."""

_PARSER = Lock()
"""A lock, since Python 3.11's parser is not thread-safe and a cluster's workers have threads."""

Checksum = Callable[[Path], str]

GridRule = Grid | Callable[[Shape], Grid]

Form = Literal["array", "frame", "filled frame"]
"""How a model takes a table: one-hot and without gaps, as it is, or with its numbers filled."""


@dataclass(frozen=True)
class Rungs:
    """Where a race compares a model's settings. Its training loop must call `pruning.report`."""

    steps: tuple[int, ...]
    """The epochs, trees or iterations at each rung, for a setting whose `work` is 1."""
    usual: int
    """The steps of a whole fit, for the cost estimate."""
    work: Callable[[Shape, Settings], float] = lambda shape, settings: 1.0
    """The work of one step. It is a count, and never a time, so that a race can be repeated."""
    validated: bool = False
    """Whether `benchmarks/race.py` found it as good as the grid. Only then is there a verdict."""


@dataclass(frozen=True)
class Sharing:
    """How many of a model's fits share a GPU. Its training loop must call `together.wait`."""

    most: int
    memory: Callable[[Shape, Settings], float]
    """Roughly the bytes that one fit takes on the GPU, given all its settings."""
    requires: Mapping[str, str]
    """The settings that select the code which can share."""


@dataclass(frozen=True)
class ModelSpec:
    """A model's entry in the registry."""

    is_external: ClassVar[bool] = False
    """Whether it is a user's model, which is unknown until it is imported and may keep state."""

    name: str
    path: str
    """Where the estimator is, as `module:Class`."""
    summary: str
    cost: Callable[[Shape, Settings], float]
    """Rough CPU-seconds of one fit, given all its settings."""
    title: str = ""
    """The model's name in tables and figures, if that is not `name`."""
    plot_style: int | None = None
    """Which of the 27 fixed styles it has in figures. Without one, it takes a free colour."""
    revision: int | str = 1
    """The model's revision. Raise it whenever the same settings would give other numbers."""
    stands_on: Mapping[str, int] = field(default_factory=dict)
    """Revisions of shared code that decides its numbers, such as `TRAINER`."""
    wraps: str | None = None
    """The setting that may name another registered model, whose revision then counts too."""
    searches_if: str | None = None
    """The setting that, if true, makes each fit search a grid whose trials are not recorded."""
    outputs: tuple[str, ...] = ("main",)
    probabilistic: bool = False
    """Whether it predicts a distribution. Its settings are then chosen by NLL, not RMSE."""
    own_split: bool = False
    """Whether it splits its final fit's rows by its paper's recipe, and so needs no trial fit."""
    needs_trial: bool = True
    """Whether a refit takes its stopping point or its spread from a fit that held rows out."""
    refittable: bool = True
    """Whether it can do without validation rows. If not, it keeps its fit to the training rows."""
    form: Form = "array"
    """How it takes a table with categories or gaps."""
    gpu: bool = False
    sharing: Sharing | None = None
    """If given, a GPU takes the folds of a cell, and the settings of a search, at once."""
    extra: Extra | None = None
    checkpoint: Checkpoint | None = None
    """The weights that its setting `weights` defaults to."""
    paper: GridRule = field(default_factory=dict)
    lean: GridRule = field(default_factory=dict)
    """What replaces parts of `paper` to fit ten CPU-minutes for 20 folds; empty where it fits."""
    reduction: str = ""
    """A description of what `lean` changes."""
    smoke: GridRule = field(default_factory=dict)
    """What replaces parts of `paper` to finish in seconds."""
    space: Mapping[str, Any] = field(default_factory=dict)
    """Lists and `ranges` for a random search, wider than any paper's grid."""
    rungs: Rungs | None = None
    """Where a race compares its settings. Without rungs, a race is the plain grid."""

    def grid(self, budget: Budget, shape: Shape) -> Grid:
        """The settings to search at a budget."""
        rules = (self.paper, getattr(self, budget))
        grids = (rule(shape) if callable(rule) else rule for rule in rules)
        return {name: list(values) for grid in grids for name, values in grid.items()}

    def needs_search(self, refits: bool, candidates: int) -> bool:
        """Whether anything is to be learned from fits that hold the validation rows out."""
        if candidates > 1 or not refits:
            return True
        return self.needs_trial and not self.own_split

    @property
    def ref(self) -> ModelRef:
        return ModelRef.parse(self.path)

    @property
    def defaults(self) -> Settings:
        """The settings' defaults, read from the estimator's source."""
        declared = _declared_defaults(*self.ref)
        return {name: value for name, value in declared.items() if name not in RUNTIME_SETTINGS}

    @property
    def setting_names(self) -> list[str]:
        """The names of all its settings, including the runtime ones."""
        return list(_declared_defaults(*self.ref))

    @property
    def takes_any_setting(self) -> bool:
        """Whether it takes settings beyond `setting_names`, through `**kwargs`."""
        return False

    def load(self) -> Any:
        """Import the estimator's class."""
        return getattr(import_module(self.ref.place), self.ref.member)

    @contextmanager
    def opened(self) -> Iterator[Any]:
        """Yield the estimator's class, for use inside the block."""
        yield self.load()

    def declared(self) -> tuple[Sequence[Mapping[str, Any]], Sequence[Mapping[str, Any]]]:
        """The grids and the spaces that `grid` does not give."""
        return [{}], [self.space] if self.space else []

    def step_limit(self, settings: Settings) -> Mapping[str, int]:
        """The setting that a user's model names as its `race_limit`, if any, with its value."""
        return {}

    def predicts_distribution(self) -> bool:
        return self.probabilistic

    @property
    def origin(self) -> Origin:
        """What a result records, so that the model can be found again."""
        return Origin()

    @property
    def same_code(self) -> Collection[str]:
        """Revisions that earlier releases gave to the same code."""
        return ()

    def changes(self, imports: Imports, origin: Origin, checksum: Checksum) -> list[str]:
        """List what differs today from what a fit read. `origin` is that result's.

        Weights that are not on this machine show no change, so results can be read anywhere.
        """
        files = {name: Path(name).expanduser() for name in imports.files}
        present = {name: file for name, file in files.items() if file.is_file()}
        return [f"{n} changed" for n, file in present.items() if checksum(file) != imports.files[n]]


def parse(source: bytes) -> ast.Module:
    with _PARSER:
        return ast.parse(source)


@cache
def _declared_defaults(module: str, name: str) -> Settings:
    """A dataclass's literal defaults, with those of its bases in the same folder."""
    source = Path(__file__).parents[2].joinpath(*module.split(".")).with_suffix(".py")
    body = parse(source.read_bytes()).body
    classes = {node.name: node for node in body if isinstance(node, ast.ClassDef)}
    homes = dict.fromkeys(classes, module)
    for node in body:
        if isinstance(node, ast.ImportFrom) and _package(node.module or "") == _package(module):
            homes |= {each.name: str(node.module) for each in node.names}
    defaults: dict[str, Any] = {}
    for base in map(ast.unparse, reversed(classes[name].bases)):
        if base in homes:
            defaults.update(_declared_defaults(homes[base], base))
    for line in classes[name].body:
        if isinstance(line, ast.AnnAssign) and line.value is not None:
            defaults[ast.unparse(line.target)] = ast.literal_eval(line.value)
    return defaults


def _package(module: str) -> str:
    return module.rpartition(".")[0]
