"""Hey Gamers: turn the fewest straight pipes that join every pair of equal letters."""

from upsolve.core.puzzle import DEFAULT_METHOD
from upsolve.pipes.board import Board
from upsolve.pipes.model import Blocked, Crossing, Misaligned, Result, Route, routes
from upsolve.pipes.solving import PUZZLE

__all__ = [
    "Blocked",
    "Board",
    "Crossing",
    "Misaligned",
    "Result",
    "Route",
    "read",
    "routes",
    "solve",
    "write",
]

read = PUZZLE.read
write = PUZZLE.write


def solve(case: Board, method: str = DEFAULT_METHOD) -> Result:
    """The fewest clicks that join every pair, or the reason that none will.

    ``fast`` reads only the cells on routes, for R*C <= 2*10^8. ``grid`` takes O(R C) interpreted
    steps for R*C <= 10^7, and ``brute`` takes at most 20 pipes.

    >>> result = solve(Board(["A|A", "|||", "---"]))
    >>> result.answer, list(result.clicks())
    (1, [(0, 1)])
    >>> solve(Board(["-A-", "B-B", "-A-"])).reason.message
    'the routes of B and A both need the pipe at row 2, column 2'
    """
    return PUZZLE.solve(case, method)
