"""The README and the manual, as a reader would copy them. `make docs` checks their links."""

import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
README = ROOT / "README.md"


def read(path):
    return path.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(page), re.M | re.S)


def commands(page):
    """Return the arguments of each regbench command on a page."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("regbench ")]


def regbench(words, folder):
    line = [sys.executable, "-m", "regbench", *words]
    return subprocess.check_output(line, cwd=folder, encoding="utf-8")


def test_the_readmes_commands_work_and_print_its_excerpt(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    printed = ""
    for words in commands(README):
        only_the_plan = ["--dry-run"] if words[0] == "run" else []  # These runs take minutes.
        printed += regbench([*words, *only_the_plan], ROOT)
    (excerpt,) = blocks(README, "text")
    assert set(excerpt.splitlines()) <= set(printed.splitlines())


def test_the_tutorial_prints_its_excerpt_and_leads_to_a_latex_table(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("REGBENCH_RESULTS", raising=False)
    page = DOCS / "tutorial.md"
    (model,) = blocks(page, "python")
    (tmp_path / "my_model.py").write_text(model)
    printed = "".join(regbench(words, tmp_path) for words in commands(page))
    (excerpt,) = blocks(page, "text")
    assert [line for line in excerpt.splitlines() if line not in printed] == []
    table = read(tmp_path / "scores.tex")
    assert [text for text in (r"\toprule", "Ours", "CRPS", "54") if text not in table] == []
    assert "Efron" in read(tmp_path / "references.bib")


def test_the_python_guide_runs(tmp_path):
    script = "".join(blocks(DOCS / "guides" / "python.md", "python"))
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "Ridge" in printed


def test_the_counts_of_verdicts_and_rulings_are_current():
    script = runpy.run_path(str(DOCS / "counts.py"))
    current = script["tables"]()
    assert current["| Paper | reproduced |"] in read(README), "run `make tables`"
    for page in script["PAGES"]:
        assert script["updated"](read(page), current) == read(page), "run `make tables`"


def test_the_generated_reference_is_current():
    pages = runpy.run_path(str(DOCS / "generate_reference.py"))["pages"]()
    outdated = [path.name for path, text in pages.items() if read(path) != text]
    assert outdated == [], "run `make reference`"


def test_the_citation_file_and_the_changelog_have_the_packages_version():
    version = tomllib.loads(read(ROOT / "pyproject.toml"))["project"]["version"]
    assert yaml.safe_load(read(ROOT / "CITATION.cff"))["version"] == version
    assert f"\n## {version}\n" in read(ROOT / "CHANGELOG.md")
