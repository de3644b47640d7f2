"""Checks `--device` before any work starts."""

import re

from regbench.core.errors import UsageError


def check_device(device: str, local: bool = True) -> None:
    """Refuse an unknown device or a missing local GPU. A cluster's workers check their own."""
    named = re.fullmatch(r"cpu|cuda(?::(0|[1-9][0-9]*))?", device)
    if not named:
        raise UsageError(f"Unknown device {device!r}. Choose cpu, cuda or cuda:N.")
    if device == "cpu" or not local:
        return

    import torch

    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if int(named[1] or 0) >= count:
        raise UsageError(
            f"--device {device} needs a GPU, and PyTorch {torch.__version__} finds {count}. "
            "Install a CUDA build of PyTorch and its driver, or use --device cpu."
        )
