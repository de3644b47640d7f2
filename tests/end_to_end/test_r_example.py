"""The example in R reaches the leaderboard both ways."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_an_r_script_reaches_the_leaderboard_by_import_and_as_a_class(cli, frame, table):
    if not shutil.which("Rscript"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Rscript")
    for name in ("linear.R", "linear_in_r.py"):
        shutil.copy(EXAMPLES / name, name)
    data = table().drop(columns="after")
    data.insert(1, "kind of place", ["farm", "town", "=city", None] * 20)
    data.to_csv("d.csv", index=False)
    folds = "--dataset d.csv --target y --protocol kfold:2"

    cli(f"splits {folds} --out splits")
    subprocess.run(["Rscript", "linear.R", "folds", "splits", "f.csv", "refit"], check=True)
    cli(f"import f.csv --as r-linear {folds}")
    cli(f"run {folds} --model linear,linear_in_r.py:LinearInR --jobs 1")

    board = frame(f"leaderboard {folds}").set_index("model")
    assert board["source"].to_dict() == {
        "linear": "local",
        "linear_in_r.py:LinearInR": "local",
        "r-linear": "imported",
    }
    assert board["mean"].tolist() == pytest.approx([board["mean"]["linear"]] * 3, rel=1e-6)
    nll = frame("export").groupby("model")["nll"].mean()
    assert nll["r-linear"] == pytest.approx(nll["linear_in_r.py:LinearInR"])

    script = Path("linear.R")
    script.write_text(script.read_text().replace("median, na.rm", "mean, na.rm"))
    status = " ".join(cli("status").out.split())
    assert "linear_in_r.py:LinearInR on d.csv:y is stale: linear.R changed" in status
    assert status.count("is stale") == 1
