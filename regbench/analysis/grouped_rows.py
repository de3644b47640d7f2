"""The shipped datasets whose rows are known to come in groups of similar ones."""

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
