"""Assumptions 1 and 2 along one training run (Figures 8 and 9), and the objective's descent."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from regbench.core.arrays import Floats
from regbench.data.source import Source
from regbench.models.clusterwise.coverage import rule_count
from regbench.models.engine.network import Network
from regbench.models.scaling import Scaler
from regbench.report.figures.style import PALETTE, panels, shared_legend, styled
from regbench.report.table import Entry, Section, Table, printable
from regbench.studies.axes import plain_log_ticks
from regbench.studies.cgclr.diagnostics import curvatures, objective, singular_values
from regbench.studies.findings import Findings, TriedClaim
from regbench.studies.published import published
from regbench.studies.setup import Setup, fold_rows

_EVERY = 10
"""The number of epochs between two measurements of the spectra."""
_JACOBIAN_ROWS = 1000
_BOUNDS = (
    "Least singular value",
    "Greatest singular value",
    "Least curvature",
    "Greatest curvature",
)


@dataclass(frozen=True)
class PrintedAssumptions:
    dataset: str
    least_singular_value: float
    greatest_singular_value: float
    least_curvature: float
    greatest_curvature: float


@dataclass(frozen=True, eq=False)
class Trace:
    bounds: Floats
    """The measured bounds, with a row for each of `_BOUNDS` and a column for each measurement."""
    objectives: Floats
    """The objective after each epoch."""
    kept_epoch: int


def run(setup: Setup) -> Findings:
    printed = published("assumptions", PrintedAssumptions)
    traces = {source.name: _trace(setup, source) for source in setup.track(setup.sources, "fits")}
    claims = list(_claims(traces[printed.dataset], printed)) if printed.dataset in traces else []
    figures = {"spectra": _histograms(traces), "descent": _descent(traces)}
    return Findings([_table(traces)], figures, claims)


def _trace(setup: Setup, source: Source) -> Trace:
    train, validation, _ = fold_rows(source, "nested-cv")
    scaler, model = Scaler.of(*train), setup.model("cgclr", setup.seed)
    train, validation = train.scaled(scaler), validation.scaled(scaler)
    sampled = train.X[:: -(-len(train.y) // _JACOBIAN_ROWS)]
    bounds, objectives = [], []

    def watch(epoch: int, network: Network) -> None:
        objectives.append(objective(network, train, model.alignment))
        if epoch % _EVERY == 0:
            jacobian, hessian = singular_values(network, sampled), curvatures(network, train.X)
            bounds.append((jacobian.min(), jacobian.max(), hessian.min(), hessian.max()))

    k, rng = rule_count(model.k, *train.X.shape), np.random.default_rng(setup.seed)
    trained = model.train_once(k, train, validation, rng, watch)
    return Trace(np.transpose(bounds), np.array(objectives), trained.epoch)


def _claims(trace: Trace, printed: PrintedAssumptions) -> Iterator[TriedClaim]:
    for name, values in zip(_BOUNDS, trace.bounds, strict=True):
        limit = getattr(printed, name.lower().replace(" ", "_"))
        if name.startswith("Least"):
            side, held, worst = "above", values > limit, values.min()
        else:
            side, held, worst = "below", values < limit, values.max()
        statement = f"The {name.lower()} stays {side} {limit:g}"
        evidence = f"it reaches {worst:.4g}, and is {side} in {held.sum()} of {len(held)} looks"
        yield TriedClaim(statement, [bool(held.all())], evidence=evidence)
    rises = np.diff(trace.objectives) > 0
    first, last = trace.objectives[[0, -1]]
    evidence = (
        f"from {first:.2g} to {last:.2g}, with a rise in {rises.sum()} of {len(rises)} epochs"
    )
    yield TriedClaim("The objective descends monotonically", [not rises.any()], evidence=evidence)


def _table(traces: Mapping[str, Trace]) -> Table:
    sections = [
        Section(
            dataset,
            [
                [Entry(name), *(Entry(f"{v:.4g}") for v in np.quantile(values, [0, 0.5, 1]))]
                for name, values in zip(_BOUNDS, trace.bounds, strict=True)
            ],
        )
        for dataset, trace in traces.items()
    ]
    notes = [
        f"Every {_EVERY} epochs, on the first nested-cv fold. Singular values are of the proxy's "
        f"Jacobian on up to {_JACOBIAN_ROWS:,} rows; curvatures are eigenvalues of 2 X'X by rule.",
        "The output layer's biases alone keep every singular value at 1 or more, so that bound "
        "cannot fail. Nor does it give Assumption 1, which asks that no direction of the weights "
        "be flat: with more weights than outputs, most are.",
        "The proof of descent is for small full-batch steps with the routing fixed. Training takes "
        "Adam's steps on batches, with dropout.",
    ]
    header = [Entry(text) for text in ("", "Minimum", "Median", "Maximum")]
    return Table("The spectra during training", header, sections, notes)


@styled()
def _histograms(traces: Mapping[str, Trace]) -> Figure:
    figure, axes = panels([printable(dataset) for dataset in traces for _ in _BOUNDS])
    spectra = (pair for each in traces.values() for pair in zip(_BOUNDS, each.bounds, strict=True))
    for panel, (name, values) in zip(axes, spectra, strict=True):
        panel.hist(values, bins=30, color=PALETTE[0])
        panel.set_xlabel(name)
    figure.supylabel(f"Looks, one every {_EVERY} epochs")
    return figure


@styled()
def _descent(traces: Mapping[str, Trace]) -> Figure:
    figure, axes = panels([printable(dataset) for dataset in traces])
    for panel, trace in zip(axes, traces.values(), strict=True):
        epochs = np.arange(1, len(trace.objectives) + 1)
        panel.semilogy(epochs, trace.objectives, color=PALETTE[0], linewidth=0.6)
        panel.axvline(trace.kept_epoch, color="0.4", linestyle="--", label="Epoch kept")
        plain_log_ticks(panel.yaxis)
    figure.set_figwidth(figure.get_figwidth() + 2)
    figure.supxlabel("Epoch")
    figure.supylabel("Objective (standardised y²)")
    shared_legend(figure)
    return figure
