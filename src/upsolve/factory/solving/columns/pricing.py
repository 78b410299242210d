"""Find the groups with the least reduced costs at given prices.

Every amount here is a whole number of units of 1 / scale, so no rounding can hide a group.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from math import floor
from typing import NamedTuple

import numpy as np

from upsolve.factory.model import Shape
from upsolve.factory.solving.columns.knapsack import (
    MAX_ENTRIES,
    Ints,
    Item,
    Knapsack,
    TooMany,
    bundles,
)
from upsolve.factory.solving.plans import Counts, Group, imbalance, sides_of

EXACT_BITS = 52  # A float holds any whole number of this many bits.
FINEST_BITS = 28
NUDGE = 0.001  # so that 2.9999999 rounds down to 3


class Prices(NamedTuple):
    """A group's price is the sum of its members' prices, plus the fee ``per_group``."""

    of_shape: dict[Shape, int]
    per_group: int
    scale: int

    @classmethod
    def near(cls, duals: Mapping[Shape, float], per_group: float, counts: Counts) -> "Prices":
        """Round down, at the finest scale that keeps every sum of prices and costs exact."""
        size = sum(workers * count for (workers, _), count in counts.items())
        largest = size**2 + abs(per_group) + sum(abs(duals[s]) * n for s, n in counts.items())
        bits = min(FINEST_BITS, EXACT_BITS - floor(largest).bit_length())
        if bits < 0:
            raise TooMany
        scale = 1 << bits
        of_shape = {shape: floor(duals[shape] * scale + NUDGE) for shape in counts}
        return cls(of_shape, floor(per_group * scale + NUDGE), scale)

    def total(self, counts: Counts, numbers: range) -> int:
        """The least price of a plan with a number of groups in this range."""
        fees = min(self.per_group * numbers[0], self.per_group * numbers[-1])
        return fees + sum(self.of_shape[shape] * count for shape, count in counts.items())


def reach_of(counts: Counts, fewest: int) -> int:
    """The largest imbalance that a half can have in a plan of ``fewest`` or more minimal groups."""
    sides = sides_of(sorted(counts, key=imbalance, reverse=True))
    reaches = []
    for side, opposite in (sides, sides[::-1]):
        unclaimed = sum(counts[shape] for shape in side) - (fewest - 1)
        members = max(1, min(imbalance(opposite[0]), unclaimed))
        reach = 0
        for shape in side:
            copies = min(counts[shape], members)
            reach += copies * imbalance(shape)
            members -= copies
        reaches.append(reach)
    return min(reaches)


class Pricing:
    """Joins surplus halves and deficit halves with equal imbalances of up to ``reach``.

    It keeps the joins whose reduced cost is at most ``slack``. ``least`` is the lowest reduced cost
    of all, or 0 if none is negative.
    """

    def __init__(
        self,
        counts: Counts,
        prices: Prices,
        reach: int,
        slack: int,
        check_time: Callable[[int], object],
    ) -> None:
        self.slack, self.check_time = slack, check_time
        sides = sides_of(sorted(counts, key=max))
        self.knapsacks = []
        words = reach // 64 + 1  # the memory that one group takes, in 64-bit words
        for side, opposite in (sides, sides[::-1]):
            members = max(map(imbalance, opposite))
            copies = {s: min(counts[s], members, reach // imbalance(s)) for s in side}
            items = [Item(s, n, prices.of_shape[s]) for s, n in copies.items() if n]
            self.knapsacks.append(Knapsack(items, reach, members, prices.scale, slack, check_time))
            words += min(members, sum(copies.values()))
        self.capacity = max(1, MAX_ENTRIES // words)
        surplus, deficit = (knapsack.front for knapsack in self.knapsacks)
        left, right = _equal_pairs(surplus.imbalances, deficit.imbalances)
        check_time(len(left))
        sizes = (surplus.lengths - surplus.imbalances)[left] + deficit.lengths[right]
        price = surplus.values[left] + deficit.values[right] + prices.per_group
        reduced = prices.scale * sizes**2 - price
        near = reduced <= slack
        self.least = int(reduced.min(initial=0))
        self.entries = left[near], right[near]
        self.reduced, self.sizes = reduced[near], sizes[near]

    def improving_groups(self, below: int, most: int) -> list[Group]:
        """Varied new columns: the best join below this reduced cost for ``most`` halves a side."""
        order = (self.reduced / self.sizes**2).argsort(kind="stable")
        order = order[self.reduced[order] < below]
        if not len(order):
            return []
        wanted = np.zeros(len(order), bool)
        for entries in self.entries:
            firsts = np.unique(entries[order], return_index=True)[1]
            wanted[np.sort(firsts)[: min(most, self.capacity)]] = True
        lefts, rights = (
            knapsack.best_halves(entries[order[wanted]])
            for knapsack, entries in zip(self.knapsacks, self.entries, strict=True)
        )
        return [tuple(sorted(left + right)) for left, right in zip(lefts, rights, strict=True)]

    def minimal_groups(self, most: int) -> list[Group]:
        """Every minimal group within the slack, provided that no reduced cost is negative."""
        most = min(most, self.capacity)
        margins = self.slack - self.reduced
        lefts, rights = (self._halves(side, margins, 4 * most) for side in (0, 1))
        groups: list[Group] = []
        for margin, halves, others in zip(margins.tolist(), lefts, rights, strict=True):
            for loss, half, sums in halves:
                if loss > margin:
                    break
                self.check_time(len(others))
                for other_loss, other, other_sums in others:
                    if loss + other_loss > margin:
                        break
                    if (sums & other_sums).bit_count() == 2:  # No proper parts balance.
                        groups.append(tuple(sorted(half + other)))
                if len(groups) > most:
                    raise TooMany
        return groups

    def _halves(self, side: int, margins: Ints, most: int) -> list[list[tuple[int, Group, int]]]:
        """For each join, that side's halves as (loss, half, a bit for each subset's imbalance)."""
        entries, index = np.unique(self.entries[side], return_inverse=True)
        allowances = np.zeros_like(entries)
        np.maximum.at(allowances, index, margins)
        halves = [
            [(loss, half, self._subset_sums(half)) for loss, half in traced]
            for traced in self.knapsacks[side].near_halves(entries, allowances, most)
        ]
        return [halves[i] for i in index.tolist()]

    def _subset_sums(self, half: Group) -> int:
        sums = 1
        for shape, count in Counter(half).items():
            self.check_time(50)
            for copies in bundles(count):
                sums |= sums << copies * imbalance(shape)
        return sums


def _equal_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """All (i, j) with first[i] == second[j] > 0, for two sorted arrays."""
    starts = second.searchsorted(first)
    widths = np.where(first > 0, second.searchsorted(first, side="right") - starts, 0)
    if widths.sum() > MAX_ENTRIES:
        raise TooMany
    left = np.repeat(np.arange(len(first)), widths)
    return left, np.arange(len(left)) + (starts + widths - widths.cumsum())[left]
