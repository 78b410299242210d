"""The contest's limits. The size of a case is N.

Exported packages run this file too, without upsolve: see ``upsolve.core.strict``.
"""

from __future__ import annotations

from upsolve.core.strict import ContestSet, StrictFile

SETS = (
    ContestSet("small", cases=25, size=3, points=4, seconds=20),
    ContestSet("large", cases=75, size=12, points=14, seconds=20),
)


def validate_case(file: StrictFile, size: int) -> None:
    rounds, *counts = file.integers(4, "N R P S")
    file.within("N", rounds, 1, size)
    file.require(sum(counts) == 2**rounds, f"R+P+S must be 2^N = {2**rounds}, not {sum(counts)}")
