"""A task as a dataset: from a mirror, from the cache, or by download."""

import shutil
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.core.places import cache_dir
from regbench.data.files import obtain
from regbench.data.openml.task import SPLITS, TABLE, Task
from regbench.data.options import DataOptions
from regbench.data.source import Contents, Source


@dataclass(frozen=True, eq=False)
class TaskSource(Source):
    task: Task = field(kw_only=True)

    identity_covers_values = False  # OpenML's checksum is of its ARFF, but it may send Parquet.

    @cached_property
    def contents(self) -> Contents:
        table, splits = self._verified(TABLE), np.load(self._verified(SPLITS))
        contents = self._read([table])
        if len(contents.dataset.y) != splits.shape[1]:
            raise UsageError(
                f"{self.name} has rows without a target, so its splits do not fit it. "
                f"Give {table} as a file of your own, with --target."
            )
        about = f"{self.name} is {self.task.title} (licence: {self.task.licence})."
        dataset = replace(contents.dataset, splits=splits)
        return replace(contents, dataset=dataset, notes=(about, *contents.notes))

    def fetch(self, to: Path | None) -> list[Path]:
        paths = [self._verified(name) for name in (TABLE, SPLITS)]
        if to is None or (to / self.name).resolve() == paths[0].parent.resolve():
            return paths
        shutil.copytree(paths[0].parent, to / self.name, dirs_exist_ok=True)
        return [to / self.name / path.name for path in paths]

    @property
    def _checksums(self) -> list[str]:
        return [self.task.published, self.task.checksums[SPLITS]]

    def _verified(self, name: str) -> Path:
        try:
            return obtain(self.task.file(name), DataOptions(), self.folder).path
        except UsageError:
            raise _damaged(self.folder) from None


def task_source(number: int, options: DataOptions) -> TaskSource:
    name = f"openml/{number}"
    folder = cache_dir() / "data" / name
    if options.mirror and (options.mirror / name).is_dir():
        folder = options.mirror / name
    elif not folder.is_dir():
        if not options.may_download:
            raise UsageError(
                f"{name} is in no mirror or cache, and --offline or REGBENCH_OFFLINE forbids a "
                f"download. With a network, run `regbench fetch --dataset {name}`."
            )
        _download(number, folder)
    try:
        task = Task.read(folder)
    except (OSError, ValueError):
        raise _damaged(folder) from None
    origin = Origin(folds=task.folds, overlap=task.overlap)
    return TaskSource(name, task.entry, options, folder, origin, task=task)


def _download(number: int, folder: Path) -> None:
    """Download a task into its folder, which appears whole or not at all."""
    from filelock import FileLock

    from regbench.data.openml.download import download

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), TemporaryDirectory(dir=folder.parent) as temporary:
        if not folder.is_dir():  # Another run may have fetched it while this one waited.
            (partial := Path(temporary, "task")).mkdir()
            download(number, partial)
            partial.rename(folder)


def _damaged(folder: Path | None) -> UsageError:
    return UsageError(f"The files in {folder} are damaged. Delete that folder to fetch them anew.")
