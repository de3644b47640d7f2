"""Whether stored predictions cover their targets as often as they say."""

from dataclasses import replace

import numpy as np

from regbench.cells.lookup import Results, reference_directory
from regbench.core.errors import UsageError
from regbench.core.results import LEVELS, Experiment, Scores
from regbench.models.external import stored_name
from regbench.report.calibration import calibration_figure
from regbench.report.table import Entry, Section, Table
from regbench.studies.findings import Findings
from regbench.studies.setup import Setup


def run(setup: Setup) -> Findings:
    scores: dict[str, dict[str, list[Scores]]] = {}
    sections: dict[str, list[list[Entry]]] = {}
    for experiment, shipped in _selected(setup):
        cell, folds = experiment.cell, _main_scores(experiment)
        title = f"{cell.dataset} ({cell.protocol})"
        scores.setdefault(title, {})[cell.variant] = folds
        marks = "r" * shipped + "n" * folds[0].from_residuals + "†" * (cell.budget == "lean")
        coverage = np.mean([fold.coverage for fold in folds], axis=0)
        texts = [str(len(folds)), *(f"{share:.1%}" for share in coverage)]
        sections.setdefault(title, []).append([Entry(cell.variant, marks), *map(Entry, texts)])
    table = Table(
        "Coverage of the central intervals",
        [Entry("Model"), Entry("Folds"), *(Entry(f"{level}%") for level in LEVELS)],
        [Section(title, rows) for title, rows in sections.items()],
        [
            "r: from the shipped reference results. n: a point model, given a Normal with the "
            "spread of its validation residuals. †: a reduced budget."
        ],
    )
    return Findings([table], {"curves": calibration_figure(scores)})


def _selected(setup: Setup) -> list[tuple[Experiment, bool]]:
    """The results that `table` would show, and whether each is a shipped one."""
    models, chosen = [stored_name(model) for model in setup.models], []
    results = Results(setup.results, fallback=True)
    stored = [*results.answers(), *Results(reference_directory()).answers()]
    cells = {(c.dataset, c.protocol, c.variant): c for c in (found.cell for found in stored)}
    for _, cell in sorted(cells.items()):
        if cell.dataset in (setup.stored or [cell.dataset]) and cell.model in (
            models or [cell.model]
        ):
            found = results.find(replace(cell, budget=setup.budget, seed=setup.seed))
            usable = found.experiment if found.state in ("complete", "partial") else None
            if usable and (models or not _main_scores(usable)[0].from_residuals):
                chosen.append((usable, found.from_reference))
    absent = sorted(set(models) - {experiment.cell.model for experiment, _ in chosen})
    if absent or not chosen:
        raise UsageError(
            f"No results of {', '.join(absent) or 'a probabilistic model'} are stored for these "
            "datasets, budget and seed. See `regbench status`, or make some with `regbench run`."
        )
    return chosen


def _main_scores(experiment: Experiment) -> list[Scores]:
    return [result.scores[experiment.outputs[0]] for result in experiment.done]
