"""The critical-difference diagram."""

from math import ceil

from regbench.analysis.ranking import Ranking
from regbench.report.figures.canvas import SMALL, Canvas, Drawing, for_print
from regbench.report.figures.plot_data import PlotData, Series
from regbench.report.wording import PUBLISHED, published_in_ranks

_LINE, _BAR = 0.135, 0.06
"""The heights in inches of a line of text, and of a bar with its gap."""


@for_print()
def ranks(data: PlotData, width: float | None = None) -> Drawing:
    """Draw the models on an axis of mean ranks, with bars joining those not told apart."""
    data = data.ranked()
    data.require(
        len(data.ranking.datasets) > 1 and len(data.series) > 1,
        "Ranks need full results of two models or more, each on the same two datasets or more.",
    )
    ranking = data.ranking
    count, half = len(data.series), ceil(len(data.series) / 2)
    longest = max(len(each.label) for each in data.series)
    canvas = Canvas(width, fits_a_column=count <= 6 and longest <= 20)
    order = [(each, ranking.mean_ranks[each.position]) for each in data.series]
    sides = [_named(canvas, side, data.maths) for side in (order[:half], order[half:][::-1])]

    # The panel is measured in inches, from its top left corner.
    room = canvas.width - 0.2
    margins = [max(canvas.inches(text, size=SMALL) for *_, text in side) + 0.12 for side in sides]
    start, end = margins[0], room - margins[1]
    step = (end - start) / (count - 1)
    top = 0.1 + _BAR * len(ranking.cliques)
    depth = top + _LINE * max(sum(x.count("\n") + 1.2 for *_, x in side) for side in sides)
    title = f"Mean rank by {data.measure.label}, over {len(ranking.datasets)} datasets"
    (panel,) = canvas.panels([title], 1, height=depth + 0.45)
    panel.set(xlim=(1 - start / step, 1 + (room - start) / step), ylim=(depth, 0), yticks=[])
    panel.set_xticks(range(1, count + 1, ceil(0.17 / step)))
    panel.xaxis.tick_top()
    panel.spines[["left", "bottom"]].set_visible(False)
    panel.spines["top"].set(visible=True, bounds=(1, count))

    for side, edge, outward in zip(sides, (1, count), (-1, 1), strict=True):
        x, y = edge + outward * 0.07 / step, top
        for series, rank, text in side:
            height = _LINE * (text.count("\n") + 1.2)
            middle, y = y + height / 2, y + height
            (line,) = panel.plot([rank, rank, x], [0, middle, middle], **series.look.points())
            line.set(label=series.label, linestyle="-", markevery=[0], clip_on=False, zorder=3)
            name = panel.text(x + outward * 0.04 / step, middle, text, size=SMALL)
            name.set(ha="left" if outward > 0 else "right", va="center", in_layout=False)
    for level, span in enumerate(ranking.cliques):
        (bar,) = panel.plot(span, [0.1 + _BAR * level] * 2, color="0.25", linewidth=2.2)
        bar.set(solid_capstyle="projecting", zorder=4)
    key = [*_on_tests(ranking), *data.key(hollow=False)]
    if published := published_in_ranks(ranking):
        key.append(f"{PUBLISHED} One of {published}.")
    return Drawing(canvas.finish(key=key), data)


def _named(
    canvas: Canvas, side: list[tuple[Series, float]], maths: bool
) -> list[tuple[Series, float, str]]:
    room = 0.3 * canvas.width
    return [
        (series, rank, canvas.fitted(f"{series.label} ({rank:.2f})", room, maths, size=SMALL))
        for series, rank in side
    ]


def _on_tests(ranking: Ranking) -> list[str]:
    difference = f"{ranking.critical_difference:.2f}"
    key = [f"Bar: within the critical difference, {difference} (Nemenyi, 5%)."]
    if (p := ranking.p_value) is not None:
        key.append("Friedman's test: p " + ("< 0.001." if p < 0.001 else f"= {p:.3f}."))
    return key
