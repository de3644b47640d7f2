"""A dataset and its folds, for fitting by hand."""

from dataclasses import dataclass

from regbench.core.arrays import Floats
from regbench.core.dataset import Fold
from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.data.imputation import impute
from regbench.data.openml.names import task_number
from regbench.data.sources import refuse_unused_reading
from regbench.request.names import named_datasets
from regbench.request.options.commands import LoadOptions
from regbench.request.resolver import Resolver
from regbench.results.lookup import Results
from regbench.runner.splitting import SplitData


@dataclass(frozen=True, eq=False)
class Loaded:
    """The encoded rows, in original units. A missing feature is NaN in `X`."""

    X: Floats
    y: Floats
    columns: tuple[str, ...]
    folds: list[Fold]
    """The folds, each with the row numbers `train`, `validation` and `test`."""

    def filled(self, fold: Fold) -> Floats:
        """Return `X` as a fold's models get it, with gaps filled from its training rows."""
        return impute(self.X, fold.train)


@takes(LoadOptions)
def load(options: LoadOptions) -> Loaded:
    """Load the rows and folds that `run` uses, by default under `nested-cv` or a task's own."""
    resolver = Resolver(Results(writing=True), options.data)
    names = named_datasets(options.dataset, resolver)
    if len(names) != 1:
        raise UsageError("Load one dataset at a time.")
    refuse_unused_reading(options, resolver.inputs.sources.values())
    usual = "task" if task_number(names[0]) else "nested-cv"
    protocol = resolver.inputs.protocol(resolver.resolve_protocol(options.protocol or usual))
    data = SplitData.of(resolver.inputs.sources[names[0]], protocol)
    if not options.quiet:
        for remark in data.notes:
            note(remark)
    dataset = data.source.load()
    return Loaded(dataset.X, dataset.y, dataset.features, data.folds)
