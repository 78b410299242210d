"""The brute force and the published method. Their callbacks let ``explain`` watch them work."""

from collections.abc import Callable, Sequence
from itertools import combinations

from upsolve.pipes.board import Board, Cell
from upsolve.pipes.model import Blocked, Crossing, Misaligned, Obstacle, Result, Route, routes
from upsolve.pipes.solving import solver

Claims = list[list[Route | None]]  # the route that needs each cell

TURNED = {"-": "|", "|": "-"}
_HEADINGS = ((0, 1, "-"), (0, -1, "-"), (1, 0, "|"), (-1, 0, "|"))


def brute(
    board: Board, on_try: Callable[[Sequence[Cell], Route | None], None] | None = None
) -> Result:
    """Try every set of clicks, the smallest first, and follow the pipes. O(2^pipes R C)."""
    grid = {(r, c): cell for r, row in enumerate(board.rows) for c, cell in enumerate(row)}
    pipes = [cell for cell in grid if grid[cell] in TURNED]
    pairs = routes(board)
    for count in range(len(pipes) + 1):
        for clicks in combinations(pipes, count):
            turned = grid | {cell: TURNED[grid[cell]] for cell in clicks}
            apart = next(
                (pair for pair in pairs if not _joined(turned, pair.start, pair.end)), None
            )
            if on_try:
                on_try(clicks, apart)
            if apart is None:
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


def grid(
    board: Board, on_route: Callable[[Route, Claims, Obstacle | None], None] | None = None
) -> Result:
    """Mark each cell with the route that claims it, then count the differences. O(R C)."""
    rows = board.rows
    claims: Claims = [[None] * board.width for _ in rows]
    for route in routes(board):
        obstacle = _claim(route, rows, claims)
        if on_route:
            on_route(route, claims, obstacle)
        if obstacle:
            return Result(board, None, obstacle)
    differences = sum(
        claim is not None and claim.pipe != pipe
        for row, row_claims in zip(rows, claims, strict=True)
        for pipe, claim in zip(row, row_claims, strict=True)
    )
    return Result(board, differences)


def _claim(route: Route, rows: Sequence[str], claims: Claims) -> Obstacle | None:
    """Mark a route's cells, as far as the first obstacle."""
    if not route.straight:
        return Misaligned(route)
    step = 0
    while (cell := route.cell(step)) != route.end:
        row, column = cell
        if rows[row][column] not in TURNED:
            return Blocked(route, rows[row][column], cell)
        if other := claims[row][column]:
            return Crossing(route, other) if route.horizontal else Crossing(other, route)
        claims[row][column] = route
        step += 1
    return None
