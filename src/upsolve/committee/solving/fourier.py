"""One term of a count's distribution, from a dozen or two values of its spectrum.

The spectrum of a count X is f(z) = E[z^X]. Averaging f(z) z^-k over the L-th roots of unity gives
the chance that X = k modulo L. Two bounds make that cheap, each with an error of about e^-30:

- Bernstein's inequality puts X within 10 + sqrt(100 + 60 variance) of its mean. With a period L
  past that, only X = k itself counts.
- One vote has |q + p e^it|^2 = 1 - 2pq(1 - cos t), so |f(e^it)| <= exp(-variance (1 - cos t)).
  Only the roots nearest to 1 count, and half of those are conjugates of the others.

That leaves at most about 25 roots, whatever the number of voters.
"""

from collections.abc import Iterable
from math import acos, cos, pi, sin, sqrt, tau

_TAIL = 30  # Terms below e^-_TAIL are dropped.


class Roots:
    """The roots that give P(X = k) for any k within ``offset`` of the mean of X.

    The variance of X must be within ``slack`` of the one given. ``steps`` holds z - 1 for each
    root z, which keeps more digits than z does.
    """

    def __init__(self, variance: float, offset: float, slack: float = 0) -> None:
        reach = _TAIL / 3 + sqrt(_TAIL**2 / 9 + 2 * _TAIL * (variance + slack))
        self._period = int(reach + offset + 1) | 1  # If it is odd, no spectrum is 0 at a root.
        least = variance - slack
        widest = acos(1 - _TAIL / least) if least > _TAIL / 2 else pi
        self._numbers = range(1, int(widest * self._period / tau) + 1)
        halves = [pi * number / self._period for number in self._numbers]
        self.steps = [complex(-2 * sin(half) ** 2, sin(2 * half)) for half in halves]

    def powers(self, exponent: int) -> list[complex]:
        """Each root to a power, with no error that grows with the power."""
        angles = [tau * (n * exponent % self._period) / self._period for n in self._numbers]
        return [complex(cos(angle), sin(angle)) for angle in angles]

    def chance_of_zero(self, spectrum: Iterable[complex]) -> float:
        """P(X = 0), from the spectrum of X at these roots."""
        return (1 + 2 * sum(spectrum).real) / self._period
