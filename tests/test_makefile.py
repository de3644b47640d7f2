"""What `make install` and `make demo` ask of pip, with a stand-in that installs nothing."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EDITABLE = "--editable .[dev,cluster,baselines,openml]"

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("make"), reason="needs make")


@pytest.fixture
def make(tmp_path):
    """Runs make, and returns pip's changes. The real pip gets those that name a local index."""
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy2(ROOT / name, tmp_path)
    pip, calls = tmp_path / ".venv" / "bin" / "pip", tmp_path / "calls"
    pip.parent.mkdir(parents=True)
    real = f'"{sys.executable}" -m pip "$@" --dry-run --ignore-installed'
    pip.write_text(
        '#!/bin/sh\nif [ "$1" = freeze ]; then printf "%s\\n" $FROZEN; exit; fi\n'
        'echo "$@" >> calls\n'
        f'case "$*" in *127.0.0.1*) {real};; install*) test -z "$OUTAGE";; esac\n'
    )
    pip.chmod(0o755)
    pip.with_name("regbench").symlink_to(shutil.which("true"))
    # Neither an outer make's variables nor this machine's pip settings.
    environment = {"PATH": os.environ["PATH"], "PIP_CONFIG_FILE": os.devnull}

    def make(*arguments, target="install", **variables):
        calls.write_text("")
        line = ["make", "--silent", target, "PYTHON=true", *arguments]
        make.said = subprocess.check_output(
            line, cwd=tmp_path, env=environment | variables, text=True
        )
        return calls.read_text().splitlines()

    return make


def test_the_cpu_build_is_installed_first_and_once(make):
    torch, rest = make()
    assert torch.endswith("--index-url https://download.pytorch.org/whl/cpu torch")
    assert "--constraint constraints.txt" in torch
    assert rest.endswith(EDITABLE)
    assert make.said == ""
    assert make() == []


def test_an_index_out_of_reach_is_passed_over(make):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        _, rest = make(f"TORCH_INDEX=http://127.0.0.1:{deaf.getsockname()[1]}")
    assert "default build" in make.said
    assert rest.endswith(EDITABLE)


def test_no_index_is_tried_where_none_is_named(make):
    (only,) = make(TORCH_INDEX="")  # In the environment, as `.ci/run` has it.
    assert "--index-url" not in only


def test_cuda_replaces_the_cpu_build_and_stays(make):
    make()
    removal, rest = make("CUDA=1")
    assert removal.split() == ["uninstall", "--quiet", "--yes", "torch"]
    assert rest.endswith(EDITABLE)
    assert make("CUDA=1") == make() == []


def test_a_failed_change_to_cuda_does_not_pass_for_installed(make):
    make()
    with pytest.raises(subprocess.CalledProcessError):
        make("CUDA=1", OUTAGE="yes")
    assert make()[-1].endswith(EDITABLE)


def test_pytorchs_nccl_is_written_after_xgboosts(make):
    xgboosts, pytorchs = "nvidia-nccl-cu12==2.32.7", "nvidia-nccl-cu13==2.29.7"
    assert make(FROZEN=xgboosts)[-1].endswith(EDITABLE)
    *_, rest, last = make("CUDA=1", FROZEN=f"{xgboosts} {pytorchs}")
    assert rest.endswith(EDITABLE)
    assert last.endswith(f"--force-reinstall --no-deps {pytorchs}")


def test_the_demo_installs_no_extras_and_does_not_pass_for_a_full_install(make):
    torch, rest = make(target="demo")
    assert torch.endswith("/cpu torch")
    assert rest.endswith("--editable .")
    assert make(target="demo") == []
    assert make()[-1].endswith(EDITABLE)


@pytest.mark.parametrize("build", ["CUDA=", "CUDA=1"])
def test_a_full_install_serves_the_demo(make, build):
    make(build)
    assert make(build, target="demo") == make(target="demo") == []
