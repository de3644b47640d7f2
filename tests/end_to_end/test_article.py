"""examples/article.py, from real fits and the shipped results to two compiled manuscripts."""

import re
import runpy
import subprocess
from pathlib import Path

from made_up_results import program  # noqa: F401

SCRIPT = Path(__file__).parents[2] / "examples" / "article.py"


def compiled(find, folder, name):
    """Return the PDF's text, and a log that lists every character with its font."""
    latex = [find("pdflatex"), "-interaction=nonstopmode", "-halt-on-error"]
    traced = rf"\showoutput\tracingonline=0 \input{{{name}}}"
    for command in [*latex, name], [find("bibtex"), name], [*latex, name], [*latex, traced]:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    command = [find("pdftotext"), "-layout", f"{name}.pdf", "-"]
    text = subprocess.check_output(command, cwd=folder, encoding="utf-8")
    return text, (folder / f"{name}.log").read_text(errors="replace")


def test_it_is_complete_and_legible_in_one_column_and_in_two(mirror, tmp_path, request):
    runpy.run_path(str(SCRIPT))["write_article"](tmp_path)
    for name in "one-column", "two-columns":
        text, log = compiled(request.getfixturevalue("program"), tmp_path, name)
        for fault in "Overfull", "Float too large", "undefined":
            assert fault not in log
        assert min(map(float, re.findall(r"(?m)^\.+\\\w+/\w+/\w+/\w+/([\d.]+) ", log))) >= 7
        figures = len(re.findall(r"\d ?± ?\d|(?<=  )no density", text))
        assert figures == 13 * 9 * 3 + 2 * 2  # Ours, nine baselines, and three of those bagged.
        for part in "We evaluated", "Table 2: An ablation", "Figure 2", "References", "Breiman":
            assert part in text
        assert "regbench run" not in text
