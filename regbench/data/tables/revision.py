"""The reader's revisions, so that a mend makes stale only the results of files that it alters.

A mend that changes what an accepted file gives takes the next number, and records it wherever it
changes a value that is used. Refusing a file, or accepting one that was refused, needs none.
"""

FIRST = 1

MERGED_CELLS = 2
SPREADSHEET_FORMS = 2
"""Accounting's `$-` and `$(5)`, and error cells such as `#DIV/0!` in text files."""
LABELS_KEPT_APART = 2
"""The label `NA` beside blank cells."""
ARFF = 2

REVISION = 2
"""The latest."""
