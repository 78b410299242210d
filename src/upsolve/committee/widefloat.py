"""A float with no limit on its exponent, since the chance of a tie can be as low as 1e-1000000000.

``decimal`` has the range, but importing it would add 2 ms to every start of ``solve``, and a
Decimal refuses arithmetic with floats.
"""

import math
import operator
import sys
from collections.abc import Callable, Iterable
from typing import Any

_DIGITS = 12
_EXPONENT_OF_ZERO = -(2**62)
_HASH_BITS = sys.hash_info.modulus.bit_length()  # Python hashes 2 ** _HASH_BITS as it does 1.
_SCALE = 10**30
_LOG10_OF_2 = 301029995663981195213738894724  # This is times _SCALE; a float has too few digits.

_Operator = Callable[[Any, Any], Any]


def _arithmetic(apply: _Operator) -> tuple[_Operator, _Operator]:
    """An operator and its reflection, with any real number as the other operand."""
    return (
        lambda self, other: apply(self, WideFloat.of(other)) if _is_real(other) else NotImplemented,
        lambda self, other: apply(WideFloat.of(other), self) if _is_real(other) else NotImplemented,
    )


def _comparison(test: _Operator) -> _Operator:
    def compare(self: "WideFloat", other: Any) -> Any:
        if not _is_real(other) or (self._fits_float and WideFloat.of(other)._fits_float):
            return test(float(self), float(other) if isinstance(other, float) else other)
        if (gap := (self - other).fraction) or isinstance(other, float):
            return test(gap, 0)
        (top, bottom), (other_top, other_bottom) = self.as_integer_ratio(), other.as_integer_ratio()
        return test(top * other_bottom, other_top * bottom)

    return compare


def _is_real(value: object) -> bool:
    return hasattr(value, "as_integer_ratio") or hasattr(value, "denominator")


class WideFloat(float):
    """``fraction * 2 ** exponent``. Code that asks for a plain float gets the nearest one.

    >>> rare = WideFloat(1, -5000)
    >>> rare > 0, float(rare), 2 * rare, f"{rare:.2e}"
    (True, 0.0, 1.41596225221e-1505, '7.08e-1506')
    """

    fraction: float  # As from math.frexp, it is 0 or has a size from 1/2 up to 1.
    exponent: int

    real = property(lambda self: self)  # A Fraction compares itself with this.
    __array_priority__ = -1  # This makes NumPy's scalars, but not its arrays, use our operators.

    def __new__(cls, value: float, exponent: int = 0) -> "WideFloat":
        fraction, more = math.frexp(value)
        exponent = exponent + more if fraction else _EXPONENT_OF_ZERO
        nearest = math.ldexp(fraction, exponent) if exponent <= 1024 else fraction * math.inf
        self = float.__new__(cls, nearest)
        self.fraction, self.exponent = fraction, exponent
        return self

    @staticmethod
    def of(number: Any) -> "WideFloat":
        """The nearest WideFloat to a real number of any type and size."""
        if isinstance(number, WideFloat):
            return number
        if hasattr(number, "dtype") or number != number or number in (math.inf, -math.inf):
            return WideFloat(float(number))
        top, bottom = number.as_integer_ratio()
        shift = top.bit_length() - bottom.bit_length()
        return WideFloat((top << max(-shift, 0)) / (bottom << max(shift, 0)), shift)

    @staticmethod
    def product(factors: Iterable[float], exponent: int = 0) -> "WideFloat":
        fraction = 1.0
        for factor in factors:
            fraction, more = math.frexp(fraction * factor)
            exponent += more
        return WideFloat(fraction, exponent)

    def times(self, other: "WideFloat") -> "WideFloat":
        return WideFloat(self.fraction * other.fraction, self.exponent + other.exponent)

    def over(self, other: "WideFloat") -> "WideFloat":
        return WideFloat(self.fraction / other.fraction, self.exponent - other.exponent)

    def _plus(self, other: "WideFloat") -> "WideFloat":
        top = max(self.exponent, other.exponent)
        return WideFloat(sum(math.ldexp(x.fraction, x.exponent - top) for x in (self, other)), top)

    __mul__, __rmul__ = _arithmetic(times)
    __truediv__, __rtruediv__ = _arithmetic(over)
    __add__, __radd__ = _arithmetic(_plus)
    __sub__, __rsub__ = _arithmetic(lambda a, b: a._plus(-b))
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __pow__(self, power: Any, modulus: None = None) -> Any:
        if not _is_real(power) or self.fraction <= 0 or not math.isfinite(power):
            return float(self) ** power
        if self._fits_float and abs(self.log10 * float(power)) < 300:
            return WideFloat(float(self) ** float(power))
        whole, rest = divmod(float(power) * self.exponent, 1)
        more, rest = divmod(rest + float(power) * math.log2(self.fraction), 1)
        return WideFloat(2**rest, int(whole + more))

    def __neg__(self) -> "WideFloat":
        return WideFloat(-self.fraction, self.exponent)

    def __abs__(self) -> "WideFloat":
        return WideFloat(abs(self.fraction), self.exponent)

    def __bool__(self) -> bool:
        return bool(self.fraction)

    def __hash__(self) -> int:
        return hash(math.ldexp(self.fraction, self.exponent % _HASH_BITS))

    def as_integer_ratio(self) -> tuple[int, int]:
        (top, bottom), shift = self.fraction.as_integer_ratio(), self.exponent if self else 0
        top, bottom = top << max(shift, 0), bottom << max(-shift, 0)
        return top // math.gcd(top, bottom), bottom // math.gcd(top, bottom)

    @property
    def log10(self) -> float:
        if self._fits_float:
            return math.log10(self) if self else -math.inf
        return math.log10(self.fraction) + self.exponent * _LOG10_OF_2 / _SCALE

    @property
    def _fits_float(self) -> bool:
        return -1021 <= self.exponent <= 1024 or not 0 < abs(self.fraction) < 1

    def __str__(self) -> str:
        if self._fits_float:
            return f"{float(self):.{_DIGITS}}"
        power, rest = divmod(self.exponent * _LOG10_OF_2, _SCALE)
        digits, more = f"{self.fraction * 10 ** (rest / _SCALE):.{_DIGITS - 1}e}".split("e")
        return f"{digits.rstrip('0').rstrip('.')}e{power + int(more)}"

    def __repr__(self) -> str:
        return repr(float(self)) if self._fits_float else str(self)

    def __format__(self, spec: str) -> str:
        if not spec:
            return str(self)
        if self._fits_float or (spec[-1] in "fF%" and self.exponent < 0):
            return format(float(self), spec)
        from decimal import Decimal

        return format(Decimal(str(self)), spec)
