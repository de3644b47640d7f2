"""The three-rule surface: which rules are found, and how many (Section 4.1, Figures 2 to 5)."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from regbench.core.arrays import Floats
from regbench.data import synthetic
from regbench.models.clusterwise.cgclr import CGCLR
from regbench.models.clusterwise.f_test import FTest, choose_k
from regbench.report.table import Table
from regbench.studies.cgclr import surface_maps
from regbench.studies.cgclr.recovery import SIMULATION, Recovery, RecoveryRun, Truth, paper_fit
from regbench.studies.cgclr.surface_maps import Grid, Map
from regbench.studies.findings import Findings, TriedClaim
from regbench.studies.published import published
from regbench.studies.setup import Setup

_MOST_RULES = 5
_SIGNIFICANCE = 0.01


def _largest_errors(found: Floats, true: Floats) -> Floats:
    return np.asarray(np.abs(found - true).max(axis=1))


TRUTH = Truth(synthetic.RULES, _largest_errors, "Largest error of a coefficient", 0.15, ".3f")


def run(setup: Setup) -> Findings:
    trials, fits, choices = [], [], []
    for seed in setup.track(setup.seeds, "seeds"):
        trials.append(RecoveryRun.of(setup, synthetic.sample(seed), seed))
        fits.append(_paper_fits(setup, trials[-1]))
        choices.append(_f_tests(fits[-1], trials[-1].sample))
    recovery, first, ks = Recovery(TRUTH, trials), trials[0], [k for k, _ in choices]

    grid = Grid(first.sample.X, side=60 if setup.smoke else 400)
    maps = _maps(setup, first, grid)
    by_k = [grid.map(f"K = {k}", fits[0](k)) for k in range(1, 5)]
    return Findings(
        [recovery.table(ks), _grid_table(maps, first.seed), _test_table(choices[0][1], first.seed)],
        {
            "recovery": recovery.figure(),
            "fits": surface_maps.predictions([grid.truth, *maps]),
            "prediction-errors": surface_maps.prediction_errors(maps),
            "coefficient-errors": surface_maps.coefficient_errors(maps),
            "by-k": surface_maps.predictions(by_k),
        },
        [
            recovery.claim("The codebook recovers the three rules"),
            TriedClaim(
                "The F-test picks K = 3",
                [k == len(TRUTH.rules) for k in ks],
                "seeds",
                f"with the paper's recipe it picks {', '.join(map(str, ks))}; "
                f"we stop at {_MOST_RULES}",
            ),
            *_map_claims(maps, first.seed),
        ],
    )


def _paper_fits(setup: Setup, trial: RecoveryRun) -> Callable[[int], CGCLR]:
    @cache
    def fit(k: int) -> CGCLR:
        return trial.paper if k == trial.paper.k else paper_fit(setup, trial.sample, trial.seed, k)

    return fit


def _f_tests(fit: Callable[[int], CGCLR], sample: synthetic.Sample) -> tuple[int, list[FTest]]:
    def squared_error(k: int) -> float:
        return float(np.square(fit(k).predict(sample.X) - sample.y).sum())

    rows, columns = sample.X.shape
    return choose_k(squared_error, rows, columns, _MOST_RULES, _SIGNIFICANCE)


def _maps(setup: Setup, trial: RecoveryRun, grid: Grid) -> list[Map]:
    X, y = trial.sample.X, trial.sample.y
    tree = setup.model("ldt", trial.seed, max_depth=2).fit(X, y)
    experts = setup.model("sime", trial.seed, k=3, **SIMULATION).fit(X, y, X, y)
    return [
        grid.map("LDT", tree),
        grid.map("S-IME", experts),
        grid.proxy_map("CG-CLR proxy", trial.paper),
        grid.map("CG-CLR codebook", trial.paper),
        grid.map("Refined codebook", trial.refined),
    ]


def _grid_table(maps: Sequence[Map], seed: int) -> Table:
    header = ("Model", "RMSE", "Median error", "Median coefficient error")
    rows = [
        (each.name, *(f"{value:.3f}" for value in (each.rmse, *each.median_errors)))
        for each in maps
    ]
    notes = [
        f"Against the surface without noise, on {maps[0].grid.side} points a side; the paper takes "
        "1,000. The surface jumps between regions, so the RMSE mostly measures their borders.",
        "A point's coefficient error is the root mean square over its three coefficients.",
    ]
    return Table.plain(f"Errors on the grid, with seed {seed}", header, rows, notes)


def _test_table(tests: Sequence[FTest], seed: int) -> Table:
    printed = published("surface", dict[int, str])
    rows = [
        (f"{t.k - 1} to {t.k}", f"{t.statistic:.2f}", f"{t.p_value:.2g}", printed.get(t.k, ""))
        for t in tests
    ]
    caption = f"The F-test on the paper's recipe, with seed {seed}"
    return Table.plain(caption, ("Rules", "F", "p", "Published p"), rows)


def _map_claims(maps: Sequence[Map], seed: int) -> list[TriedClaim]:
    tree, experts, proxy, codebook, _ = maps
    errors = ", ".join(f"{each.name} {each.rmse:.2f}" for each in (codebook, tree, experts))
    (_, shared), (_, own) = codebook.median_errors, proxy.median_errors
    return [
        TriedClaim(
            "The codebook predicts the surface better than LDT and S-IME",
            [codebook.rmse < rival.rmse for rival in (tree, experts)],
            "rivals",
            f"RMSE with seed {seed}: {errors}",
        ),
        TriedClaim(
            "The codebook's coefficients are nearer the truth than the proxy's",
            [shared < own],
            evidence=f"median error with seed {seed}: {shared:.3f} against {own:.3f}",
        ),
    ]
