"""Finds, downloads and reads datasets, from a name or a file to their rows."""
