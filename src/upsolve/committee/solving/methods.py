"""The brute force, and the two published methods, which fill tables of yes counts.

Their callbacks let ``explain`` watch them work.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from operator import mul
from typing import Any

from upsolve.committee.model import Department, Result
from upsolve.committee.widefloat import WideFloat

Voter = tuple[Any, Any]  # The chances of a yes and of a no, as floats or as Decimals.
# This takes a voter's chance of a yes, the lowest count that is kept, and the chances from it up.
OnRow = Callable[[Any, int, list[Any]], None] | None
# This takes a split, P(Y = K/2-1), P(Y = K/2), and whether the split is at or past the peak.
OnTest = Callable[[int, Any, Any, bool], None] | None


def brute(
    case: Department, on_committee: Callable[[Sequence[Voter], Any], None] | None = None
) -> Result:
    """Every committee, and every vote that ties. O(C(N, K) C(K, K/2) K)."""
    with _voters(case) as voters:
        best = 0
        for chosen in combinations(voters, case.seats):
            best = max(chance := _sum_over_ties(chosen), best)
            if on_committee:
                on_committee(chosen, chance)
        # The answer does not assume that some split is best. Only its witness does.
        ties = [_sum_over_ties(committee(voters, case.seats, m)) for m in range(case.seats + 1)]
        return Result(case, ties.index(max(ties)), WideFloat.of(best))


def _sum_over_ties(committee: Sequence[Voter]) -> Any:
    half = len(committee) // 2
    ayes, noes = (
        list(map(math.prod, combinations(side, half))) for side in zip(*committee, strict=True)
    )
    # In the order of `combinations`, the i-th half is the complement of the i-th from the end.
    return sum(map(mul, ayes, reversed(noes)))


def scan(
    case: Department, on_row: OnRow = None, on_split: Callable[[int, Any], None] | None = None
) -> Result:
    """Fill a table for every split. O(K^3)."""
    with _voters(case) as voters:
        curve = []
        for split in range(case.seats + 1):
            curve.append(tie_chance(committee(voters, case.seats, split), on_row))
            if on_split:
                on_split(split, curve[-1])
        return Result(case, curve.index(max(curve)), WideFloat.of(max(curve)))


def search(case: Department, on_row: OnRow = None, on_test: OnTest = None) -> Result:
    """Bisect on the split, with a table for each step. O(K^2 log K)."""
    with _voters(case) as voters:
        split = best_split(voters, case.seats, on_test)
        chance = tie_chance(committee(voters, case.seats, split), on_row)
        return Result(case, split, WideFloat.of(chance))


def yes_counts(voters: Sequence[Voter], least: int, most: int, on_row: OnRow = None) -> list[Any]:
    """The chances of ``least``, ..., ``most`` yes votes. O(K^2)."""
    table, fewest = [1], 0  # table[i] is the chance of fewest + i yes votes.
    for to_come, (yes, no) in zip(range(len(voters) - 1, -1, -1), voters, strict=True):
        table = [a * no + b * yes for a, b in zip([*table, 0], [0, *table], strict=True)]
        if fewest + len(table) - 1 > most:
            del table[-1]
        if fewest + to_come < least:
            del table[0]
            fewest += 1
        if on_row:
            on_row(yes, fewest, table)
    return table


def tie_chance(committee: Sequence[Voter], on_row: OnRow = None) -> Any:
    half = len(committee) // 2
    return yes_counts(committee, half, half, on_row)[0]


def committee(voters: list[Voter], seats: int, split: int) -> list[Voter]:
    return voters[:split] + voters[len(voters) - seats + split :]


def best_split(voters: list[Voter], seats: int, on_test: OnTest = None) -> int:
    """The first split with P(Y = K/2-1) >= P(Y = K/2), which ``solver`` shows to be the best.

    Unlike a ternary search on the chance of a tie, this test points the right way on a plateau.
    """
    half = seats // 2

    def at_or_past_peak(split: int) -> bool:
        shared = committee(voters, seats - 1, split)
        one_short, enough = yes_counts(shared, half - 1, half)
        if one_short or enough:
            past = bool(one_short >= enough)
        else:  # Both chances are 0, so all of Y lies on the same side of K/2 as its mean.
            past = bool(sum(yes for yes, _ in shared) < half)
        if on_test:
            on_test(split, one_short, enough, past)
        return past

    return bisect_left(range(seats), True, key=at_or_past_peak)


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
