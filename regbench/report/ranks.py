"""The critical-difference diagram."""

from matplotlib.figure import Figure

from regbench.report.style import PALETTE, styled
from regbench.report.table import printable
from regbench.scoring.ranks import Ranking


@styled()
def ranks_figure(ranking: Ranking) -> Figure:
    """Models hang from an axis of mean ranks; a bar joins those that are not told apart."""
    count, cliques = len(ranking.mean_ranks), ranking.cliques
    half, top = (count + 1) // 2, 1 + 0.4 * len(cliques)
    right = max(count, 1 + ranking.critical_difference)
    figure = Figure(figsize=(8, 1.2 + 0.25 * (top + half)))
    axes = figure.add_subplot(xlim=(0.8, right + 0.2), ylim=(top + half + 0.8, 0), yticks=[])
    axes.set_xticks(range(1, count + 1))
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(1, count))
    axes.set_title(f"Mean rank over {ranking.datasets} datasets")
    for place, (model, rank) in enumerate(ranking.mean_ranks.items()):
        left = place < half
        x, y = (0.8, top + place) if left else (right + 0.2, top + count - 1 - place)
        axes.plot([rank, rank, x], [0, y, y], color="0.3", linewidth=0.8)
        label = f" {printable(model)} ({rank:.2f}) "
        axes.text(x, y, label, ha="right" if left else "left", va="center")
    for level, span in enumerate(cliques):
        axes.plot(span, [0.5 + 0.4 * level] * 2, color=PALETTE[0], linewidth=3)
    ruler, y = (1, 1 + ranking.critical_difference), top + half + 0.5
    axes.plot(ruler, [y, y], color="0.3", marker="|", linewidth=0.8)
    label = f"critical difference {ranking.critical_difference:.2f}"
    axes.text(sum(ruler) / 2, y - 0.1, label, ha="center", va="bottom")
    return figure
