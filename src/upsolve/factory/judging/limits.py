"""The contest's limits. The size of a case is N.

Exported packages run this file too, without upsolve: see ``upsolve.core.strict``.
"""

from __future__ import annotations

from upsolve.core.strict import ContestSet, StrictFile

SETS = (
    ContestSet("small", cases=100, size=4, points=6, seconds=20),
    ContestSet("large", cases=100, size=25, points=25, seconds=20),
)


def validate_case(file: StrictFile, size: int) -> None:
    (workers,) = file.integers(1, "N")
    file.within("N", workers, 1, size)
    for number in range(1, workers + 1):
        row = file.line(f"row {number}")
        file.require(not row.strip("01"), "a row holds only 0 and 1, with no spaces")
        file.require(len(row) == workers, f"a row's length must be N = {workers}, not {len(row)}")
