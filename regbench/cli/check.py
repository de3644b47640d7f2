"""`regbench check`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Exit, Option

from regbench.cli import options
from regbench.cli.output import emit
from regbench.cli.view_options import Selection, selects
from regbench.core.choices import FOLDS


@selects(without=("with_model", "label", "group"))
def check(
    selection: Selection,
    against: Annotated[
        str | None,
        Option(metavar="reference|DIR", help="Test every cell for regression, paired by fold."),
    ] = None,
    folds: options.Folds = FOLDS,
    tolerance: Annotated[
        float | None,
        Option(
            metavar="X",
            help="Of a regression: a share of RMSE and CRPS (by default 0.03), nats of NLL (0.05).",
        ),
    ] = None,
    format: Annotated[Literal["terminal", "markdown", "csv", "json"], Option()] = "terminal",
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    out: options.Out = None,
) -> None:
    """Exit 1 unless the stored results agree with a paper, or with earlier results."""
    from regbench.api.check import check as judge

    gate = judge(**selection, against=against, folds=folds, tolerance=tolerance)
    emit(gate.render(format), out)
    if junit:
        emit(gate.to_junit(), junit)
    if not gate.passed:
        raise Exit(1)
