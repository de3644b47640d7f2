"""Results go to standard output, or to the file that `--out` names."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from regbench.core.errors import UsageError

if TYPE_CHECKING:
    from regbench.report.table import Table


def emit(text: str, out: Path | None = None) -> None:
    if out is None:
        sys.stdout.write(text)
        return
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(text, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write {out}: {error.strerror}. Choose another path.") from error


def show(table: "Table") -> None:
    from regbench.report.terminal import to_terminal

    emit(to_terminal(table, colour=sys.stdout.isatty()))
