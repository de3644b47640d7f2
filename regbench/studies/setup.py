"""What a study is given: its data, its budget and a way to build models within it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from regbench.core.cell import Shape
from regbench.core.choices import Budget
from regbench.core.notes import note
from regbench.data.imputation import impute
from regbench.data.source import Source
from regbench.models.registry import find_spec
from regbench.protocols import find_protocol
from regbench.results.lookup import Results
from regbench.runner.execute import Execution
from regbench.runner.progress import duration

if TYPE_CHECKING:
    from regbench.models.base import Rows

_T = TypeVar("_T")


@dataclass(frozen=True)
class Setup:
    sources: Sequence[Source] = ()
    stored: Sequence[str] = ()
    """The datasets whose stored results a study reads. If there are none, it reads them all."""
    models: Sequence[str] = ()
    """The models whose stored results a study reads, as names or variants."""
    budget: Budget = "lean"
    runs: int = 1
    """The number of seeds or folds."""
    seed: int = 0
    results: Results = field(default_factory=Results)
    """The stored results, whose `inputs` hold the sources."""
    how: Execution = field(default_factory=Execution)

    @property
    def smoke(self) -> bool:
        return self.budget == "smoke"

    @property
    def seeds(self) -> range:
        """A seed for each run. Another `--seed` gives ten others."""
        return range(10 * self.seed, 10 * self.seed + self.runs)

    def model(self, name: str, seed: int, **settings: Any) -> Any:
        """Build an unfitted model with `settings`. At the smoke budget its training is short."""
        spec = find_spec(name)
        quick = spec.grid("smoke", Shape(rows=1000, columns=10)) if self.smoke else {}
        runtime = {"random_state": seed} if "random_state" in spec.setting_names else {}
        return spec.load()(**{key: values[0] for key, values in quick.items()} | runtime | settings)

    def track(self, steps: Sequence[_T], unit: str) -> Iterator[_T]:
        """Yield the steps, and print a line of progress after each."""
        start = time.monotonic()
        for done, step in enumerate(steps, 1):
            yield step
            if not self.how.quiet:
                left = (time.monotonic() - start) * (len(steps) / done - 1)
                note(f"{done}/{len(steps)} {unit}, about {duration(left)} left")


def fold_rows(source: Source, protocol: str, number: int = 0) -> tuple["Rows", "Rows", "Rows"]:
    """A fold's training, validation and test rows, as the runner prepares them."""
    from regbench.models.base import Rows

    dataset = source.load()
    fold = find_protocol(protocol).folds(dataset)[number]
    rows = Rows(impute(dataset.X, fold.train), dataset.y)
    return rows.take(fold.train), rows.take(fold.validation), rows.take(fold.test)
