"""The fast method: treat routes as segments, and count their wrong pipes with slices.

A board has at most 52 routes, so the interpreter's work does not grow with the board.
"""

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
    # Parallel routes cannot overlap unless one holds an end of the other, and that blocks it.
    verticals = [(route, *route.start, route.end[0]) for route in pairs if not route.horizontal]
    for across in pairs:
        if across.horizontal:
            (row, left), right = across.start, across.end[1]
            for down, top, column, bottom in verticals:
                if left < column < right and top < row < bottom:
                    return Crossing(across, down)
    return None
