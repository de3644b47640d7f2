"""What is printed under a table of scores."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from regbench.analysis.cell_score import SAMPLING_ERROR, CellScore
from regbench.analysis.fairness import fewer_rows
from regbench.analysis.matrix import ScoreMatrix, ScoreRow, column
from regbench.core.origin import Origin
from regbench.core.records import on_unlike_machines
from regbench.papers.published import Published
from regbench.papers.schema import Note
from regbench.report.commands import Commands
from regbench.report.table import Remedy
from regbench.report.tables import claims
from regbench.report.tables.cautions import FEWER_ROWS, cautions
from regbench.report.wording import ABSENT, MISSING, SPREADS, counted, equal_terms, tally
from regbench.results.likeness import reading_flags
from regbench.scoring.intervals import Spread

REDUCED, RACED, RESIDUALS, REFERENCE, ADDED = "†", "§", "‡", "°", "+"
FEWER_FOLDS, IMPORTED = "¶", "#"

MEANINGS = {
    REDUCED: "Tuned on a reduced budget, which may handicap the model.",
    RACED: "Tuned by a race, which dropped settings that fell behind on the validation rows.",
    FEWER_FOLDS: "Run on one fold for each test set. Its interval is wider, so an overlap with "
    "that interval does not count for emphasis.",
    RESIDUALS: "A point model is scored as a Normal distribution, with the spread of its errors "
    "on the validation rows. One spread for all rows may handicap it.",
    IMPORTED: "Imported forecasts: regbench did not see how the model was trained.",
    REFERENCE: "From the reference results that ship with regbench.",
    ADDED: "Added by regbench: the paper has no such row.",
}

_ALL_SHIPPED = "Every score is from the reference results that ship with regbench."


def marks(score: CellScore, matrix: ScoreMatrix) -> str:
    """Return a cell's marks. A shipped result has one only where the table mixes sources."""
    shipped = score.from_reference and not matrix.all_shipped
    return marks_in_manuscript(score, matrix) + (REFERENCE if shipped else "")


def marks_in_manuscript(score: CellScore, matrix: ScoreMatrix) -> str:
    rivals = [each for each in matrix.scores if each.cell.dataset == score.cell.dataset]
    return marks_for_readers(score) + (FEWER_ROWS if fewer_rows(score, rivals) else "")


def marks_for_readers(score: CellScore) -> str:
    applies = {
        REDUCED: score.reduced,
        RACED: score.raced,
        FEWER_FOLDS: score.one_per_test_set,
        RESIDUALS: score.from_residuals,
        IMPORTED: score.imported,
    }
    return "".join(mark for mark in applies if applies[mark])


def caveats(scores: Sequence[CellScore]) -> str:
    """Say how the scores' shared folds fall short, in words, since a mark is easily missed."""
    first = scores[0]
    shared = {fold: 0.0 for fold in first.values if all(fold in each.values for each in scores)}
    words = ["smoke"] if any(score.budget == "smoke" for score in scores) else []
    if len(shared) < first.needed:
        words.append(f"{len(shared)}/{first.needed} folds")
        if (test_sets := len(first.protocol.test_sets(shared))) < len(shared):
            words.append(counted(test_sets, "test set"))
    return ", ".join(words)


def sentence(note: Note) -> str:
    return f"{note.kind.capitalize()}: {note.evidence}"


def marks_in_use(matrix: ScoreMatrix) -> set[str]:
    used = {mark for each in matrix.scores if each.has_figure for mark in marks(each, matrix)}
    return used | {ADDED for row in matrix.rows if row.added}


def on_marks(matrix: ScoreMatrix, commands: Commands) -> list[str]:
    """Explain the marks and words in use, and how to fill the cells that lack a full result."""
    used = marks_in_use(matrix)
    notes = cautions(matrix)
    notes += [f"{mark} {meaning}" for mark, meaning in MEANINGS.items() if mark in used]
    if matrix.all_shipped:
        notes.append(_ALL_SHIPPED)
    flaws = {score.flaw for score in matrix.scores}
    notes += [f"{word.capitalize()}: {why}" for word, why in ABSENT.items() if word in flaws]
    notes += [*_on_data(matrix), *_on_processors(matrix), *_on_equal_terms(matrix)]
    return [*notes, *_remedies(matrix, commands)]


