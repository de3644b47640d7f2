"""What a caption says of how a sheet's scores came about."""

from collections.abc import Sequence
from math import prod

from regbench.analysis.cell_score import Reading
from regbench.analysis.matrix import Sheet
from regbench.models.specs import registered
from regbench.protocols import find_protocol
from regbench.searches import find_search


def of_scores(sheets: Sequence[Sheet], corrected: bool) -> list[str]:
    """Sentences, without their full stops, for sheets that differ only in their metric."""
    first = sheets[0]
    metrics = "; ".join(sheet.measure.caption for sheet in sheets)
    scope = f"Test {metrics}{';' if sheets[1:] else ','} over {folds_and_seeds(first)}"
    spread = {
        "sd": "Mean ± standard deviation over the folds",
        "se": "Mean ± standard error, not corrected for the overlap of the folds",
        "interval": "95% t intervals of the mean, not corrected for the overlap of the folds",
    }[first.style.spread]
    if corrected:
        spread = "95% intervals of the mean, corrected for the overlap of the folds"
        spread += " (Nadeau and Bengio)"
    directions = {sheet.measure.direction.rstrip(".") for sheet in sheets}
    direction = directions.pop() if len(directions) == 1 else "Arrows point to what is better"
    return [scope, spread, max(map(tuning, sheets), key=len), direction]


def folds_and_seeds(sheet: Sheet) -> str:
    """Words that follow "over"."""
    seeds = sorted({seed for reading in sheet.readings for seed in reading.seeds})
    listed = ", ".join(map(str, seeds))
    folds = sheet.protocol.caption
    for name, label in sheet.datasets.items():
        protocol = find_protocol(sheet.paper.protocol_on(name)) if sheet.paper else sheet.protocol
        if protocol.name != sheet.protocol.name:
            folds += f", and the first {protocol.count} on {label}"
    if len(seeds) > 1:
        return f"{folds}, with seeds {listed} averaged within each fold"
    return folds if seeds == [0] else f"{folds}, with seed {listed}"


def tuning(sheet: Sheet) -> str:
    """How many trials each model had, where any was tuned otherwise than on its grid."""
    searches = {
        x.cell.search for each in sheet.readings if each.has_figure for x in each.experiments
    }
    if not (captions := sorted(filter(None, {find_search(name).caption for name in searches}))):
        return ""
    models: dict[str, list[str]] = {}
    for line in sheet.lines:
        if shown := [each for each in line.readings.values() if each.has_figure]:
            models.setdefault(_trials(shown), []).append(line.label)
    counts = "; ".join(f"{count} for {', '.join(labels)}" for count, labels in models.items())
    return ". ".join([*captions, f"Trials on each fold: {counts}"])


def _trials(readings: list[Reading]) -> str:
    counts, on_grid = set(), False
    for experiment in (each for reading in readings for each in reading.experiments):
        # Format 1 has no trials. Its fingerprint holds a built-in model's grid, and no other's.
        listed = prod(map(len, experiment.fingerprint.grid.values()))
        if find_search(experiment.cell.search).caption:
            listed = 1
        elif experiment.cell.model not in registered() and "project" not in experiment.origin:
            return "its own grid"
        counts |= {len(fold.trials) or listed for fold in experiment.done}
        on_grid |= not find_search(experiment.cell.search).caption
    text = str(min(counts)) if len(counts) == 1 else f"{min(counts)} to {max(counts)}"
    return f"{text} (a grid)" if on_grid and max(counts) > 1 else text
