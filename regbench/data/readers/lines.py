"""A text file's lines, in any usual encoding and with any line ends."""

import codecs
import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from regbench.core.errors import UsageError
from regbench.data.archives import blocks, open_unpacked
from regbench.data.limits import MAX_LINE, check_shape

_PRECEDENCE = {
    "utf_8": 0,
    "utf_16": 0,
    "utf_32": 0,
    "cp1252": 1,
    "latin_1": 2,
    "utf_16_le": 3,
    "utf_16_be": 3,
}
"""The order among encodings that fit. The library ranks by likeness to prose, and garbles a Δ."""
_GUESSES = ("cp1252", "latin_1")
"""The encodings that are only guesses, since any other code page's bytes fit them too."""


@dataclass(frozen=True)
class Lines:
    """A text file's lines, which each loop over them reads afresh."""

    path: Path
    encoding: str
    count: int

    def __iter__(self) -> Iterator[str]:
        file = self.path.name
        with io.TextIOWrapper(open_unpacked(self.path), self.encoding) as stream:  # type: ignore[type-var]
            try:
                while line := stream.readline(MAX_LINE + 1):
                    if len(line) > MAX_LINE:
                        raise UsageError(
                            f"{file} has a line longer than the limit of {MAX_LINE:,} characters."
                        )
                    # A byte-order mark, the end-of-file mark of DOS, and databases' padding.
                    yield line.lstrip("\ufeff").rstrip("\x1a").replace("\0", " ")
            except UnicodeError:
                problem = f"{file} is not valid {self.encoding}. Give its --encoding."
                raise UsageError(problem) from None


def open_lines(path: Path, given: str | None, notes: list[str]) -> Lines:
    count = _count_lines(path)
    for encoding in [given] if given else _encodings(path):
        if _is_text(path, encoding):
            if not given and encoding in _GUESSES:
                notes.append(f"Read as {encoding}. If names look wrong, give --encoding.")
            return Lines(path, encoding, count)
    raise UsageError(
        f"{path.name} is not text, an Excel workbook or Parquet. Save it as one of those or, "
        "if it is text, give its --encoding."
    )


def _count_lines(path: Path) -> int:
    """Count the lines, and refuse a file past the limits before it is held in memory."""
    feeds = returns = 0
    with open_unpacked(path) as stream:
        for block in blocks(stream, f"The unpacked {path.name}"):
            feeds += block.count(b"\n")
            returns += block.count(b"\r")
            check_shape(path.name, (feeds or returns) - 1, 1)
    return feeds or returns


def _encodings(path: Path) -> list[str]:
    """List the encodings that fit the file, the likeliest first."""
    with open_unpacked(path) as stream:
        # With a threshold, a table's punctuation would be rejected as garbled prose.
        matches = from_bytes(
            stream.read(),
            cp_isolation=list(_PRECEDENCE),
            threshold=math.inf,
            preemptive_behaviour=False,
        )
    return sorted((match.encoding for match in matches), key=_PRECEDENCE.__getitem__)


def _is_text(path: Path, encoding: str) -> bool:
    """Return whether null characters are rare. Databases leave a few, and binary files many."""
    with open_unpacked(path) as stream:
        texts = codecs.iterdecode(blocks(stream, path.name), encoding, "replace")
        try:
            return all(text.count("\0") <= len(text) / 500 + 1 for text in texts)
        except UnicodeError:  # UTF-16 or UTF-32 without a byte-order mark.
            return False
