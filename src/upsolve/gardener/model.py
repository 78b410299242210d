r"""The rules of The Gardener of Seville.

garden    R rows and C columns of cells; row 0 is the top one and column 0 the leftmost
courtier  one of the 2(R+C) people round the edge, numbered clockwise from above cell (0, 0)
pair      two courtiers who must be joined; each is the other's partner
hedge     "/" or "\", a diagonal of a cell
maze      a hedge for every cell, as a sequence of rows
path      the way from one courtier to another; hedges turn it as mirrors turn light
ring      the number of courtiers, 2(R+C)
"""

from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from operator import index
from typing import Any, Literal, NamedTuple

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import as_integer, parse_integers
from upsolve.core.puzzle import Drawable, on_demand
from upsolve.core.tables import table_rows, tidy_rows
from upsolve.core.wording import brief, brief_repr, series, some

MAX_CELLS = 10**9
MAX_PAIRS = 2 * 10**6  # a garden has R+C pairs
_LONG_RING = 10**4

HEDGES = "/\\"

Pair = tuple[int, int]
Cell = tuple[int, int]  # row, column
Maze = Sequence[str]


@dataclass(frozen=True, init=False)
class Garden:
    """A garden and its R+C pairs, kept in the order given. R*C <= 10^9 and R+C <= 2*10^6.

    The pairs may be a list, an array, a DataFrame, or rows from ``csv.reader``.

    >>> Garden(rows=1, columns=1, pairs=[(0, 3), (2, 1)]).partners
    (3, 2, 1, 0)
    >>> Garden(1, 1, [(0, 3), (2, 3)])
    Traceback (most recent call last):
    upsolve.core.errors.InputError: courtier 3 appears more than once, and courtier 1 is missing
    """

    rows: int
    columns: int
    pairs: tuple[Pair, ...] = on_demand(lambda garden: _pairs(garden._courtiers))
    partners: tuple[int, ...] = field(init=False, repr=False, compare=False)

    __repr__ = brief_repr

    def __init__(self, rows: int, columns: int, pairs: Iterable[Iterable[int]]) -> None:
        rows, columns = as_integer(rows, "R"), as_integer(columns, "C")
        require_shape(rows, columns)
        plain = _plain_pairs(pairs, rows + columns)
        if len(plain) != rows + columns:
            raise InputError(f"there must be R+C = {rows + columns} pairs, not {len(plain)}")
        partners = _partners([*chain.from_iterable(plain)], first=0)
        self.__dict__.update(rows=rows, columns=columns, pairs=plain, partners=partners)


def _plain_pairs(table: Any, count: int) -> tuple[Pair, ...]:
    """A caller's pairs as ints. ``count`` are expected, so one more may be a header."""
    rule = "each pair must be two whole numbers"
    if not isinstance(table := table_rows(table), Iterable):
        raise InputError(f"{rule}, and the pairs must be a list, not {type(table).__name__}")
    rows = list(table)
    with suppress(TypeError, ValueError):
        return tuple([(index(one), index(other)) for one, other in rows])
    rows, pairs = list(tidy_rows(rows)), []
    if rows and _is_header(rows[0], one_too_many=len(rows) == count + 1):
        del rows[0]
    for number, row in enumerate(rows, 1):
        try:
            one, other = map(_courtier, () if isinstance(row, str) else row)
        except (TypeError, ValueError):
            raise InputError(f"{rule}, but pair {number} is {brief(row)}") from None
        pairs.append((one, other))
    return tuple(pairs)


def _is_header(row: Any, one_too_many: bool) -> bool:
    if not isinstance(row, list) or not all(isinstance(cell, str) for cell in row):
        return False
    # pandas calls columns 0 and 1 if they have no names.
    return all(cell[:1].isalpha() for cell in row) or (one_too_many and row == ["0", "1"])


def _courtier(cell: Any) -> int:
    (number,) = parse_integers(cell) if isinstance(cell, str) else [index(cell)]
    return number


def parsed_garden(rows: int, columns: int, courtiers: Sequence[int]) -> Garden:
    """The reader's quicker constructor, for a valid shape and 2(R+C) courtiers numbered from 1."""
    garden, partners = object.__new__(Garden), _partners(courtiers, 1)
    garden.__dict__.update(rows=rows, columns=columns, _courtiers=courtiers, partners=partners)
    return garden


def _pairs(courtiers: Sequence[int]) -> tuple[Pair, ...]:
    rest = iter(courtiers)
    return tuple([(one - 1, next(rest) - 1) for one in rest])


