"""The rulings on a paper's claims: as sentences under a table, and as tables of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from regbench.analysis.claims import RuledClaim, RuledGains
from regbench.analysis.grouped_rows import GROUPS
from regbench.analysis.matrix import ScoreMatrix
from regbench.analysis.rulings import OUTCOMES, Outcome, RivalTest, Ruling
from regbench.papers.schema import Claim
from regbench.report.table import Entry, Section, Table, Tone
from regbench.report.wording import decimals_for
from regbench.scoring.intervals import Estimate

_TONES: dict[Outcome, Tone] = {
    "holds": "good",
    "fails": "bad",
    "undecided": "muted",
    "not run in full": "caution",
    "untestable": "muted",
}


@dataclass(frozen=True)
class Statement:
    """A sentence on a claim, around the words of its ruling if it has one."""

    before: str
    ruling: Outcome | None = None
    after: str = ""

    @property
    def words(self) -> str:
        words = self.ruling or ""
        return words if self.before else words.capitalize()

    @property
    def tone(self) -> Tone:
        return _TONES[self.ruling] if self.ruling else "plain"

    def __str__(self) -> str:
        return self.before + self.words + self.after


@dataclass(frozen=True)
class ClaimCard:
    """A claim as the report opens with it."""

    evidence: Table
    """The table of evidence, whose caption is the claim."""
    statements: Sequence[Statement]


def cards(matrix: ScoreMatrix) -> Iterator[ClaimCard]:
    for table, ruled in zip(tables(matrix), matrix.claims, strict=True):
        yield ClaimCard(table, list(_ruled(matrix, ruled)))


def sentences(matrix: ScoreMatrix) -> list[str]:
    """Return a note for each claim, and one on how to read them."""
    notes = [
        " ".join([f"Claim: {each.claim.statement.rstrip('.')}.", *map(str, _ruled(matrix, each))])
        for each in matrix.claims
    ]
    tests = (test for x in matrix.claims for each in x.rulings.values() for test in each.tests)
    if any(test.comparison for test in tests):
        notes.append(
            f"{_method(matrix)} Square brackets give the number of folds won against the hardest "
            "rival."
        )
        notes += _on_groups(matrix, matrix.claims)
    return notes


def tables(matrix: ScoreMatrix) -> Iterator[Table]:
    """Yield a table of evidence for each claim."""
    for ruled in matrix.claims:
        caption = f"{ruled.claim.statement.rstrip('.')} (Table {matrix.table})"
        said = [*_in_the_paper(ruled.claim), *_as_a_whole(matrix, ruled), *_remark(ruled.claim)]
        notes = [*map(str, said), *_on_groups(matrix, [ruled])]
        if isinstance(ruled, RuledGains):
            rows = [
                [matrix.datasets[name], _gain(matrix, ruled, name), _won(each.tests)]
                for name, each in ruled.rulings.items()
            ]
            yield Table.plain(caption, ["Dataset", "Gain", "Folds won"], rows, notes)
            continue
        sections = [
            Section(
                f"{matrix.datasets[name]}: {each.outcome}",
                [_evidence(matrix, ruled.claim, test) for test in each.tests],
            )
            for name, each in ruled.rulings.items()
        ]
        header = ["Against", "Gap in loss, 95% interval", "Folds won", "Ruling"]
        yield Table(caption, list(map(Entry, header)), sections, [*notes, _method(matrix)])


def _method(matrix: ScoreMatrix) -> str:
    return (
        f"Claims are tested at the 5% level by the {matrix.protocol.test or 'paired test'}. A "
        "claim must hold against every rival, so a win is not adjusted for multiple tests. A "
        "loss gets Holm's adjustment over the claim's rivals, and also over its datasets when "
        "the claim is judged as a whole. `regbench compare` adjusts over all its tests, so it "
        "may differ."
    )


def _on_groups(matrix: ScoreMatrix, claims: Sequence[RuledClaim]) -> list[str]:
    """Name the datasets on which a ruling rests on a test that groups of similar rows mislead."""
    decided = {
        name
        for ruled in claims
        for name, each in ruled.rulings.items()
        if each.outcome in ("holds", "fails")
    }
    grouped = [name for name in matrix.datasets if name in decided and name in GROUPS]
    if not grouped or matrix.protocol.key:
        return []
    places = ", ".join(f"{matrix.datasets[name]} ({GROUPS[name]})" for name in grouped)
    return [
        f"Rows come in groups on {places}. The test assumes independent rows, so a ruling there "
        "may be wrong more often than 5% of the time, and says nothing about new groups."
    ]


def _ruled(matrix: ScoreMatrix, ruled: RuledClaim) -> Iterator[Statement]:
    yield from _in_the_paper(ruled.claim)
    yield from _as_a_whole(matrix, ruled)
    if isinstance(ruled, RuledGains):
        if ruled.claim.grows_with and ruled.gains:
            order = sorted(ruled.gains, key=ruled.claim.grows_with.__getitem__, reverse=True)
            gains = (f"{matrix.datasets[name]} {_gain(matrix, ruled, name)}" for name in order)
            yield Statement(
                f"The gains, in the claimed order from largest to smallest: {', '.join(gains)}."
            )
    else:
        yield from _by_dataset(matrix, ruled)
    yield from _remark(ruled.claim)


def _in_the_paper(claim: Claim) -> Iterator[Statement]:
    for place, words in claim.quotes.items():
        yield Statement(f"{place}: “{words}”.")
    for place, words in claim.concessions.items():
        yield Statement(f"Conceded in {place}: “{words}”.")


def _remark(claim: Claim) -> list[Statement]:
    return [Statement(claim.remark)] if claim.remark else []


def _as_a_whole(matrix: ScoreMatrix, ruled: RuledClaim) -> Iterator[Statement]:
    claim, why = ruled.claim, ""
    if not isinstance(ruled, RuledGains):
        if ruled.overall and len(ruled.rulings) > 1:
            share = f"at least {claim.at_least} of" if claim.at_least else "all"
            whole = f"As a whole ({share} {len(ruled.rulings)} datasets): "
            yield Statement(whole, ruled.overall, ".")
        return
    if missing := [matrix.datasets[name] for name in ruled.rulings if name not in ruled.gains]:
        why = f"on {', '.join(missing)}"
    elif ruled.trend:
        why = f"Kendall's τ = {ruled.trend[0]:z.2f}, p = {ruled.trend[1]:.3f}"
    elif claim.largest_on:
        why = f"the gain there is {_gain(matrix, ruled, claim.largest_on)}"
        if ruled.larger_on:
            why += f", and larger on {', '.join(matrix.datasets[x] for x in ruled.larger_on)}"
    yield Statement("Ruling: ", ruled.overall, f" ({why}).")


def _by_dataset(matrix: ScoreMatrix, ruled: RuledClaim) -> Iterator[Statement]:
    for outcome in OUTCOMES:
        datasets: dict[str, list[str]] = {}
        for name, each in ruled.rulings.items():
            if each.outcome == outcome:
                won = _won(each.tests)
                label = f"{matrix.datasets[name]} [{won}]" if won else matrix.datasets[name]
                datasets.setdefault(_reasons(matrix, ruled.claim, each), []).append(label)
        where = [", ".join(names) + (f" ({why})" if why else "") for why, names in datasets.items()]
        if where:
            yield Statement("", outcome, f" on {'; '.join(where)}.")


def _won(tests: Sequence[RivalTest]) -> str:
    """Give the folds won against the hardest rival, or nothing unless all were compared."""
    pairs = [test.comparison for test in tests if test.comparison]
    if len(pairs) < len(tests):
        return ""
    hardest = min(pairs, key=lambda pair: (pair.won / len(pair.folds), len(pair.folds)))
    return f"{hardest.won}/{len(hardest.folds)}"


def _reasons(matrix: ScoreMatrix, claim: Claim, ruling: Ruling) -> str:
    """Explain the tests that stand in the claim's way, or that `compare` would word otherwise."""
    rivals: dict[str, list[str]] = {}
    tests = [test for test in ruling.tests if test.fails_alone or ruling.outcome != "fails"]
    for test in sorted(tests, key=lambda test: OUTCOMES.index(test.outcome)):
        if reason := _reason(matrix, claim, test):
            rivals.setdefault(reason, []).append(test.rival)
    obstacles = {test.obstacle for test in ruling.tests}
    if len(ruling.tests) == 1 or (len(obstacles) == 1 and None not in obstacles):
        return "".join(rivals)
    return "; ".join(f"{', '.join(names)}: {reason}" for reason, names in rivals.items())


