"""Anchor-MoE over its latent size D, experts K and active experts k (Tables 9 and 10)."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from matplotlib.figure import Figure
from scipy.stats import spearmanr

from regbench.core.prediction import Prediction
from regbench.data.source import Source
from regbench.report.figures.style import panels, series, shared_legend, styled
from regbench.report.table import Entry, Table, printable
from regbench.scoring.scores import rmse
from regbench.studies.findings import Findings, TriedClaim, beside, layered
from regbench.studies.published import published
from regbench.studies.setup import Setup, fold_rows


class Size(NamedTuple):
    latent_dim: int
    experts: int
    active_experts: int

    def __str__(self) -> str:
        return "D={} K={} k={}".format(*self)


class Result(NamedTuple):
    crps: float
    nll: float
    rmse: float
    seconds: float


@dataclass(frozen=True)
class PrintedSweep:
    dataset: str
    best: Size
    tables: dict[str, list[tuple[int, int, int, float, float, float]]]


SIZES = [Size(D, K, k) for D in (2, 4, 8) for K in (2, 4, 6) for k in sorted({1, 2, K})]


def run(setup: Setup) -> Findings:
    printed = published("sweep", PrintedSweep)
    sizes = [size for size in SIZES if not setup.smoke or max(size) <= 4]
    found = {source.name: _sweep(setup, source, sizes) for source in setup.sources}
    tables, judged = [_table(name, results) for name, results in found.items()], []
    if results := found.get(printed.dataset):
        tables += [_published_table(name, printed, results) for name in printed.tables]
        judged = claims(results, printed.best)
    return Findings(tables, {"crps": _figure(found)}, judged)


def _sweep(setup: Setup, source: Source, sizes: list[Size]) -> dict[Size, Result]:
    """Fit and score each size. The store cannot serve, as it keeps no validation scores."""
    train, validation, test = fold_rows(source, "holdout")
    setup.model("anchor-moe", setup.seed, epochs=1, anchor_stages=1).fit(*test)  # To compile.
    results = {}
    for size in setup.track(sizes, f"fits on {source.name}"):
        model, start = setup.model("anchor-moe", setup.seed, **size._asdict()), time.process_time()
        model.fit(*train, *validation)
        seconds, predicted = time.process_time() - start, model.predict_distribution(validation.X)
        results[size] = Result(
            crps=predicted.crps(validation.y).mean(),
            nll=-predicted.logpdf(validation.y).mean(),
            rmse=rmse(Prediction(model.predict(test.X)), test.y),
            seconds=seconds,
        )
    return dict(sorted(results.items(), key=lambda item: item[1].crps))


def claims(results: Mapping[Size, Result], printed_best: Size) -> list[TriedClaim]:
    order = sorted(results, key=lambda size: results[size].crps)
    best, worst = results[order[0]], results[order[-1]]
    ranks = spearmanr([(each.crps, each.rmse) for each in results.values()])
    gains = [
        result.crps - results[size._replace(active_experts=2)].crps
        for size, result in results.items()
        if size.active_experts == 1
    ]
    return [
        TriedClaim(
            f"{printed_best} has the best validation CRPS",
            [order[0] == printed_best],
            evidence=f"it ranks {order.index(printed_best) + 1} of {len(order)} on one split, "
            f"where all lie within {worst.crps / best.crps - 1:.1%}",
        ),
        TriedClaim(
            "Validation CRPS and test RMSE rank the sizes alike",
            [ranks.statistic > 0 and ranks.pvalue < 0.05],
            evidence=f"Spearman's correlation is {ranks.statistic:.2f} (p = {ranks.pvalue:.2g})",
        ),
        TriedClaim(
            "Two active experts give a lower CRPS than one",
            [gain > 0 for gain in gains],
            "pairs",
            f"lower by {sum(gains) / len(gains):.2g} on average",
        ),
    ]


def _table(dataset: str, results: Mapping[Size, Result]) -> Table:
    rows = [
        (str(size), *(f"{score:#.4g}" for score in result[:3]), f"{result.seconds:.1f}")
        for size, result in results.items()
    ]
    header = ("Size", "Validation CRPS", "Validation NLL", "Test RMSE", "CPU seconds")
    notes = [
        "On the first holdout split, in original units, best first. The validation rows also "
        "decide where training stops. The other settings are the model's defaults."
    ]
    return Table.plain(f"Anchor-MoE's sizes on {dataset}", header, rows, notes)


def _published_table(name: str, printed: PrintedSweep, results: Mapping[Size, Result]) -> Table:
    rows = [
        [
            Entry(str(size)),
            *(
                beside(f"{a:.4f}", f"{b:.4f}")
                for a, b in zip(results[size][:3], row[3:], strict=True)
            ),
        ]
        for row in printed.tables[name]
        if (size := Size(*row[:3])) in results
    ]
    header = ("Size", "Validation CRPS", "Validation NLL", "Test RMSE")
    notes = ["The paper names no unit for its NLL, and its two tables differ on the same sizes."]
    return layered(Table.plain(f"The rows of {name}", header, rows, notes))


@styled()
def _figure(found: Mapping[str, Mapping[Size, Result]]) -> Figure:
    places = [(name, D) for name in found for D in sorted({s.latent_dim for s in found[name]})]
    titles = [f"{printable(name)}, D = {D}" for name, D in places]
    figure, axes = panels(titles, across=len(places) // len(found))
    for panel, (name, D) in zip(axes, places, strict=True):
        experts = sorted({size.experts for size in found[name]})
        # One scale for a dataset's panels.
        panel.update_datalim([(experts[0], each.crps) for each in found[name].values()])
        for number, active in enumerate((1, 2, None)):
            scores = [found[name][Size(D, K, active or K)].crps for K in experts]
            panel.plot(experts, scores, label=f"k = {active or 'K'}", **series(number))
        panel.set_xticks(experts)
    figure.supxlabel("Experts, K")
    figure.supylabel("Validation CRPS (target's units)")
    shared_legend(figure)
    return figure
