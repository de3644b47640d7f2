"""The papers' own figures for the studies, one YAML file each."""

from pathlib import Path
from typing import TypeVar

from regbench.core.yamlfile import load_yaml

_T = TypeVar("_T")


def published(study: str, schema: type[_T]) -> _T:
    return load_yaml(Path(__file__).with_name(f"{study}.yaml"), schema)
