"""The table of yes counts, and the search that it allows. Any kind of number will do."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

Voter = tuple[Any, Any]  # the chances of a yes and of a no: floats or Decimals


def yes_counts(voters: Sequence[Voter], least: int, most: int) -> list[Any]:
    """The chances of ``least``, ..., ``most`` yes votes. O(K^2)."""
    table, fewest = [1], 0  # table[i] is the chance of fewest + i
    for left, (yes, no) in zip(range(len(voters) - 1, -1, -1), voters, strict=True):
        table = [a * no + b * yes for a, b in zip([*table, 0], [0, *table], strict=True)]
        if fewest + len(table) - 1 > most:
            del table[-1]
        if fewest + left < least:
            del table[0]
            fewest += 1
    return table


def tie_chance(committee: Sequence[Voter]) -> Any:
    half = len(committee) // 2
    return yes_counts(committee, half, half)[0]


def committee(voters: list[Voter], seats: int, split: int) -> list[Voter]:
    """The committee of one split, from voters in increasing order."""
    return voters[:split] + voters[len(voters) - seats + split :]


def best_split(voters: list[Voter], seats: int) -> int:
    """Bisect on the sign of the curve's slope. O(K^2 log K).

    Splits M and M+1 share K-1 members, whose count is Y. Going to M+1 swaps a high chance for a
    low one, which gains (high - low) (P(Y = K/2) - P(Y = K/2-1)). The second factor changes sign
    once, and still shows the way on a plateau, where the first is 0.
    """
    half = seats // 2

    def far_enough(split: int) -> bool:
        shared = committee(voters, seats - 1, split)
        one_short, enough = yes_counts(shared, half - 1, half)
        if one_short or enough:
            return bool(one_short >= enough)
        return bool(sum(yes for yes, _ in shared) < half)

    return bisect_left(range(seats), True, key=far_enough)
