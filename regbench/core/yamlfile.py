"""YAML files read into a schema, with every mistake reported at its place."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import PydanticUserError, TypeAdapter, ValidationError

from regbench.core.errors import UsageError

try:
    from yaml import CSafeLoader as SafeLoader
except ImportError:
    from yaml import SafeLoader  # type: ignore[assignment]

T = TypeVar("T")
Keys = tuple[str | int, ...]

MAX_BYTES = 2_000_000
MAX_DEPTH = 32
MAX_VALUES = 200_000
"""The most keys and values that a file may have. An alias counts for all that it stands for."""

_PLAIN_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9_]*)",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+|\.inf)",
    "merge": r"<<",
}


class _Loader(SafeLoader):
    """Types scalars as YAML 1.2 does: `1e-3` is a number; `no`, `1:30` and dates are text."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        None: [
            (f"tag:yaml.org,2002:{kind}", re.compile(rf"({pattern})\Z"))
            for kind, pattern in _PLAIN_SCALARS.items()
        ]
    }


class _Mistake(Exception):
    def __init__(self, mark: Any, problem: str, keys: Keys = ()) -> None:
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
        place = f"line {mark.line + 1}" + (f", at {path.removeprefix('.')}" if keys else "")
        super().__init__(f"{place}: {problem.rstrip('.')}.")


def load_yaml(path: Path, schema: type[T]) -> T:
    """Read a file and validate it as `schema`, which is any type that pydantic accepts."""
    text = _read(path)
    try:
        _check_limits(text)
        loader = _Loader(text)
        root = loader.get_single_node()
        if root is None:
            raise UsageError(f"{path} is empty.")
        _construct_scalars(loader, root, (), set())
        return _validate(loader.construct_document(root), schema, root)
    except _Mistake as mistake:
        raise UsageError(f"{path}, {mistake}") from None
    except yaml.MarkedYAMLError as error:
        problem = ", ".join(filter(None, [error.context, error.problem]))
        if error.context_mark:
            problem += f" (begun on line {error.context_mark.line + 1})"
        raise UsageError(f"{path}, {_Mistake(error.problem_mark, problem)}") from None


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB for YAML.")
    utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = data.decode("utf-16" if utf16 else "utf-8-sig", errors="replace")
    if stray := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffd-\uffff]", text):
        line = text.count("\n", 0, stray.start()) + 1
        raise UsageError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.")
    return text


def _check_limits(text: str) -> None:
    """Refuse a document that is too large or too deep, before anything is built from it."""
    values = 0
    sizes: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, values))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.AliasEvent):
            if any(event.anchor == anchor for anchor, _ in unclosed):
                raise _Mistake(event.start_mark, f"the alias *{event.anchor} contains itself")
            values += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            values += 1
        if len(unclosed) > MAX_DEPTH:
            raise _Mistake(event.start_mark, f"nested deeper than the limit of {MAX_DEPTH} levels")
        if values > MAX_VALUES:
            problem = f"more than the limit of {MAX_VALUES:,} values, with aliases expanded"
            raise _Mistake(event.start_mark, problem)


def _construct_scalars(loader: _Loader, node: yaml.Node, keys: Keys, seen: set[int]) -> None:
    """Report repeated keys, which PyYAML ignores, and bad scalars, which it cannot locate."""
    if id(node) in seen:
        return
    seen.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        for position, item in enumerate(node.value):
            _construct_scalars(loader, item, (*keys, position), seen)
    elif isinstance(node, yaml.MappingNode):
        lines: dict[str, int] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _Mistake(key.start_mark, "a key must be a plain name", keys)
            if key.value in lines:
                problem = f"this key is given twice, first on line {lines[key.value]}"
                raise _Mistake(key.start_mark, problem, (*keys, key.value))
            lines[key.value] = key.start_mark.line + 1
            if key.value != "<<":
                _construct_scalars(loader, key, keys, seen)
            _construct_scalars(loader, value, (*keys, key.value), seen)
    else:
        try:
            loader.construct_object(node)
        except (ValueError, LookupError, AttributeError):
            problem = f"{node.value[:40]!r} is not a valid {node.tag.rpartition(':')[2]}"
            raise _Mistake(node.start_mark, problem, keys) from None


def _validate(content: object, schema: type[T], root: yaml.Node) -> T:
    adapter = TypeAdapter(schema)
    try:
        return adapter.validate_python(content)
    except ValidationError as invalid:
        errors = invalid.errors()
    # A mistyped key is also a missing one, and of a union's errors the deepest says most.
    error = max(errors, key=lambda e: (_is_unknown_key(e["type"]), len(_locate(root, e["loc"])[1])))
    mark, keys = _locate(root, error["loc"])
    if _is_unknown_key(error["type"]):
        nearest = get_close_matches(str(error["loc"][-1]), _field_names(adapter), n=1)
        problem = f"unknown key; the nearest is {nearest[0]!r}" if nearest else "unknown key"
    elif error["type"] == "missing":
        problem = f"{error['loc'][-1]!r} is missing"
    elif error["type"] in ("model_type", "dict_type", "dataclass_type"):
        problem = "expected keys with values"
    elif error["type"] in ("tuple_type", "list_type"):
        problem = "expected a list, such as [a, b]"
    else:
        problem = error["msg"].removeprefix("Value error, ")
        if isinstance(error["input"], str | int | float) and error["type"] != "value_error":
            problem += f", not {error['input']!r:.60}"
    raise _Mistake(mark, problem, keys)


def _is_unknown_key(kind: str) -> bool:
    return kind in ("extra_forbidden", "unexpected_keyword_argument")


def _locate(node: yaml.Node, steps: Sequence[str | int]) -> tuple[Any, Keys]:
    """Find the place of a pydantic error in the file, skipping steps that name a union's member."""
    mark, keys = node.start_mark, []
    for step in steps:
        if isinstance(node, yaml.SequenceNode) and step in range(len(node.value)):
            node = node.value[step]
            mark = node.start_mark
        elif isinstance(node, yaml.MappingNode) and (
            pairs := [pair for pair in node.value if pair[0].value == str(step)]
        ):
            mark, node = pairs[-1][0].start_mark, pairs[-1][1]
        else:
            continue
        keys.append(step)
    return mark, tuple(keys)


def _field_names(adapter: TypeAdapter[Any]) -> Iterator[str]:
    try:
        schema = adapter.json_schema()
    except PydanticUserError:
        return
    for part in (schema, *schema.get("$defs", {}).values()):
        yield from part.get("properties", ())
