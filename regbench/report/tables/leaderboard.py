"""The models in order of their mean rank, or of their score where there is one dataset."""

from dataclasses import replace

from regbench.report.figures.plot_data import Lineup
from regbench.report.figures.ranks import ranking_of
from regbench.report.table import Entry, Table
from regbench.report.wording import decimals_of


def contenders(lineup: Lineup) -> Lineup:
    """Without the models that lack half the datasets, as each would cost the others theirs."""
    datasets = len(lineup.datasets)
    kept = [each for each in lineup.series if 2 * len(each.readings) > datasets]
    if len(kept) < 2:
        return lineup
    remarks = [
        f"Not ranked: {each.name}, which has {len(each.readings)} of {datasets} datasets."
        for each in lineup.series
        if 2 * len(each.readings) <= datasets
    ]
    return replace(lineup, series=kept, left_out=[*lineup.left_out, *remarks])


def leaderboard(lineup: Lineup, protocol: str) -> Table | None:
    """None unless two models have full results on the same dataset."""
    lineup = contenders(lineup).on_shared_datasets()
    if len(lineup.series) < 2 or not lineup.datasets:
        return None
    notes = [*lineup.key(hollow=False), *lineup.left_out, *lineup.sources()]
    if len(lineup.datasets) == 1:
        return _by_score(lineup, protocol, notes)
    return _by_rank(lineup, protocol, notes)


def _by_score(lineup: Lineup, protocol: str, notes: list[str]) -> Table:
    (dataset,), measure = lineup.datasets, lineup.measure
    column = sorted(lineup.column(dataset), key=lambda pair: pair[1].loss)
    decimals = decimals_of(measure, min(reading.mean for _, reading in column))
    rows = [[Entry(x.name, x.marks), Entry(f"{each.mean:z.{decimals}f}")] for x, each in column]
    caption = f"{measure.label} on {lineup.titles[dataset]} ({protocol})"
    order = f"{measure.direction} The order is that of the means, and is not tested."
    return Table.plain(caption, ["Model", "Mean"], rows, [order, *notes])


def _by_rank(lineup: Lineup, protocol: str, notes: list[str]) -> Table:
    ranking = ranking_of(lineup)
    best = {name: min(x.loss for _, x in lineup.column(name)) for name in lineup.datasets}
    rows: list[list[str | Entry]] = []
    for series, rank in lineup.in_order_of(ranking.mean_ranks):
        wins = sum(series.readings[name].loss == loss for name, loss in best.items())
        rows.append([Entry(series.name, series.marks), f"{rank:.2f}", str(wins)])
    caption = f"{lineup.measure.label} over {ranking.datasets} datasets ({protocol})"
    difference = f"{ranking.critical_difference:.2f}"
    test = f"Mean ranks closer than {difference} are not told apart (Nemenyi's test, at 5%)."
    return Table.plain(caption, ["Model", "Mean rank", "Best on"], rows, [test, *notes])
