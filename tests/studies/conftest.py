import sys

import pytest

from regbench.cli import main


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs the command line in this process, and gives its exit code, output and notes."""

    def run(*arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["regbench", *map(str, arguments)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def own_file(tmp_path):
    """Writes columns, given by name, to a user's CSV file."""
    import pandas as pd

    def write(**columns):
        pd.DataFrame(columns).to_csv(path := tmp_path / "own.csv", index=False)
        return path

    return write
