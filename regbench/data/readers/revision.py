"""The reader's revisions, so that a mend makes stale only the results of files that it alters.

A mend that changes what an accepted file gives takes the next number, and records it wherever it
changes a value that is used. Refusing a file, or accepting one that was refused, needs none.
"""

FIRST = 1

MERGED_CELLS = 2
SPELLINGS = 2
"""Accounting's `$-` and `$(5)`, error cells such as `#DIV/0!`, and `NA` beside blank cells."""
ARFF = 2

REVISION = 2
"""The latest."""
