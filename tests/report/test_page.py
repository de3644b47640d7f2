import html
import os
import re
import subprocess

import pytest

import regbench

RIDGE = "sklearn.linear_model:Ridge"

# Appended to a copy of the page, it reports what the browser made of it.
PROBE = """<script>document.title = JSON.stringify({
  overflow: document.documentElement.scrollWidth > innerWidth,
  plots: [...document.querySelectorAll('svg')].filter(s => s.clientHeight > 40).length,
  tags: document.querySelectorAll('table b, svg b').length,
})</script>"""


@pytest.fixture
def page(store, cli, awkward, tmp_path):
    store("concrete", "cart", 9.6)
    store("concrete", "cgclr", 7.0)
    store("concrete", RIDGE, 10.0)
    command = f"report --paper cgclr --table 2,7 --dataset concrete --with {RIDGE} --label"
    assert cli(command, awkward, "--out", tmp_path / "report.html").status == 0
    return (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_page_opens_with_what_was_found_and_needs_nothing_else(page, awkward):
    opening = page[page.index('id="found"') : page.index('id="chapter-0"')]
    assert (
        opening.index("1 is reproduced.") < opening.index("Leaderboard") < opening.index("Claims")
    )
    assert set(re.findall(r'href="#([^"]+)', page)) <= set(re.findall(r'id="([^"]+)', page))
    counts = re.findall(r"<b>(\d+)</b> ([a-z ]+)", opening)
    # Each counts once, though CART and the codebook are in both tables.
    assert counts[:3] == [("1", "reproduced"), ("1", "worse"), ("1", "known gap")]
    for part in ("Accuracy against fitting time", "Calibration", "Test CPU", "Erratum"):
        assert part in page
    assert not re.search(r'<script|\ssrc=|@import|href="(?!#|data:)', page)
    assert awkward not in page
    assert html.unescape(page).count(awkward) > 4  # In tables, leaderboards and legends.


def test_a_claim_is_one_row_with_a_mark_for_each_dataset(store):
    for dataset, rmse in {"concrete": 5.0, "wine": 9.0}.items():
        store(dataset, "cgclr", rmse)
        store(dataset, "dense-moe", 8.0, sd=0)
        store(dataset, "em-clr", 15.0)
    page = regbench.html_report(["concrete", "wine"], paper="cgclr", table=12)
    grid = page[page.index('class="claims"') : page.index("On each dataset")]
    assert re.findall(r'class="mark">(\w+)', grid) == ["WINE", "CONCRETE"]
    assert re.findall(r'aria-label="([a-z ]+)">(.)', grid) == [("fails", "✗"), ("holds", "✓")]
    assert grid.index("<details>") < grid.index("“")


def test_without_results_it_covers_every_paper(cli, tmp_path):
    assert cli("report --out", tmp_path / "report.html").status == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.findall(r"<b>\d+</b> ([a-z ]+)", page) == ["not run"] * 4


def test_the_page_in_a_browser(page, program, tmp_path):
    (tmp_path / "probe.html").write_text(page + PROBE, encoding="utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --window-size=600,900 --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    browser = program("chromium", "chromium-browser", "google-chrome")
    places = [f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "probe.html").as_uri()]
    done = subprocess.run([browser, *flags.split(), *places], capture_output=True, timeout=180)
    assert '<title>{"overflow":false,"plots":4,"tags":0}</title>' in done.stdout.decode()
