"""Remarks for the user go to standard error, so that standard output holds only results."""

import sys


def note(text: str) -> None:
    print(text, file=sys.stderr)