def require_shape(rows: int, columns: int) -> None:
    if rows < 1 or columns < 1:
        raise InputError(f"R and C must be at least 1, not {rows} and {columns}")
    if rows + columns > MAX_PAIRS:
        raise LimitError(f"R+C is {rows + columns}, past the limit of {MAX_PAIRS}")
    if rows * columns > MAX_CELLS:
        raise LimitError(f"R*C is {rows * columns}, past the limit of {MAX_CELLS}")


def entrance(rows: int, columns: int, courtier: int) -> tuple[int, int, int, int]:
    """A courtier's first cell and the direction of the step into it: row, column, down, right."""
    if courtier < columns:
        return 0, courtier, 1, 0
    if courtier < columns + rows:
        return courtier - columns, columns - 1, 0, -1
    if courtier < 2 * columns + rows:
        return rows - 1, 2 * columns + rows - 1 - courtier, -1, 0
    return 2 * (columns + rows) - 1 - courtier, 0, 0, 1


def courtier_at(rows: int, columns: int, row: int, column: int) -> int:
    """The courtier who stands at a place just outside the garden."""
    if row < 0:
        return column
    if column == columns:
        return columns + row
    if row == rows:
        return 2 * columns + rows - 1 - column
    return 2 * (columns + rows) - 1 - row


def _partners(courtiers: Sequence[int], first: int) -> tuple[int, ...]:
    """Each courtier's partner, from the pairs' courtiers in a row, numbered from ``first``."""
    size, rest = first + len(courtiers), iter(courtiers)
    # From an array, a long ring's ints are made side by side in memory, and are quicker to visit.
    numbers = [-1] * size if size < _LONG_RING else memoryview(array("i", [-1]) * size)
    try:
        for one in rest:
            other = next(rest)
            numbers[one], numbers[other] = other - first, one - first
    except (IndexError, ValueError):
        raise _numbering_error(courtiers, first) from None
    partners = tuple(numbers[first:] if isinstance(numbers, list) else numbers[first:].tolist())
    # There are as many writes as places, so a bad or repeated courtier leaves a negative one.
    if min(partners) < 0:
        raise _numbering_error(courtiers, first)
    return partners


def _numbering_error(courtiers: Sequence[int], first: int) -> InputError:
    """The error for courtiers that fail to be a permutation of the numbers from ``first`` up."""
    valid = range(first, first + len(courtiers))
    missing = set(valid)
    repeated = []
    for courtier in courtiers:
        if courtier not in valid:
            number = as_integer(courtier, "a courtier")  # This refuses one too long to print.
            return InputError(f"courtiers are numbered {first} to {valid[-1]}, not {number}")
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
            f"the paths of pairs {pair_names(self.pairs)} would have to cross, "
            f"since courtiers {order} stand in that order round the garden"
        )

    def facts(self) -> dict[str, Any]:
        return {"pairs": _from_one(self.pairs)}


class OverfullLine(NamedTuple):
    """A grid line that separates more ``pairs`` than its ``room``, which is its length in cells.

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
            f"of the {len(self.pairs)} pairs that must cross it: {pair_names(self.pairs)}"
        )

    def facts(self) -> dict[str, Any]:
        return {
            "direction": self.direction,
            "between": (self.line, self.line + 1),
            "room": self.room,
            "pairs": _from_one(self.pairs),
        }


Obstacle = Crossing | OverfullLine


def pair_names(pairs: Sequence[Pair]) -> str:
    """The first few pairs as a message lists them, such as "1-4 and 2-3"."""
    return some((f"{one + 1}-{other + 1}" for one, other in pairs), len(pairs), noun="pair")


def _from_one(pairs: Sequence[Pair]) -> list[Pair]:
    return [(one + 1, other + 1) for one, other in pairs]


@dataclass(frozen=True, init=False)
class Result(Drawable):
    """A maze that joins every pair, or the reason that there is none.

    ``maze`` is a sequence of rows, which the fast method makes only as they are needed, in O(R+C)
    memory. ``answer`` is a tuple of all the rows, which takes O(RC) memory.
    """

    case: Garden
    maze: Maze | None
    reason: Obstacle | None = None

    __repr__ = brief_repr

    def __init__(self, case: Garden, maze: Maze | None, reason: Obstacle | None = None) -> None:
        self.__dict__.update(case=case, maze=maze, reason=reason)

    @cached_property
    def answer(self) -> tuple[str, ...] | None:
        return None if self.maze is None else tuple(self.maze)
