"""The datasets and folds that `splits` hands to another program, and that `import` expects back."""

import re
from collections.abc import Collection
from pathlib import Path

from regbench.core.errors import UsageError
from regbench.core.refs import DatasetRef
from regbench.data.openml.names import task_number
from regbench.request.options.cells import CellOptions
from regbench.request.options.exchange import FoldOptions
from regbench.request.request import Request
from regbench.results.lookup import Results
from regbench.runner.splitting import SplitData


class Exchange:
    """Resolves datasets and protocols as `run` does, so that all results share their folds."""

    def __init__(self, options: FoldOptions) -> None:
        self.folds, self.results = options.folds, Results(options.results, writing=True)
        selection = CellOptions(
            options.dataset,
            paper=options.paper,
            protocol=options.protocol,
            results=options.results,
            **vars(options.data),
        )
        self.request = Request(selection, self.results)

    def selected(self) -> dict[str, SplitData]:
        """Return the named datasets, or else the paper's, by the names of their files."""
        request = self.request
        if paper := request.paper:
            resolve = request.resolver.resolve_papers_dataset
            names = dict.fromkeys(
                dataset for *_, dataset in paper.places(["all"], request.datasets)
            )
            found = [self._under(resolve(name), paper.protocol_on(name)) for name in names]
        else:
            found = [self.split(name) for name in request.datasets]
        by_stem: dict[str, SplitData] = {}
        for data in found:
            if (other := by_stem.setdefault(file_stem(data.source.name), data)) is not data:
                raise UsageError(
                    f"{other.source.name} and {data.source.name} would share the name "
                    f"{file_stem(data.source.name)}. Take one at a time."
                )
        return by_stem

    def split(self, name: str) -> SplitData:
        """Return a resolved dataset under the protocol that was named, or else the usual one."""
        usual = "task" if task_number(name) else "nested-cv"
        return self._under(name, self.request.options.protocol or usual)

    def numbers(self, data: SplitData) -> list[int]:
        """List the folds that are asked for."""
        data.protocol.check_folds(self.folds)
        return data.protocol.select(self.folds, data.protocol.count)

    def _under(self, name: str, protocol: str) -> SplitData:
        inputs, resolver = self.results.inputs, self.request.resolver
        return SplitData.of(
            inputs.sources[name], inputs.protocol(resolver.resolve_protocol(protocol))
        )


def file_stem(dataset: str) -> str:
    """Return a dataset's name as any system can give it to a file: `flats-rent`, `openml-42`."""
    place, target = DatasetRef.parse(dataset)
    words = f"{Path(place).with_suffix('')}-{target}" if target else dataset
    return re.sub(r"[^\w.-]+", "-", words).strip(".-")


def spellings(dataset: str) -> Collection[str]:
    """List what a table of forecasts may call a dataset, in lower case."""
    file = Path(DatasetRef.parse(dataset).place)
    return {name.casefold() for name in (dataset, file_stem(dataset), file.name, file.stem)}
