"""The contest's limits. The size of a case is N.

Exported packages run this file too, without upsolve: see ``upsolve.core.strict``.
"""

from __future__ import annotations

import re

from upsolve.core.strict import ContestSet, StrictFile

SETS = (
    ContestSet("small", cases=100, size=16, points=5, seconds=60),
    ContestSet("large", cases=100, size=200, points=17, seconds=120),
)


def validate_case(file: StrictFile, size: int) -> None:
    members, seats = file.integers(2, "N K")
    file.within("N", members, 2, size)
    file.within("K", seats, 2, members)
    file.require(seats % 2 == 0, f"K must be even, not {seats}")
    for word in file.words(members, "the probabilities"):
        file.require(
            re.fullmatch(r"0\.[0-9][0-9]|1\.00", word),
            f"'{word[:40]}' must be a probability from 0.00 to 1.00, with exactly two decimals",
        )
