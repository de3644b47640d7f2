"""Builds tables from analysed results, apart from any output format."""
