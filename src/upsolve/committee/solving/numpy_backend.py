"""The same steps as in ``backend``, done with NumPy for large departments."""

from collections.abc import Sequence

import numpy as np

from upsolve.committee.bulk import Floats, chunks, odds_of
from upsolve.committee.chances import Chances
from upsolve.committee.solving.backend import Backend, Bloc
from upsolve.committee.widefloat import WideFloat

_SAFE_PRODUCT = 1000  # A product of this many fractions of at least 1/2 cannot underflow.


class NumpyBackend(Backend):
    def sorted_odds(self, chances: Chances) -> Floats:
        odds = odds_of(chances.yes, chances.no)
        odds.sort()
        return odds

    def committee(self, odds: Floats, seats: int, split: int) -> Floats:
        return np.concatenate([odds[:split], odds[len(odds) - seats + split :]])

    def running_means(self, odds: Floats) -> Floats:
        means = np.zeros(len(odds) + 1)
        np.cumsum(_chances(odds), out=means[1:])
        return means

    def bloc(self, odds: Floats) -> Bloc:
        return NumpyBloc(odds)


class NumpyBloc(Bloc):
    """A bloc that does not group equal members."""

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

    def weight(self) -> WideFloat:
        fractions, exponents = np.frexp(1 + self._odds)
        products = np.multiply.reduceat(fractions, range(0, len(fractions), _SAFE_PRODUCT))
        return WideFloat.product(products.tolist(), int(exponents.sum(dtype=int)))

    def tilted(self, factor: float) -> Bloc:
        return NumpyBloc(self._odds * factor)

    def opposite(self) -> Bloc:
        return NumpyBloc(1 / self._odds)


def _chances(odds: Floats) -> Floats:
    return 1 - 1 / (1 + odds)


def yes_counts(chances: Chances) -> list[float]:
    """The distribution of the count. A table keeps only its O(sqrt K) entries that are not 0."""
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
