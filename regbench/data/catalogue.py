"""Catalogues: YAML files that describe datasets by name."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from regbench.core.errors import UsageError
from regbench.core.places import shipped
from regbench.core.yamlfile import load_yaml
from regbench.data.recipe import Recipe, Record, Texts

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]


class DataFile(Record):
    path: str = Field(pattern=r"^[^\x00]+$")
    """The path in a mirror or the cache or, in a user's catalogue, from the catalogue's folder."""
    sha256: Texts = ()
    """The original's checksum, then those of any copies that hold the same values."""
    urls: Texts = ()
    member: str | None = None
    """The file's name inside an archive, if that is not the last part of `path`."""

    @model_validator(mode="before")
    @classmethod
    def _path_alone(cls, value: object) -> object:
        return {"path": value} if isinstance(value, str) else value

    @field_validator("sha256")
    @classmethod
    def _hexadecimal(cls, checksums: tuple[str, ...]) -> tuple[str, ...]:
        checksums = tuple(checksum.lower() for checksum in checksums)
        if any(len(checksum) != 64 or checksum.strip("0123456789abcdef") for checksum in checksums):
            raise ValueError("a sha256 checksum has 64 hexadecimal digits")
        return checksums

    @field_validator("urls")
    @classmethod
    def _web_addresses(cls, urls: tuple[str, ...]) -> tuple[str, ...]:
        if not all(url.startswith(("https://", "http://")) for url in urls):
            raise ValueError("a URL begins with https:// or http://")
        return urls

    @model_validator(mode="after")
    def _safe_to_download(self) -> Self:
        path = PureWindowsPath(self.path)  # Knows both kinds of slash.
        if self.urls and (path.anchor or ".." in path.parts or not path.name):
            raise ValueError("a file with `urls` needs a relative `path` without '..'")
        if self.urls and not self.sha256:
            raise ValueError("a file with `urls` needs a `sha256`")
        return self


class CatalogueEntry(Recipe):
    """A recipe, with where its files are and what should come of them."""

    summary: str = ""
    licence: str = ""
    citation: str = ""
    files: tuple[DataFile, ...] = ()
    builtin: Literal["diabetes", "synthetic"] | None = None
    rows: int | None = Field(default=None, gt=0)
    columns: int | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _has_data(self) -> Self:
        if not self.files and not self.builtin:
            raise ValueError("'files' is missing")
        if self.builtin and self.model_fields_set & {"files", *Recipe.model_fields} != {"target"}:
            raise ValueError("a `builtin` dataset takes no files and no keys for reading them")
        return self


@cache
def shipped_catalogue() -> Mapping[str, CatalogueEntry]:
    return load_yaml(shipped("datasets.yaml"), dict[Name, CatalogueEntry])


_COMMON_NAMES = {"airfoil", "diamonds", "fiat500", "fish", "insurance", "miami"}
"""Shipped datasets whose names a user's catalogue may take. No shipped result is on them."""


def own_catalogue(path: Path | str | None) -> Mapping[str, CatalogueEntry]:
    entries = load_yaml(Path(path), dict[Name, CatalogueEntry]) if path else {}
    if taken := [name for name in entries if name in shipped_catalogue().keys() - _COMMON_NAMES]:
        raise UsageError(f"{path}: {taken[0]!r} is the name of a shipped dataset. Choose another.")
    return entries
