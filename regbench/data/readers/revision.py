"""The reader's revisions. A result records the one that read its table.

Raise `REVISION` with any change to what the reader gives or refuses. The tables of earlier results
are then read again, and a result goes stale only if the hash of its table's values has changed.

Formats 1 and 2 hold no such hash. For their sake the reader reports when a table has one of the
things named below, which were read differently before the revision given.
"""

REVISION = 4

FIRST = 1
MERGED_CELLS = 2
ARFF_WITH_NAMES = 2
NUMBERS_AS_LABELS = 3
SPELLINGS_OF_KEYS = 3
CATEGORY_TYPES = 3
