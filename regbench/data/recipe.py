"""How files become features and a target: all that a dataset's identity depends on."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from regbench.core.digests import digest

Texts = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]
"""A list, or a single item without the brackets."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Subsample(Record):
    """Rows drawn without replacement by NumPy's legacy generator, in the order drawn."""

    rows: int = Field(gt=0)
    seed: Seed


class FileColumn(Record):
    """A new column that says which file each row is from."""

    name: str = Field(min_length=1)
    labels: Texts
    """One for each file, in order."""


class Recipe(Record):
    """How a dataset is read and prepared. docs/reference/formats.md describes each key."""

    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None
    header_row: int | None = Field(default=None, ge=0, le=10**6)
    names: Texts = ()
    missing: Texts = ()

    target: str
    divide_target_by: float = Field(default=1.0, gt=0, allow_inf_nan=False)
    log_target: bool = False
    file_column: FileColumn | None = None
    skip_rows: int = Field(default=0, ge=0)
    first_of_each: str | None = None
    drop: Texts = ()
    keep: Texts = ()
    categorical: Texts = ()
    ratios: dict[str, tuple[str, str]] = {}
    features: Texts = ()
    shuffles: tuple[Seed, ...] = ()
    sample: Subsample | None = None

    def identity(self, contents: Sequence[str]) -> str:
        """Return a digest of the recipe and of its files' checksums.

        Keys at their defaults are left out, so that a new key changes no identity.
        """
        declared = self.model_dump(include=set(Recipe.model_fields), exclude_defaults=True)
        if self.ratios and not self.features:
            declared["ratios"] = list(self.ratios.items())  # Their order is then the columns'.
        return digest([list(contents), declared])

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        if separator is None:
            return None
        words = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
        separator = words.get(separator, separator)
        if len(separator) != 1 or separator in '"\r\n':
            raise ValueError("a separator is one character, `tab` or `space`")
        return separator

    @field_validator("decimal", mode="before")
    @classmethod
    def _mark(cls, decimal: object) -> object:
        return {"point": ".", "comma": ","}.get(str(decimal), decimal)

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode(encoding or "utf-8")
        except (LookupError, ValueError):
            raise ValueError(f"{encoding!r} is not an encoding such as utf-8 or cp1250") from None
        return encoding
