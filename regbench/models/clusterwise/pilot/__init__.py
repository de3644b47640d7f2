"""PILOT: a tree whose nodes each fit a piecewise linear model in one feature."""

from regbench.models.clusterwise.pilot.regressor import PILOT

__all__ = ["PILOT"]
