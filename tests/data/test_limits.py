"""Past a limit, input is refused within a cap on memory and on processor time."""

import gzip
import json
import os
import struct
import subprocess
import sys
import tarfile
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from regbench.data import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps need Linux's rlimits")

CAPPED = """
import json, resource, sys
from pathlib import Path
import pandas, psutil
import regbench.data.table_dataset
from regbench.core.errors import UsageError
from regbench.data.archives import member_blocks
from regbench.data.sources import find_source
from regbench.data.options import DataOptions

memory = psutil.Process().memory_info().vms + 500 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
refusals = {}
for path in Path(sys.argv[1]).iterdir():
    try:
        if path.suffix == ".yaml":
            find_source("any", DataOptions(catalogue=path))
        elif path.suffix in (".zip", ".tar"):
            list(member_blocks(path, "data.csv"))
        else:
            find_source(str(path), DataOptions(target="y", categorical=("x",))).load()
    except UsageError as refusal:
        refusals[path.name] = str(refusal)
print(json.dumps(refusals))
"""

REFUSALS = {
    "large.csv": "larger than the limit of 1,000 MB",
    "unpacks.csv.gz": "larger than the limit of 1,000 MB",
    "line.csv.gz": "line longer than the limit",
    "rows.csv.gz": "5,000,000 rows",
    "columns.csv": "5,000 columns",
    "cells.csv": "100,000,000 cells",
    "levels.csv": "with 'x' and the rest encoded, has more than the limit of 5,000 columns",
    "corner.xlsx": "reaches to XFD1048576",
    "unpacks.xlsx": "larger than the limit",
    "rows.parquet": "5,000,000 rows",
    "repeats.parquet": "larger than the limit",
    "unpacks.zip": "larger than the limit",
    "unpacks.tar": "larger than the limit",
    "large.yaml": "larger than the limit of 2 MB",
    "deep.yaml": "nest",
    "aliases.yaml": "with aliases expanded",
    "merges.yaml": "with aliases expanded",
}
TOO_LARGE = limits.MAX_BYTES + 1


def write_text_tables(folder):
    (folder / "large.csv").touch()
    os.truncate(folder / "large.csv", TOO_LARGE)
    megabyte = gzip.compress(b"1" * 10**6)
    (folder / "unpacks.csv.gz").write_bytes(megabyte * 1001)
    (folder / "line.csv.gz").write_bytes(megabyte * 20)
    (folder / "rows.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 10**5) * 1000)
    (folder / "columns.csv").write_text("x," * 100_000 + "y\n")
    (folder / "cells.csv").write_text("y" + ",x" * 4000 + "\n" + "1,2\n" * 30_000)
    (folder / "levels.csv").write_text("x,y\n" + "".join(f"a{i},{i}\n" for i in range(20_000)))


def write_binary_tables(folder):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "y"
    book.save(folder / "corner.xlsx")
    rows = pa.chunked_array([np.zeros(10**5, np.int8)] * 51)
    pq.write_table(pa.table({"y": rows}), folder / "rows.parquet")
    repeats = pa.DictionaryArray.from_arrays(np.zeros(10**5, np.int8), ["a" * 10**5])
    pq.write_table(pa.table({"x": repeats}), folder / "repeats.parquet", store_schema=False)


def write_archives(folder):
    """Only their directories are read, so the contents need not be as large as they say."""
    for name, member in ("unpacks.zip", "data.csv"), ("unpacks.xlsx", "xl/workbook.xml"):
        with zipfile.ZipFile(folder / name, "w") as archive:
            archive.writestr(member, "1")
        content = bytearray((folder / name).read_bytes())
        struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, TOO_LARGE)
        (folder / name).write_bytes(content)
    info = tarfile.TarInfo("data.csv")
    info.size = TOO_LARGE
    (folder / "unpacks.tar").write_bytes(info.tobuf() + bytes(1024))


def write_yaml(folder):
    (folder / "large.yaml").touch()
    os.truncate(folder / "large.yaml", TOO_LARGE)
    (folder / "deep.yaml").write_text("[" * 10**6)
    for name, layout in ("aliases", "[{0}, {0}]"), ("merges", "{{<<: [{0}, {0}]}}"):
        lines = [f"a{i + 1}: &a{i + 1} {layout.format(f'*a{i}')}" for i in range(60)]
        (folder / f"{name}.yaml").write_text("\n".join(["a0: &a0 {k: v}", *lines]))


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oversized")
    for write in write_text_tables, write_binary_tables, write_archives, write_yaml:
        write(folder)
    # Other allocators reserve address space that they never use.
    environment = {**os.environ, "ARROW_DEFAULT_MEMORY_POOL": "system", "MALLOC_ARENA_MAX": "1"}
    command = [sys.executable, "-c", CAPPED, folder]
    return json.loads(subprocess.check_output(command, env=environment))


@pytest.mark.parametrize("name", REFUSALS)
def test_refused_under_the_caps(refusals, name):
    assert REFUSALS[name] in refusals[name]
