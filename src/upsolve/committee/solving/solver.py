"""The fast method: bracket the best split by means, then search the bracket by spectra. O(N log N).

Let Y be the count of the K-1 members that splits M and M+1 share. The best split is the first M
with P(Y = K/2-1) >= P(Y = K/2): see ``tables.best_split``. The mode of Y is its mean rounded up or
down (Darroch, 1964), so the mean settles that test unless it lies between K/2-1 and K/2. In that
bracket one of the two chances is the mode's, so it is large and needs no tilt.
"""

from bisect import bisect_left
from collections.abc import Callable
from math import inf, sqrt
from operator import mul

from upsolve.committee.backend import Kit, Odds, kit_for
from upsolve.committee.model import Department, Result
from upsolve.committee.scaled import Scaled
from upsolve.committee.solving import tables, tilting
from upsolve.committee.solving.fourier import Roots

_FEW_SEATS = 12  # up to here, tables are quicker than spectra
_SAFE_FLOAT = 1e-280  # a table's underflow cannot show in a chance above this
_DRIFT = 0.05  # covers the rounding in running sums of 10^7 chances


def solve(case: Department) -> Result:
    kit, seats = kit_for(len(case.chances)), case.seats
    odds = kit.sorted_odds(case.chances)
    if len(odds) > 2 * seats:
        odds = kit.without(odds, seats, len(odds) - seats)  # no split reaches the middle
    left_out = len(odds) - seats
    if seats <= _FEW_SEATS:
        split, chance = tables.best_split(_voters(odds), seats) if left_out else 0, None
    else:
        split, chance = _search(kit, odds, seats)
    return Result(
        case, split, chance or tie_chance(kit, kit.without(odds, split, split + left_out))
    )


def tie_chance(kit: Kit, committee: Odds) -> Scaled:
    if len(committee) <= _FEW_SEATS:
        chance = tables.tie_chance(_voters(committee))
        if chance > _SAFE_FLOAT:
            return Scaled.of(chance)
    return tilting.tie_chance(kit, committee)


def _voters(odds: Odds) -> list[tables.Voter]:
    return [(x / (1 + x), 1 / (1 + x)) if x < inf else (1.0, 0.0) for x in map(float, odds)]


def _search(kit: Kit, odds: Odds, seats: int) -> tuple[int, Scaled | None]:
    """The best split, and its chance of a tie if the search has found that on its way."""
    left_out, half = len(odds) - seats, seats // 2
    means = kit.running_means(odds)

    def first_split_below(mean: float) -> int:
        def is_below(split: int) -> bool:
            return bool(means[split] + means[-1] - means[split + left_out + 1] < mean)

        return bisect_left(range(seats), True, key=is_below)

    first, last = first_split_below(half + _DRIFT), first_split_below(half - 1 - _DRIFT)
    if first == last or not left_out or odds[first] == odds[last + left_out - 1]:
        return first, None  # the bracket's committees are all alike
    guess = first_split_below(half - 0.5)
    walker = _Walker(kit, odds, seats, guess)
    split = _gallop(walker.far_enough, first, last, min(guess, last - 1))
    return split, walker.tie_chance(split)


class _Walker:
    """The spectrum of one split's count less K/2. A move pays only for the members it swaps."""

    def __init__(self, kit: Kit, odds: Odds, seats: int, split: int) -> None:
        self._kit, self._odds, self._seats, self._split = kit, odds, seats, split
        self._left_out = len(odds) - seats
        committee = kit.bloc(kit.without(odds, split, split + self._left_out))
        _, self._variance = committee.moments()
        # The bracket's means are within 1.1 of K/2, and a variance moves no more than its mean.
        self._roots = Roots(self._variance, offset=2.1, slack=2.5)
        spectrum = committee.spectrum(self._roots.steps)
        self._spectrum = list(map(mul, spectrum, self._roots.powers(-seats // 2)))

    def far_enough(self, split: int) -> bool:
        """Whether P(Y = K/2-1) >= P(Y = K/2). Their difference has the spectrum of Y, times z-1."""
        self._move(split)
        leaver = 1 - 1 / (1 + float(self._odds[split + self._left_out]))
        terms = zip(self._spectrum, self._roots.steps, strict=True)
        return sum([value * step / (step * leaver + 1) for value, step in terms]).real >= 0

    def tie_chance(self, split: int) -> Scaled | None:
        """The chance of a tie, unless rounding may have reached its eleventh digit."""
        self._move(split)
        chance = self._roots.chance_of_zero(self._spectrum)
        noise = 1e-16 * (self._seats + 1000) / (1 + sqrt(self._variance))
        return Scaled.of(chance) if noise < 1e-11 * chance else None

    def _move(self, split: int) -> None:
        if split == self._split:
            return
        start, stop = sorted((self._split, split))
        joining, leaving = (
            self._kit.bloc(self._odds[start + shift : stop + shift]).spectrum(self._roots.steps)
            for shift in ((0, self._left_out) if split == stop else (self._left_out, 0))
        )
        terms = zip(self._spectrum, joining, leaving, strict=True)
        self._spectrum, self._split = [value * new / old for value, new, old in terms], split


def _gallop(holds: Callable[[int], bool], first: int, last: int, guess: int) -> int:
    """The first number that ``holds``, or else ``last``, in O(log distance from guess) tests."""
    stride = 1
    while first <= guess < last:
        if holds(guess):
            last, guess = guess, guess - stride
        else:
            first, guess = guess + 1, guess + stride
        stride *= 2
    return bisect_left(range(last), True, first, key=holds)
