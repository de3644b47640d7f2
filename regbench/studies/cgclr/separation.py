"""How near two rules' predictions come on a training row: Assumption 3's gap (Table 18)."""

from collections.abc import Mapping
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from regbench.core.arrays import Floats
from regbench.core.cell import Cell
from regbench.data.source import Source
from regbench.models.clusterwise.coverage import rule_count
from regbench.models.scaling import with_bias
from regbench.protocols import find_protocol
from regbench.report.figures.style import series, shared_legend, styled
from regbench.report.table import Table, printable
from regbench.scoring.intervals import Estimate
from regbench.studies.axes import plain_log_ticks
from regbench.studies.findings import Findings, TriedClaim
from regbench.studies.published import published
from regbench.studies.setup import Setup
from regbench.studies.stored import fitted_fold

_SMALL = 0.1


def run(setup: Setup) -> Findings:
    printed = published("separation", dict[str, tuple[float, float]])
    gaps: dict[str, list[float]] = {source.name: [] for source in setup.sources}
    steps = [(source, fold) for source in setup.sources for fold in range(setup.runs)]
    for source, fold in setup.track(steps, "fits"):
        gaps[source.name].append(_fitted_gap(setup, source, fold))
    means = [fmean(values) for name, values in gaps.items() if name in printed]
    claim = TriedClaim(
        f"The rules are hardly separated: the gap is at most {_SMALL}",
        [mean <= _SMALL for mean in means],
        "datasets",
        f"the largest mean gap is {max(means, default=0):.1g}",
    )
    figures = {"gaps": _figure(gaps, printed)}
    return Findings([_table(gaps, printed)], figures, [claim] if means else [])


def least_gap(design: Floats, codebook: Floats) -> float:
    """The least distance between two rules' predictions for the same row."""
    return float(np.diff(np.sort(design @ codebook.T, axis=1), axis=1).min())


def _fitted_gap(setup: Setup, source: Source, fold: int) -> float:
    """Return the least gap of the fit in the paper's tables, with two rules if that has one."""
    rows = find_protocol("nested-cv").training_rows(source)
    pins = {} if rule_count("large", rows, source.columns) > 1 else {"k": 2}
    fitted, rows_of = fitted_fold(setup, Cell(source.name, "nested-cv", "cgclr", pins), fold)
    model = fitted.tuned.model.model
    return least_gap(
        with_bias(model.scaler_.features(fitted.X[rows_of.train])), model.network_.head
    )


def _table(gaps: Mapping[str, list[float]], printed: Mapping[str, tuple[float, float]]) -> Table:
    rows = []
    for name, values in gaps.items():
        intervals = Estimate.of(values).interval, printed.get(name)
        texts = ("[{:.0e}, {:.0e}]".format(*each) if each else "" for each in intervals)
        rows.append((name, f"{np.median(values):.0e}", *texts))
    notes = [
        "Ours is in standard deviations of the target; the paper names no unit.",
        "The gap is the least of one distance for each row and pair of rules, so it shrinks with "
        "their number, however distinct the rules are.",
    ]
    header = ("Dataset", "Median", "95% interval of the mean", "Published")
    return Table.plain("The least gap between two rules", header, rows, notes)


@styled()
def _figure(gaps: Mapping[str, list[float]], printed: Mapping[str, tuple[float, float]]) -> Figure:
    figure = Figure(figsize=(7, 1.2 + 0.35 * len(gaps)))
    axes = figure.add_subplot(xlabel="Least gap, in standard deviations of the target")
    for line, (name, values) in enumerate(gaps.items()):
        axes.plot(values, [line] * len(values), label="One fold", **series(0, linestyle="", ms=4))
        if name in printed:
            look = series(1, marker="|", label="Published interval")
            axes.plot(printed[name], [line + 0.25] * 2, **look)
    axes.set_yticks(range(len(gaps)), map(printable, gaps))
    axes.set(xscale="log", ylim=(len(gaps) - 0.4, -0.4))
    plain_log_ticks(axes.xaxis, ".0e")
    shared_legend(figure)
    return figure
