"""The names that built-in models have in print. Records and commands keep those that are typed."""

import re

from regbench.analysis.matrix import ScoreRow
from regbench.models.specs import registered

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


def _models(row: ScoreRow) -> set[str]:
    return {score.cell.model for score in row.scores.values()}
