"""The options of `splits` and `import`, which exchange files with a program outside regbench."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from regbench.core.choices import Folds
from regbench.data.options import DataOptions
from regbench.request.options import shared
from regbench.request.options.shared import Datasets, Frame, Place, output, selecting


@dataclass(frozen=True, kw_only=True)
class FoldOptions(DataOptions):
    """The options that say which folds of which datasets are meant."""

    dataset: Datasets | None = shared.dataset()
    paper: Place = shared.paper()
    protocol: str | None = shared.protocol()
    folds: Folds | None = shared.folds()
    results: Place = shared.results()
    quiet: bool = False


@dataclass(frozen=True)
class SplitsOptions(FoldOptions):
    dataset: Datasets | None = shared.dataset()
    _: KW_ONLY
    out: Place = None
    """The folder for the files. Without one, nothing is written."""


@dataclass(frozen=True)
class ImportOptions(FoldOptions):
    forecasts: Path | str | Frame
    name: str = output(
        ...,
        "The name to store the result under, for use with --model and --with.",
        "NAME",
        name="as",
    )
    _: KW_ONLY
    seed: int | None = selecting(
        None, "The seed to store the result under, by default 0.", "N", kind=int, least=0
    )
