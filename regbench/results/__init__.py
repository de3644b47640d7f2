"""The store of results, and whether a stored result is still current."""
