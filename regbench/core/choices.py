"""The closed sets of words that users choose from. Imports nothing, so that `--help` is quick."""

from typing import Literal

Budget = Literal["paper", "lean", "smoke"]
Format = Literal["terminal", "markdown", "latex", "csv", "json"]
Interval = Literal["paper", "corrected"]
