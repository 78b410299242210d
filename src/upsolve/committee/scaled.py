"""Numbers with a float's digits and no limit on the exponent, since a tie can be that unlikely."""

import math
from collections.abc import Iterable
from typing import NamedTuple

_DIGITS = 12
_LOWEST_NORMAL_EXPONENT = -1021
_EXPONENT_OF_ZERO = -(2**62)
_ONE = 10**30
_LOG10_OF_2 = 301029995663981195213738894724  # times _ONE: exponents have ten digits of their own


class Scaled(NamedTuple):
    """``fraction * 2 ** exponent``, never negative, with the fraction as ``math.frexp`` gives it.

    >>> print(Scaled.of(0.49), Scaled.of(1, -5000), Scaled.of(0))
    0.49 7.07981126105e-1506 0.0
    """

    exponent: int  # first, so that tuples compare as the numbers do
    fraction: float

    @staticmethod
    def of(value: float, exponent: int = 0) -> "Scaled":
        fraction, more = math.frexp(value)
        return Scaled(exponent + more if fraction else _EXPONENT_OF_ZERO, fraction)

    @staticmethod
    def product(factors: Iterable[float]) -> "Scaled":
        fraction, exponent = 0.5, 1
        for factor in factors:
            fraction, more = math.frexp(fraction * factor)
            exponent += more
        return Scaled.of(fraction, exponent)

    def times(self, other: "Scaled") -> "Scaled":
        return Scaled.of(self.fraction * other.fraction, self.exponent + other.exponent)

    def over(self, other: "Scaled") -> "Scaled":
        return Scaled.of(self.fraction / other.fraction, self.exponent - other.exponent)

    @property
    def log10(self) -> float:
        if self._is_float:
            return math.log10(self) if self.fraction else -math.inf
        return math.log10(self.fraction) + self.exponent * _LOG10_OF_2 / _ONE

    @property
    def _is_float(self) -> bool:
        return self.exponent >= _LOWEST_NORMAL_EXPONENT or not self.fraction

    def __float__(self) -> float:
        return math.ldexp(self.fraction, self.exponent)

    def __str__(self) -> str:
        if self._is_float:
            return f"{float(self):.{_DIGITS}}"
        power, rest = divmod(self.exponent * _LOG10_OF_2, _ONE)
        digits, more = f"{self.fraction * 10 ** (rest / _ONE):.{_DIGITS - 1}e}".split("e")
        return f"{digits.rstrip('0').rstrip('.')}e{power + int(more)}"
