"""The number of rules that the F-test picks on a dataset, beside what test rows say of it."""

from collections.abc import Mapping
from dataclasses import dataclass

from matplotlib.figure import Figure

from regbench.core.cell import Settings
from regbench.core.prediction import Prediction
from regbench.data.source import Source
from regbench.models.clusterwise.coverage import rule_count
from regbench.models.clusterwise.f_test import FTest, choose_k
from regbench.models.specs.cgclr import REFINED
from regbench.report.figures.style import panels, series, shared_legend, styled
from regbench.report.table import Entry, Section, Table, printable
from regbench.scoring.scores import rmse
from regbench.studies.findings import Findings
from regbench.studies.setup import Setup, fold_rows

_RECIPES: Mapping[str, Settings] = {"paper's recipe": {}, "refined": REFINED}
_SIGNIFICANCE = 0.01


@dataclass(frozen=True)
class KChoice:
    chosen: int
    tests: list[FTest]
    errors: Mapping[int, tuple[float, float]]
    """Training and test RMSE, by K."""


def run(setup: Setup) -> Findings:
    steps = [(source, recipe) for source in setup.sources for recipe in _RECIPES]
    searches = {
        f"{source.name}, {recipe}": _search(setup, source, _RECIPES[recipe])
        for source, recipe in setup.track(steps, "searches")
    }
    return Findings([_table(searches)], {"errors": _figure(searches)})


def _search(setup: Setup, source: Source, settings: Settings) -> KChoice:
    """Choose K as `k="f-test"` does, and score each fit on the way."""
    train, validation, test = fold_rows(source, "nested-cv")
    (rows, columns), errors = train.X.shape, {}

    def squared_error(k: int) -> float:
        model = setup.model("cgclr", setup.seed, k=k, **settings).fit(*train, *validation)
        fitted, unseen = (rmse(Prediction(model.predict(X)), y) for X, y in (train, test))
        errors[k] = fitted, unseen
        return float(rows * fitted**2)

    most = rule_count("medium", rows, columns)
    most = min(most, 3) if setup.smoke else most
    return KChoice(*choose_k(squared_error, rows, columns, most, _SIGNIFICANCE), errors)


def _table(searches: Mapping[str, KChoice]) -> Table:
    sections = []
    for title, search in searches.items():
        tests = {test.k: (f"{test.statistic:.2f}", f"{test.p_value:.2g}") for test in search.tests}
        rows = [
            [
                Entry(f"K = {k}", bold=k == search.chosen),
                *(Entry(f"{error:#.4g}") for error in errors),
                *map(Entry, tests.get(k, ("", ""))),
            ]
            for k, errors in search.errors.items()
        ]
        sections.append(Section(title, rows))
    header = [Entry(text) for text in ("Rules", "Training RMSE", "Test RMSE", "F", "p")]
    notes = [
        f"On the first nested-cv fold. K grows while p, twice F's upper tail, is {_SIGNIFICANCE} "
        "or less. The clusters were fitted to the same targets, so p is too small."
    ]
    emphasis = "the number that the test picks"
    return Table("The sequential F-test", header, sections, notes, emphasis={"bold": emphasis})


@styled()
def _figure(searches: Mapping[str, KChoice]) -> Figure:
    figure, axes = panels([printable(title) for title in searches], across=len(_RECIPES))
    for panel, search in zip(axes, searches.values(), strict=True):
        ks = list(search.errors)
        for number, label in enumerate(("Training", "Test")):
            panel.plot(ks, [search.errors[k][number] for k in ks], label=label, **series(number))
        panel.axvline(search.chosen, color="0.4", linestyle="--", label="Picked")
        panel.set_xticks(ks[:: 1 + len(ks) // 10])
    figure.supxlabel("Rules, K")
    figure.supylabel("RMSE, in the target's units")
    shared_legend(figure)
    return figure
