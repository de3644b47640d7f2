"""Turns the options of a command into the cells that they select."""
