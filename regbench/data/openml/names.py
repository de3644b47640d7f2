"""The names of OpenML's tasks, and of two suites of them. A suite is known without a network."""

import re

CTR23 = (
    361234, 361235, 361236, 361237, 361241, 361242, 361243, 361244, 361247, 361249, 361250,
    361251, 361252, 361253, 361254, 361255, 361256, 361257, 361258, 361259, 361260, 361261,
    361264, 361266, 361267, 361268, 361269, 361272, 361616, 361617, 361618, 361619, 361621,
    361622, 361623,
)  # fmt: skip
"""OpenML's suite 353 (Fischer, Feurer and Bischl, 2023)."""

TABARENA = {
    363612: 10, 363615: 10, 363625: 10, 363631: 3, 363672: 3, 363675: 10, 363678: 3,
    363686: 3, 363693: 3, 363697: 3, 363698: 10, 363705: 3, 363708: 3,
}  # fmt: skip
"""The regression tasks of suite 457, each with the repeats that TabArena's leaderboard uses."""

SUITES = {
    "ctr23": [f"openml/{task}" for task in CTR23],
    "tabarena": [f"openml/{task}" for task in TABARENA],
}


def task_number(name: str) -> int | None:
    found = re.fullmatch(r"openml/([1-9][0-9]{0,11})", name)
    return int(found[1]) if found else None
