"""The closed sets of words that users choose from. Imports nothing, so that `--help` is quick."""

from typing import Literal

Budget = Literal["paper", "lean", "smoke"]
Protocol = Literal["nested-cv", "holdout"]
Metric = Literal["rmse", "nll", "nll_z", "crps"]

FOLDS = 20
"""Folds in either protocol."""

TEST_TO_TRAIN: dict[Protocol, float] = {"nested-cv": 20 / 60, "holdout": 10 / 90}
"""Test rows per row of the final fit: the overlap term of Nadeau and Bengio's correction."""