def for_readers(matrix: ScoreMatrix) -> list[str]:
    """Explain the marks and words to a manuscript's readers. `housekeeping` has the rest."""
    used = {mark for each in matrix.scores if each.has_figure for mark in marks_for_readers(each)}
    notes = cautions(matrix)
    notes += [f"{mark} {meaning}" for mark, meaning in MEANINGS.items() if mark in used]
    flaws = {score.flaw for score in matrix.scores}
    notes += [f"{word.capitalize()}: {why}" for word, why in MISSING.items() if word in flaws]
    return [*notes, *_on_processors(matrix), *_shipped_rows(matrix)]


def housekeeping(matrix: ScoreMatrix, commands: Commands) -> list[str]:
    notes = [*_on_data(matrix), *_on_equal_terms(matrix), *_remedies(matrix, commands)]
    if any(score.flaw == "not stored" for score in matrix.scores):
        notes.append(f"Not stored: {ABSENT['not stored']}")
    return notes


def _on_equal_terms(matrix: ScoreMatrix) -> list[str]:
    fitted_once = [
        row.label
        for row in matrix.rows
        if row.paper_row is None
        and any(x.has_figure and not x.imported and x.cell.bag == 1 for x in row.scores.values())
    ]
    return equal_terms(matrix.paper, fitted_once) if matrix.paper else []


def _shipped_rows(matrix: ScoreMatrix) -> Iterator[str]:
    if matrix.all_shipped:
        yield _ALL_SHIPPED
        return
    names = []
    for row in matrix.rows:
        shown = {name: each for name, each in row.scores.items() if each.has_figure}
        if shipped := [matrix.datasets[name] for name in shown if shown[name].from_reference]:
            where = f" (on {', '.join(shipped)})" if len(shipped) < len(shown) else ""
            names.append(row.label + where)
    if names:
        yield f"{MEANINGS[REFERENCE].rstrip('.')}: {'; '.join(dict.fromkeys(names))}."


def _on_data(matrix: ScoreMatrix) -> Iterator[str]:
    """Say how a user's file was read, which results were read otherwise, and what was not seen."""
    for dataset, label in matrix.datasets.items():
        shown = (each.lookup.origin for each in column(matrix.rows, dataset) if each.has_figure)
        flags = list(reading_flags(next(shown, Origin())))
        if len(flags) > 2:  # More than its target, which is in its name.
            yield f"{label} is read with {shlex.join(flags)}."
        for row in matrix.rows:
            if dataset in row.scores and row.scores[dataset].flaw == "other data":
                reason = row.scores[dataset].lookup.reasons[0]
                yield f"Other data: {row.label} on {label} is {reason}."
    shown_lookups = (x for each in matrix.scores if each.has_figure for x in each.lookups)
    if unseen := dict.fromkeys(name for each in shown_lookups for name in each.unverified):
        yield (
            f"Could not check for changes: {', '.join(unseen)}. If one was made since the run, "
            "the result may be out of date."
        )


def _on_processors(matrix: ScoreMatrix) -> Iterator[str]:
    if matrix.measure.of_the_machine:
        folds = [fold for each in matrix.scores if each.has_figure for fold in each.done]
        if on_unlike_machines(folds):
            yield "These times come from different processors or devices, and are not comparable."
        if any(fold.on_gpu for fold in folds):
            yield "CPU seconds do not measure the cost of the folds that ran on a GPU."


def _remedies(matrix: ScoreMatrix, commands: Commands) -> list[Remedy]:
    flaws: dict[str, list[str]] = {}
    for row in matrix.rows:
        if gaps := [each for each in row.scores.values() if each.flaw not in (None, *ABSENT)]:
            command = commands.to_fill(matrix, row, gaps)
            flaws.setdefault(command, []).extend(score.verdict for score in gaps)
    return [
        Remedy(f"To fill {counted(len(found), 'cell')} ({_counts(found)}), run: {command}")
        for command, found in flaws.items()
    ]


