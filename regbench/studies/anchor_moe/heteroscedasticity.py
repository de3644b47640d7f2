"""Whether the residuals of least squares have one variance throughout (Table 3)."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from scipy import linalg, stats
from statsmodels.stats.diagnostic import het_breuschpagan, het_goldfeldquandt

from regbench.core.arrays import Floats
from regbench.core.dataset import Dataset
from regbench.core.errors import UsageError
from regbench.data.imputation import impute
from regbench.models.scaling import Scaler, is_constant, with_bias
from regbench.report.figures.style import PALETTE, panels, styled
from regbench.report.table import Entry, Table, printable
from regbench.studies.findings import Findings, TriedClaim, beside, layered
from regbench.studies.published import published
from regbench.studies.setup import Setup

_BINS = 5
_ROUNDING = 1e-9
"""The size, in standard deviations, below which a direction or a residual counts as zero."""
_MOST_WHITE_TERMS = 500
_MOST_DOTS = 3000
_HEADER = ("Dataset", "BP", "White", "GQ", "Spearman", "|ρ|", "Levene", "R²")  # noqa: RUF001


class Screening(NamedTuple):
    """P-values, and the two effect sizes `correlation` and `r_squared`."""

    breusch_pagan: float
    white: float
    goldfeld_quandt: float
    spearman: float
    correlation: float
    levene: float
    r_squared: float

    @property
    def texts(self) -> list[str]:
        sizes = ("correlation", "r_squared")
        return [f"{v:.3f}" if name in sizes else f"{v:.2g}" for name, v in self._asdict().items()]


@dataclass(frozen=True, eq=False)
class LineFit:
    """Least squares on all of a dataset's rows, standardised."""

    design: Floats
    """Independent columns that span the features, then a constant."""
    y: Floats
    fitted: Floats
    scaler: Scaler

    @classmethod
    def of(cls, dataset: Dataset) -> "LineFit":
        X = impute(dataset.X, np.arange(len(dataset.y)))
        scaler = Scaler.of(X, dataset.y)
        design, y = _independent(scaler.features(X)), scaler.target(dataset.y)
        # Row by row, so that equal rows get equal values and tie in the ranks.
        fit = cls(design, y, (design * np.linalg.lstsq(design, y)[0]).sum(axis=1), scaler)
        if len(y) < (least := max(2 * design.shape[1] + 2, 3 * _BINS)):
            raise UsageError(
                f"{dataset.name} has {len(y)} rows, and the tests need {least} for its features. "
                "Leave some out with --drop."
            )
        if min(fit.residuals.std(), fit.fitted.std()) < _ROUNDING:
            raise UsageError(
                f"A line explains all or none of the target of {dataset.name}, so there is nothing "
                "to test. Check --target, and --drop any column that gives the target away."
            )
        return fit

    @property
    def residuals(self) -> Floats:
        return self.y - self.fitted

    @property
    def too_wide_for_white(self) -> bool:
        columns = self.design.shape[1]
        return bool(columns * (columns + 1) // 2 > min(_MOST_WHITE_TERMS, len(self.y) // 2))

    def screen(self) -> Screening:
        errors, sizes = self.residuals, np.abs(self.residuals)
        order = np.argsort(self.fitted, kind="stable")
        bins = np.searchsorted(np.quantile(self.fitted, np.arange(1, _BINS) / _BINS), self.fitted)
        groups = [sizes[bins == each] for each in np.unique(bins)]
        ranks = stats.spearmanr(sizes, self.fitted)
        with warnings.catch_warnings():
            # Half the rows may lack a category. statsmodels then counts the rank, as it should.
            warnings.filterwarnings("ignore", "The design matrix is rank-deficient")
            warnings.filterwarnings("ignore", "het_goldfeldquandt currently returns a plain tuple")
            halves = het_goldfeldquandt(self.y[order], self.design[order], alternative="two-sided")
        return Screening(
            breusch_pagan=het_breuschpagan(errors, self.design)[1],
            white=het_breuschpagan(errors, self._white_terms())[1],
            goldfeld_quandt=halves[1],
            spearman=ranks.pvalue,
            correlation=abs(ranks.statistic),
            levene=stats.levene(*groups).pvalue if len(groups) > 1 else np.nan,
            r_squared=np.corrcoef(np.log(errors**2 + _ROUNDING**2), self.fitted)[0, 1] ** 2,
        )

    def _white_terms(self) -> Floats:
        """The terms of White's test, without the dependent ones that `het_white` would keep."""
        base = with_bias(self.fitted[:, None]) if self.too_wide_for_white else self.design
        first, second = np.triu_indices(base.shape[1])
        return _independent(base[:, first] * base[:, second])


def _independent(X: Floats) -> Floats:
    varying = X[:, ~is_constant(X)]
    basis = linalg.orth(varying - varying.mean(axis=0), _ROUNDING) if varying.size else varying
    return with_bias(basis * np.sqrt(len(X)))


def run(setup: Setup) -> Findings:
    printed = published("heteroscedasticity", dict[str, Screening])
    fits = {source.name: LineFit.of(source.load()) for source in setup.sources}
    found = {name: fits[name].screen() for name in setup.track(list(fits), "datasets")}
    whites = [each.white for name, each in found.items() if name in printed]
    claim = TriedClaim(
        "White's test rejects a constant variance at the 1% level",
        [p < 0.01 for p in whites],
        "datasets",
        f"the largest p is {max(whites, default=0):.2g}",
    )
    table = _table(fits, found, printed)
    return Findings([table], {"residuals": _figure(fits)}, [claim] if whites else [])


def _table(
    fits: Mapping[str, LineFit], found: Mapping[str, Screening], printed: Mapping[str, Screening]
) -> Table:
    rows = [
        [
            Entry(name, marks="w" if fits[name].too_wide_for_white else ""),
            *map(beside, each.texts, printed[name].texts if name in printed else [""] * len(each)),
        ]
        for name, each in found.items()
    ]
    notes = [
        "P-values against a constant variance: Breusch-Pagan (BP), White, Goldfeld-Quandt (GQ; "
        "two-sided, on the halves by fitted value), Spearman (absolute residuals against fitted "
        "values) and Levene (absolute residuals in five bins of fitted value).",
        "Effect sizes: Spearman's correlation, and R² of log squared residuals on fitted values.",
        "The residuals are a line's, so a curved mean alone can make these tests reject.",
    ]
    if any(fit.too_wide_for_white for fit in fits.values()):
        notes.append("w: too many products of features, so White's test is on the fitted values.")
    return layered(Table.plain("Heteroscedasticity", _HEADER, rows, notes))


@styled()
def _figure(fits: Mapping[str, LineFit]) -> Figure:
    figure, axes = panels([printable(name) for name in fits])
    for panel, fit in zip(axes, fits.values(), strict=True):
        rows = np.random.default_rng(0).permutation(len(fit.y))[:_MOST_DOTS]
        fitted, errors = fit.scaler.original(fit.fitted), fit.residuals * fit.scaler.y_std
        panel.scatter(fitted[rows], errors[rows], s=4, alpha=0.4, color=PALETTE[0], linewidths=0)
        panel.axhline(0, color="0.3", linewidth=0.8)
    figure.supxlabel(f"Fitted value, in the target's units (at most {_MOST_DOTS:,} rows)")
    figure.supylabel("Residual of least squares")
    return figure
