"""Writes the tables of verdicts, rulings and leaders that pages show, from the shipped results."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from regbench.analysis.rulings import OUTCOMES
from regbench.api.leaderboard import leaderboard_tables
from regbench.api.table import score_tables
from regbench.papers import load_paper
from regbench.report.section import ReportSection
from regbench.report.wording import VERDICT_TONES
from regbench.request.options.commands import LeaderboardOptions, ReportOptions

DOCS = Path(__file__).parent
PAGES = (DOCS.parent / "README.md", DOCS / "concepts" / "verdicts.md")
PAPERS = ("cgclr", "anchor-moe")
LEADERS = 3


def markdown(header: list[str], rows: list[list[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---|" + "--:|" * (len(header) - 1), *lines[1:]]) + "\n"


def verdicts(sections: list[ReportSection]) -> str:
    counts = {
        each.title + (", raced" if raced else ""): each.verdicts(raced)
        for each in sections
        for raced in (False, True)
        if each.verdicts(raced)
    }
    used = [name for name in VERDICT_TONES if any(name in each for each in counts.values())]
    rows = [[title, *(each.get(name, 0) for name in used)] for title, each in counts.items()]
    return markdown(["Paper", *used], rows)


def rulings(sections: list[ReportSection]) -> str:
    claims = [ruled for each in sections for matrix in each.matrices for ruled in matrix.claims]
    counts = [Counter(each.outcome for each in ruled.rulings.values()) for ruled in claims]
    used = [outcome for outcome in OUTCOMES if any(outcome in each for each in counts)]
    rows = []
    for ruled, count in zip(claims, counts, strict=True):
        by_dataset = ["" if ruled.claim.gain_over else count[outcome] for outcome in used]
        rows.append([ruled.claim.statement, *by_dataset, ruled.overall])
    return markdown(["Claim", *used, "As a whole"], rows)


def leaders() -> str:
    """Write the first rows of `leaderboard --paper tabarena`, without its times."""
    (board,) = leaderboard_tables(LeaderboardOptions(paper="tabarena"))
    table = replace(board, top=None).table()
    header = [entry.text for entry in table.header[1:-1]]
    rows: list[list[object]] = []
    for standing, (name, *figures, _) in zip(board.board.standings, table.rows, strict=True):
        behind = {None: "", True: "yes", False: "no"}[standing.told_from_leader]
        rows.append([name.text.strip() + name.marks, *(each.text for each in figures), behind])
    return markdown(["RMSE", *header, "Told from the leader"], rows[:LEADERS])


def tables() -> dict[str, str]:
    """Return each table, under the way that its header begins."""
    sections = [
        ReportSection(
            load_paper(name).name, "", score_tables(ReportOptions(paper=name, table="all"))
        )
        for name in PAPERS
    ]
    return {
        "| Paper | reproduced |": verdicts(sections),
        "| Claim | holds |": rulings(sections),
        "| RMSE | Rank |": leaders(),
    }


def updated(text: str, current: dict[str, str]) -> str:
    """Replace those of the tables that a page has."""
    for start, table in current.items():
        for old in re.findall(rf"^{re.escape(start)}.*\n(?:\|.*\n)+", text, re.MULTILINE):
            text = text.replace(old, table)
    return text


if __name__ == "__main__":
    current = tables()
    for page in PAGES:
        page.write_text(updated(page.read_text(encoding="utf-8"), current), encoding="utf-8")
