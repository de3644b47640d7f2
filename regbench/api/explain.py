"""Fits a model made of linear rules, so that they can be read."""

from dataclasses import replace

from regbench.api.run import plan
from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.models.base import Rows
from regbench.models.specs.cgclr import REFINED
from regbench.request.names import named_models
from regbench.request.options.commands import ExplainOptions, RunOptions
from regbench.request.resolver import Resolver
from regbench.results.lookup import Results
from regbench.runner.fold import fit_fold
from regbench.runner.progress import duration
from regbench.studies.rules import Explanation

RULE_MODELS = ("cgclr", "sime", "ldt", "pilot", "mlr", "em-mlr", "em-clr", "linear")


@takes(ExplainOptions)
def explain(options: ExplainOptions) -> Explanation:
    """Do what `regbench explain` does: fit the first nested-cv fold here, and store nothing.

    CG-CLR gets its three refinements, unless its name or `params` sets them.
    """
    params, refined = options.params or {}, {}
    for named in named_models(options.model, Resolver(Results(writing=True))):
        if named.model == "cgclr":
            given = {*params, *named.settings, *named.grid}
            refined = {name: value for name, value in REFINED.items() if name not in given}
    request = RunOptions(
        options.dataset,
        options.model,
        params={**refined, **params},
        protocol="nested-cv",
        budget=options.budget,
        seed=options.seed,
        folds=1,
        force=True,
        quiet=options.quiet,
        **vars(options.data),
    )
    job, *others = plan(request).jobs
    if others:
        raise UsageError("Explain one model on one dataset at a time.")
    spec, dataset = job.resolved.spec, job.data.source.load()
    with spec.opened() as model_class:
        if not hasattr(model_class, "assign"):
            raise UsageError(
                f"{spec.name} does not give each row one linear rule. "
                f"Choose from: {', '.join(RULE_MODELS)}."
            )
        if not options.quiet:
            note(f"Fitting {job.cell}: about {duration(max(job.seconds_per_fold, 1))}.")
        (task,) = job.tasks("cpu")
        fitted = fit_fold(task, dataset)
    rows = Rows(fitted.X, dataset.y)
    train, test = rows.take(task.fold.train), rows.take(task.fold.test)

    remarks = ["Fitted on 60% of the rows, stopped or tuned on 20%, and scored on the other 20%."]
    if refined:
        settings = ", ".join(f"{key}={value}" for key, value in refined.items())
        remarks.append(
            f"This fit uses refinements that are not in the paper ({settings}), since its recipe "
            "often finds wrong rules. --param overrides them."
        )
    if "random_state" in spec.setting_names:
        remarks.append(
            "Other rules may predict equally well. Trust only those that another --seed also finds."
        )
    if options.budget == "smoke":
        remarks.append("Smoke budget: training was cut short, so do not read these rules.")
    found = Explanation.of(job.cell.variant, fitted.tuned.model.model, dataset, train, test)
    return replace(found, remarks=remarks)
