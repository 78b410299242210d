"""The kit in plain Python: see ``kit``. Equal members are handled together."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain, repeat
from math import inf, prod
from operator import mul

from upsolve.committee.chances import Chances
from upsolve.committee.scaled import Scaled


def _odds(chances: Chances) -> list[float]:
    return [yes / no if no else inf for yes, no in zip(chances.yes, chances.no, strict=True)]


def sorted_odds(chances: Chances) -> list[float]:
    return sorted(_odds(chances))


def members(chances: Chances, start: int, stop: int) -> list[int]:
    ranking = sorted(range(len(chances)), key=_odds(chances).__getitem__)
    return sorted(ranking[:start] + ranking[stop:])


def without(odds: list[float], start: int, stop: int) -> list[float]:
    return odds[:start] + odds[stop:]


def running_means(odds: list[float]) -> list[float]:
    return list(accumulate([1.0 - 1.0 / (1.0 + x) for x in odds], initial=0.0))


def bloc(odds: list[float]) -> "ListBloc":
    groups = Counter(odds)
    return ListBloc(list(groups), list(groups.values()))


class ListBloc:
    def __init__(self, odds: list[float], sizes: list[int]) -> None:
        self._odds, self._sizes = odds, sizes

    @cached_property
    def _chances(self) -> list[float]:
        return [1.0 - 1.0 / (1.0 + x) for x in self._odds]

    def moments(self) -> tuple[float, float]:
        means = list(map(mul, self._chances, self._sizes))
        mean = sum(means)
        return mean, max(0.0, mean - sum(map(mul, means, self._chances)))

    def spectrum(self, steps: Sequence[complex]) -> list[complex]:
        groups = list(zip(self._chances, self._sizes, strict=True))
        return [prod([(step * p + 1.0) ** size for p, size in groups]) for step in steps]

    def weight(self) -> Scaled:
        factors = list(chain.from_iterable(map(repeat, [1.0 + x for x in self._odds], self._sizes)))
        weight = prod(factors)
        return Scaled.of(weight) if weight < inf else Scaled.product(factors)

    def tilted(self, factor: float) -> "ListBloc":
        return ListBloc([x * factor for x in self._odds], self._sizes)

    def opposite(self) -> "ListBloc":
        return ListBloc([1.0 / x for x in self._odds], self._sizes)
