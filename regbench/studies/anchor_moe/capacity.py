"""What each model costs to hold, train and query (Table 8), and what that buys."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from regbench.models.base import Rows
from regbench.report.figures.style import PALETTE, panels, styled
from regbench.report.table import Entry, Table
from regbench.studies.anchor_moe.counts import operations_and_parameters
from regbench.studies.axes import plain_log_ticks
from regbench.studies.findings import Findings, TriedClaim, beside, layered
from regbench.studies.published import published
from regbench.studies.setup import Setup, fold_rows

_SMOKE_ROWS = 300
_WARM_UP_ROWS = 50
_QUERY_SECONDS = 0.1
"""The time for which predictions are repeated, so that even a coarse clock can measure it."""


@dataclass(frozen=True)
class Cost:
    operations: int
    parameters: int
    seconds: float
    throughput: float
    """The rows predicted per second."""

    @property
    def texts(self) -> list[str]:
        counts = [f"{self.operations:,}", f"{self.parameters:,}"]
        return [*counts, f"{self.seconds:.1f}", f"{self.throughput:,.0f}"]


@dataclass(frozen=True)
class Contender:
    label: str
    model: str
    settings: dict[str, Any]
    printed: Cost
    most_rows: int | None = None


@dataclass(frozen=True)
class PrintedCapacity:
    dataset: str
    rows: list[Contender]


@dataclass(frozen=True)
class Measured:
    contender: Contender
    cost: Cost
    crps: float


def run(setup: Setup) -> Findings:
    printed, found = published("capacity", PrintedCapacity), {}
    for source in setup.sources:
        train, validation, test = fold_rows(source, "holdout")
        known = Rows(np.vstack([train.X, validation.X]), np.append(train.y, validation.y))
        contenders = setup.track(printed.rows, f"models on {source.name}")
        found[source.name] = [_measure(setup, each, known, test) for each in contenders]
    return Findings(
        [_table(name, rows, name == printed.dataset) for name, rows in found.items()],
        {"costs": _figure(found)},
        _claims(found[printed.dataset]) if printed.dataset in found else [],
    )


def _measure(setup: Setup, contender: Contender, known: Rows, test: Rows) -> Measured:
    model = setup.model(contender.model, setup.seed, **contender.settings)
    # A first fit keeps compilation out of the times.
    model.fit(known.X[:_WARM_UP_ROWS], known.y[:_WARM_UP_ROWS]).predict_distribution(test.X[:2])
    rows = slice(_SMOKE_ROWS if setup.smoke else contender.most_rows)  # The split shuffled them.
    start = time.process_time()
    model.fit(known.X[rows], known.y[rows])
    fitted, queries = time.process_time(), 0
    while (spent := time.process_time() - fitted) < _QUERY_SECONDS or not queries:
        predicted, queries = model.predict_distribution(test.X), queries + 1
    counts = operations_and_parameters(contender.model, model)
    cost = Cost(*counts, fitted - start, queries * len(test.y) / spent)
    return Measured(contender, cost, float(predicted.crps(test.y).mean()))


def _claims(rows: list[Measured]) -> list[TriedClaim]:
    ours = [each for each in rows if each.contender.model == "anchor-moe"]
    slowest = min(each.cost.throughput for each in ours)
    rivals = {each.contender.label: each.cost.throughput for each in rows if each not in ours}
    faster = [label for label, throughput in rivals.items() if throughput >= slowest]
    sizes = [(each.cost.parameters, each.contender.printed.parameters) for each in ours]
    return [
        TriedClaim(
            "Anchor-MoE's trunks have the printed numbers of parameters",
            [counted == printed for counted, printed in sizes],
            "sizes",
            ", ".join(f"{counted:,}" for counted, _ in sizes),
        ),
        TriedClaim(
            "Anchor-MoE predicts faster than every baseline, at each size",
            [label not in faster for label in rivals],
            "baselines",
            f"faster in these implementations: {', '.join(faster) or 'none'}",
        ),
    ]


def _table(dataset: str, rows: list[Measured], as_printed: bool) -> Table:
    lines = [
        [
            Entry(each.contender.label),
            *map(beside, each.cost.texts, each.contender.printed.texts if as_printed else [""] * 4),
            beside(f"{each.crps:#.3g}", None),
        ]
        for each in rows
    ]
    notes = [
        "On the first holdout split. Times are CPU seconds on one thread; the published ones are "
        "of other code on other hardware. The paper gives no test score.",
        "As in the paper, Anchor-MoE's counts leave its anchor out, and MC dropout's are of one "
        "pass. The times include the anchor and all ten passes.",
        "Where the paper gives no setting, a trunk has the shape that gives the printed counts, so "
        "their agreement is no independent check.",
        "NGBoost grows two trees a stage, where the paper counts one. Our MC dropout has one "
        "output, and our Gaussian process no parameter for the mean.",
    ]
    header = ("Model", "FLOPs", "Parameters", "Training (s)", "Rows a second", "Test CRPS")
    return layered(Table.plain(f"Compute and capacity on {dataset}", header, lines, notes))


@styled()
def _figure(found: Mapping[str, list[Measured]]) -> Figure:
    labels = ("Parameters", "Training, CPU seconds", "Rows predicted a second", "Test CRPS")
    figure, axes = panels([dataset for dataset in found for _ in labels])
    for number, rows in enumerate(found.values()):
        values = [(r.cost.parameters, r.cost.seconds, r.cost.throughput, r.crps) for r in rows]
        names = [row.contender.label for row in rows]
        for column, label in enumerate(labels):
            panel = axes[number * len(labels) + column]
            panel.plot([each[column] for each in values], names, "o", color=PALETTE[0])
            panel.set(xlabel=label, ylim=(len(rows) - 0.5, -0.5))
            panel.tick_params(labelleft=column == 0)
            panel.grid(axis="y", color="0.9")
            if label != labels[-1]:
                panel.set_xscale("log")
                plain_log_ticks(panel.xaxis, most=4)
    return figure
