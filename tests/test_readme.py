"""The README's quick commands and the manual's Python, as a reader would copy them."""

import re
import runpy
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def regbench(command):
    words = shlex.split(command, comments=True)[1:]
    if words[0] == "run":  # These take minutes, so only their plan is made.
        words.append("--dry-run")
    return subprocess.check_output([sys.executable, "-m", "regbench", *words], cwd=ROOT, text=True)


def test_the_readmes_commands_work_and_print_its_excerpt(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = "".join(blocks(PAGES[0], "sh")).splitlines()
    printed = "".join(regbench(line) for line in lines if line.startswith("regbench "))
    (excerpt,) = blocks(PAGES[0], "text")
    assert set(excerpt.splitlines()) <= set(printed.splitlines())


def test_the_readme_counts_the_shipped_verdicts_and_rulings():
    text = PAGES[0].read_text(encoding="utf-8")
    updated = runpy.run_path(str(ROOT / "docs" / "counts.py"))["updated"]
    assert updated(text.replace("| CG-CLR | ", "| CG-CLR | 1")) == text, "run `make tables`"


@pytest.mark.parametrize(("page", "word"), [("api.md", "codebook"), ("your-model.md", "Ridge")])
def test_the_python_examples_run(tmp_path, page, word):
    script = "".join(blocks(ROOT / "docs" / page, "python"))
    assert word in subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)


def test_the_api_page_names_all_that_is_public():
    page, names = (
        (ROOT / "docs" / "api.md").read_text(encoding="utf-8"),
        dir(import_module("regbench")),
    )
    assert [name for name in names if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
