"""One chance, read as the decimal that people wrote.

Floats crowd round 0 but not round 1: ``1 - 0.999999`` is wrong in its eleventh digit, and a tie may
multiply a million such numbers. So the chance of a no is worked out from the decimal itself.
"""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import DECIMAL, unexpected
from upsolve.core.wording import quote

if TYPE_CHECKING:
    from decimal import Context

SMALLEST = 1e-300  # the nearest that a chance may come to 0 or 1 without being it
NEAR_ONE = 0.9  # below this, subtracting from 1 loses less than a digit
SHORT_SCALE = 1e15  # a float tells apart all chances of up to 15 decimals


@lru_cache(maxsize=256)
def complement(yes: float) -> float:
    """1 minus the decimal that a float prints as.

    >>> 1 - 0.999999, complement(0.999999)
    (1.0000000000287557e-06, 1e-06)
    """
    if yes > 0.5:
        if (units := round(yes * SHORT_SCALE)) / SHORT_SCALE == yes:
            return (SHORT_SCALE - units) / SHORT_SCALE
        if yes > NEAR_ONE:
            digits = repr(yes).removeprefix("0.")
            scale: int = 10 ** len(digits)
            return (scale - int(digits)) / scale
    return 1 - yes


def parse(word: str) -> tuple[float, float]:
    """The chances of a yes and of a no, each to a float's precision.

    >>> parse("0.99999999999999999999")
    (1.0, 1e-20)
    """
    if not re.fullmatch(DECIMAL, word):
        raise unexpected(word, "a probability")
    yes = abs(float(word))
    if not yes and not word.lower().partition("e")[0].strip("+-.0"):
        return 0.0, 1.0
    if word[0] == "-" or yes > 1:
        raise _out_of_range(word)
    if yes < SMALLEST:
        raise _too_near(word, 0)
    if yes >= NEAR_ONE:
        rest = _one_minus(word)
        if rest[0] == "-":
            raise _out_of_range(word)
        no = float(rest)
        if no < SMALLEST and not _context().create_decimal(rest).is_zero():
            raise _too_near(word, 1)
        if no < complement(NEAR_ONE):
            return float(_one_minus(repr(no))), no  # so that `spell` gives back this very pair
    return yes, complement(yes)


def spell(yes: float, no: float) -> str:
    """The word that ``parse`` reads as this pair, with two decimals where they suffice.

    >>> spell(0.5, 0.5), spell(1.0, 1e-20)
    ('0.50', '0.99999999999999999999')
    """
    if no != complement(yes):
        return _one_minus(repr(no))
    return repr(yes).ljust(4, "0")


def quotient(numerator: int, denominator: int) -> str:
    """A fraction as a word for ``parse``. It is never rounded to 0 or 1."""
    return str(_context().divide(numerator, denominator))


def _one_minus(word: str) -> str:
    from decimal import Decimal

    return str(_context().subtract(1, Decimal(word)))


@cache
def _context() -> "Context":
    """Exact down to SMALLEST, whatever the caller has done to the default context."""
    import decimal

    return decimal.Context(400, decimal.ROUND_05UP, decimal.MIN_EMIN, decimal.MAX_EMAX, 1, 0)


def _out_of_range(word: str) -> InputError:
    return InputError(f"a probability must be from 0 to 1, not {quote(word)}")


def _too_near(word: str, end: int) -> LimitError:
    return LimitError(
        f"the probability {quote(word)} is too close to {end}: "
        f"it must be exactly {end}, or at least {SMALLEST} away"
    )
