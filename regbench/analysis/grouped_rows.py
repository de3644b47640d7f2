"""The shipped datasets whose rows are known to come in groups of similar ones, or to repeat."""

GROUPS = {
    "conduct": "materials of the same composition",
    "housing": "neighbouring districts",
    "bike": "hours of one day",
    "concrete": "one mix at several ages",
    "boston": "tracts of one town",
    "energy": "variants of one building",
    "naval": "states of wear at one speed",
    "yacht": "one hull at several speeds",
}
"""What forms a group in each dataset. Tests on random folds exceed 5% false alarms there.

docs/concepts/paired-tests.md gives the false alarms in simulated groups.
"""

REPEATED = {"wine": 1179, "wine-red": 240, "wine-white": 937, "tabarena-wine": 1177}
"""The number of rows that are copies of an earlier one, where those are over a tenth of all."""
