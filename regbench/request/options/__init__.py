"""Declares every option once, for Python and the command line. It imports little."""
