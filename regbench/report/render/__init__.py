"""Writes tables for the terminal, and as Markdown, LaTeX, CSV, JSON and HTML."""
