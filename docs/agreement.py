"""Draws the README's picture: the report's plot of CG-CLR's Table 2."""

from pathlib import Path

from regbench.api.options.selection import ViewOptions
from regbench.api.view import View
from regbench.report.plots import agreement_figure
from regbench.report.style import save

(sheet,) = View(ViewOptions(paper="cgclr")).sheets()
figure = agreement_figure(sheet)
assert figure, "the reference results hold no cell of the table"
save(figure, Path(__file__).with_suffix(".png"))
