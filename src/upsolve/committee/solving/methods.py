"""The brute force and the two published methods."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from operator import mul
from typing import Any

from upsolve.committee.model import Department, Result
from upsolve.committee.scaled import Scaled
from upsolve.committee.solving import tables
from upsolve.committee.solving.tables import Voter


def brute(case: Department) -> Result:
    """Every committee, and every vote that ties. O(C(N, K) C(K, K/2) K)."""
    with _voters(case) as voters:
        best = max(map(_sum_over_ties, combinations(voters, case.seats)))
        # The answer owes nothing to the theorem. Only its witness is sought among the splits.
        split = max(
            range(case.seats + 1),
            key=lambda split: _sum_over_ties(tuple(tables.committee(voters, case.seats, split))),
        )
        return Result(case, split, _scaled(best))


def _sum_over_ties(committee: tuple[Voter, ...]) -> Any:
    half = len(committee) // 2
    ayes, noes = (
        list(map(math.prod, combinations(side, half))) for side in zip(*committee, strict=True)
    )
    return sum(map(mul, ayes, reversed(noes)))  # the i-th half leaves out the i-th from the end


def scan(case: Department) -> Result:
    """Fill a table for every split. O(K^3)."""
    with _voters(case) as voters:
        curve = [
            tables.tie_chance(tables.committee(voters, case.seats, split))
            for split in range(case.seats + 1)
        ]
        return Result(case, curve.index(max(curve)), _scaled(max(curve)))


def search(case: Department) -> Result:
    """Bisect on the split, with a table for each step. O(K^2 log K)."""
    with _voters(case) as voters:
        split = tables.best_split(voters, case.seats)
        chance = tables.tie_chance(tables.committee(voters, case.seats, split))
        return Result(case, split, _scaled(chance))


@contextmanager
def _voters(case: Department) -> Iterator[list[Voter]]:
    """The members in increasing order: as floats, or as Decimals if a vote might underflow."""
    pairs = zip(case.chances.yes, case.chances.no, strict=True)
    voters = sorted(pairs, key=lambda voter: (voter[0], -voter[1]))
    rarest = sorted(filter(None, map(min, voters)))[: case.seats]
    if math.prod(rarest) > 1e-290:
        yield voters
        return
    import decimal

    with decimal.localcontext(decimal.Context(19, decimal.ROUND_HALF_EVEN, -(10**8))) as context:
        convert = context.create_decimal_from_float
        yield [(convert(yes), convert(no)) for yes, no in voters]


def _scaled(chance: Any) -> Scaled:
    numerator, denominator = chance.as_integer_ratio()
    shift = denominator.bit_length() - numerator.bit_length()
    return Scaled.of((numerator << max(shift, 0)) / denominator, -max(shift, 0))
