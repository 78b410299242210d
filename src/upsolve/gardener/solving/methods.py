"""The brute force and the published method. Both build the whole maze in memory."""

from itertools import product

from upsolve.gardener.model import HEDGES, Garden, Result, courtier_at, entrance
from upsolve.gardener.solving import solver
from upsolve.gardener.tracing.beam import reach


def brute(case: Garden) -> Result:
    """Try every maze. O(2^(RC) RC)."""
    rows = map("".join, product(HEDGES, repeat=case.columns))
    for maze in product(rows, repeat=case.rows):
        if all(reach(maze, one) == other for one, other in case.pairs):
            return Result(case, maze)
    return _impossible(case)


def walk(case: Garden) -> Result:
    """Join the nearest pairs first, each path hugging the ones before it. O(RC) after a sort."""
    ring = len(case.partners)
    # An arc is the shorter way round the edge between a pair: its length and its clockwise start.
    arcs = (min(((b - a) % ring, a), ((a - b) % ring, b)) for a, b in case.pairs)
    hedges = [[""] * case.columns for _ in range(case.rows)]
    for _, courtier in sorted(arcs):
        if _keep_left(hedges, courtier) != case.partners[courtier]:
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
