"""Regression by a difference of two convex, piecewise linear functions."""
