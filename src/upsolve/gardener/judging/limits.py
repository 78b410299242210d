"""The contest's limits. A case of size N has at most N*N cells.

Also runs stand-alone: see ``upsolve.core.strict``.
"""

from __future__ import annotations

from upsolve.core.strict import ContestSet, StrictFile

SETS = (
    ContestSet("small", cases=100, size=4, points=6, seconds=40),
    ContestSet("large", cases=500, size=10, points=23, seconds=40),
)


def validate_case(file: StrictFile, size: int) -> None:
    rows, columns = file.integers(2, "R C")
    file.within("R*C", rows * columns, 1, size * size)
    count = 2 * (rows + columns)
    seen = set()
    for courtier in file.integers(count, "the courtiers"):
        file.within("a courtier", courtier, 1, count)
        file.require(courtier not in seen, f"courtier {courtier} must appear only once")
        seen.add(courtier)
