import numpy as np
import pytest
from blank_folds import make_folds

from regbench.core.errors import UsageError
from regbench.data.sources import find_source
from regbench.models.registry import find_spec
from regbench.papers import load_paper, paper_names, row_cell
from regbench.papers.figure import Figure
from regbench.papers.published import published

CGCLR, ANCHOR = load_paper("cgclr"), load_paper("anchor-moe")


def test_table_2s_intervals_follow_from_table_7():
    both = [(r, d) for _, r, d in CGCLR.places(["2"]) if CGCLR.printed("7", r, d)]
    assert len(both) == 77
    differing = []
    for row, dataset in both:
        interval, mean = (Figure.parse(CGCLR.printed(table, row, dataset)) for table in "27")
        rounding = interval.rounding + 1.5 * mean.rounding
        if mean.estimate.interval != pytest.approx(interval.estimate.interval, abs=rounding):
            differing.append((row, dataset))
    # The paper itself prints [0.010, 0.010] for 0.0095 ± 0.0006, which gives [0.009, 0.010].
    assert differing == [("sime", "electrical")]


@pytest.mark.parametrize("paper", [CGCLR, ANCHOR], ids=lambda paper: paper.name)
def test_every_printing_of_an_experiment_agrees(paper):
    for table, row, dataset in paper.places():
        figure = published(paper, table, row, dataset, paper.tables[table].metric)
        assert bool(figure) != paper.rows[row].added
        if figure:
            assert figure.shown.mean == pytest.approx(
                figure.best.mean, abs=figure.shown.rounding * 2
            )


@pytest.mark.parametrize("name", paper_names())
def test_every_row_names_real_datasets_settings_and_outputs(name):
    paper = load_paper(name)
    for _, row, dataset in paper.places():
        cell = paper.cell(row, dataset)
        spec = find_spec(cell.model)
        assert find_source(dataset).name == dataset
        assert {*cell.settings, *cell.grid} <= set(spec.defaults), row
        assert paper.rows[row].output in (None, *spec.outputs), row


def test_the_log_scales_are_those_of_the_data(mirror):
    for name, entry in ANCHOR.datasets.items():
        y = find_source(name).load().y
        spreads = [y[fold.known].std() for fold in make_folds("holdout", len(y))]
        assert np.log(spreads).mean() == pytest.approx(entry.log_scale, abs=0.002), name


def test_the_most_precise_printing_decides():
    figure = published(CGCLR, "2", "cgclr", "electrical", "rmse")
    assert (str(figure.shown), str(figure.best)) == ("[0.006, 0.006]", "0.0063 ± 0.0002")
    assert published(CGCLR, "2", "cgclr", "concrete", "rmse").tolerance == pytest.approx(
        0.2326, abs=1e-4
    )


def test_nll_is_converted_either_way_and_never_mixed():
    def shown(table, row, metric):
        return str(published(ANCHOR, table, row, "boston", metric).shown)

    assert shown("4a", "anchor-moe", "nll") == shown("5", "anchor-moe", "nll") == "2.82 ± 0.11"
    assert shown("4a", "anchor-moe", "nll_z") == shown("5", "anchor-moe", "nll_z") == "0.60 ± 0.11"
    assert shown("4a", "ngboost", "nll") == "2.43 ± 0.15"
    assert shown("4a", "ngboost", "nll_z") == "0.21 ± 0.15"


def test_a_corrected_spread_narrows_the_tolerance():
    figure = published(ANCHOR, "5", "anchor-moe", "energy", "nll_z")
    assert figure.tolerance == pytest.approx(2 * 2**0.5 * 0.03 + 0.005)


def test_a_quoted_standard_deviation_is_not_taken_for_a_standard_error():
    figure = published(ANCHOR, "4b", "ngboost", "boston", "rmse")
    assert figure.best.estimate.error == pytest.approx(0.53 / 20**0.5)


def test_an_erratum_of_one_metric_leaves_the_other():
    assert published(ANCHOR, "4a", "ngboost", "energy", "nll").excuse == "erratum"
    assert published(ANCHOR, "4b", "ngboost", "energy", "rmse").excuse is None


def test_cells_are_distinct_and_narrow():
    assert len(CGCLR.cells(["2"])) == 13 * 7  # 13 rows and LightGBM, but two rows share one fit.
    assert len(ANCHOR.cells(["4"])) == 3 * 9
    assert [c.settings for c in CGCLR.cells(["8"], ["wine"], ["cgclr"])] == [{"k": 24}]
    assert [c.settings for c in CGCLR.cells([], ["bike"], ["cgclr/xlarge"])] == [{"k": "xlarge"}]


def test_a_models_name_takes_in_its_variants_only_with_a_table():
    def rows(*tables):
        return {row for _, row, _ in CGCLR.places(tables, ["bike"], ["cgclr"])}

    assert rows() == {"cgclr", "cgclr/proxy"}
    assert rows("15") == {"cgclr", "cgclr/lambda-0", "cgclr/lambda-2", "cgclr/lambda-3"}


def test_a_rows_id_is_a_model():
    cell = row_cell("anchor-moe/no-router", "diabetes")
    assert (cell.model, cell.settings) == ("anchor-moe", {"router": False})
    assert row_cell("ngboost", "yacht").settings == {}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: load_paper("cgclrr"), "Did you mean 'cgclr'"),
        (lambda: row_cell("anchor-moe/no-ruter", "yacht"), "'anchor-moe/no-router'"),
        (lambda: row_cell("cgclr/tie", "bike"), "no settings for cgclr/tie on bike"),
        (lambda: CGCLR.cells(["1"]), "Choose from: 2, 7, 8, 12, 15, all"),
        (lambda: CGCLR.cells(datasets=["bikes"]), "Did you mean 'bike'"),
    ],
)
def test_mistyped_names_get_a_way_out(call, message):
    with pytest.raises(UsageError, match=message):
        call()
