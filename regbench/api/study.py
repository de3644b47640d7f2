"""Runs one of the papers' studies."""

from dataclasses import replace
from pathlib import Path

from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.data.sources import refuse_unused_reading
from regbench.request.names import listed, named_datasets, named_models
from regbench.request.options.commands import StudyOptions
from regbench.request.resolver import Resolver
from regbench.results.lookup import Results
from regbench.runner.execute import Execution
from regbench.studies.findings import Findings
from regbench.studies.registry import Study, find_study
from regbench.studies.setup import Setup

_SMOKE_RUNS = 2


@takes(StudyOptions)
def study(options: StudyOptions) -> Findings:
    """Do what `regbench study` does. Files are written only if `out` names a folder."""
    chosen, smoke = find_study(options.name), options.budget == "smoke"
    _check(chosen, options)
    runs = min(chosen.runs, options.folds or chosen.runs, _SMOKE_RUNS if smoke else chosen.runs)
    results = Results(
        options.results, fallback=True, writing=not chosen.reads_results, all_folds=True
    )
    how = Execution(options.jobs, quiet=options.quiet)
    setup = Setup(budget=options.budget, runs=runs, seed=options.seed, results=results, how=how)
    setup = _with_names(setup, chosen, options)
    out = None if options.out is None else _folder(options.out)

    findings = chosen.run(setup)
    if smoke:
        findings = findings.unjudged("Smoke budget")
    elif runs < chosen.runs:
        findings = findings.unjudged(f"Only {runs} of {chosen.runs} runs")
    if out is not None:
        files = findings.write(out, options.name)
        if not options.quiet:
            note(f"Wrote {', '.join(file.name for file in files)} in {out}.")
    return findings


def _check(study: Study, options: StudyOptions) -> None:
    if options.folds is not None and options.folds < min(study.runs, 2):
        raise UsageError(f"{study.name} needs --folds {min(study.runs, 2)} or more.")
    if listed(options.dataset) and study.datasets is None:
        raise UsageError(f"{study.name} generates its own data; leave --dataset out.")
    if listed(options.model) and not study.reads_results:
        raise UsageError(f"{study.name} runs the paper's own models; leave --model out.")


def _with_names(setup: Setup, study: Study, options: StudyOptions) -> Setup:
    resolver = Resolver(setup.results, options.data)
    names = named_datasets(options.dataset, resolver)
    if study.reads_results:
        models = named_models(options.model, resolver)
        return replace(setup, stored=names, models=[x.cell("", "").variant for x in models])
    sources = [
        resolver.inputs.sources[name]
        for name in names or resolver.resolve_datasets(study.datasets or ())
    ]
    refuse_unused_reading(options, sources)
    for source in sources:
        source.load()  # A missing file should not come to light after an hour's work.
        if not options.quiet:
            for remark in source.notes:
                note(remark)
    return replace(setup, sources=sources)


def _folder(name: Path | str) -> Path:
    folder = Path(name).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}. Change --out.") from None
    return folder
