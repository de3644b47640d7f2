"""What the models with GPU kernels share: CUDA graphs, streams, and the check for Triton."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from typing import Any, TypeVar

import torch

from regbench.models import together

_Result = TypeVar("_Result")

_OLDEST_TRITON, _OLDEST_GPU = (3, 6), (8, 0)
"""The kernels need products in three parts of bfloat16, and tensor cores that take them."""


def runs_kernels(device: str | torch.device) -> bool:
    """Return whether Triton can compile for the device. PyTorch's Linux builds bring it along."""
    if torch.device(device).type != "cuda" or not torch.cuda.is_available():
        return False
    if find_spec("triton") is None:
        return False

    import triton

    version = tuple(map(int, triton.__version__.split(".")[:2]))
    return version >= _OLDEST_TRITON and torch.cuda.get_device_capability(device) >= _OLDEST_GPU


class Graphs:
    """Replays functions as CUDA graphs, which saves the cost of launching each kernel.

    A function must work in place on tensors that outlive it, and must not wait for the GPU. What it
    returns is overwritten by its next call. On the CPU, where Triton's interpreter runs the kernels
    in tests, it is simply called.
    """

    def __init__(self, device: torch.device) -> None:
        self._captures = device.type == "cuda"
        self._called: set[Hashable] = set()
        self._graphs: dict[Hashable, tuple[torch.cuda.CUDAGraph, Any]] = {}

    def call(self, function: Callable[..., _Result], *arguments: Hashable) -> _Result:
        """Call the function on the current stream, which must not be the default one."""
        key = function.__name__, arguments
        if key not in self._called or not self._captures:
            self._called.add(key)  # The first call compiles kernels, which a capture cannot.
            return function(*arguments)
        if key not in self._graphs:
            graph = torch.cuda.CUDAGraph()
            graph.capture_begin()  # `torch.cuda.graph` would wait for every other stream too.
            try:
                self._graphs[key] = graph, function(*arguments)
            finally:
                graph.capture_end()
        graph, result = self._graphs[key]
        graph.replay()
        return result  # type: ignore[no-any-return]


def new_stream(device: torch.device) -> torch.cuda.Stream | None:
    """Return a stream whose work overlaps with that of other fits, where there are any."""
    return torch.cuda.Stream(device) if runs_kernels(device) else None  # type: ignore[no-untyped-call]


def on_stream(stream: torch.cuda.Stream | None) -> AbstractContextManager[object]:
    """Put a block's work on the stream. Given None, PyTorch's context would still start CUDA."""
    return nullcontext() if stream is None else torch.cuda.stream(stream)


def synchronize(device: torch.device) -> None:
    if device.type == "cuda":
        torch.cuda.synchronize(device)


def wait_for_stream(device: torch.device) -> None:
    """Let other fits run until the GPU has done all that is on the current stream."""
    if runs_kernels(device):
        together.wait(torch.cuda.current_stream(device).record_event(), _passed)


def _passed(events: Sequence[torch.cuda.Event]) -> list[torch.cuda.Event]:
    return [event for event in events if event.query()]  # type: ignore[no-untyped-call]
