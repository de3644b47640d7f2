"""Lists of names and settings as users type them, and as regbench writes them to be pasted."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from regbench.core.errors import UsageError

_QUOTED = r""""[^"]*"|'[^']*'"""


def split(values: Iterable[str] | None) -> list[str]:
    """The names in a repeated option, in order.

    A comma stays in its name inside double quotes, inside parentheses, or if a file has that name.
    """
    return [name for value in values or () for name in _names(value) if name]


def distinct(values: Iterable[str] | None) -> list[str]:
    return list(dict.fromkeys(split(values)))


def quoted(name: str) -> str:
    """The text that `split` reads as this one name."""
    return name if split([name]) == [name] else '"' + name.replace('"', '""') + '"'


def parse_params(pairs: Iterable[str] | None) -> dict[str, Any]:
    params = {}
    for pair in pairs or ():
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise UsageError(f"A setting is given as name=value, not {pair!r}.")
        if name in params:
            raise UsageError(f"The setting {name} is given twice. Run once for each value.")
        params[name] = parse_value(text)
    return params


def parse_value(text: str) -> Any:
    """Parse the text as JSON or as a Python literal. If it is neither, return it as it is."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError):
            return parse(text)
    return text


def spelled(value: Any) -> str:
    """The text that `parse_value` reads as this value."""
    if isinstance(value, str) and parse_value(value.strip()) == value:
        return value
    return json.dumps(value, separators=(",", ":"))


def in_variant(value: Any) -> str:
    """The text that `parse_variant` reads as this value. Text is quoted only where it must be."""
    if isinstance(value, str) and (parse_value(value) != value or re.search(r"[^\w./:+-]", value)):
        return repr(value)
    return str(value)


def parse_variant(text: str) -> tuple[str, dict[str, Any]]:
    """Split `net.py:Net(heavy=False, sizes=[8, 8])` into a model's name and its settings."""
    found = re.fullmatch(r"(.*?\w)\(\s*(\w+\s*=.*|)\)", text, re.DOTALL)
    if found is None:
        return text, {}
    if not found[2]:
        return found[1], {}
    pairs: list[str] = []
    for piece in found[2].split(","):
        if pairs and (_is_open(pairs[-1]) or not re.match(r"\s*\w+\s*=", piece)):
            pairs[-1] += "," + piece
        else:
            pairs.append(piece)
    return found[1], parse_params(pairs)


def _names(value: str) -> Iterator[str]:
    pieces = value.split(",")
    if len(pieces) == 1:
        yield value
        return
    start = 0
    while start < len(pieces):
        end = _end_of_name(pieces, start)
        name = ",".join(pieces[start:end]).lstrip(" ")
        yield name[1:-1].replace('""', '"') if _is_quoted(name) else name
        start = end


def _end_of_name(pieces: list[str], start: int) -> int:
    runs = {
        end: ",".join(pieces[start:end]).lstrip(" ") for end in range(start + 1, len(pieces) + 1)
    }
    shortest = next((end for end in reversed(runs) if _names_a_file(runs[end])), start + 1)
    for end, text in runs.items():
        closed = _is_quoted(text) if text.startswith('"') else not _is_open(text)
        if end >= shortest and closed:
            return end
    return shortest


def _is_quoted(text: str) -> bool:
    return re.fullmatch(r'"([^"]|"")*"', text) is not None


def _is_open(text: str) -> bool:
    """Whether a bracket, or a quotation inside one or after an equals sign, is still open."""
    bare = re.sub(_QUOTED, "", text)
    if re.search(r"""=\s*["']""", bare):
        return True
    return sum(map(bare.count, "([{")) > sum(map(bare.count, ")]}"))


def _names_a_file(text: str) -> bool:
    """Return whether the text is a file's name, alone or before `:NAME` with no comma in NAME."""
    file, _, member = text.rpartition(":")
    with suppress(OSError, RuntimeError):  # Too long a name, or an unknown user's home.
        if Path(text).expanduser().is_file():
            return True
        return "," not in member and Path(file).expanduser().is_file()
    return False
