"""Where the user's own files were when a result was made, and how the data was read."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from regbench.core.refs import ModelRef


@dataclass(frozen=True)
class Origin:
    """The user's files behind a result. It is empty for a built-in model on a shipped dataset."""

    dataset: Path | None = None
    catalogue: Path | None = None
    reading: Mapping[str, Any] | None = None
    """The options that the user's table was read with."""
    folds: int | None = None
    """The number of an OpenML task's own folds."""
    overlap: float | None = None
    """The test rows per training row in those folds."""
    reader: int | None = None
    """The revision of the table reader."""
    altered_by: int | None = None
    """The latest revision of the reader that changed this table's values. Format 2 records it."""
    model: ModelRef | None = None
    splits: Path | None = None
    project: Path | None = None
    """The current folder of the run."""
    results: Path | None = None

    @classmethod
    def from_strings(cls, stored: Mapping[str, str]) -> Self:
        given = {name.replace(" ", "_"): text for name, text in stored.items()}
        return cls(**{name: _PARSERS.get(name, Path)(text) for name, text in given.items()})

    def as_strings(self) -> dict[str, str]:
        """Return the form that result files hold."""
        strings = {name.replace("_", " "): str(value) for name, value in self._known.items()}
        if self.reading is not None:
            strings["reading"] = json.dumps(self.reading, sort_keys=True)
        return strings

    def file(self, kind: str) -> Path | None:
        """Return the path of the dataset, catalogue, model or splits."""
        if kind == "model":
            return Path(self.model.place) if self.model else None
        path: Path | None = getattr(self, kind)
        return path

    def with_file(self, kind: str, path: Path) -> Self:
        value: Any = self.model.at(path) if kind == "model" and self.model else path
        return replace(self, **{kind: value})

    def with_table_of(self, other: "Origin") -> Self:
        """Return this origin with the other's table, read as the other read it."""
        return replace(
            self, dataset=other.dataset, catalogue=other.catalogue, reading=other.reading
        )

    def __or__(self, other: "Origin") -> Self:
        return replace(self, **other._known)

    def __bool__(self) -> bool:
        return bool(self._known)

    @property
    def _known(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


_PARSERS: dict[str, Callable[[str], Any]] = {
    "reading": lambda text: dict(json.loads(text)),
    "folds": int,
    "overlap": float,
    "reader": int,
    "altered_by": int,
    "model": ModelRef.parse,
}
