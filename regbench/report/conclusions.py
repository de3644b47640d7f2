"""What a report opens with: its findings in a few sentences, and a grid of the paper's claims."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from regbench.analysis.claims import RuledClaim, RuledGains
from regbench.analysis.matrix import ScoreMatrix
from regbench.analysis.ranking import Ranking
from regbench.analysis.rulings import OUTCOMES, Outcome
from regbench.report.figures.plot_data import PlotData
from regbench.report.table import Tone, listing
from regbench.report.tables.claims import ClaimCard, cards
from regbench.report.wording import counted, published_in_ranks


@dataclass(frozen=True)
class Mark:
    """How the grid shows a ruling."""

    sign: str
    tone: Tone
    meaning: str


MARKS: dict[Outcome, Mark] = {
    "holds": Mark("✓", "good", "the claim holds"),
    "fails": Mark("✗", "bad", "it fails"),
    "undecided": Mark("?", "muted", "the test cannot decide"),
    "not run in full": Mark("…", "caution", "a result is missing or had less tuning"),
    "untestable": Mark("–", "muted", "there is no test"),
}

# What is said of one, and of several.
_CLAIMS: dict[Outcome, tuple[str, str]] = {
    "holds": ("holds", "hold"),
    "fails": ("fails", "fail"),
    "undecided": ("is undecided", "are undecided"),
    "not run in full": ("lacks a full rerun", "lack a full rerun"),
    "untestable": ("cannot be tested", "cannot be tested"),
}
_FIGURES = {
    "better": ("comes out better than printed", "come out better than printed"),
    "worse": ("comes out worse than printed", "come out worse than printed"),
    "known gap": (
        "differs, and has a note on what was tried",
        "differ, and have notes on what was tried",
    ),
    "erratum": ("is an error in the paper", "are errors in the paper"),
    "uninformative": ("is too vague to check", "are too vague to check"),
}
_UNJUDGED = (
    "lacks a full rerun with the paper's tuning",
    "lack a full rerun with the paper's tuning",
)


@dataclass(frozen=True)
class ClaimRow:
    card: ClaimCard
    overall: Outcome | None
    outcomes: Mapping[str, Outcome]
    """The outcome on each dataset, by label. A claim that compares datasets has only `overall`."""


def claim_rows(matrices: Sequence[ScoreMatrix]) -> list[ClaimRow]:
    return [
        ClaimRow(card, ruled.overall, _by_dataset(matrix, ruled))
        for matrix in matrices
        for card, ruled in zip(cards(matrix), matrix.claims, strict=True)
    ]


def on_figures(verdicts: Mapping[str, int]) -> list[str]:
    """Say how many of the published figures came back, and what became of the others."""
    if not (total := sum(verdicts.values())):
        return []
    reproduced = verdicts.get("reproduced", 0)
    verb = "is" if reproduced == 1 else "are"
    sentences = [f"Of {counted(total, 'published figure')}, {reproduced} {verb} reproduced."]
    counts = {words: verdicts.get(verdict, 0) for verdict, words in _FIGURES.items()}
    counts[_UNJUDGED] = total - reproduced - sum(counts.values())
    if rest := _clauses(counts):
        sentences.append(f"Of the rest, {'; '.join(rest)}.")
    return sentences


def on_claims(rows: Sequence[ClaimRow]) -> list[str]:
    """Count the rulings on whole claims."""
    if not (outcomes := [row.overall for row in rows if row.overall]):
        return []
    clauses = _clauses({_CLAIMS[each]: outcomes.count(each) for each in OUTCOMES})
    return [f"Of {counted(len(outcomes), 'claim')} in the paper, {listing(clauses)}."]


def on_leader(data: PlotData) -> list[str]:
    """Name the models of the best mean rank, without claiming that the lead is significant."""
    ranked, ranking = data.ranked(), data.ranking
    if not ranked.series:
        return []
    leaders = [each.name for each in ranked.series if _leads(ranking, each.position)]
    verb = "has" if len(leaders) == 1 else "share"
    among = f"{len(ranked.series)} models with full results"
    if published := published_in_ranks(ranking):
        among += f", which include {published}"
    lead = f"Among {among}, {listing(leaders)} {verb}"
    if len(ranking.datasets) == 1:
        return [f"{lead} the best mean {data.measure.label} on {data.titles[ranking.datasets[0]]}."]
    return [
        f"{lead} the best mean rank by {data.measure.label} over {len(ranking.datasets)} datasets."
    ]


def _leads(ranking: Ranking, position: int) -> bool:
    return ranking.mean_ranks[position] == min(ranking.mean_ranks.values())


def _by_dataset(matrix: ScoreMatrix, ruled: RuledClaim) -> dict[str, Outcome]:
    if isinstance(ruled, RuledGains):
        return {}
    return {matrix.datasets[name]: each.outcome for name, each in ruled.rulings.items()}


def _clauses(counts: Mapping[tuple[str, str], int]) -> list[str]:
    return [f"{n} {one if n == 1 else several}" for (one, several), n in counts.items() if n]
