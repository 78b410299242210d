"""Red Tape Committee: choose the members whose vote is the likeliest to tie."""

from upsolve.committee.model import Department, Result
from upsolve.committee.solving import PUZZLE
from upsolve.committee.solving.votes import (
    log10_tie_chance,
    tie_chance,
    tie_curve,
    yes_distribution,
)
from upsolve.core.puzzle import DEFAULT_METHOD

__all__ = [
    "Department",
    "Result",
    "log10_tie_chance",
    "read",
    "solve",
    "tie_chance",
    "tie_curve",
    "write",
    "yes_distribution",
]

read = PUZZLE.read
write = PUZZLE.write


def solve(case: Department, method: str = DEFAULT_METHOD) -> Result:
    """A committee with the best chance of a tie, and that chance.

    ``fast`` takes O(N log N) for N <= 10^7. ``search`` takes O(K^2 log K) for K <= 2000 and
    ``scan`` O(K^3) for K <= 400, both after sorting N <= 10^6 members. ``brute`` needs N <= 16.

    >>> result = solve(Department([0.9, 0.5, 0.2, 0.6], seats=2))
    >>> round(result.answer, 12), result.members, result.split
    (0.74, (0, 2), 1)
    >>> round(solve(Department([0.01] * 2000, seats=2000)).log10, 3)
    -1404.053
    """
    return PUZZLE.solve(case, method)
