"""The models in order of their mean rank, or of their score where there is one dataset."""

from dataclasses import replace

from regbench.report.figures.plot_data import PlotData
from regbench.report.figures.ranks import ranking_of
from regbench.report.table import Entry, Table
from regbench.report.wording import decimals_of


def contenders(data: PlotData) -> PlotData:
    """Without the models that lack half the datasets, as each would cost the others theirs."""
    datasets = len(data.datasets)
    kept = [each for each in data.series if 2 * len(each.scores) > datasets]
    if len(kept) < 2:
        return data
    remarks = [
        f"Not ranked: {each.name}, which has {len(each.scores)} of {datasets} datasets."
        for each in data.series
        if 2 * len(each.scores) <= datasets
    ]
    return replace(data, series=kept, left_out=[*data.left_out, *remarks])


def leaderboard(data: PlotData, protocol: str) -> Table | None:
    """None unless two models have full results on the same dataset."""
    data = contenders(data).on_shared_datasets()
    if len(data.series) < 2 or not data.datasets:
        return None
    notes = [*data.key(hollow=False), *data.left_out, *data.sources()]
    if len(data.datasets) == 1:
        return _by_score(data, protocol, notes)
    return _by_rank(data, protocol, notes)


def _by_score(data: PlotData, protocol: str, notes: list[str]) -> Table:
    (dataset,), measure = data.datasets, data.measure
    column = sorted(data.column(dataset), key=lambda pair: pair[1].loss)
    decimals = decimals_of(measure, min(score.mean for _, score in column))
    rows = [[Entry(x.name, x.marks), Entry(f"{each.mean:z.{decimals}f}")] for x, each in column]
    caption = f"{measure.label} on {data.titles[dataset]} ({protocol})"
    order = f"{measure.direction} The order is that of the means, and is not tested."
    return Table.plain(caption, ["Model", "Mean"], rows, [order, *notes])


def _by_rank(data: PlotData, protocol: str, notes: list[str]) -> Table:
    ranking = ranking_of(data)
    best = {name: min(x.loss for _, x in data.column(name)) for name in data.datasets}
    rows: list[list[str | Entry]] = []
    for series, rank in data.in_order_of(ranking.mean_ranks):
        wins = sum(series.scores[name].loss == loss for name, loss in best.items())
        rows.append([Entry(series.name, series.marks), f"{rank:.2f}", str(wins)])
    caption = f"{data.measure.label} over {ranking.datasets} datasets ({protocol})"
    difference = f"{ranking.critical_difference:.2f}"
    test = f"Mean ranks closer than {difference} are not told apart (Nemenyi's test, at 5%)."
    return Table.plain(caption, ["Model", "Mean rank", "Best on"], rows, [test, *notes])
