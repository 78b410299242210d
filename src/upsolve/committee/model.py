"""The rules of Red Tape Committee.

member     one of the N people in a department; each votes yes or no, independently
chance     a probability; a member's chance is that of voting yes
odds       a member's chance of a yes over that of a no: from 0 to infinity
committee  K members, one for each seat; K is even
tie        a vote in which exactly half of the committee says yes
split      M, which names the committee of the M lowest chances and the K-M highest
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from upsolve.committee.chances import Chances, Values, check_count
from upsolve.committee.widefloat import WideFloat
from upsolve.core.errors import InputError
from upsolve.core.numerals import as_integer
from upsolve.core.puzzle import Drawable


@dataclass(frozen=True, init=False)
class Department:
    """Up to 10^7 members' chances of voting yes, and an even number of seats to fill. O(N).

    The chances are any iterable, NumPy array, pandas Series or one-column DataFrame. A float
    stands for the decimal that it prints as; a string, Decimal or Fraction can come closer to 1
    than a float does. A chance is 0, 1, or at least 1e-300 from both.

    Members keep their ``names`` from a pandas index, a mapping, a two-column DataFrame, a list of
    (name, chance) pairs, or rows from ``csv.reader``, with or without a header.

    >>> Department([0.1, 0.2, 0.5, 1], seats=2)
    Department(chances=[0.1, 0.2, 0.5, 1.0], seats=2)
    >>> Department([0.1, 0.2, 0.5, 1], seats=3)
    Traceback (most recent call last):
    upsolve.core.errors.InputError: K must be even, not 3
    """

    chances: Chances
    seats: int

    def __init__(self, chances: Values, seats: int) -> None:
        object.__setattr__(self, "chances", Chances.of(chances))
        object.__setattr__(self, "seats", as_integer(seats, "seats"))
        check_sizes(len(self.chances), self.seats)

    @cached_property
    def names(self) -> tuple[Any, ...] | None:
        """Each member's name, or None if the chances came without names."""
        from upsolve.committee.tables import require_distinct

        if self.chances.names is None:
            return None
        # A pandas index may repeat a label, and that matters only to whoever asks for names.
        require_distinct(self.chances.names)
        return tuple(self.chances.names)


def parsed_department(chances: Chances, seats: int) -> Department:
    """The reader's quicker constructor, for sizes that it has checked."""
    department = object.__new__(Department)
    department.__dict__.update(chances=chances, seats=seats)
    return department


def check_sizes(members: int, seats: int) -> None:
    check_count(members)
    if members < 2:
        raise InputError(f"N must be at least 2, not {members}")
    if not 2 <= seats <= members:
        raise InputError(f"K must be from 2 to N = {members}, not {seats}")
    if seats % 2:
        raise InputError(f"K must be even, not {seats}")


@dataclass(frozen=True, init=False)
class Result(Drawable):
    """A best committee, named by its ``split``, and its chance of a tie.

    ``answer`` is a float, so it underflows to 0.0 below about 1e-308. ``chance`` is the same number
    with no such limit: it is 0 only when no tie is possible.
    """

    case: Department
    split: int
    chance: WideFloat

    def __init__(self, case: Department, split: int, chance: WideFloat) -> None:
        self.__dict__.update(case=case, split=split, chance=chance)

    @property
    def answer(self) -> float:
        return float(self.chance)

    @property
    def log10(self) -> float:
        """The logarithm of the answer; minus infinity for 0."""
        return self.chance.log10

    @property
    def reason(self) -> None:
        """Every case has an answer, even if that is 0."""
        return None

    @cached_property
    def members(self) -> tuple[int, ...]:
        """The committee, as increasing positions in ``case.chances``. O(N log N), once."""
        left_out = len(self.case.chances) - self.case.seats
        return tuple(self.case.chances.outside_ranks(self.split, self.split + left_out))

    @property
    def names(self) -> tuple[Any, ...] | None:
        """The names of ``members``, or None if the chances came without names."""
        names = self.case.names
        return None if names is None else tuple(names[member] for member in self.members)
