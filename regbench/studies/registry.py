"""Lists the studies by name. A study's own module is imported only to run it."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from regbench.core.errors import unknown

if TYPE_CHECKING:
    from regbench.studies.findings import Findings
    from regbench.studies.setup import Setup

_CGCLR_SETS = ("conduct", "housing", "bike", "electrical", "plant", "wine", "concrete")
_SCREENED_SETS = (
    *("yacht", "energy", "protein-full", "concrete"),
    *("wine-red", "boston", "kin8nm", "naval"),
)


@dataclass(frozen=True)
class Study:
    """A study's entry in the registry. Its code is `run(setup)` in `studies/<paper>/<name>.py`."""

    name: str
    paper: str
    parts: str
    """The paper's figures and tables that it reruns."""
    summary: str
    datasets: tuple[str, ...] | None = None
    """The paper's datasets, which `--dataset` replaces. None if the study draws its own rows."""
    runs: int = 1
    """The number of seeds or folds, of which `--folds` takes the first few."""
    reads_results: bool = False
    """Whether it fits nothing, so that `--dataset` and `--model` select among stored results."""

    def run(self, setup: "Setup") -> "Findings":
        from regbench.models.threads import limit_threads

        module = import_module(f"{__package__}.{self.paper}.{self.name}".replace("-", "_"))
        with limit_threads(1):
            findings: Findings = module.run(setup)
        return findings


STUDIES = (
    Study("surface", "cgclr", "Figures 2-5", "Recovering three rules on a plane", runs=10),
    Study("mixture", "cgclr", "Appendix E.2", "Recovering three rules in ten dimensions", runs=10),
    Study("f-test", "cgclr", "Section 4.1", "The F-test's K beside test error", ("synthetic",)),
    Study("least-k", "cgclr", "Table 8", "The least K to tie and beat Node-GA²M", _CGCLR_SETS, 20),
    Study(
        "cases",
        "cgclr",
        "Tables 9-11",
        "The printed rules beside explain's, and beside other seeds'",
        ("housing", "concrete"),
        runs=5,
    ),
    Study(
        "scaling",
        "cgclr",
        "Tables 13, 14",
        "Time and memory against K",
        ("conduct", "electrical", "concrete"),
        runs=3,
    ),
    Study(
        "stability",
        "cgclr",
        "Tables 16, 17",
        "How coefficients vary over seeds and splits",
        ("concrete",),
        runs=10,
    ),
    Study(
        "assumptions",
        "cgclr",
        "Figures 8, 9",
        "The proxy's Jacobian, the codebook's curvature and the objective's descent",
        ("concrete",),
    ),
    Study("separation", "cgclr", "Table 18", "The least gap between two rules", _CGCLR_SETS, 20),
    Study(
        "heteroscedasticity",
        "anchor-moe",
        "Table 3",
        "Whether the noise varies with the features",
        _SCREENED_SETS,
    ),
    Study("toy", "anchor-moe", "Figures 2, 4", "Intervals with and without the anchor", runs=5),
    Study("capacity", "anchor-moe", "Table 8", "Size, training time and throughput", ("housing",)),
    Study("sweep", "anchor-moe", "Tables 9, 10", "The sweep over D, K and k", ("housing",)),
    Study(
        "calibration",
        "anchor-moe",
        "",
        "Calibration curves and interval coverage of stored results",
        datasets=(),
        reads_results=True,
    ),
)


def find_study(name: str) -> Study:
    by_name = {study.name: study for study in STUDIES}
    if name not in by_name:
        raise unknown("study", name, by_name)
    return by_name[name]
