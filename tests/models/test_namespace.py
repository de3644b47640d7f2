"""`regbench.models` shows every estimator, and imports none until it is asked for."""

import subprocess
import sys

import pytest

from regbench import models
from regbench.models.specs import registered

PATHS = sorted(spec.path for spec in registered().values())


def test_dir_and_all_list_the_estimators():
    assert dir(models) == models.__all__ == sorted(path.partition(":")[2] for path in PATHS)


def test_an_unknown_name_is_refused():
    with pytest.raises(AttributeError, match="CGCRL"):
        _ = models.CGCRL


def test_listing_the_estimators_imports_none_of_their_libraries():
    def imported_by(code):
        script = f"import sys, regbench.models; {code}; print(*sys.modules)"
        return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())

    assert "regbench.models.registry" not in imported_by("pass")
    assert not {"sklearn", "torch", "numba"} & imported_by("dir(regbench.models)")
