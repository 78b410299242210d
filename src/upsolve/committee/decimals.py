"""One chance, read as the decimal that people wrote.

Floats are sparse near 1: ``1 - 0.999999`` is wrong in its eleventh digit, and a tie may multiply a
million such numbers. So the chance of a no is worked out from the decimal itself.
"""

import re
from functools import cache, lru_cache
from typing import Any

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import DECIMAL, unexpected
from upsolve.core.wording import quote

SMALLEST = 1e-300  # A chance other than 0 or 1 must be at least this far from both.
NEAR_ONE = 0.9  # Below this, subtracting from 1 loses less than a digit.
SHORT_SCALE = 1e15  # A float tells apart all chances of up to 15 decimals.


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
    if _is_zero(word):
        return 0.0, 1.0
    yes = abs(float(word))
    # Away from 1 the float alone gives the chance of a no, so any positive `rest` will do.
    rest = _one_minus(word) if word[0] != "-" and NEAR_ONE <= yes <= 1 else "1"
    if word[0] == "-" or yes > 1 or rest[0] == "-":
        raise InputError(f"a probability must be from 0 to 1, not {quote(word)}")
    no = float(rest)
    if yes < SMALLEST or (no < SMALLEST and not _is_zero(rest)):
        raise LimitError(
            f"the probability {quote(word)} is too close to {round(yes)}: "
            f"it must be exactly {round(yes)}, or at least {SMALLEST} away"
        )
    if no < complement(NEAR_ONE):
        return float(_one_minus(repr(no))), no  # This pair survives `spell` and `parse`.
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


def _is_zero(word: str) -> bool:
    return not word.lower().partition("e")[0].strip("+-.0")


def _one_minus(word: str) -> str:
    from decimal import Decimal

    return str(_context().subtract(1, Decimal(word)))


@cache
def _context() -> Any:
    """Our own decimal context, exact down to SMALLEST, so that the caller's does not matter."""
    import decimal

    return decimal.Context(400, decimal.ROUND_05UP, decimal.MIN_EMIN, decimal.MAX_EMAX, 1, 0)
