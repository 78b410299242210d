"""The rules of Hey Gamers.

cell   (row, column), holding a pipe or a letter
pipe   "-" joins its left and right neighbours, "|" those above and below
click  a quarter turn of one pipe
pair   the two cells of one letter
route  the straight run of cells between a pair; pipes never bend, so there is no other way
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from upsolve.core.puzzle import Drawable
from upsolve.pipes.board import Board, Cell, place


class Route(NamedTuple):
    """A pair's two ends, in reading order. They can be joined only if it is ``straight``."""

    letter: str
    start: Cell
    end: Cell

    @property
    def horizontal(self) -> bool:
        return self.start[0] == self.end[0]

    @property
    def straight(self) -> bool:
        return self.horizontal or self.start[1] == self.end[1]

    @property
    def pipe(self) -> str:
        """What every cell between the ends must hold."""
        return "-" if self.horizontal else "|"

    def cell(self, step: int) -> Cell:
        """One of the cells between the ends. Step 0 is the one next to ``start``."""
        row, column = self.start
        return (row, column + step + 1) if self.horizontal else (row + step + 1, column)

    def contents(self, board: Board) -> bytes:
        """What the cells between the ends hold now."""
        return board._between(self.start, self.end)


def routes(board: Board) -> list[Route]:
    """Every pair's route, in the reading order of their first ends. O(letters).

    >>> routes(Board(["A-A", "b||"]))
    [Route(letter='A', start=(0, 0), end=(0, 2))]
    """
    return [Route(letter, *ends) for letter, ends in board.ends.items() if len(ends) == 2]


def printed(cell: Cell) -> list[int]:
    """A cell as JSON gives it, counting from 1."""
    return [cell[0] + 1, cell[1] + 1]


def _pair_facts(route: Route) -> dict[str, Any]:
    return {"letter": route.letter, "ends": [printed(route.start), printed(route.end)]}


class Misaligned(NamedTuple):
    """A pair that shares no row and no column."""

    route: Route

    @property
    def kind(self) -> str:
        return "misaligned"

    @property
    def message(self) -> str:
        letter, start, end = self.route
        ends = f"{place(start)} and {place(end)}"
        return f"the pair {letter} shares no row or column: it is at {ends}"

    def facts(self) -> dict[str, Any]:
        return _pair_facts(self.route)


class Blocked(NamedTuple):
    """Another letter stands on a route."""

    route: Route
    blocker: str
    cell: Cell

    @property
    def kind(self) -> str:
        return "blocked"

    @property
    def message(self) -> str:
        route, blocker, cell = self
        return f"the letter {blocker} at {place(cell)} lies between the pair {route.letter}"

    def facts(self) -> dict[str, Any]:
        return {**_pair_facts(self.route), "blocker": self.blocker, "cell": printed(self.cell)}


class Crossing(NamedTuple):
    """Two routes cross, so one pipe would have to lie both ways."""

    horizontal: Route
    vertical: Route

    @property
    def kind(self) -> str:
        return "crossing"

    @property
    def cell(self) -> Cell:
        return self.horizontal.start[0], self.vertical.start[1]

    @property
    def message(self) -> str:
        letters = f"{self.horizontal.letter} and {self.vertical.letter}"
        return f"the routes of {letters} both need the pipe at {place(self.cell)}"

    def facts(self) -> dict[str, Any]:
        return {"pairs": [_pair_facts(route) for route in self], "cell": printed(self.cell)}


Obstacle = Misaligned | Blocked | Crossing


@dataclass(frozen=True, init=False)
class Result(Drawable):
    """The fewest clicks, or the reason that no clicks will do."""

    case: Board
    answer: int | None
    reason: Obstacle | None = None

    def __init__(self, case: Board, answer: int | None, reason: Obstacle | None = None) -> None:
        self.__dict__.update(case=case, answer=answer, reason=reason)

    def clicks(self) -> Iterator[Cell]:
        """The cells to click, route by route. Routes are forced, so this set is the only one."""
        for route in [] if self.reason else routes(self.case):
            contents = route.contents(self.case)
            wrong = b"|" if route.horizontal else b"-"
            step = -1
            while (step := contents.find(wrong, step + 1)) >= 0:
                yield route.cell(step)
