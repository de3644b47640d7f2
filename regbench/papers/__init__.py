"""Papers as data: their tables, their published figures, and the cells that those need."""

from regbench.papers.loading import load_paper, paper_names, row_cell
from regbench.papers.paper import Paper

__all__ = ["Paper", "load_paper", "paper_names", "row_cell"]
