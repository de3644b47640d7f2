"""What can be told from Python source without running it."""

import ast
import hashlib
from collections.abc import Iterator
from functools import lru_cache
from importlib.util import resolve_name

from regbench.models.spec import parse

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_NEVER_ON_IMPORT = ("__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING")


def byte_hash(source: bytes) -> str:
    return hashlib.sha256(source).hexdigest()[:16]


@lru_cache(maxsize=1024)
def code_hash(source: bytes) -> str:
    """Hash a source, ignoring its comments, docstrings and layout."""
    if (tree := _tree(source)) is None:
        return byte_hash(source)
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, *_DEFINITIONS)):
            node.body = [line for line in node.body if not _is_inert(line)]
    return byte_hash(ast.unparse(tree).encode(errors="backslashreplace"))


def bound_names(source: bytes) -> list[str] | None:
    """List every name that the module could define, or return None if that cannot be told."""
    if (tree := _tree(source)) is None:
        return None
    names = []
    for node in ast.walk(tree):
        if isinstance(node, _DEFINITIONS):
            names.append(node.name)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name)
        elif isinstance(node, ast.Name) and (
            isinstance(node.ctx, ast.Store) or node.id in ("globals", "exec", "setattr", "vars")
        ):
            names.append(node.id if isinstance(node.ctx, ast.Store) else "*")
    return None if {"*", "__getattr__"} & set(names) else names


def imported_names(source: bytes, package: str) -> Iterator[str]:
    """The modules that it may import, also within functions. Some may be mere attributes."""
    waiting: list[ast.AST | None] = [_tree(source)]
    while waiting:
        match waiting.pop():
            case ast.Import(names):
                yield from (each.name for each in names)
            case ast.ImportFrom(module, names, level) if level <= len(package.split(".")):
                if package or not level:
                    parent = resolve_name("." * level + (module or ""), package)
                    yield from (parent, *(f"{parent}.{each.name}" for each in names))
            case ast.If(test, _, otherwise) if ast.unparse(test) in _NEVER_ON_IMPORT:
                waiting += otherwise
            case ast.AST() as node:
                waiting += ast.iter_child_nodes(node)


def _tree(source: bytes) -> ast.Module | None:
    try:
        return parse(source)
    except (SyntaxError, ValueError):
        return None


def _is_inert(line: ast.stmt) -> bool:
    if isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant):
        return isinstance(line.value.value, str)
    return isinstance(line, ast.Pass)
