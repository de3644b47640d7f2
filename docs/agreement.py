"""Draws the README's picture: each rerun of CG-CLR's Table 2 against its published figure."""

from pathlib import Path

import regbench

regbench.plot("agreement", paper="cgclr", out=Path(__file__).with_suffix(".png"))
