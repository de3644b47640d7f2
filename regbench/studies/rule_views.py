"""An explanation as tables (the CG-CLR paper's Tables 9 to 11) and as a heat map."""

from collections.abc import Iterable
from math import isclose, isnan

import numpy as np
from matplotlib.figure import Figure

from regbench.core.errors import UsageError
from regbench.models.scaling import Scaler
from regbench.report.figures.style import styled
from regbench.report.table import Entry, Table, printable
from regbench.studies.rules import Explanation, Rule

_MOST_DRAWN = 200
"""The most rules, or features, that a heat map can show."""
_LONGEST_LABEL = 40


def rule_tables(found: Explanation) -> list[Table]:
    features, target = found.dataset.features, found.dataset.target
    slopes = [[_name(r), *_numbers([r.intercept, *r.slopes], digits=5)] for r in found.rules]
    means = [[_name(rule), *_numbers(rule.means)] for rule in found.rules]
    formula = f"{target} = intercept + the sum of slope × feature, in original units."
    return [
        Table.plain(f"Rules of {found.name}", ("Rule", "Intercept", *features), slopes, [formula]),
        Table.plain("Mean features of each rule's training rows", ("Rule", *features), means),
        _clusters(found),
    ]


def _clusters(found: Explanation) -> Table:
    conditional = any(rule.where for rule in found.rules)
    header = ["Rule", "Rows", "Share", "Test rows", "Test RMSE", *["Where"] * conditional]
    rows: list[list[str | Entry]] = [
        [
            _name(rule),
            f"{rule.rows:,}",
            f"{rule.rows / len(found.train.y):.1%}",
            f"{rule.test_rows:,}",
            *_numbers([rule.test_rmse]),
            *[rule.where] * conditional,
        ]
        for rule in found.rules
    ]
    notes = [f"Held-out RMSE: {found.rules_rmse:.4g}, against {found.line_rmse:.4g} for one line."]
    if not isclose(
        found.rules_rmse, found.model_rmse, rel_tol=1e-4, abs_tol=1e-9 * found.train.y.std()
    ):
        notes.append(f"The model also limits its predictions, and scores {found.model_rmse:.4g}.")
    if unused := len(found.model.coef_) - len(found.rules):
        notes.append(f"Rules left out because no row reaches them: {unused}.")
    notes += [*found.remarks, *(f"Warning: {warning}" for warning in found.warnings)]
    return Table.plain(f"Clusters on {found.dataset.name}", header, rows, notes)


def _name(rule: Rule) -> Entry:
    return Entry(str(rule.number), "!", tone="caution") if rule.thin else Entry(str(rule.number))


def _numbers(values: Iterable[float], digits: int = 4) -> list[Entry]:
    return [Entry("-" if isnan(value) else f"{value:z.{digits}g}") for value in values]


@styled()
def heat_map(found: Explanation) -> Figure:
    """Draw the slopes and means per standard deviation of each feature, so that they compare."""
    rules, features, scaler = found.rules, found.dataset.features, Scaler.of(*found.train)
    if max(len(rules), len(features)) > _MOST_DRAWN:
        raise UsageError(
            f"A heat map holds {_MOST_DRAWN} rules and as many features, not {len(rules)} and "
            f"{len(features)}. Ask for fewer rules, or use --format csv."
        )
    effects = np.array([rule.slopes for rule in rules]) * found.train.X.std(axis=0)
    means = scaler.features(np.array([rule.means for rule in rules]))
    layers = {
        "Slopes": (effects, f"Change in {_label(found.dataset.target)} per SD of the feature"),
        "Mean features": (means, "SDs from the overall mean"),
    }
    size = 2 + 2 * max(3.2, 0.3 * len(rules)), max(3, 1.8 + 0.22 * len(features))
    figure = Figure(figsize=size)
    axes = figure.subplots(1, 2, sharey=True)
    for panel, (title, (values, label)) in zip(axes, layers.items(), strict=True):
        reach = np.nanmax(np.abs(values)) or 1.0
        image = panel.imshow(values.T, cmap="RdBu_r", vmin=-reach, vmax=reach, aspect="auto")
        panel.set(title=title, xlabel="Rule")
        panel.set_xticks(range(len(rules)), [f"{r.number}{'!' * r.thin}" for r in rules])
        panel.set_yticks(range(len(features)), map(_label, features))
        figure.colorbar(image, label=label, location="bottom")
    return figure


def _label(name: str) -> str:
    text = printable(name)
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
