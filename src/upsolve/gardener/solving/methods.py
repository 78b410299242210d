"""The brute force and the published method. Each spells its maze out."""

from itertools import product

from upsolve.gardener.beam import courtier_at, entrance, reach
from upsolve.gardener.model import HEDGES, Garden, Result
from upsolve.gardener.solving.solver import impossible


def brute(case: Garden) -> Result:
    """Try every maze. O(2^(RC) RC)."""
    rows = map("".join, product(HEDGES, repeat=case.columns))
    for maze in product(rows, repeat=case.rows):
        if all(reach(maze, one) == other for one, other in case.pairs):
            return Result(case, maze)
    return impossible(case)


def walk(case: Garden) -> Result:
    """Join the nearest pairs first, each path hugging the ones before it. O(RC) after a sort."""
    ring = len(case.partners)
    arcs = (  # the shorter way round from one end of each pair, clockwise: its length and start
        min(((other - one) % ring, one), ((one - other) % ring, other)) for one, other in case.pairs
    )
    hedges = [[""] * case.columns for _ in range(case.rows)]
    for _, courtier in sorted(arcs):
        if _keep_left(hedges, courtier) != case.partners[courtier]:
            return impossible(case)
    return Result(case, tuple("".join(hedge or "/" for hedge in row) for row in hedges))


def _keep_left(hedges: list[list[str]], courtier: int) -> int:
    """Walk in from a courtier, planting each bare cell so as to turn left. Say who is reached."""
    rows, columns = len(hedges), len(hedges[0])
    row, column, down, right = entrance(rows, columns, courtier)
    while 0 <= row < rows and 0 <= column < columns:
        hedge = hedges[row][column] = hedges[row][column] or ("\\" if down else "/")
        down, right = (-right, -down) if hedge == "/" else (right, down)
        row += down
        column += right
    return courtier_at(rows, columns, row, column)
