"""From a dataset's name or file to its rows and folds."""
