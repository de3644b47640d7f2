"""`--device`. Without a GPU, the models' GPU paths run on a stand-in that keeps CUDA's rules."""

import pickle
from collections import Counter
from weakref import WeakSet

import numpy as np
import pytest
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

import regbench
from regbench.api.run import plan
from regbench.core.cell import Shape
from regbench.models.spec import TRAINER
from regbench.models.specs import registered
from regbench.request.options.commands import RunOptions
from regbench.results.store import Store
from regbench.runner import execute as execute_module
from regbench.runner.devices import check_device
from regbench.runner.environment import environment
from regbench.runner.fold import run_fold
from regbench.runner.tuning import tune

GPU_MODELS = sorted(name for name, spec in registered().items() if spec.gpu and not spec.extra)
TORCH_MODELS = [name for name in GPU_MODELS if name not in ("catboost", "xgboost")]
TRAINER_MODELS = [name for name in GPU_MODELS if registered()[name].stands_on == TRAINER]
QUICK = {"epochs": 3, "n_estimators": 8, "iterations": 5, "steps": 3, "engine": "torch"}


WHEREABOUTS = {
    "device": (torch.device("cpu"), torch.device("cuda")),
    "is_cpu": (True, False),
    "is_cuda": (False, True),
}
"""What a tensor answers on the CPU, and on the GPU."""


class WrongDevice(Exception):
    pass


class PlacedGenerator(torch.Generator):
    def __new__(cls, device="cpu"):
        generator = super().__new__(cls)
        generator.on_gpu = is_cuda(device)
        return generator


def is_cuda(device):
    return str(device).startswith("cuda")


class StandInGPU(TorchFunctionMode):
    """Computes on the CPU, remembers which memory is "on the GPU", and refuses what CUDA would."""

    CROSSING = ("copy_", "__set__", "_has_compatible_shallow_copy_type")
    """May take tensors from both sides. The last two are how `Module.to` moves parameters."""

    READING = ("item", "tolist", "numpy", "nonzero", "__float__", "__int__", "__bool__")
    """Hand the host a value or a size, so it must wait until the GPU has worked it out."""

    def __init__(self):
        super().__init__()
        self.memory, self.operations, self.waits = WeakSet(), Counter(), 0

    def holds(self, tensor):
        return tensor.untyped_storage() in self.memory

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, kwargs or {}
        if name in ("device", "_parse_to", *self.CROSSING):
            return function(*args, **kwargs)
        if name == "__get__" and (asked := function.__self__.__name__) in WHEREABOUTS:
            return WHEREABOUTS[asked][self.holds(args[0])]

        target = name if name in ("cpu", "cuda") else kwargs.get("device")
        if name == "to" and args[1:] and isinstance(args[1], str | torch.device):
            target, args = args[1], (args[0], "cpu", *args[2:])
        if target is None:
            on_gpu = self._place(name, args, kwargs)
            if on_gpu and self._waits_for(name, args):
                self.waits += 1
            result = function(*args, **kwargs)
        else:
            on_gpu, kwargs = (
                is_cuda(target),
                kwargs | ({"device": "cpu"} if "device" in kwargs else {}),
            )
            result = args[0] if name == "cuda" else function(*args, **kwargs)
            if name in ("to", "cpu", "cuda", "as_tensor") and self.holds(result) != on_gpu:
                result = result.clone()
                if not kwargs.get("non_blocking"):
                    self.waits += 1
            elif name == "tensor" and on_gpu:
                self.waits += 1
        if (generator := kwargs.get("generator")) and generator.on_gpu != on_gpu:
            raise WrongDevice(f"{name} has a generator from the other device")
        if on_gpu:
            self.operations[name] += 1
            self.memory |= {each.untyped_storage() for each in tensors(result)}
        return result

    def _waits_for(self, name, args):
        if name == "__getitem__":
            from_host = any(isinstance(leaf, np.ndarray) for leaf in tree_leaves(args[1]))
            return from_host or not all(map(self.holds, tensors(args[1])))
        return name in (*self.READING, "new_tensor")

    def _place(self, name, args, kwargs):
        """Whether an operation runs on the GPU. Scalars and indices may come from the CPU."""
        given = tensors((args, kwargs))
        if not any(map(self.holds, given)):
            return False
        if name in ("numpy", "__array__") and not kwargs.get("force"):
            raise WrongDevice("NumPy cannot read a tensor on the GPU")
        if name in ("__getitem__", "__setitem__"):
            given = tensors((args[0], args[2:]))
        if any(each.ndim and not self.holds(each) for each in given):
            raise WrongDevice(f"{name} mixes tensors on the CPU and the GPU")
        return True


def tensors(nested):
    return [leaf for leaf in tree_leaves(nested) if isinstance(leaf, Tensor)]


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(torch, "Generator", PlacedGenerator)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (10**10, 10**10))
    monkeypatch.setattr("regbench.models.cuda.find_spec", lambda _: None)  # It has no Triton.
    return StandInGPU()


def forecasts(task_of, name, device):
    """Of a model that was tuned, refitted and pickled, for each of its outputs."""
    spec, rng = registered()[name], np.random.default_rng(0)
    X = rng.normal(size=(100, 4))
    y = 2 * X[:, 0] + np.abs(X[:, 1]) + 0.3 * rng.normal(size=len(X))
    grid = {key: values[:1] for key, values in spec.grid("smoke", Shape(72, 4)).items()}
    grid |= {key: [value] for key, value in QUICK.items() if key in spec.defaults}
    task = task_of(spec, "holdout", len(y), grid, {"device": device, "random_state": 0})
    tuned = tune(task, X[:90], y[:90], 72)
    pickle.dumps(tuned.model.model)
    return np.array([output.point for output in tuned.predict(X[90:]).values()])


