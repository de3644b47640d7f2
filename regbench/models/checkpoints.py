"""Finds a pretrained model's weights. The specs import this module, so it imports little."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from regbench.core.errors import UsageError


@dataclass(frozen=True)
class Checkpoint:
    """A file on Hugging Face that needs no login."""

    repository: str
    file: str

    def find(self, own: str | None, download: bool = False) -> Path:
        """Return the user's own file, or else this one from Hugging Face's cache."""
        if own is not None:
            if not (path := Path(own).expanduser()).is_file():
                raise UsageError(f"There is no file of weights at {own}.")
            return path
        from huggingface_hub import hf_hub_download

        with suppress(OSError):
            return Path(hf_hub_download(self.repository, self.file, local_files_only=True))
        ways_out = f"`hf download {self.repository} {self.file}`, or --param weights=FILE"
        if not download:
            raise UsageError(f"The weights {self.file} are not on this machine. Use {ways_out}.")
        try:
            return Path(hf_hub_download(self.repository, self.file, token=False))
        except OSError as error:
            raise UsageError(f"Cannot download {self.file} ({error}). Use {ways_out}.") from error


TABICL_V2 = Checkpoint("jingang/TabICL", "tabicl-regressor-v2-20260212.ckpt")
TABPFN_V2 = Checkpoint("Prior-Labs/TabPFN-v2-reg", "tabpfn-v2-regressor.ckpt")
