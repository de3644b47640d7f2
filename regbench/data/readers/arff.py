"""ARFF, the format of Weka and OpenML."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import arff

from regbench.core.errors import UsageError
from regbench.data.readers import revision
from regbench.data.readers.header import renamed
from regbench.data.readers.table import TextRow, TextTable, as_text, collect
from regbench.data.recipe import Recipe

_ATTRIBUTE = re.compile(
    r"""(?i)(@attribute) +('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^ {]++) *(\{.*\}|\w+)"""
)
_READ_AS = {"integer": "numeric", "date": "string"}
"""The types that are read as others: liac-arff would cut 2.5 to 2, and it knows no dates."""
_PROBLEMS = {
    arff.BadAttributeName: "declares an attribute a second time",
    arff.BadAttributeType: "declares a type other than numeric, nominal, string or date",
    arff.BadDataFormat: "does not have one value for each attribute",
    arff.BadNominalValue: "has a label that its attribute does not declare",
    arff.BadNumericalValue: "has text in a numeric attribute",
}


def is_arff(lines: Iterable[str]) -> bool:
    statements = (line.strip() for line in lines if line.strip() and line.lstrip()[0] != "%")
    return next(statements, "").lower().startswith("@relation")


def read_arff(file: str, lines: Iterable[str], recipe: Recipe) -> TextTable:
    number = 0

    def counted() -> Iterator[str]:
        nonlocal number
        for line in lines:
            number += 1
            yield _declaration(line) if line.lstrip().startswith("@") else line

    decimal = recipe.decimal or "."
    try:
        content = arff.load(counted(), return_type=arff.DENSE_GEN)
        names = renamed(file, [name for name, _ in content["attributes"]], recipe)
        rows = (
            TextRow(number, [as_text(cell, decimal) for cell in row]) for row in content["data"]
        )
        table = collect(file, names, rows, separator=None)
    except UsageError:
        raise
    except (arff.ArffException, ValueError) as error:
        # The library's own messages fail on a per cent sign, and give no line in the data.
        problem = _PROBLEMS.get(type(error), "is not valid ARFF")
        raise UsageError(f"{file}, row {number} {problem}. Correct that row.") from None
    kinds = [kind for _, kind in content["attributes"]]
    nominal = frozenset(i for i, kind in enumerate(kinds) if isinstance(kind, list))
    altered_by = revision.ARFF_WITH_NAMES if recipe.names else revision.FIRST
    return replace(table, categorical=nominal, texts=nominal, revision=altered_by)


def _declaration(line: str) -> str:
    """Rewrite a header line for liac-arff, without tabs, a date's format or a comment."""
    line = line.strip().replace("\t", " ")
    if line.lower().startswith("@relation"):
        return "@relation table"
    if attribute := _ATTRIBUTE.match(line):
        keyword, name, kind = attribute.groups()
        return f"{keyword} {name} {_READ_AS.get(kind.lower(), kind)}"
    if line.lower().startswith("@attribute"):
        raise arff.BadAttributeFormat
    return line
