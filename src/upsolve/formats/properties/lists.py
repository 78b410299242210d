"""Properties of lists and matrices: order, distinctness and symmetry."""

import math
from collections.abc import Callable, Iterator
from itertools import chain, combinations, pairwise
from operator import ge, gt, le, lt
from random import Random
from typing import Any

from upsolve.formats.properties.runs import DRAWS, Property, Run


def _mend_distinct(run: Run, rng: Random) -> None:
    rows = list(run.rows)
    used, seen = set(rows), set()
    low, high = run.ranges[-1]
    steps = range(low, high + 1) if isinstance(rows[0][-1], int) else range(0)
    steps = steps[::-1] if steps and rows[0][-1] > (low + high) // 2 else steps
    walks: dict[tuple[Any, ...], Iterator[int]] = {}
    is_crowded = len(rows) - len(used) > 1000 and len(steps) >= len(rows)
    draws = 0 if is_crowded else DRAWS  # Drawing is slow, so many repeats are just numbered anew.
    for at, row in enumerate(rows):
        if row in seen:
            drawn = (tuple(run.draw(c, at) for c in range(len(row))) for _ in range(draws))
            walked = ((*row[:-1], last) for last in walks.setdefault(row[:-1], iter(steps)))
            rows[at] = next((new for new in chain(drawn, walked) if new not in used), row)
            used.add(rows[at])
        seen.add(rows[at])
    run.replace(rows)


def _ordered(follows: Callable[[Any, Any], bool]) -> Property:
    def mend(run: Run, rng: Random) -> None:
        if follows in (lt, gt):
            _mend_distinct(run, rng)
        run.replace(sorted(run.rows, reverse=follows in (gt, ge)))

    return Property("?+t", lambda run: all(follows(*pair) for pair in pairwise(run.rows)), mend)


def _numbering(times: int) -> Property:
    """The values count up from the first, in any order, and each comes this many times."""

    def holds(run: Run) -> bool:
        (values,), first = run.columns, run.vertices.start
        return sorted(values) == sorted([*range(first, first + len(values) // times)] * times)

    def mend(run: Run, rng: Random) -> None:
        """Each value becomes its rank."""
        (values,) = run.columns
        order = sorted(range(len(values)), key=lambda at: (values[at], rng.random()))
        for rank, at in enumerate(order):
            values[at] = run.vertices.start + rank // times

    return Property("nt", holds, mend)


def _square(run: Run) -> list[list[Any]]:
    (cells,) = run.columns
    if cells and isinstance(cells[0], str):
        return [list(row) for row in cells]
    side = math.isqrt(len(cells)) or 1
    return [cells[at : at + side] for at in range(0, len(cells), side)]


def _is_symmetric(run: Run) -> bool:
    square = _square(run)
    return square == [list(column) for column in zip(*square, strict=False)]


def _mend_symmetric(run: Run, rng: Random) -> None:
    square, (cells,) = _square(run), run.columns
    if all(len(row) == len(square) for row in square):
        for i, j in combinations(range(len(square)), 2):
            square[j][i] = square[i][j]
        cells[:] = map("".join, square) if isinstance(cells[0], str) else chain(*square)


OF_LISTS = {
    "distinct": Property("?+t", lambda r: len(set(r.rows)) == len(r.columns[0]), _mend_distinct),
    "permutation": _numbering(1),
    "pairing": _numbering(2),
    "increasing": _ordered(lt),
    "nondecreasing": _ordered(le),
    "decreasing": _ordered(gt),
    "nonincreasing": _ordered(ge),
    "symmetric": Property("?t", _is_symmetric, _mend_symmetric),
}
