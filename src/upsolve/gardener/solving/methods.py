"""The brute force and the published method. Both build the whole maze in memory.

Their callbacks let ``explain`` watch them work.
"""

from collections.abc import Callable
from itertools import product

from upsolve.gardener.model import HEDGES, Garden, Maze, Pair, Result, courtier_at, entrance
from upsolve.gardener.solving import solver
from upsolve.gardener.tracing.beam import reach


def brute(case: Garden, on_try: Callable[[Maze, Pair | None], None] | None = None) -> Result:
    """Try every maze. O(2^(RC) RC)."""
    rows = map("".join, product(HEDGES, repeat=case.columns))
    for maze in product(rows, repeat=case.rows):
        apart = next((pair for pair in case.pairs if reach(maze, pair[0]) != pair[1]), None)
        if on_try:
            on_try(maze, apart)
        if apart is None:
            return Result(case, maze)
    return _impossible(case)


def walk(
    case: Garden, on_walk: Callable[[int, int, list[list[str]]], None] | None = None
) -> Result:
    """Join the nearest pairs first, each path hugging the ones before it. O(RC) after a sort."""
    ring = len(case.partners)
    # An arc is the shorter way round the edge between a pair: its length and its clockwise start.
    arcs = (min(((b - a) % ring, a), ((a - b) % ring, b)) for a, b in case.pairs)
    hedges = [[""] * case.columns for _ in range(case.rows)]
    for _, courtier in sorted(arcs):
        end = _keep_left(hedges, courtier)
        if on_walk:
            on_walk(courtier, end, hedges)
        if end != case.partners[courtier]:
            return _impossible(case)
    return Result(case, tuple("".join(hedge or "/" for hedge in row) for row in hedges))


def _keep_left(hedges: list[list[str]], courtier: int) -> int:
    """Walk in from a courtier, planting each bare cell to turn left, and return who is reached."""
    rows, columns = len(hedges), len(hedges[0])
    row, column, down, right = entrance(rows, columns, courtier)
    while 0 <= row < rows and 0 <= column < columns:
        hedge = hedges[row][column] = hedges[row][column] or ("\\" if down else "/")
        down, right = (-right, -down) if hedge == "/" else (right, down)
        row += down
        column += right
    return courtier_at(rows, columns, row, column)


def _impossible(case: Garden) -> Result:
    """A failed search does not show why there is no maze, so the fast method gives the reason."""
    result = solver.solve(case)
    assert result.reason, "a garden with no obstacle has a maze"
    return result