def on_paper(
    matrix: ScoreMatrix, letters: Mapping[Note, str], spread: Spread | None, evidence: bool = True
) -> list[str]:
    """List the verdicts, the notes on the paper's figures, and its claims."""
    printed = [score for score in matrix.scores if score.published]
    notes = [
        f"{heading}: {_counts(verdicts)}."
        for heading, raced in (("Verdicts", False), ("Verdicts on races", True))
        if (verdicts := [each.verdict for each in printed if each.raced == raced])
    ]
    if any(r.published and r.published.shown.decimals < r.published.best.decimals for r in printed):
        notes.append("Where another table prints more digits, the verdict uses those.")
    notes += _close_verdicts(matrix)
    notes += _other_spreads(matrix, spread)
    notes += _lettered(letters, evidence)
    notes += _ranking_in_like_units(matrix)
    return notes + claims.sentences(matrix)


def _close_verdicts(matrix: ScoreMatrix) -> Iterator[str]:
    cells = [
        f"{row.label} on {matrix.datasets[name]}"
        for row in matrix.rows
        for name, score in row.scores.items()
        if score.close
    ]
    if cells:
        yield (
            f"These lie within {SAMPLING_ERROR:.1%} of the tolerance's edge, so the folds that "
            f"were not run could change their verdicts: {'; '.join(cells)}."
        )


def _lettered(letters: Mapping[Note, str], evidence: bool) -> list[str]:
    notes = [f"({letter}) {sentence(note)}" for note, letter in letters.items()]
    if evidence or not notes:
        return notes
    openings = (re.split(r"(?<=[.?!])\s+(?=[A-Z])", note, maxsplit=1)[0] for note in notes)
    return [*openings, "--evidence gives the lettered notes in full."]


def _counts(verdicts: Sequence[str]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in tally(verdicts).items())


def _other_spreads(matrix: ScoreMatrix, of_reruns: Spread | None) -> Iterator[str]:
    """Name the published figures whose ± is not what the caption says of the reruns."""
    for spread in ("sd", "se"):
        names = []
        for row in matrix.rows:
            kinds = {d: r.published.shown.spread for d, r in row.scores.items() if r.published}
            others = [matrix.datasets[dataset] for dataset, kind in kinds.items() if kind != spread]
            if spread != of_reruns and spread in kinds.values():
                names.append(row.label + (f" (except on {', '.join(others)})" if others else ""))
        if names:
            yield f"The published ± is {SPREADS[spread]} for {', '.join(names)}."


def _ranking_in_like_units(matrix: ScoreMatrix) -> Iterator[str]:
    """Say where a row that was printed in another unit leads, before and after its conversion."""
    for row in filter(_in_another_unit, matrix.rows):
        contested, as_printed, converted = 0, [], []
        for dataset, label in matrix.datasets.items():
            figure = _sound_figure(row, dataset)
            others = (_sound_figure(other, dataset) for other in matrix.rows if other is not row)
            if figure and (rivals := list(filter(None, others))):
                contested += 1
                if all(figure.printed.mean < rival.printed.mean for rival in rivals):
                    as_printed.append(label)
                if all(figure.shown.mean < rival.shown.mean for rival in rivals):
                    converted.append(label)
        if contested:
            yield (
                f"The paper prints {row.label} in different units from its rivals. They can be "
                f"compared on {counted(contested, 'dataset')} (leaving out errata). As printed, "
                f"{row.label} has the lowest figure on {_some(as_printed)}. In the same units, it "
                f"has the lowest on {_some(converted)}."
            )


def _in_another_unit(row: ScoreRow) -> bool:
    figures = [score.published for score in row.scores.values()]
    return all(figure and any(note.unit for note in figure.notes) for figure in figures)


def _sound_figure(row: ScoreRow, dataset: str) -> Published | None:
    figure = row.scores[dataset].published if dataset in row.scores else None
    return figure if figure and figure.excuse != "erratum" else None


def _some(names: list[str]) -> str:
    return f"{len(names)} ({', '.join(names)})" if names else "none"
