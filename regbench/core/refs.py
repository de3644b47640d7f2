"""The names of models, datasets and protocols, in their parts. `str` gives the name back."""

from pathlib import Path
from typing import NamedTuple, Self


class ModelRef(NamedTuple):
    """A class in a file or a module, such as `net.py:Net`. A built-in's name has no place."""

    place: str
    member: str

    @classmethod
    def parse(cls, name: str) -> Self:
        place, _, member = name.rpartition(":")
        return cls(place, member)

    @property
    def file(self) -> Path | None:
        return Path(self.place) if self.place.endswith(".py") else None

    def at(self, place: Path | str) -> Self:
        return self._replace(place=str(place))

    def __str__(self) -> str:
        return f"{self.place}:{self.member}" if self.place else self.member


class DatasetRef(NamedTuple):
    """A user's table and its target, such as `prices.csv:price`, or a catalogue's name."""

    place: str
    target: str = ""

    @classmethod
    def parse(cls, name: str) -> Self:
        place, _, target = name.partition(":")
        return cls(place, target)

    def at(self, place: Path | str) -> Self:
        return self._replace(place=str(place))

    def __str__(self) -> str:
        return f"{self.place}:{self.target}" if self.target else self.place


class ProtocolRef(NamedTuple):
    """A kind of protocol and its argument, such as `kfold:5` or `file:splits.csv`."""

    kind: str
    place: str = ""
    """The argument, which for `file` is a path."""

    @classmethod
    def parse(cls, name: str) -> Self:
        kind, _, argument = name.partition(":")
        return cls(kind, argument)

    def at(self, place: Path | str) -> Self:
        return self._replace(place=str(place))

    def __str__(self) -> str:
        return f"{self.kind}:{self.place}" if self.place else self.kind


Ref = ModelRef | DatasetRef | ProtocolRef
