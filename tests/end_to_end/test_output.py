"""Where output goes, and what happens when it cannot."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from regbench.cli import COMMANDS

TABLE = [sys.executable, "-m", "regbench", "table", "--paper", "cgclr", "--dataset", "concrete"]
EXPORT = "export --results reference --dataset yacht --model gp"


def test_redirected_output_is_utf_8():
    printed = subprocess.check_output(TABLE, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "─" in printed.decode("utf-8")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(TABLE, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "No space left" in done.stderr


def test_running_out_of_memory_is_one_line(cli, table, monkeypatch):
    def too_large(*_):
        raise MemoryError

    table()
    monkeypatch.setattr("regbench.data.table_dataset.read_dataset", too_large)
    (line,) = cli("run --dataset d.csv:y --model mean", expect=2).err.splitlines()
    assert "memory" in line


def test_the_suffix_gives_the_format_and_a_tilde_the_home_folder(cli, monkeypatch, tmp_path):
    for variable in "HOME", "USERPROFILE":  # Windows reads the second.
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    for name in "e.json", "e.parquet", "~/e.csv":
        cli(f"{EXPORT} --out {name}")
    scores = [row["rmse"] for row in json.loads(Path("e.json").read_text())]
    assert scores == list(pd.read_parquet("e.parquet").rmse)
    assert scores == pytest.approx(list(pd.read_csv("home/e.csv").rmse))
    assert not Path("~").exists()


def test_an_earlier_file_stays_when_the_new_one_does_not_fit(tmp_path):
    resource = pytest.importorskip("resource", reason="needs POSIX's limits")
    (tmp_path / "t.md").write_text("earlier")
    done = subprocess.run(
        [*TABLE, "--out", tmp_path / "t.md"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_tls_without_certificates_names_dasks_settings(cli):
    line = "run --dataset synthetic --model mean --folds 1 --scheduler tls://127.0.0.1:1"
    assert "distributed.comm.tls" in cli(line, expect=2).err


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_an_example_that_is_accepted(cli, command):
    example = cli(f"{command} --help").out.splitlines()[-1].strip()
    assert example.startswith(f"regbench {command} ")
    cli(f"{example} --help")


def test_help_groups_options_and_cuts_no_summary_short(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    assert "..." not in cli("--help").out.partition("Commands:")[2]
    how = cli("run --help").out.partition("How it runs:")[2].partition("\n\n")[0]
    assert "--jobs" in how
    assert "--dataset" not in how


def test_the_list_of_commands_declares_no_options():
    command = [sys.executable, "-X", "importtime", "-m", "regbench", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "regbench.cli.commands" in imported
    assert "regbench.api" not in imported
