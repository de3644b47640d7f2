"""Regression by a difference of two convex, piecewise linear functions."""

from regbench.models.clusterwise.dc.regressor import DCRegressor

__all__ = ["DCRegressor"]
