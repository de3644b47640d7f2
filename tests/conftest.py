import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

# One thread, as in the runner's workers. Set before any numerical library loads.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

# An empty cache of Hugging Face's, which `tiny_weights` fills.
HUB = TemporaryDirectory()
os.environ |= {"HF_HUB_CACHE": HUB.name, "HF_HUB_OFFLINE": "1"}

ROOT = Path(__file__).parent.parent
MIRROR = Path(os.environ.get("REGBENCH_DATA_DIR") or ROOT.parent / "shared" / "data").resolve()


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test reaches the network or the developer's own results."""
    monkeypatch.setenv("REGBENCH_OFFLINE", "1")
    monkeypatch.setenv("REGBENCH_RESULTS", str(tmp_path / "results"))
    monkeypatch.delenv("REGBENCH_DATA_DIR", raising=False)


@pytest.fixture(scope="session")
def task_of():
    """A fold of a dataset of so many rows, on which a model tries just this grid."""
    from blank_folds import make_folds

    from regbench.core.cell import Cell, Shape
    from regbench.protocols import find_protocol
    from regbench.results.resolve import resolve
    from regbench.runner.task import FoldTask

    def task_of(spec, protocol, rows, grid=(), runtime=(), fold=0):
        cell = Cell("made-up", protocol, spec.name, grid=dict(grid), budget="paper")
        resolved = resolve(cell, "", Shape(rows, 4), replace(spec, paper={}))
        offered = {name: x for name, x in dict(runtime).items() if name in spec.setting_names}
        refits = find_protocol(protocol).refits and spec.refittable
        return FoldTask(resolved, make_folds(protocol, rows)[fold], refits, 0, offered)

    return task_of


@pytest.fixture
def mirror(isolated, monkeypatch):
    """The folder of real datasets, which is also exported as REGBENCH_DATA_DIR."""
    if not MIRROR.is_dir():
        reason = "needs real data: run `regbench fetch --to DIR` and set REGBENCH_DATA_DIR=DIR"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    monkeypatch.setenv("REGBENCH_DATA_DIR", str(MIRROR))
    return MIRROR


@pytest.fixture(scope="session")
def tiny_weights():
    """Tiny networks with random weights, where the packages' real checkpoints would be cached."""
    import torch
    from tabicl._model.tabicl import TabICL
    from tabpfn.architectures import tabpfn_v2

    from regbench.models.checkpoints import TABICL_V2, TABPFN_V2

    def cache(checkpoint, config, state):
        home = Path(HUB.name, "models--" + checkpoint.repository.replace("/", "--"))
        for folder in home / "refs", home / "snapshots" / "tiny":
            folder.mkdir(parents=True)
        (home / "refs" / "main").write_text("tiny")
        torch.save({"config": config, "state_dict": state}, folder / checkpoint.file)

    def shaken(network):
        """Some layers start at zero, and would hide the training rows from the output."""
        for each in network.parameters():
            each.data += 0.1 * torch.randn_like(each)
        return network.state_dict()

    torch.manual_seed(0)
    config = {"emsize": 16, "nlayers": 1, "nhead": 2, "num_buckets": 40, "max_num_classes": 0}
    state = shaken(tabpfn_v2.get_architecture(tabpfn_v2.parse_config(config)[0]))
    state["criterion.borders"] = torch.linspace(-3, 3, 41)
    state["criterion.losses_per_bucket"] = torch.zeros(40)
    cache(TABPFN_V2, config, state)

    config = {"max_classes": 0, "num_quantiles": 99, "embed_dim": 8, "col_num_inds": 4}
    for part in "col", "row", "icl":
        config |= {f"{part}_num_blocks": 1, f"{part}_nhead": 2}
    cache(TABICL_V2, config, shaken(TabICL(**config)))
