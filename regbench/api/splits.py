"""Tables and their folds, for a model that is trained outside regbench."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from regbench.core.errors import UsageError
from regbench.core.files import write_file
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.data.readers.splits import PARTS
from regbench.data.sources import refuse_unused_reading
from regbench.report.render.records import frame_to_csv, to_csv
from regbench.request.options.exchange import SplitsOptions
from regbench.runner.exchange import Exchange
from regbench.runner.splitting import SplitData


@dataclass(frozen=True, eq=False)
class Splits:
    """One dataset as another program needs it."""

    table: pd.DataFrame
    """The features, with their own names, categories and gaps, and then the target."""
    folds: pd.DataFrame
    """The columns `fold`, `row` and `part`. A row is a position in `table`, from 0."""
    protocol: str
    refits: bool
    """Whether the final fit may use the validation rows as well as the training rows."""


@takes(SplitsOptions)
def splits(options: SplitsOptions) -> dict[str, Splits]:
    """Return each selected dataset with its folds, by name. With `out`, write their files too."""
    exchange = Exchange(options)
    if not (selected := exchange.selected()):
        raise UsageError("Say which datasets to write: --dataset or --paper.")
    refuse_unused_reading(options, (data.source for data in selected.values()))
    found = {name: _splits(data, exchange.numbers(data)) for name, data in selected.items()}
    if not options.quiet:
        for data in selected.values():
            for remark in data.notes:
                note(remark)
    if options.out is not None:
        folder, files = Path(options.out).expanduser(), {}
        for name, each in found.items():
            files[folder / f"{name}.csv"] = each.table
            files[folder / f"{name}.splits.csv"] = each.folds
        inputs = {file.resolve() for data in selected.values() for file in _inputs(data)}
        for path in files:
            if path.resolve() in inputs:
                raise UsageError(f"That would overwrite your own {path}. Choose another --out.")
        for path, frame in files.items():
            write_file(path, _as_csv(frame).encode())
    return found


def _splits(data: SplitData, numbers: list[int]) -> Splits:
    data.check_folds([data.fold(number) for number in numbers])
    dataset = data.source.load()
    table = dataset.schema.frame(dataset.X)
    table.insert(table.shape[1], dataset.target, dataset.y, allow_duplicates=True)
    parts = [
        pd.DataFrame({"fold": number, "row": getattr(data.fold(number), part), "part": part})
        for number in numbers
        for part in PARTS
    ]
    folds = pd.concat(parts, ignore_index=True)
    return Splits(table, folds, data.protocol.name, data.protocol.refits)


def _inputs(data: SplitData) -> Iterator[Path]:
    """Yield the user's own files that a dataset and its folds are read from."""
    if data.protocol.file:
        yield data.protocol.file
    if folder := data.source.folder:
        yield from (folder / file.path for file in data.source.entry.files)


def _as_csv(frame: pd.DataFrame) -> str:
    """Write the names as any other text is written, so that none becomes a formula."""
    numbered = frame.set_axis(np.arange(frame.shape[1]).astype(str), axis=1)
    return to_csv([], list(frame.columns)) + frame_to_csv(numbered).partition("\n")[2]
