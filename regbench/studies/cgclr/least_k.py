"""The fewest rules at which CG-CLR ties with Node-GA²M, and at which it wins (Table 8)."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from matplotlib.figure import Figure

from regbench.core.cell import Cell
from regbench.core.records import CellResult
from regbench.papers import load_paper
from regbench.report.figures.style import PALETTE, panels, series, shared_legend, styled
from regbench.report.table import Entry, Table, printable
from regbench.report.wording import decimals_for
from regbench.scoring.intervals import Estimate
from regbench.studies.axes import count_ticks
from regbench.studies.findings import Findings, TriedClaim, beside, layered
from regbench.studies.setup import Setup
from regbench.studies.stored import cell_results

LADDER = (1, 2, 3, 4, 5, 8, 15, 24, 32)
"""The values of K to try. The paper does not list its own, so these include all that it prints."""
_SMOKE_LADDER = (2, 8)


@dataclass(frozen=True)
class Contest:
    """The RMSE on one dataset of Node-GA²M, and of CG-CLR for each K in ascending order."""

    rival: Estimate
    reduced: bool = False
    by_k: dict[int, Estimate] = field(default_factory=dict)

    @property
    def tie(self) -> int | None:
        """The least K that is no worse: its interval overlaps the rival's, or lies below it."""
        top = self.rival.interval[1]
        return next((k for k, rmse in self.by_k.items() if rmse.interval[0] <= top), None)

    @property
    def win(self) -> int | None:
        bottom = self.rival.interval[0]
        return next((k for k, rmse in self.by_k.items() if rmse.interval[1] < bottom), None)


def run(setup: Setup) -> Findings:
    names = [source.name for source in setup.sources]
    rivals = cell_results(setup, [Cell(name, "nested-cv", "node-ga2m") for name in names])
    contests = {
        name: Contest(_rmse(each), reduced=each.cell.budget == "lean")
        for name, each in zip(names, rivals, strict=True)
    }
    ladder = _SMOKE_LADDER if setup.smoke else LADDER
    for k in ladder:
        undecided = [name for name in names if contests[name].win is None]
        cells = [Cell(name, "nested-cv", "cgclr", {"k": k}) for name in undecided]
        for name, each in zip(undecided, cell_results(setup, cells), strict=True):
            contests[name].by_k[k] = _rmse(each)
    return Findings([_table(contests, ladder)], {"rmse": _figure(contests)}, claims(contests))


def _rmse(cell_result: CellResult) -> Estimate:
    return Estimate.of(cell_result.values("rmse").values(), ddof=load_paper("cgclr").ddof)


def _published(row: str, dataset: str) -> tuple[int | None, str]:
    """The K of one of Table 8's cells, and its text."""
    paper = load_paper("cgclr")
    text = paper.printed("8", row, dataset) or ""
    k = paper.cell(row, dataset).settings.get("k") if text else None
    return k, f"K={k} {text}" if k else text


def claims(contests: Mapping[str, Contest]) -> list[TriedClaim]:
    """Judge the paper's claims, except against a rival that was trained at a reduced budget."""
    found = []
    for outcome, verb in ("tie", "ties with"), ("win", "beats"):
        pairs = {
            name: (getattr(contest, outcome), printed)
            for name, contest in contests.items()
            if (printed := _published(f"cgclr/{outcome}", name)[0]) and not contest.reduced
        }
        held = [ours is not None and ours <= printed for ours, printed in pairs.values()]
        evidence = "; ".join(f"{name} {a or 'never'} against {b}" for name, (a, b) in pairs.items())
        if pairs:
            found.append(
                TriedClaim(f"CG-CLR {verb} Node-GA²M by the printed K", held, "datasets", evidence)
            )
    return found


def _table(contests: Mapping[str, Contest], ladder: tuple[int, ...]) -> Table:
    rows = []
    for name, contest in contests.items():
        decimals = decimals_for(contest.rival.mean, 3)
        tie = None if contest.tie == contest.win else contest.tie
        ours = [contest.rival.text("interval", decimals)] + [
            f"K={k} {contest.by_k[k].text('interval', decimals)}" if k else "-"
            for k in (tie, contest.win)
        ]
        theirs = (_published(row, name)[1] for row in ("node-ga2m", "cgclr/tie", "cgclr/win"))
        rows.append([Entry(name, marks="†" if contest.reduced else ""), *map(beside, ours, theirs)])
    notes = [
        "95% intervals of the test RMSE. A tie is an overlap, and a win lies wholly below.",
        f"K climbs through {', '.join(map(str, ladder))} until CG-CLR wins. As in the paper, it is "
        "picked by test scores, which flatters CG-CLR.",
    ]
    if any(contest.reduced for contest in contests.values()):
        notes.append("† Node-GA²M had a reduced budget, so no verdict. Use --budget paper.")
    header = ("Dataset", "Node-GA²M", "Least K to tie", "Least K to win")
    return layered(Table.plain("CG-CLR against Node-GA²M", header, rows, notes))


@styled()
def _figure(contests: Mapping[str, Contest]) -> Figure:
    figure, axes = panels([printable(name) for name in contests])
    for panel, contest in zip(axes, contests.values(), strict=True):
        ks, rmses = list(contest.by_k), contest.by_k.values()
        panel.axhspan(*contest.rival.interval, color=PALETTE[1], alpha=0.2, linewidth=0)
        panel.axhline(contest.rival.mean, color=PALETTE[1], label="Node-GA²M")
        panel.vlines(ks, *zip(*(each.interval for each in rmses), strict=True), color=PALETTE[0])
        panel.plot(ks, [each.mean for each in rmses], label="CG-CLR", **series(0, markersize=3))
        count_ticks(panel, ks)
    figure.supxlabel("Rules, K")
    figure.supylabel("Test RMSE and its 95% interval")
    shared_legend(figure)
    return figure
