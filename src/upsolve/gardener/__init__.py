"""The Gardener of Seville: plant diagonal hedges so that paths join given pairs of courtiers."""

from upsolve.core.puzzle import DEFAULT_METHOD
from upsolve.gardener.model import Crossing, Garden, OverfullLine, Result
from upsolve.gardener.solving import PUZZLE
from upsolve.gardener.tracing import path, trace

__all__ = [
    "Crossing",
    "Garden",
    "OverfullLine",
    "Result",
    "path",
    "read",
    "solve",
    "trace",
    "write",
]

read = PUZZLE.read
write = PUZZLE.write


def solve(case: Garden, method: str = DEFAULT_METHOD) -> Result:
    """A maze that joins every pair, or the reason that there is none.

    ``fast`` takes O(R+C) steps and memory, and makes the rows only when they are read.
    ``walk`` takes O(RC) for R*C <= 4*10^6, and ``brute`` needs R*C <= 16.

    >>> solve(Garden(rows=1, columns=2, pairs=[(0, 5), (1, 4), (2, 3)])).answer
    ('//',)
    >>> solve(Garden(1, 1, [(0, 2), (1, 3)])).reason
    Crossing(pairs=((0, 2), (1, 3)))
    """
    return PUZZLE.solve(case, method)
