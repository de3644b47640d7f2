"""How large a table may be. docs/guides/your-data.md states the same figures."""

from regbench.core.errors import UsageError

MAX_BYTES = 10**9
"""The largest size of a file, of a download, and of what an archive or a workbook unpacks to."""
MAX_LINE = 10**6
"""The most characters in one line of a text file."""
MAX_ROWS = 5 * 10**6
MAX_COLUMNS = 5_000
MAX_CELLS = 10**8
"""The most rows times columns. Like the columns, they are counted before and after encoding."""
MAX_SHEET_CELLS = 2 * 10**7
"""The most cells in a worksheet, which is held in memory as a full rectangle at 32 bytes a cell."""

MAX_FOLDS = 1_000

MIN_ROWS = 20
"""The fewest rows. Fewer would leave a holdout fold a single test row, or none."""


def check_bytes(what: str, size: int) -> None:
    if size > MAX_BYTES:
        raise UsageError(f"{what} is larger than the limit of {MAX_BYTES / 10**6:,.0f} MB.")


def check_shape(what: str, rows: int, columns: int, advice: str = "Use fewer.") -> None:
    sizes = [("columns", columns, MAX_COLUMNS), ("rows", rows, MAX_ROWS)]
    for unit, size, limit in [*sizes, ("cells", rows * columns, MAX_CELLS)]:
        if size > limit:
            raise UsageError(f"{what} has more than the limit of {limit:,} {unit}. {advice}")
