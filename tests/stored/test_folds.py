"""Every stored score, and every paired test between two of them, stands on these rows."""

import hashlib
import json

import pytest
from blank_folds import make_folds

DIGESTS = {
    ("nested-cv", 20): "e55a91be76d80853",
    ("nested-cv", 25): "3c464ff72e98474c",
    ("nested-cv", 103): "51b5afc0da8a22a5",
    ("nested-cv", 442): "fe482ca4afa8f608",
    ("nested-cv", 506): "1907c0e00f5230db",
    ("nested-cv", 1030): "f8f917cab9ab6d54",
    ("nested-cv", 9568): "e04842890bfdd6d6",
    ("holdout", 20): "3358603566c89fb6",
    ("holdout", 25): "9b85b69257166481",
    ("holdout", 103): "7c4d127251db9e0d",
    ("holdout", 442): "7335548bfe9c219b",
    ("holdout", 506): "9af772aeb331e251",
    ("holdout", 1030): "28f4e8d869e8af52",
    ("holdout", 9568): "a2912403f88255ed",
}


@pytest.mark.parametrize(("protocol", "rows"), DIGESTS)
def test_the_folds_hold_the_same_rows_in_the_same_order(protocol, rows):
    parts = [
        [fold.train.tolist(), fold.validation.tolist(), fold.test.tolist()]
        for fold in make_folds(protocol, rows)
    ]
    assert hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16] == DIGESTS[protocol, rows]
