"""The rulings on a paper's claims: as sentences under a table, and as tables of their own."""

from collections.abc import Iterator, Mapping

from regbench.judging.comparison import Ruling
from regbench.judging.sheet import Sheet
from regbench.report.table import Entry, Table, Tone

_TONES: dict[str, Tone] = {"holds": "good", "fails": "bad", "undecided": "muted"}


def sentences(sheet: Sheet) -> list[str]:
    """One note for each claim."""
    return [_note(sheet, *claim) for claim in sheet.claims.items()]


def tables(sheet: Sheet) -> Iterator[Table]:
    """One for each claim, with the evidence."""
    for statement, rulings in sheet.claims.items():
        rows = [
            [Entry(sheet.datasets[name]), Entry(r.outcome, tone=_TONES[r.outcome]), Entry(r.detail)]
            for name, r in rulings.items()
        ]
        yield Table.plain(f"{statement} (Table {sheet.table})", ["Dataset", "Ruling", "Why"], rows)


def _note(sheet: Sheet, statement: str, rulings: Mapping[str, Ruling]) -> str:
    parts = [f"Claim: {statement.rstrip('.')}."]
    for outcome in _TONES:
        datasets: dict[str, list[str]] = {}
        for dataset, ruling in rulings.items():
            if ruling.outcome == outcome:
                datasets.setdefault(ruling.reason, []).append(sheet.datasets[dataset])
        where = [", ".join(names) + (f" ({why})" if why else "") for why, names in datasets.items()]
        if where:
            parts.append(f"{outcome.capitalize()} on {'; '.join(where)}.")
    return " ".join(parts)
