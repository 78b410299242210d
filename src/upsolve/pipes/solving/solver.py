"""The fast method: treat routes as segments, and count their wrong pipes with slices.

Pipes never bend, so a pair can be joined only along the straight route between its letters. That
fails if the pair is misaligned, if a letter blocks the route, or if two routes cross. Otherwise
the routes share no cell, each forces its own pipes, and no other pipe matters. So

    answer = the number of "|" on horizontal routes + the number of "-" on vertical routes.

A board has at most 52 routes, so the interpreter's work does not grow with the board.
"""

from bisect import bisect_left, bisect_right

from upsolve.pipes.board import PIPES, Board
from upsolve.pipes.model import Blocked, Crossing, Misaligned, Result, Route, routes


def solve(board: Board) -> Result:
    pairs = routes(board)
    clicks = 0
    for route in pairs:
        if not route.straight:
            return Result(board, None, Misaligned(route))
        contents = route.contents(board)
        if letters := contents.translate(None, PIPES):
            cell = route.cell(contents.index(letters[0]))
            return Result(board, None, Blocked(route, chr(letters[0]), cell))
        clicks += len(contents) - contents.count(ord(route.pipe))
    crossing = _crossing(pairs)
    return Result(board, None if crossing else clicks, crossing)


def _crossing(pairs: list[Route]) -> Crossing | None:
    """Two routes, each of which passes strictly between the other's ends.

    Unblocked routes can meet in no other way: parallel ones that overlap would block each other.
    """
    verticals = sorted((route.start[1], route) for route in pairs if not route.horizontal)
    columns = [column for column, _ in verticals]
    for across in pairs:
        (row, left), (_, right) = across.start, across.end
        for _, down in verticals[bisect_right(columns, left) : bisect_left(columns, right)]:
            if down.start[0] < row < down.end[0]:
                return Crossing(across, down)
    return None
