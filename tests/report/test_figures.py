"""What `regbench plot` draws, read back from the figure and from its file."""

import subprocess
from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text
from scipy.stats import norm

import regbench
from regbench import UsageError

TWO = {"dataset": ["boston", "yacht"], "model": ["cart", "gp", "rf"]}
NINE = ["boston", "concrete", "energy", "kin8nm", "naval", "power", "protein", "wine-red", "yacht"]


@pytest.fixture
def stored(store):
    for dataset in NINE:
        for model, rmse in {"cart": 12.0, "gp": 3.0, "rf": 5.0}.items():
            store(dataset, model, rmse)


def lines(panel):
    return {line.get_label(): line for line in panel.lines if line.get_label()[0] != "_"}


@pytest.mark.usefixtures("stored")
@pytest.mark.parametrize("kind", ["calibration", "cost", "ranks"])
@pytest.mark.parametrize("datasets", [TWO["dataset"], NINE], ids=["two", "nine"])
def test_a_figure_fits_a_paper_and_is_legible_there(kind, datasets):
    figure = regbench.plot(kind, dataset=datasets, model=TWO["model"])
    figure.draw_without_rendering()
    assert figure.get_figwidth() == (3.25 if len(datasets) == 2 or kind == "ranks" else 6.75)
    assert min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text()) >= 7
    parts = [*(panel.title for panel in figure.axes), *figure.texts, *figure.legends]
    boxes = [part.get_window_extent() for part in parts]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(box.x0 > -1 and box.x1 < figure.bbox.x1 + 1 for box in boxes)


@pytest.mark.usefixtures("stored")
def test_a_pdf_embeds_truetype_fonts_and_is_always_the_same_file(cli, program, tmp_path):
    for name in "first.pdf", "second.pdf":
        assert cli("plot cost --dataset yacht --model cart,gp --out", tmp_path / name).status == 0
    fonts = subprocess.check_output([program("pdffonts"), tmp_path / "first.pdf"], text=True)
    assert fonts.splitlines()[2:]
    assert all("TrueType" in line and " yes " in line for line in fonts.splitlines()[2:])
    assert (tmp_path / "first.pdf").read_bytes() == (tmp_path / "second.pdf").read_bytes()


@pytest.mark.usefixtures("stored")
def test_a_model_keeps_its_colour_in_any_kind_and_company():
    colours = {
        lines(panel)["Gaussian process"].get_color()
        for kind, models in [("cost", ["gp"]), ("ranks", ["rf", "gp"]), ("calibration", ["gp"])]
        for panel in regbench.plot(kind, dataset=TWO["dataset"], model=models).axes
    }
    assert len(colours) == 1
    drawn = lines(regbench.plot("ranks", **TWO).axes[0]).values()
    assert len({line.get_color() for line in drawn}) == 3


@pytest.mark.usefixtures("stored")
def test_ranks_hang_where_the_means_put_them():
    drawn = lines(regbench.plot("ranks", **TWO).axes[0])
    assert [line.get_xdata()[0] for line in drawn.values()] == [1, 2, 3]
    assert [*drawn][::2] == ["Gaussian process", "CART"]


def test_the_frontier_passes_over_a_model_that_is_slower_and_worse(store):
    for model, rmse in {"cart": 5.0, "rf": 6.0, "gp": 3.0}.items():  # Each takes a little longer.
        store("yacht", model, rmse)
    drawn = lines(regbench.plot("cost", dataset="yacht", model=TWO["model"]).axes[0])
    assert drawn["Frontier"].get_ydata() == pytest.approx([5, 3, 3])


def test_agreement_is_the_distance_from_the_printed_mean(store):
    printed = 59.73  # The paper prints [59.44, 60.02].
    store("bike", "ldt", printed * 1.1, settings={"float32_cutoff": True})
    figure = regbench.plot("agreement", paper="cgclr", dataset="bike", model="ldt")
    assert lines(figure.axes[0])["worse"].get_xdata() == pytest.approx([10])


def test_residuals_and_calibration_are_those_of_the_test_rows():
    cells = {"dataset": "diabetes", "model": "linear", "protocol": "kfold:3"}
    regbench.run(keep_predictions=True, jobs=1, **cells)
    rows = regbench.export(predictions=True, **cells)

    (dots,) = lines(regbench.plot("residuals", **cells).axes[0]).values()
    np.testing.assert_allclose(dots.get_xdata(), rows.prediction)
    np.testing.assert_allclose(dots.get_ydata(), rows.target - rows.prediction, atol=1e-4)

    (curve,) = lines(regbench.plot("calibration", **cells).axes[0]).values()
    spread = (rows.high_90 - rows.prediction) / norm.ppf(0.95)
    below = [np.mean(rows.target < norm.ppf(q, rows.prediction, spread)) for q in (0.25, 0.9)]
    assert curve.get_ydata()[[5, 18]] == pytest.approx(np.subtract(below, [0.25, 0.9]))


def test_a_partial_result_is_left_out_and_named(store, cli, tmp_path):
    store("yacht", "cart", 5.0)
    store("yacht", "gp", 1.0, folds=3)
    outcome = cli("plot cost --dataset yacht --model cart,gp --out", tmp_path / "cost.svg")
    assert "Left out: Gaussian process" in outcome.err
    assert "Gaussian" not in (tmp_path / "cost.svg").read_text()


@pytest.mark.usefixtures("stored")
def test_a_label_is_text_unless_it_is_said_to_be_raw(tmp_path):
    asked = {"dataset": "yacht", "model": "gp", "label": r"$\nu$ & co", "out": tmp_path / "a.svg"}
    regbench.plot("cost", **asked)
    assert r"$\nu$ &amp; co" in asked["out"].read_text(encoding="utf-8")
    regbench.plot("cost", raw_labels=True, **asked)
    assert "\N{GREEK SMALL LETTER NU}" in asked["out"].read_text(encoding="utf-8")


@pytest.mark.usefixtures("stored")
@pytest.mark.parametrize(
    ("kind", "options", "advice"),
    [
        ("costs", {}, "cost"),
        ("cost", {"width": "wide"}, "column, page"),
        ("cost", {"out": "figure.doc"}, r"\.pdf"),
        ("cost", {"metric": ["rmse", "nll"]}, "one --metric"),
        ("agreement", {}, "--paper"),
        ("residuals", {}, "--keep-predictions"),
        ("ranks", {"dataset": "yacht"}, "two datasets"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_the_way_out(kind, options, advice):
    with pytest.raises(UsageError, match=advice):
        regbench.plot(kind, **TWO | options)
