"""Looks for leaks, repeated rows and other traps in a user's table."""