def _reason(matrix: ScoreMatrix, claim: Claim, test: RivalTest) -> str:
    if test.obstacle:
        return test.obstacle.reason
    assert test.comparison is not None
    side, outcome, metric = test.comparison.outcome_alone, test.outcome, matrix.measure
    if outcome == "undecided" and test.fails_alone:
        return f"{side}, but not significantly after Holm's adjustment"
    if claim.beats:
        return {"holds": "", "fails": "worse"}.get(outcome, "no clear difference")
    floor = f"{metric.tolerance:.0%}" if metric.relative else f"{metric.tolerance:g}"
    if side == "undecided":
        return (
            "" if outcome == "holds" else (f"no clear difference, but the gap may exceed {floor}")
        )
    if side == "better" and claim.no_worse_than:
        return "better"
    extent = {"holds": "but by less than", "fails": "by over"}.get(
        outcome, "though perhaps by less than"
    )
    return f"{side}, {extent} {floor}"


def _evidence(matrix: ScoreMatrix, claim: Claim, test: RivalTest) -> list[Entry]:
    gap = _interval(test.comparison.gap) if test.comparison else ""
    why = (Entry(_reason(matrix, claim, test), tone="muted"),)
    outcome = Entry(test.outcome, tone=_TONES[test.outcome], below=why)
    return [Entry(test.rival), Entry(gap), Entry(_won([test])), outcome]


def _interval(gap: Estimate) -> str:
    return gap.text("interval", decimals_for(gap.beyond(0.0).width("interval") or gap.mean, 2))


def _gain(matrix: ScoreMatrix, ruled: RuledGains, dataset: str) -> str:
    if dataset not in ruled.gains:
        return ruled.rulings[dataset].outcome
    gain = ruled.gains[dataset].mean
    return f"{gain:z.1%}" if matrix.measure.relative else f"{gain:z.2f}"
