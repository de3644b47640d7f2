"""What the user may choose of the form of a table of scores."""

from dataclasses import dataclass

from regbench.core.choices import ShownSpread
from regbench.core.errors import UsageError


@dataclass(frozen=True)
class Form:
    """The form of a table. What is unset follows the paper's table, or else regbench's default."""

    corrected: bool = False
    """Whether to show Nadeau and Bengio's intervals."""
    spread: ShownSpread | None = None
    digits: int | None = None
    """The significant digits of each mean."""
    transposed: bool = False

    def __post_init__(self) -> None:
        if self.corrected and self.spread:
            raise UsageError("--interval corrected already chooses the spread. Leave --spread out.")
        if self.digits is not None and self.digits not in range(1, 16):
            raise UsageError(f"--digits takes a whole number from 1 to 15, not {self.digits}.")
