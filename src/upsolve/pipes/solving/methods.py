"""The brute force and the published method."""

from itertools import combinations

from upsolve.pipes.board import Board, Cell
from upsolve.pipes.model import Blocked, Crossing, Misaligned, Result, Route, routes
from upsolve.pipes.solving import solver

_TURNED = {"-": "|", "|": "-"}
_HEADINGS = ((0, 1, "-"), (0, -1, "-"), (1, 0, "|"), (-1, 0, "|"))


def brute(board: Board) -> Result:
    """Try every set of clicks, the smallest first, and follow the pipes. O(2^pipes R C)."""
    grid = {(r, c): cell for r, row in enumerate(board.rows) for c, cell in enumerate(row)}
    pipes = [cell for cell in grid if grid[cell] in _TURNED]
    pairs = routes(board)
    for count in range(len(pipes) + 1):
        for clicks in combinations(pipes, count):
            turned = grid | {cell: _TURNED[grid[cell]] for cell in clicks}
            if all(_joined(turned, pair.start, pair.end) for pair in pairs):
                return Result(board, count)
    return Result(board, None, solver.solve(board).reason)  # A failed search gives no reason.


def _joined(grid: dict[Cell, str], start: Cell, end: Cell) -> bool:
    for down, right, pipe in _HEADINGS:
        row, column = start[0] + down, start[1] + right
        while grid.get((row, column)) == pipe:
            row, column = row + down, column + right
        if (row, column) == end:
            return True
    return False


def grid(board: Board) -> Result:
    """Mark each cell with the route that claims it, then count the differences. O(R C)."""
    rows = board.rows
    claims: list[list[Route | None]] = [[None] * board.width for _ in rows]
    for route in routes(board):
        if not route.straight:
            return Result(board, None, Misaligned(route))
        step = 0
        while (cell := route.cell(step)) != route.end:
            row, column = cell
            if rows[row][column] not in _TURNED:
                return Result(board, None, Blocked(route, rows[row][column], cell))
            if other := claims[row][column]:
                across, down = (route, other) if route.horizontal else (other, route)
                return Result(board, None, Crossing(across, down))
            claims[row][column] = route
            step += 1
    differences = sum(
        claim is not None and claim.pipe != pipe
        for row, row_claims in zip(rows, claims, strict=True)
        for pipe, claim in zip(row, row_claims, strict=True)
    )
    return Result(board, differences)
