"""Scores of predictions, and statistics over folds."""
