"""What a result was computed with."""

import platform
from contextlib import suppress
from functools import cache
from importlib import metadata
from itertools import takewhile
from pathlib import Path

_CPUINFO = Path("/proc/cpuinfo")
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
    facts["system"] = f"{platform.system()} {platform.machine()}"
    facts |= _processor()
    facts["device"] = device
    if device != "cpu":
        import torch

        if torch.cuda.is_available():
            facts["gpu"] = torch.cuda.get_device_name(device)
    if checksums:
        facts["data"] = " ".join(checksums)
    return facts


def _processor() -> dict[str, str]:
    """Return the processor's name and generation, as a virtual machine's name may be vague."""
    told: dict[str, str] = {}
    with suppress(OSError), _CPUINFO.open() as lines:
        for line in takewhile(str.strip, lines):  # The first core's.
            name, _, value = line.partition(":")
            told[name.strip()] = value.strip()
    facts = {"processor": told.get("model name") or platform.processor()}
    if "cpu family" in told and "model" in told:
        facts["generation"] = f"family {told['cpu family']}, model {told['model']}"
    return facts
