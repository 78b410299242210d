"""The fast method: treat routes as segments, and count their wrong pipes with slices.

Pipes never bend, so a pair can be joined only along the straight route between its letters. That
fails if the pair is misaligned, if a letter blocks the route, or if two routes cross. Otherwise
the routes share no cell, each forces its own pipes, and no other pipe matters. So

    answer = the number of "|" on horizontal routes + the number of "-" on vertical routes.

A board has at most 52 routes, so the interpreter's work does not grow with the board.
"""

from bisect import bisect_left

from upsolve.pipes.board import Board
from upsolve.pipes.model import Blocked, Crossing, Misaligned, Result, Route
from upsolve.pipes.scanning import PIPES

# A route's row or column, its letter, and its two ends' places along that line.
_Segment = tuple[int, str, int, int]


def solve(board: Board) -> Result:
    horizontals: list[_Segment] = []
    verticals: list[_Segment] = []
    clicks = 0
    for letter, ends in board._ends.items():
        if len(ends) == 1:
            continue
        start, end = (top, left), (bottom, right) = ends
        if top != bottom and left != right:
            return Result(board, None, Misaligned(Route(letter, start, end)))
        if bottom + right == top + left + 1:  # Neighbours are joined as they stand.
            continue
        contents = board._between(start, end)
        if letters := contents.translate(None, PIPES):
            route = Route(letter, start, end)
            cell = route.cell(contents.index(letters[0]))
            return Result(board, None, Blocked(route, chr(letters[0]), cell))
        # "|" has five bits set and "-" has four. Unlike count(), this takes no branch for each.
        upright = int.from_bytes(contents).bit_count() - 4 * len(contents)
        if top == bottom:
            horizontals.append((top, letter, left, right))
            clicks += upright
        else:
            verticals.append((left, letter, top, bottom))
            clicks += len(contents) - upright
    if horizontals and verticals and (crossing := _crossing(horizontals, verticals)):
        return Result(board, None, crossing)
    return Result(board, clicks)


def _crossing(horizontals: list[_Segment], verticals: list[_Segment]) -> Crossing | None:
    """Two routes, each of which passes strictly between the other's ends.

    Unblocked routes can meet in no other way: parallel ones that overlap would block each other.
    """
    verticals.sort()
    for row, across, left, right in horizontals:
        for column, down, top, bottom in verticals[bisect_left(verticals, (left + 1,)) :]:
            if column >= right:
                break
            if top < row < bottom:
                return Crossing(
                    Route(across, (row, left), (row, right)),
                    Route(down, (top, column), (bottom, column)),
                )
    return None
