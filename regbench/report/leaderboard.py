"""The models in order of their mean rank, or of their score where there is one dataset."""

from regbench.report.figures.plot_data import PlotData
from regbench.report.table import Entry, Table
from regbench.report.wording import decimals_of


def leaderboard(data: PlotData, protocol: str) -> Table | None:
    """Return the table, or None if the models cannot be ranked."""
    data = data.ranked()
    if not data.series:
        return None
    notes = [*data.key(hollow=False), *data.left_out, *data.sources()]
    if len(data.datasets) == 1:
        return _by_score(data, protocol, notes)
    return _by_rank(data, protocol, notes)


def _by_score(data: PlotData, protocol: str, notes: list[str]) -> Table:
    (dataset,), measure = data.datasets, data.measure
    column = data.column(dataset)
    decimals = decimals_of(measure, min(score.mean for _, score in column))
    rows = [[Entry(x.name, x.marks), Entry(f"{each.mean:z.{decimals}f}")] for x, each in column]
    caption = f"{measure.label} on {data.titles[dataset]} ({protocol})"
    order = f"{measure.direction} The order is that of the means, and is not tested."
    return Table.plain(caption, ["Model", "Mean"], rows, [order, *notes])


def _by_rank(data: PlotData, protocol: str, notes: list[str]) -> Table:
    ranking = data.ranking
    rows: list[list[str | Entry]] = []
    for series in data.series:
        rank, wins = ranking.mean_ranks[series.position], ranking.wins(series.position)
        rows.append([Entry(series.name, series.marks), f"{rank:.2f}", str(wins)])
    caption = f"{data.measure.label} over {len(ranking.datasets)} datasets ({protocol})"
    difference = f"{ranking.critical_difference:.2f}"
    test = f"Mean ranks closer than {difference} are not told apart (Nemenyi's test, at 5%)."
    return Table.plain(caption, ["Model", "Mean rank", "Best on"], rows, [test, *notes])
