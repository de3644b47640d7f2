"""Runs one of the papers' studies."""

from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from regbench.api.run import data_options
from regbench.api.selection import Names, listed, stored_datasets
from regbench.cells.lookup import Results
from regbench.core.choices import FOLDS, Budget
from regbench.core.errors import UsageError, unknown
from regbench.core.notes import note
from regbench.data.sources import DataOptions, find_sources
from regbench.runner.execute import Execution
from regbench.studies.findings import Findings
from regbench.studies.registry import Study, find_study
from regbench.studies.setup import Setup

_SMOKE_RUNS = 2


def study(
    name: str,
    dataset: Names | None = None,
    model: Names | None = None,
    *,
    budget: Budget = "lean",
    folds: int = FOLDS,
    seed: int = 0,
    out: Path | str | None = None,
    results: Path | str | None = None,
    jobs: int | None = None,
    quiet: bool = False,
    **data: Any,
) -> Findings:
    """Do what `regbench study` does. Files are written only if `out` names a folder.

    The arguments are the command's options; `data` takes those about datasets, as in `run`.
    """
    chosen, datasets, models = find_study(name), listed(dataset), listed(model)
    _check(chosen, datasets, models, budget, folds)
    runs = min(chosen.runs, folds, _SMOKE_RUNS if budget == "smoke" else FOLDS)
    setup = Setup((), (), models, budget, runs, seed, results, Execution(jobs, quiet=quiet))
    setup = _with_datasets(setup, chosen, datasets, data_options(**data))
    if out is not None:
        _make_folder(Path(out))

    findings = chosen.run(setup)
    if budget == "smoke":
        findings = findings.unjudged("Smoke budget")
    elif runs < chosen.runs:
        findings = findings.unjudged(f"Only {runs} of {chosen.runs} runs")
    if out is not None:
        files = findings.write(Path(out), name)
        if not quiet:
            note(f"Wrote {', '.join(file.name for file in files)} in {out}.")
    return findings


def _check(study: Study, datasets: list[str], models: list[str], budget: str, folds: int) -> None:
    if budget not in get_args(Budget):
        raise unknown("budget", budget, get_args(Budget))
    if folds < min(study.runs, 2):
        raise UsageError(f"{study.name} needs --folds {min(study.runs, 2)} or more.")
    if datasets and study.datasets is None:
        raise UsageError(f"{study.name} draws its own rows; leave --dataset out.")
    if models and not study.reads_results:
        raise UsageError(f"{study.name} runs the paper's own models; leave --model out.")


def _with_datasets(setup: Setup, study: Study, names: list[str], data: DataOptions) -> Setup:
    if study.reads_results:
        return replace(setup, stored=stored_datasets(Results(setup.results), names))
    sources = find_sources(names or study.datasets or (), data)
    for source in sources:
        source.load()  # A missing file should not come to light after an hour's work.
        for remark in () if setup.how.quiet else source.notes:
            note(remark)
    return replace(setup, sources=sources)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}. Change --out.") from None
