"""The kit in NumPy, for large departments: see ``kit``."""

from collections.abc import Sequence

import numpy as np

from upsolve.committee.bulk import Floats, chunks
from upsolve.committee.chances import Chances
from upsolve.committee.scaled import Scaled

_SAFE_PRODUCT = 1000  # so many fractions of at least 1/2 cannot underflow


def _odds(chances: Chances) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(chances.yes, np.float64) / np.asarray(chances.no, np.float64)


def sorted_odds(chances: Chances) -> Floats:
    odds = _odds(chances)
    odds.sort()
    return odds


def members(chances: Chances, start: int, stop: int) -> list[int]:
    chosen = np.ones(len(chances), bool)
    chosen[np.argsort(_odds(chances), kind="stable")[start:stop]] = False
    positions: list[int] = np.flatnonzero(chosen).tolist()
    return positions


def without(odds: Floats, start: int, stop: int) -> Floats:
    return np.concatenate([odds[:start], odds[stop:]])


def running_means(odds: Floats) -> Floats:
    means = np.zeros(len(odds) + 1)
    np.cumsum(_chances(odds), out=means[1:])
    return means


def bloc(odds: Floats) -> "ArrayBloc":
    return ArrayBloc(odds)


class ArrayBloc:
    def __init__(self, odds: Floats) -> None:
        self._odds = odds

    def moments(self) -> tuple[float, float]:
        mean = variance = 0.0
        for yes in map(_chances, chunks(self._odds)):
            mean += float(yes.sum())
            variance += float((yes * (1 - yes)).sum())
        return mean, variance

    def spectrum(self, steps: Sequence[complex]) -> list[complex]:
        column = np.array(steps, complex)[:, None]
        values = np.ones(len(steps), complex)
        for yes in map(_chances, chunks(self._odds)):
            factors = column * yes.astype(complex)
            factors += 1
            values *= factors.prod(axis=1)
        return list(map(complex, values))

    def weight(self) -> Scaled:
        fractions, exponents = np.frexp(1 + self._odds)
        products = np.multiply.reduceat(fractions, range(0, len(fractions), _SAFE_PRODUCT))
        return Scaled.product(products.tolist()).times(Scaled.of(1, int(exponents.sum(dtype=int))))

    def tilted(self, factor: float) -> "ArrayBloc":
        return ArrayBloc(self._odds * factor)

    def opposite(self) -> "ArrayBloc":
        return ArrayBloc(1 / self._odds)


def _chances(odds: Floats) -> Floats:
    return 1 - 1 / (1 + odds)


def yes_counts(chances: Chances) -> list[float]:
    """The whole distribution of the count. Underflow keeps each table to O(sqrt K) entries."""
    yes, no = chances.yes, chances.no

    def table(start: int, stop: int) -> tuple[int, Floats]:
        if stop - start == 1:
            return 0, np.array([no[start], yes[start]])
        middle = (start + stop) // 2
        (left_zeros, left), (right_zeros, right) = table(start, middle), table(middle, stop)
        both = np.convolve(left, right)
        kept = both.nonzero()[0]
        return left_zeros + right_zeros + int(kept[0]), both[kept[0] : kept[-1] + 1]

    zeros, counts = table(0, len(chances))
    return [0.0] * zeros + list(map(float, counts)) + [0.0] * (len(yes) + 1 - zeros - len(counts))
