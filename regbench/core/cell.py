"""Defines a cell, which is one model on one dataset, and the fingerprint of its result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from regbench.core.choices import Budget
from regbench.core.syntax import in_variant

Settings = Mapping[str, Any]
"""A model's settings by name. Values are what JSON can hold."""

Grid = Mapping[str, Sequence[Any]]
"""The values to try for each setting. A single value fixes the setting."""

RACE = "race"
"""The name of the racing search, whose results may be used in place of the grid's."""

DEFAULTS_ONLY = "random:1"
"""A random search tries the defaults first, so with one trial nothing is tuned."""

_ALWAYS_IN_KEY = ("dataset", "protocol", "model", "settings", "grid", "budget", "seed")


@dataclass(frozen=True)
class Shape:
    """The size of the problem that a budget is a function of."""

    rows: int
    """Training rows of the protocol's first fold, without its validation rows."""
    columns: int
    """Features after encoding."""


@dataclass(frozen=True)
class Cell:
    """One model on one dataset, over a protocol's folds."""

    dataset: str
    protocol: str
    model: str
    settings: Settings = field(default_factory=dict)
    """The pinned settings, which are left out of the search."""
    grid: Grid = field(default_factory=dict)
    """Values to search in place of the model's own values for the same settings."""
    budget: Budget = "lean"
    seed: int = 0
    search: str = "grid"
    bag: int = 1
    """The number of inner folds whose fits are averaged. 1 is a single fit."""
    train_fraction: float = 1.0
    """The share that is kept of the rows that a fit trains on."""

    def key(self) -> dict[str, Any]:
        """Return the fields that name its file. Newer ones are left out at their defaults."""
        return {
            each.name: getattr(self, each.name)
            for each in fields(self)
            if each.name in _ALWAYS_IN_KEY or getattr(self, each.name) != each.default
        }

    @property
    def variant(self) -> str:
        """The model with its pinned settings, such as `cgclr(k=8)`."""
        chosen = sorted({**self.grid, **self.settings}.items())
        pins = ", ".join(f"{name}={in_variant(value)}" for name, value in chosen)
        return f"{self.model}({pins})" if pins else self.model

    @property
    def tuned_variant(self) -> str:
        """The variant with its search and its training, where those are not the usual ones."""
        search = [] if self.search == Cell.search else [self.search]
        return ", ".join([self.variant, *search, *self.training])

    @property
    def training(self) -> list[str]:
        """Describe the bag and the training fraction, unless they are the defaults."""
        words = [f"bag of {self.bag}"] if self.bag > 1 else []
        if self.train_fraction < 1:
            words.append(f"{100 * self.train_fraction:g}% of the training rows")
        return words

    def __str__(self) -> str:
        training = f" ({', '.join(self.training)})" if self.training else ""
        return f"{self.variant} on {self.dataset}{training}"


@dataclass(frozen=True)
class Fingerprint:
    """Everything beyond the cell that decides a result."""

    dataset: str
    """The dataset's identity."""
    revisions: Mapping[str, str]
    """The revisions of the model, of the code that it depends on, and of the runner."""
    defaults: Settings
    grid: Grid
    parsed: str | None = None
    """A hash of the values read from a user's table. Formats 1 and 2 lack it."""

    def changes(self, today: "Fingerprint") -> list[str]:
        """List the reasons why a result with this fingerprint is stale, if there are any.

        A setting added since does not count: its default must keep the old behaviour.
        """
        changes = ["the dataset changed"] if self.dataset != today.dataset else []
        if not changes and self.parsed and today.parsed and self.parsed != today.parsed:
            changes.append("the dataset's values changed")
        changes += [
            f"{part} changed"
            for part in sorted({*self.revisions, *today.revisions})
            if self.revisions.get(part) != today.revisions.get(part)
        ]
        changes += [
            f"the default of {name} changed"
            for name, value in self.defaults.items()
            if name not in today.defaults or today.defaults[name] != value
        ]
        if self.grid != today.grid:
            changes.append("the tuning grid changed")
        return changes
