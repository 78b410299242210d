"""Questions about any committee, best or not."""

from collections.abc import Iterable

from upsolve.committee.chances import Chances, Values
from upsolve.committee.model import Department
from upsolve.committee.solving import methods, solver
from upsolve.committee.widefloat import WideFloat
from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import as_integer

MAX_CURVE_SEATS = 2000
MAX_DISTRIBUTION_VOTERS = 100_000

_TABLE_VOTERS = 256  # Up to here, one table is quicker than importing NumPy.


def tie_chance(chances: Values) -> float:
    """The chance that these voters tie: 0 for an odd number of them. O(K log K), K <= 10^7.

    Below about 1e-308 a float underflows to 0.0; ``log10_tie_chance`` does not.

    >>> round(tie_chance([0.1, 0.2, 0.5, 1]), 12)
    0.49
    """
    return float(_tie_chance(Chances.of(chances)))


def log10_tie_chance(chances: Values) -> float:
    """The logarithm of ``tie_chance``; minus infinity for 0. O(K log K), K <= 10^7.

    >>> round(log10_tie_chance([0.01] * 2000), 3), log10_tie_chance([0, 0])
    (-1404.053, -inf)
    """
    return _tie_chance(Chances.of(chances)).log10


def _tie_chance(chances: Chances) -> WideFloat:
    return WideFloat(0) if len(chances) % 2 else solver.tie_chance(*solver.rank(chances))


def tie_curve(
    case: Department, splits: Iterable[int] | None = None, *, log10: bool = False
) -> list[float]:
    """The chance of a tie, or its logarithm, at each split. O(N log N), then O(K) a split.

    All of the splits 0, ..., K need K <= 2000. For a larger committee, name those that you want.

    >>> curve = tie_curve(Department([0.5, 0.9, 0.9, 0.9, 1.0], seats=4))
    >>> [round(chance, 4) for chance in curve]
    [0.027, 0.095, 0.095, 0.095, 0.135]
    """
    if splits is None:
        if case.seats > MAX_CURVE_SEATS:
            raise LimitError(
                f"K is {case.seats}, and the limit for a whole curve is {MAX_CURVE_SEATS}; "
                "name the splits that you want"
            )
        splits = range(case.seats + 1)
    wanted = []
    for value in splits:
        if not 0 <= (split := as_integer(value, "a split")) <= case.seats:
            raise InputError(f"a split must be from 0 to K = {case.seats}, not {split}")
        wanted.append(split)
    backend, odds = solver.rank(case.chances, work=case.seats * len(wanted))
    curve = (solver.tie_chance(backend, backend.committee(odds, case.seats, m)) for m in wanted)
    return [chance.log10 if log10 else float(chance) for chance in curve]


def yes_distribution(chances: Values) -> list[float]:
    """The chances of 0, 1, ..., K yes votes, for K <= 100000. About O(K log K).

    Those below about 1e-290 lose digits, and then underflow to 0.0.

    >>> yes_distribution([0.5, 0.5, 1])
    [0.0, 0.25, 0.5, 0.25]
    """
    chances = Chances.of(chances)
    if (count := len(chances)) > (limit := MAX_DISTRIBUTION_VOTERS):
        raise LimitError(f"there are {count} voters, and the limit for a distribution is {limit}")
    if count > _TABLE_VOTERS:
        from upsolve.committee.solving import numpy_backend

        return numpy_backend.yes_counts(chances)
    voters = list(zip(chances.yes, chances.no, strict=True))
    return list(map(float, methods.yes_counts(voters, 0, count)))
