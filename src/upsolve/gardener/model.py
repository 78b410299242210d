r"""The rules of The Gardener of Seville.

garden    R rows and C columns of cells; row 0 is the top one and column 0 the leftmost
courtier  one of the 2(R+C) people round the edge, numbered clockwise from above cell (0, 0)
pair      two courtiers who must be joined; each is the other's partner
hedge     "/" or "\", a diagonal of a cell
maze      a hedge for every cell, as a sequence of rows
path      the way from one courtier to another; hedges turn it as mirrors turn light
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import index
from typing import Any, Literal, NamedTuple

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import as_integer
from upsolve.core.puzzle import Drawable
from upsolve.core.wording import brief_repr, series, some
from upsolve.gardener.contours import StreamedMaze

MAX_CELLS = 10**9
MAX_PAIRS = 2 * 10**6  # a garden has R+C pairs

HEDGES = "/\\"

Pair = tuple[int, int]
Cell = tuple[int, int]  # row, column
Maze = Sequence[str]


@dataclass(frozen=True, init=False)
class Garden:
    """A garden and its R+C pairs, kept in the order given. R*C <= 10^9 and R+C <= 2*10^6.

    >>> Garden(rows=1, columns=1, pairs=[(0, 3), (2, 1)]).partners
    (3, 2, 1, 0)
    >>> Garden(1, 1, [(0, 3), (2, 3)])
    Traceback (most recent call last):
    upsolve.core.errors.InputError: courtier 3 appears more than once, and courtier 1 is missing
    """

    rows: int
    columns: int
    pairs: tuple[Pair, ...]
    partners: tuple[int, ...] = field(init=False, repr=False, compare=False)

    __repr__ = brief_repr

    def __init__(self, rows: int, columns: int, pairs: Iterable[Iterable[int]]) -> None:
        rows, columns = as_integer(rows, "R"), as_integer(columns, "C")
        require_shape(rows, columns)
        try:
            plain = tuple([(index(one), index(other)) for one, other in pairs])
        except (TypeError, ValueError):
            raise InputError("each pair must be two whole numbers") from None
        if len(plain) != rows + columns:
            raise InputError(f"there must be R+C = {rows + columns} pairs, not {len(plain)}")
        vars(self).update(rows=rows, columns=columns, pairs=plain, partners=_partners(plain))


def parsed_garden(rows: int, columns: int, pairs: tuple[Pair, ...]) -> Garden:
    """A garden from a valid shape and R+C pairs of plain ints, which need no converting."""
    garden = object.__new__(Garden)
    vars(garden).update(rows=rows, columns=columns, pairs=pairs, partners=_partners(pairs))
    return garden


def require_shape(rows: int, columns: int) -> None:
    if rows < 1 or columns < 1:
        raise InputError(f"R and C must be at least 1, not {rows} and {columns}")
    if rows + columns > MAX_PAIRS:
        raise LimitError(f"R+C is {rows + columns}, past the limit of {MAX_PAIRS}")
    if rows * columns > MAX_CELLS:
        raise LimitError(f"R*C is {rows * columns}, past the limit of {MAX_CELLS}")


def _partners(pairs: Sequence[Pair]) -> tuple[int, ...]:
    partners = [-1] * (2 * len(pairs))
    try:
        for one, other in pairs:
            partners[one] = other
            partners[other] = one
    except IndexError:
        pass
    # There are as many writes as places, so any bad courtier leaves a negative number behind.
    if min(partners) < 0:
        raise numbering_error([courtier for pair in pairs for courtier in pair], first=0)
    return tuple(partners)


def numbering_error(courtiers: Sequence[int], first: int) -> InputError:
    """The error for courtiers that fail to be a permutation of the numbers from ``first`` up."""
    valid = range(first, first + len(courtiers))
    missing = set(valid)
    repeated = []
    for courtier in courtiers:
        if courtier not in valid:
            return InputError(f"courtiers are numbered {first} to {valid[-1]}, not {courtier}")
        if courtier not in missing:
            repeated.append(courtier)
        missing.discard(courtier)
    return InputError(
        f"courtier {repeated[0]} appears more than once, and courtier {min(missing)} is missing"
    )


class Crossing(NamedTuple):
    """Pairs (a, c) and (b, d) with a < b < c < d. Their paths would have to cross."""

    pairs: tuple[Pair, Pair]

    @property
    def kind(self) -> str:
        return "crossing"

    @property
    def message(self) -> str:
        order = series(sorted(courtier + 1 for pair in self.pairs for courtier in pair))
        return (
            f"the paths of pairs {_listed(self.pairs)} would have to cross, "
            f"since courtiers {order} stand in that order round the garden"
        )

    def facts(self) -> dict[str, Any]:
        return {"pairs": _from_one(self.pairs)}


class OverfullLine(NamedTuple):
    """A grid line that separates more ``pairs`` than the ``room`` it has: one path a cell side.

    A vertical ``line`` has that many columns to its left, a horizontal one that many rows above.
    """

    direction: Literal["vertical", "horizontal"]
    line: int
    room: int
    pairs: tuple[Pair, ...]

    @property
    def kind(self) -> str:
        return "overfull-line"

    @property
    def message(self) -> str:
        strips = "columns" if self.direction == "vertical" else "rows"
        return (
            f"the line between {strips} {self.line} and {self.line + 1} has room for {self.room} "
            f"of the {len(self.pairs)} pairs that must cross it: {_listed(self.pairs)}"
        )

    def facts(self) -> dict[str, Any]:
        return {
            "direction": self.direction,
            "between": (self.line, self.line + 1),
            "room": self.room,
            "pairs": _from_one(self.pairs),
        }


Obstacle = Crossing | OverfullLine


def _from_one(pairs: Sequence[Pair]) -> list[Pair]:
    return [(one + 1, other + 1) for one, other in pairs]


def _listed(pairs: Sequence[Pair]) -> str:
    return some((f"{one + 1}-{other + 1}" for one, other in pairs), len(pairs))


@dataclass(frozen=True)
class Result(Drawable):
    """A maze that joins every pair, or the reason that there is none.

    Iterating over ``maze`` gives the rows; the fast method makes them as they are needed, in
    O(R+C) memory. ``answer`` spells them all out, and keeps them.
    """

    case: Garden
    maze: tuple[str, ...] | StreamedMaze | None
    reason: Obstacle | None = None

    __repr__ = brief_repr

    @cached_property
    def answer(self) -> tuple[str, ...] | None:
        return None if self.maze is None else tuple(self.maze)
