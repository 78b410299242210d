"""The fast method, in O(N log N).

The chance of a tie is linear in each member's chance, so some best committee is a split: the M
lowest and the K-M highest. Splits M and M+1 share K-1 members. If Y counts their yes votes, then

    tie(M+1) - tie(M) = (leaver's chance - joiner's chance) * (P(Y = K/2) - P(Y = K/2-1)).

The first factor is never negative, and the second changes sign once as M grows. So the best split
is the first M with P(Y = K/2-1) >= P(Y = K/2), which we call being at or past the peak.

1. The mode of Y is its mean rounded up or down (Darroch, 1964), so the mean settles that test
   unless it lies between K/2-1 and K/2. Prefix sums give the range of splits for which it does.
2. In that range one of the two chances is the mode's, so it is large, and ``fourier`` can compare
   them. A galloping search finds the peak, and updates one spectrum as it moves.
3. If the best split's chance is too small to read from that spectrum, ``tilting`` computes it.
"""

from bisect import bisect_left
from collections.abc import Callable
from math import inf, sqrt
from operator import mul

from upsolve.committee.chances import MANY, Chances
from upsolve.committee.model import Department, Result
from upsolve.committee.solving import methods, tilting
from upsolve.committee.solving.backend import Backend, Odds
from upsolve.committee.solving.fourier import Roots
from upsolve.committee.widefloat import WideFloat

_FEW_SEATS = 12  # Up to here, the published tables are quicker than spectra.
_SAFE_FLOAT = 1e-280  # Underflow in a table cannot change a chance above this.
_DRIFT = 0.05  # A running sum of 10^7 chances has less rounding error than this.


def solve(case: Department) -> Result:
    if case.seats == 2 and len(case.chances) < MANY and (result := _two_seats(case)):
        return result
    (backend, odds), seats = rank(case.chances), case.seats
    if len(odds) > 2 * seats:  # Only the K lowest and the K highest can ever sit.
        odds = backend.committee(odds, 2 * seats, seats)
    split, chance = _best_split(backend, odds, seats)
    if chance is None:
        chance = tie_chance(backend, backend.committee(odds, seats, split))
    return Result(case, split, chance)


def _two_seats(case: Department) -> Result | None:
    """With two seats, Y is the vote of the highest or the lowest member, so no table is needed."""
    odds = sorted(case.chances.odds())
    low, high = as_voter(odds[0]), as_voter(odds[-1])
    if len(odds) == 2:
        split = 0
    elif low[1] < low[0]:  # Everyone leans to yes.
        split, high = 2, as_voter(odds[1])
    elif high[1] >= high[0]:  # Nobody does.
        split, low = 0, as_voter(odds[-2])
    else:
        split = 1
    chance = low[0] * high[1] + low[1] * high[0]
    may_have_underflowed = chance <= _SAFE_FLOAT and low[1] and high[0]
    return None if may_have_underflowed else Result(case, split, WideFloat(chance))


def rank(chances: Chances, work: int = 0) -> tuple[Backend, Odds]:
    """Sort the odds, with NumPy if the members or the votes to ``work`` on repay its import."""
    backend = Backend()
    if max(len(chances), work) >= MANY:
        from upsolve.committee.solving.numpy_backend import NumpyBackend

        backend = NumpyBackend()
    return backend, backend.sorted_odds(chances)


def tie_chance(backend: Backend, committee: Odds) -> WideFloat:
    if len(committee) <= _FEW_SEATS:
        chance = methods.tie_chance(as_voters(committee))
        if chance > _SAFE_FLOAT:
            return WideFloat(chance)
    return tilting.tie_chance(backend, committee)


def as_voters(odds: Odds) -> list[methods.Voter]:
    return [as_voter(float(x)) for x in odds]


def as_voter(odds: float) -> methods.Voter:
    return (odds / (1 + odds), 1 / (1 + odds)) if odds < inf else (1.0, 0.0)


def _best_split(backend: Backend, odds: Odds, seats: int) -> tuple[int, WideFloat | None]:
    """The best split, and its chance of a tie if the search has found that on its way."""
    left_out, half = len(odds) - seats, seats // 2
    if seats <= _FEW_SEATS:
        return methods.best_split(as_voters(odds), seats) if left_out else 0, None
    means = backend.running_means(odds)

    def mean_of_shared(split: int) -> float:
        return float(means[split] + means[-1] - means[split + left_out + 1])

    first, guess, last = (
        bisect_left(range(seats), True, key=lambda split: mean_of_shared(split) < mean)
        for mean in (half + _DRIFT, half - 0.5, half - 1 - _DRIFT)
    )
    if first == last or not left_out or odds[first] == odds[last + left_out - 1]:
        return first, None  # Every split in the range has the same chances.
    spectrum = _MovingSpectrum(backend, odds, seats, guess)
    split = _gallop(spectrum.at_or_past_peak, first, last, min(guess, last - 1))
    return split, spectrum.tie_chance(split)


class _MovingSpectrum:
    """The spectrum of a split's count minus K/2. A move takes time only for the members swapped."""

    def __init__(self, backend: Backend, odds: Odds, seats: int, split: int) -> None:
        self._backend, self._odds, self._seats, self._split = backend, odds, seats, split
        self._left_out = len(odds) - seats
        committee = backend.bloc(backend.committee(odds, seats, split))
        _, self._variance = committee.moments()
        # Each mean in the range is within 1.1 of K/2, and a variance moves no more than its mean.
        self._roots = Roots(self._variance, offset=2.1, slack=2.5)
        spectrum = committee.spectrum(self._roots.steps)
        self._spectrum = list(map(mul, spectrum, self._roots.powers(-seats // 2)))

    def at_or_past_peak(self, split: int) -> bool:
        """Whether P(Y = K/2-1) >= P(Y = K/2).

        Dividing out the leaver gives Y's spectrum, and a factor z - 1 then gives that difference.
        """
        self._move(split)
        leaver = 1 - 1 / (1 + float(self._odds[split + self._left_out]))
        terms = zip(self._spectrum, self._roots.steps, strict=True)
        return sum([value * step / (step * leaver + 1) for value, step in terms]).real >= 0

    def tie_chance(self, split: int) -> WideFloat | None:
        """The chance of a tie, or None if rounding may have reached its eleventh digit."""
        self._move(split)
        chance = self._roots.chance_of_zero(self._spectrum)
        noise = 1e-16 * (self._seats + 1000) / (1 + sqrt(self._variance))
        return WideFloat(chance) if noise < 1e-11 * chance else None

    def _move(self, split: int) -> None:
        if split == self._split:
            return
        start, stop = sorted((self._split, split))
        joining, leaving = (
            self._backend.bloc(self._odds[start + shift : stop + shift]).spectrum(self._roots.steps)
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