@pytest.mark.parametrize(
    "mistake",
    [
        lambda x: x + torch.ones(3),
        lambda x: x[1:] * torch.from_numpy(np.ones(2)),
        lambda x: torch.nn.Linear(3, 1)(x),
        lambda x: torch.nn.Linear(3, 1).to("cuda")(x.cpu()),
        lambda x: torch.cat([x, torch.zeros(1)]),
        lambda x: torch.ones(3)[x.long()],
        lambda x: x.square().numpy(),
        lambda x: np.asarray(x),
        lambda x: torch.rand(3, device=x.device, generator=torch.Generator()),
    ],
)
def test_the_stand_in_catches_a_tensor_left_behind(stand_in, mistake):
    with stand_in:
        x = torch.ones(3, device="cuda")
        with pytest.raises(WrongDevice):
            mistake(x)


@pytest.mark.parametrize("name", TORCH_MODELS)
def test_no_tensor_is_left_on_the_wrong_device(task_of, stand_in, name):
    with stand_in:
        moved = forecasts(task_of, name, "cuda")
    assert stand_in.operations.total() > 20
    np.testing.assert_allclose(moved, forecasts(task_of, name, "cpu"), atol=1e-3)


@pytest.mark.parametrize(
    "wait",
    [
        lambda x: float(x.sum()),
        lambda x: x.cpu(),
        lambda x: x.numpy(force=True),
        lambda x: x[np.arange(2)],
        lambda x: x[torch.arange(2)],
        lambda x: x.new_tensor(np.ones(3)),
        lambda x: torch.as_tensor(np.ones(3), device=x.device),
        lambda x: torch.tensor(np.ones(3), device=x.device),
    ],
)
def test_the_stand_in_counts_a_wait(stand_in, wait):
    with stand_in:
        wait(torch.ones(3, device="cuda").square()[1:])
    assert stand_in.waits == 1


@pytest.mark.parametrize("name", TRAINER_MODELS)
def test_a_step_of_the_trainer_is_fused_and_never_waits(stand_in, name):
    X = np.random.default_rng(0).normal(size=(100, 4))
    spec, counts = registered()[name], []
    # With one epoch, every run keeps its best network equally often.
    wanted = {"epochs": 1, "k": 3, "diversity": 1.0, "device": "cuda", "random_state": 0}
    settings = {key: value for key, value in wanted.items() if key in spec.setting_names}
    for batch_size in (100, 10):
        with StandInGPU() as gpu:
            spec.load()(batch_size=batch_size, **settings).fit(X, X[:, 0], X, X[:, 0])
        counts.append((gpu.operations["_fused_adam_"], gpu.waits))
    (few_steps, waits), (many_steps, same_waits) = counts
    assert many_steps == 10 * few_steps > 0
    assert same_waits == waits


@pytest.mark.parametrize("device", ["gpu", "CUDA", "cuda:", "cuda:-1", "cuda:01", "mps", ""])
def test_an_unknown_device_is_refused(device):
    with pytest.raises(regbench.UsageError, match="cpu, cuda or cuda:N"):
        check_device(device, local=False)


@pytest.mark.parametrize(("gpus", "device"), [(0, "cuda"), (2, "cuda:2")])
def test_a_missing_gpu_is_refused_before_any_work(monkeypatch, tmp_path, gpus, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    for present in range(gpus):
        check_device(f"cuda:{present}")
    with pytest.raises(regbench.UsageError, match=f"needs a GPU.* finds {gpus}"):
        regbench.run("diabetes", "cgclr", device=device)
    assert not list(tmp_path.iterdir())


def test_a_result_names_its_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_name", {"cuda:1": "Second GPU"}.get)
    facts = environment.__wrapped__  # Past the cache, which must not keep a made-up GPU.
    assert facts("cuda:1", ())["gpu"] == "Second GPU"
    assert "gpu" not in facts("cpu", ())


def test_each_result_records_where_it_ran(stand_in, monkeypatch, tmp_path, capsys):
    def run_here(tasks, datasets, *_):
        with stand_in:
            results = [run_fold(task, datasets[task.data]) for task in tasks]
        yield from enumerate(results)

    monkeypatch.setattr(execute_module, "run_locally", run_here)
    jobs = plan(RunOptions("synthetic", ["gp", "linear", "mean"], budget="smoke", folds=2)).jobs
    execute_module.execute(jobs, Store(tmp_path), execute_module.Execution(device="cuda:0"))
    stored = regbench.export(results=tmp_path)
    places = {("gp", "cuda:0"), ("linear", "cpu"), ("mean", "cpu")}
    assert set(zip(stored.model, stored.device, strict=True)) == places
    notes = [line for line in capsys.readouterr().err.splitlines() if "no GPU path" in line]
    assert [line.split()[0] for line in notes] == ["linear", "mean"]


def test_dc_on_the_cpu_asks_nothing_of_cuda(monkeypatch):
    """Even a context for no stream would start CUDA, and fails on a Mac."""
    monkeypatch.setattr(torch.cuda, "stream", None)
    X = np.random.default_rng(0).normal(size=(30, 2))
    model = registered()["dc"].load()(iterations=2).fit(X, X[:, 0])
    assert np.isfinite(model.predict(X)).all()
