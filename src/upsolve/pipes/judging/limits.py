"""The test sets, whose limits are upsolve's own. A set's size is the most for R and for C.

Exported packages run this file too, without upsolve: see ``upsolve.core.strict``.
"""

from __future__ import annotations

import re
from collections import Counter

from upsolve.core.strict import ContestSet, StrictFile

SETS = (
    ContestSet("small", cases=100, size=4, points=30, seconds=10),
    ContestSet("large", cases=100, size=500, points=70, seconds=20),
)


def validate_case(file: StrictFile, size: int) -> None:
    height, width = file.integers(2, "R C")
    file.within("R", height, 1, size)
    file.within("C", width, 1, size)
    copies: Counter[str] = Counter()
    for _ in range(height):
        row = file.line("a row of the board")
        file.require(len(row) == width, f"a row must have {width} cells, not {len(row)}")
        for cell in re.findall("[^-|]", row):
            file.require(cell.isalpha(), f"a cell must be '-', '|' or a letter, not '{cell}'")
            copies[cell] += 1
            file.require(copies[cell] <= 2, f"the letter {cell} must not appear more than twice")
    for letter, count in copies.items():
        file.require(count == 2, f"the letter {letter} must appear twice or not at all")
