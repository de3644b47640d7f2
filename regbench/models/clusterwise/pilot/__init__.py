"""PILOT: a tree whose nodes each fit a piecewise linear model in one feature."""
