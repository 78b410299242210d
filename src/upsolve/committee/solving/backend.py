"""The steps of the fast method that touch every member, in plain Python."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain, repeat
from math import inf, prod
from operator import mul
from typing import Any

from upsolve.committee.chances import Chances
from upsolve.committee.widefloat import WideFloat

Odds = Any  # Members' odds in increasing order, as a list or as a NumPy array.


class Bloc:
    """Some members, seen as one random number: their count of yes votes.

    Members with equal odds form one group, and ``sizes`` says how many are in each.
    """

    def __init__(self, odds: Odds, sizes: Sequence[int] = ()) -> None:
        self._odds, self._sizes = odds, sizes

    def moments(self) -> tuple[float, float]:
        """The count's mean and variance."""
        chances = _chances(self._odds)
        means = list(map(mul, chances, self._sizes))
        mean = sum(means)
        return mean, max(0.0, mean - sum(map(mul, means, chances)))

    def spectrum(self, steps: Sequence[complex]) -> list[complex]:
        """For each step z - 1, the mean of z ** count: the product of 1 + chance * step."""
        groups = list(zip(_chances(self._odds), self._sizes, strict=True))
        return [prod([(step * p + 1.0) ** size for p, size in groups]) for step in steps]

    def weight(self) -> WideFloat:
        """The product of 1 + odds, which is 1 over the chance that all say no."""
        factors = list(chain.from_iterable(map(repeat, [1.0 + x for x in self._odds], self._sizes)))
        weight = prod(factors)
        return WideFloat(weight) if weight < inf else WideFloat.product(factors)

    def tilted(self, factor: float) -> "Bloc":
        """The same members with their odds multiplied."""
        return Bloc([x * factor for x in self._odds], self._sizes)

    def opposite(self) -> "Bloc":
        """The same members with yes and no swapped. None may have odds of 0."""
        return Bloc([1.0 / x for x in self._odds], self._sizes)


class Backend:
    """Sorts and selects members. ``NumpyBackend`` overrides every method."""

    def sorted_odds(self, chances: Chances) -> Odds:
        return sorted(chances.odds())

    def committee(self, odds: Odds, seats: int, split: int) -> Odds:
        return odds[:split] + odds[len(odds) - seats + split :]

    def running_means(self, odds: Odds) -> Any:
        """The mean count of the first 0, 1, ..., N members."""
        return list(accumulate(_chances(odds), initial=0.0))

    def bloc(self, odds: Odds) -> Bloc:
        groups: Counter[float] = Counter(odds)
        return Bloc(list(groups), list(groups.values()))


def _chances(odds: list[float]) -> list[float]:
    return [1.0 - 1.0 / (1.0 + x) for x in odds]
