"""Freeform Factory: teach the fewest skills so that no machine can ever be left idle."""

from upsolve.core.puzzle import DEFAULT_METHOD, DEFAULT_TIME_LIMIT
from upsolve.factory.model import Factory, Group, NamedGroup, Result, components
from upsolve.factory.solving import PUZZLE
from upsolve.factory.solving.safety import BadDay, bad_day, is_safe

__all__ = [
    "BadDay",
    "Factory",
    "Group",
    "NamedGroup",
    "Result",
    "bad_day",
    "components",
    "is_safe",
    "read",
    "solve",
    "write",
]

read = PUZZLE.read
write = PUZZLE.write


def solve(
    case: Factory, method: str = DEFAULT_METHOD, time_limit: float = DEFAULT_TIME_LIMIT
) -> Result:
    """The fewest lessons that make a factory safe, with a plan that takes so few.

    ``fast``, ``search`` and ``columns`` take any factory. They find its components in near linear
    time, but grouping those is NP-hard: with no proof after ``time_limit`` seconds they raise
    ``upsolve.Unproven``, which holds the best plan and a lower bound. ``subsets`` needs N <= 100
    and at most 100000 subsets of components, as any N <= 25 has. ``brute`` needs N <= 4.

    >>> result = solve(Factory(["110", "000", "010"]))
    >>> result.answer, list(result.lessons())
    (2, [(2, 0), (1, 2)])
    >>> result.groups
    (Group(workers=(0, 2), machines=(0, 1)), Group(workers=(1,), machines=(2,)))
    """
    return PUZZLE.solve(case, method, time_limit)
