"""What a result was computed with."""

import platform
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

_LIBRARIES = (
    *("regbench", "numpy", "scipy", "scikit-learn", "numba", "torch"),
    *("xgboost", "catboost", "lightgbm", "ngboost"),
)


@cache
def environment(
    device: str, checksums: tuple[str, ...], extras: tuple[str, ...] = ()
) -> dict[str, str]:
    facts = {"python": platform.python_version()}
    for library in (*_LIBRARIES, *extras):
        with suppress(metadata.PackageNotFoundError):
            facts[library] = metadata.version(library)
    facts |= {"system": f"{platform.system()} {platform.machine()}", "processor": _processor()}
    facts["device"] = device
    if device != "cpu":
        import torch

        if torch.cuda.is_available():
            facts["gpu"] = torch.cuda.get_device_name(device)
    if checksums:
        facts["data"] = " ".join(checksums)
    return facts


def _processor() -> str:
    with suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        for line in lines:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor()
