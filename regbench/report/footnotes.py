"""What is printed under a table of scores."""

from collections.abc import Iterator, Mapping, Sequence

from regbench.core.choices import FOLDS
from regbench.judging.comparison import Ruling
from regbench.judging.readings import Reading
from regbench.judging.sheet import Line, Sheet
from regbench.papers.published import Published
from regbench.papers.schema import Note
from regbench.report.commands import Commands
from regbench.report.wording import SPREADS, counted, tally

REDUCED, RESIDUALS, REFERENCE, ADDED = "†", "‡", "°", "+"

_MEANINGS = {
    REDUCED: "Tuned on a reduced budget, which may handicap the model.",
    RESIDUALS: "A point model, scored as a Normal with the spread of its validation residuals.",
    REFERENCE: "From the reference results that ship with regbench.",
    ADDED: "Added by regbench: not in the paper.",
}


def marks(reading: Reading, sheet: Sheet) -> str:
    """Reference results are marked one by one only where the table mixes sources."""
    shipped = reading.answer.from_reference and not _all_shipped(sheet)
    return REDUCED * reading.reduced + RESIDUALS * reading.from_residuals + REFERENCE * shipped


def caveats(readings: Sequence[Reading], folds: int) -> str:
    """What must be said right beside a figure, since a mark is easily missed."""
    words = ["smoke"] * any(reading.budget == "smoke" for reading in readings)
    return ", ".join(words + [f"{folds}/{FOLDS} folds"] * (folds < FOLDS))


def sentence(note: Note) -> str:
    return f"{note.kind.capitalize()}: {note.evidence}"


def on_marks(sheet: Sheet, commands: Commands) -> list[str]:
    """The marks in use, and how to fill the cells that lack a full result."""
    used = "".join(marks(reading, sheet) for reading in sheet.readings if reading.has_figure)
    used += ADDED * any(line.added for line in sheet.lines)
    notes = [f"{mark} {meaning}" for mark, meaning in _MEANINGS.items() if mark in used]
    if _all_shipped(sheet):
        notes.append("Every score is from the reference results that ship with regbench.")
    if any(reading.flaw == "no density" for reading in sheet.readings):
        notes.append("No density: the model predicts samples or quantiles, which have no NLL.")
    remedies: dict[str, list[str]] = {}
    for line in sheet.lines:
        gaps = [r for r in line.readings.values() if r.flaw and r.flaw != "no density"]
        if gaps:
            command = commands.to_fill(sheet, line, gaps)
            remedies.setdefault(command, []).extend(reading.verdict for reading in gaps)
    return notes + [f"{_counts(flaws)}; to fill: {command}" for command, flaws in remedies.items()]


def on_paper(sheet: Sheet, letters: Mapping[Note, str]) -> list[str]:
    """The verdicts, the notes on the paper's figures, and its claims."""
    printed = [reading for reading in sheet.readings if reading.published]
    notes = [f"Verdicts: {_counts([reading.verdict for reading in printed])}."]
    if any(r.published and r.published.shown.decimals < r.published.best.decimals for r in printed):
        notes[0] += " Where another table prints more digits, the verdict uses those."
    notes += _other_spreads(sheet)
    notes += [f"({letter}) {sentence(note)}" for note, letter in letters.items()]
    notes += _ranking_in_like_units(sheet)
    return notes + [_claim(sheet, *claim) for claim in sheet.claims.items()]


def _all_shipped(sheet: Sheet) -> bool:
    return {r.answer.from_reference for r in sheet.readings if r.has_figure} == {True}


def _counts(verdicts: list[str]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in tally(verdicts).items())


def _other_spreads(sheet: Sheet) -> Iterator[str]:
    """Names the published figures whose ± is not what the caption says of the reruns."""
    for spread in ("sd", "se"):
        names = []
        for line in sheet.lines:
            kinds = {d: r.published.shown.spread for d, r in line.readings.items() if r.published}
            others = [sheet.datasets[dataset] for dataset, kind in kinds.items() if kind != spread]
            if spread != sheet.style.spread and spread in kinds.values():
                names.append(line.label + (f" (except on {', '.join(others)})" if others else ""))
        if names:
            yield f"The published ± is {SPREADS[spread]} for {', '.join(names)}."


def _claim(sheet: Sheet, statement: str, rulings: Mapping[str, Ruling]) -> str:
    sentences = [f"Claim: {statement.rstrip('.')}."]
    for outcome in ("holds", "fails", "undecided"):
        datasets: dict[str, list[str]] = {}
        for dataset, ruling in rulings.items():
            if ruling.outcome == outcome:
                datasets.setdefault(ruling.reason, []).append(sheet.datasets[dataset])
        parts = [", ".join(names) + f" ({why})" * bool(why) for why, names in datasets.items()]
        sentences += [f"{outcome.capitalize()} on {'; '.join(parts)}."] if parts else []
    return " ".join(sentences)


def _ranking_in_like_units(sheet: Sheet) -> Iterator[str]:
    """Where a whole row was printed in another unit: where it leads, before and after."""
    for line in filter(_in_another_unit, sheet.lines):
        contested, as_printed, converted = 0, [], []
        for dataset, label in sheet.datasets.items():
            figure = _sound_figure(line, dataset)
            others = (_sound_figure(other, dataset) for other in sheet.lines if other is not line)
            if figure and (rivals := list(filter(None, others))):
                contested += 1
                if all(figure.printed.mean < rival.printed.mean for rival in rivals):
                    as_printed.append(label)
                if all(figure.shown.mean < rival.shown.mean for rival in rivals):
                    converted.append(label)
        if contested:
            yield (
                f"Units and ranking: errata aside, the paper sets {line.label} against others on "
                f"{counted(contested, 'dataset')}. As printed, it has the lowest figure on "
                f"{_some(as_printed)}. In like units, on {_some(converted)}."
            )


def _in_another_unit(line: Line) -> bool:
    figures = [reading.published for reading in line.readings.values()]
    return all(figure and any(note.unit for note in figure.notes) for figure in figures)


def _sound_figure(line: Line, dataset: str) -> Published | None:
    figure = line.readings[dataset].published if dataset in line.readings else None
    return figure if figure and figure.excuse != "erratum" else None


def _some(names: list[str]) -> str:
    return f"{len(names)} ({', '.join(names)})" if names else "none"
