"""The closed sets of words that users choose from. Imports nothing, so that `--help` is quick."""

from typing import Final, Literal

Budget = Literal["paper", "lean", "smoke"]
Format = Literal["terminal", "markdown", "latex", "csv", "json"]
Interval = Literal["paper", "corrected"]
ShownSpread = Literal["sd", "se", "none"]

ONE_PER_TEST_SET: Final = "one-per-test-set"
Folds = int | Literal["one-per-test-set"]
"""Some of a protocol's folds: the first so many, or the first that has each test set."""
