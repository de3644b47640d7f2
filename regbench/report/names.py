"""The names that built-in models have in print. Records and commands keep those that are typed."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from regbench.analysis.matrix import ScoreRow
from regbench.models.specs import registered
from regbench.report.table import printable

# A model, perhaps a paper's row of it, then its settings, output, search or "(paper's recipe)".
_LABEL = re.compile(r"(?P<model>[a-z0-9-]+)(?:/(?P<row>[\w.-]+))?(?P<rest>(?:,| ?\().*)?")


def proper_name(row: ScoreRow | str) -> str:
    """Turn `cgclr(k=8), proxy` into `CG-CLR (k=8), proxy`. Any other label is left as it is.

    Give the row where there is one: a user may well label a variant of their own model `linear`.
    """
    label = row if isinstance(row, str) else row.label
    parts = _LABEL.fullmatch(label)
    if parts is None or parts["model"] not in registered():
        return label
    if not isinstance(row, str) and parts["model"] not in _models(row):
        return label
    name, rest = registered()[parts["model"]].title or parts["model"], parts["rest"] or ""
    if parts["row"]:
        name += f" ({parts['row']})"
    return f"{name} {rest}" if rest.startswith("(") else name + rest


def distinct_names(rows: Sequence[ScoreRow], own_labels: Collection[str]) -> list[str]:
    """Name the rows, and tell namesakes apart by their groups, their cells or their numbers."""
    names = stems = [printed_name(x, own_labels) for x in rows]
    groups = [row.group.lower() for row in rows]
    variants = [row.paper_row or next(iter(row.scores.values())).cell.variant for row in rows]
    numbers = [f"row {number}" for number in range(1, len(rows) + 1)]
    for details in (groups, variants, numbers):
        counts = Counter(names)
        names = [
            printable(f"{stem}, {detail}") if counts[name] > 1 and detail else name
            for stem, name, detail in zip(stems, names, details, strict=True)
        ]
    return names


def printed_name(row: ScoreRow, own_labels: Collection[str]) -> str:
    """Return the proper name, unless the user gave the row a label."""
    given = row.label in own_labels or row.label.rpartition(", ")[0] in own_labels
    return printable(row.label if given else proper_name(row))


def _models(row: ScoreRow) -> set[str]:
    return {score.cell.model for score in row.scores.values()}
