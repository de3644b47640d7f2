"""Training time and memory against the number of rules (Tables 13 and 14)."""

import time
import tracemalloc
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from regbench.core.arrays import Floats
from regbench.models.base import Rows
from regbench.report.figures.style import panels, series, shared_legend, styled
from regbench.report.table import Entry, Section, Table, printable
from regbench.studies.axes import count_ticks, plain_log_ticks
from regbench.studies.findings import Findings, TriedClaim, beside, layered
from regbench.studies.published import published
from regbench.studies.setup import Setup, fold_rows

_MODELS = {"dense-moe": "Dense MoE", "em-clr": "EM-CLR*", "cgclr": "CG-CLR"}
_TIMED_ROUNDS = 20
"""The rounds of EM-CLR* that are timed. All hundred would take minutes at the largest K."""

Costs = Mapping[str, Mapping[str, Floats]]
"""A cost for each K, by dataset and model."""
Intervals = dict[str, dict[str, list[tuple[float, float]]]]


@dataclass(frozen=True)
class PrintedScaling:
    ks: list[int]
    seconds: Intervals
    memory: Intervals


def run(setup: Setup) -> Findings:
    printed = published("scaling", PrintedScaling)
    ks = printed.ks[:3] if setup.smoke else printed.ks
    seconds: dict[str, dict[str, Floats]] = {source.name: {} for source in setup.sources}
    memory: dict[str, dict[str, Floats]] = {source.name: {} for source in setup.sources}
    for source, name in setup.track(list(product(setup.sources, _MODELS)), "models"):
        train, validation, _ = fold_rows(source, "nested-cv")
        costs = np.array([_measure(setup, name, k, train, validation) for k in ks])
        seconds[source.name][name], memory[source.name][name] = costs.T
    timing = (
        f"The median of {setup.runs} fits on one thread. An epoch of EM-CLR* is a round of exact "
        f"EM, scaled up from {_TIMED_ROUNDS}, with at most one rule per row. The published times "
        "are of other code on other hardware: compare only their trends."
    )
    peak = "Peak allocations during a fit, beyond the dataset itself."
    return Findings(
        [
            _table("CPU seconds for 100 epochs", ks, seconds, printed.seconds, timing),
            _table("Peak memory, in MiB", ks, memory, printed.memory, peak),
        ],
        {
            "time": _figure(ks, seconds, "CPU seconds for 100 epochs"),
            "memory": _figure(ks, memory, "Peak memory (MiB)"),
        },
        [] if setup.smoke else claims(ks, seconds, memory),
    )


def _measure(setup: Setup, name: str, k: int, train: Rows, validation: Rows) -> tuple[float, float]:
    """Return seconds per 100 epochs, and peak MiB from a separate fit, as tracing is slow."""

    def fit(epochs: int) -> Any:
        limit = {"rounds": epochs, "tolerance": 0.0} if name == "em-clr" else {"epochs": epochs}
        return setup.model(name, setup.seed, k=k, **limit).fit(*train, *validation)

    def seconds_per_epoch() -> float:
        epochs = 2 if setup.smoke else _TIMED_ROUNDS if name == "em-clr" else 100
        start, model = time.process_time(), fit(epochs)
        history = model.log_likelihoods_ if name == "em-clr" else model.validation_errors_
        return (time.process_time() - start) / len(history)

    fit(1)  # Loads the compiled code.
    seconds = 100 * np.median([seconds_per_epoch() for _ in range(setup.runs)])
    tracemalloc.start()
    try:
        fit(2)
        return float(seconds), tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def claims(ks: list[int], seconds: Costs, memory: Costs) -> list[TriedClaim]:
    def claim(statement: str, ratios: Sequence[float], low: float, high: float) -> TriedClaim:
        held = [low <= ratio <= high for ratio in ratios]
        evidence = f"in this implementation, × {', '.join(f'{each:.2f}' for each in ratios)}"
        return TriedClaim(statement, held, "datasets", evidence)

    def growth(costs: Costs, model: str) -> list[float]:
        return [each[model][ks.index(256)] / each[model][0] for each in costs.values()]

    against_em = [(each["cgclr"] / each["em-clr"]).max() for each in seconds.values()]
    return [
        claim("CG-CLR takes at most 1.7 times as long as EM-CLR*", against_em, 0, 1.7),
        claim(
            "From K = 1 to 256 CG-CLR slows by about 15% (we allow 25%)",
            growth(seconds, "cgclr"),
            0,
            1.25,
        ),
        claim("Dense MoE's time more than doubles", growth(seconds, "dense-moe"), 2, np.inf),
        claim("CG-CLR's memory stays flat (we allow 25%)", growth(memory, "cgclr"), 0, 1.25),
    ]


def _table(caption: str, ks: list[int], costs: Costs, printed: Intervals, note: str) -> Table:
    def row(dataset: str, model: str) -> list[Entry]:
        theirs = [f"{sum(each) / 2:.1f}" for each in printed.get(dataset, {}).get(model, [])]
        ours = [f"{cost:.2f}" for cost in costs[dataset][model]]
        return [Entry(_MODELS[model]), *map(beside, ours, theirs or [""] * len(ks))]

    sections = [Section(dataset, [row(dataset, model) for model in _MODELS]) for dataset in costs]
    header = [Entry("Model"), *(Entry(f"K={k}") for k in ks)]
    return layered(Table(caption, header, sections, [note]))


@styled()
def _figure(ks: list[int], costs: Costs, label: str) -> Figure:
    figure, axes = panels([printable(dataset) for dataset in costs])
    for panel, by_model in zip(axes, costs.values(), strict=True):
        for number, (model, values) in enumerate(by_model.items()):
            panel.semilogy(ks, values, label=_MODELS[model], **series(number, markersize=4))
        count_ticks(panel, ks)
        plain_log_ticks(panel.yaxis)
    figure.supxlabel("Rules, K")
    figure.supylabel(label)
    shared_legend(figure)
    return figure
