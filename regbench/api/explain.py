"""Fits a model made of linear rules, so that they can be read."""

from dataclasses import replace
from typing import Any

import numpy as np

from regbench.api.run import Request, data_options, plan
from regbench.api.selection import Name, listed, model_cell
from regbench.core.cell import Settings
from regbench.core.choices import Budget
from regbench.core.errors import UsageError
from regbench.core.notes import note
from regbench.models.specs.cgclr import REFINED
from regbench.runner.progress import duration
from regbench.runner.search import tune
from regbench.studies.rules import Explanation
from regbench.studies.setup import fold_rows

RULE_MODELS = ("cgclr", "sime", "ldt", "pilot", "mlr", "em-mlr", "em-clr", "linear")


def explain(
    dataset: Name,
    model: Name = "cgclr",
    *,
    params: Settings | None = None,
    budget: Budget = "lean",
    seed: int = 0,
    quiet: bool = False,
    **data: Any,
) -> Explanation:
    """Do what `regbench explain` does: fit the first nested-cv fold here, and store nothing.

    CG-CLR gets its three refinements, unless `params` sets them. `data` takes the options about
    datasets, as in `run`.
    """
    (name,), params = listed(model), params or {}
    is_cgclr = model_cell(name, "", "nested-cv").model == "cgclr"
    refined = {key: value for key, value in REFINED.items() if is_cgclr and key not in params}
    request = Request(
        listed(dataset),
        [name],
        params={**refined, **params},
        protocol="nested-cv",
        budget=budget,
        seed=seed,
        folds=1,
        force=True,
        data=data_options(**data),
    )
    (job,) = plan(request, quiet=quiet)
    if not hasattr(job.recipe.spec.load(), "assign"):
        raise UsageError(
            f"{name} does not give each row one linear rule. Choose from: {', '.join(RULE_MODELS)}."
        )
    train, validation, test = fold_rows(job.source, "nested-cv")
    X, y = np.vstack([train.X, validation.X]), np.append(train.y, validation.y)
    if not quiet:
        note(f"Fitting {job.recipe.cell}: about {duration(max(job.seconds_per_fold, 1))}.")
    fitted = tune(job.tasks("cpu")[0], X, y, len(train.y)).model.model

    remarks = ["Fitted on 60% of the rows, stopped or tuned on 20%, and scored on the other 20%."]
    if refined:
        settings = ", ".join(f"{key}={value}" for key, value in refined.items())
        remarks.append(
            f"With refinements that are not in the paper ({settings}), since its recipe often "
            "finds wrong rules. --param overrides them."
        )
    if "random_state" in job.recipe.spec.setting_names:
        remarks.append("Other rules may predict as well: trust what another --seed finds too.")
    if budget == "smoke":
        remarks.append("Smoke budget: training was cut short, so do not read these rules.")
    found = Explanation.of(job.recipe.cell.variant, fitted, job.source.load(), train, test)
    return replace(found, remarks=remarks)
