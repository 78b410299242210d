"""The operators, functions and properties that an expression may use, with their types.

A signature has a letter for each argument, and then one for the result: ``n`` is a number, ``s`` a
string, ``q`` a quoted string, ``t`` a truth, ``l`` the values of a list, and ``x`` a number or a
string, like any other ``x``.
"""

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

MOST_DIGITS = 4000  # A power stops growing here, below the length that Python refuses to print.
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)  # These settle every 64-bit number.
_OPENERS = {")": "(", "]": "[", "}": "{", ">": "<"}


class Function(NamedTuple):
    signature: str  # A "+" repeats the argument before it.
    apply: Callable[..., Any]


@cache
def alphabet(letters: str) -> str:
    """The letters that a rule names, with its ranges written out.

    >>> alphabet("a-d+-*")
    'abcd+-*'
    """

    def spelt(match: re.Match[str]) -> str:
        return "".join(map(chr, range(ord(match[0][0]), ord(match[0][2]) + 1))) or match[0]

    return "".join(dict.fromkeys(re.sub(r"[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]", spelt, letters)))


def span(first: int, last: int) -> slice:
    """The letters from one place to another. Places count from 1, or back from -1 at the end.

    >>> "abcd"[span(2, -1)]
    'bcd'
    """
    return slice(first - (first > 0), last if last >= 0 else last + 1 or None)


def is_prime(n: int) -> bool:
    """The test of Miller and Rabin."""
    if n < 2 or any(n % p == 0 for p in _WITNESSES):
        return n in _WITNESSES
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for witness in _WITNESSES:
        first = pow(witness, (n - 1) >> twos, n)
        squares = accumulate(range(twos - 1), lambda x, _: x * x % n, initial=first)
        if first != 1 and n - 1 not in squares:
            return False
    return True


def _is_balanced(text: str) -> bool:
    waiting = [""]
    for letter in text:
        if letter in _OPENERS.values():
            waiting.append(letter)
        elif letter in _OPENERS and waiting.pop() != _OPENERS[letter]:
            return False
    return waiting == [""]


def _power(base: Any, exponent: Any) -> Any:
    if abs(base) > 1 and abs(exponent) > MOST_DIGITS / math.log10(abs(base)):
        return 10**MOST_DIGITS if exponent > 0 else 0
    return base**exponent if exponent >= 0 else Decimal(base) ** exponent


def _divide(a: Any, b: Any) -> Any:
    return a // b if isinstance(a, int) and isinstance(b, int) else a / b


# These work on single values.
FUNCTIONS = {
    "+": Function("nnn", operator.add),
    "-": Function("nnn", operator.sub),
    "*": Function("nnn", operator.mul),
    "/": Function("nnn", _divide),
    "%": Function("nnn", operator.mod),
    "^": Function("nnn", _power),
    "abs": Function("nn", abs),
    "min": Function("nn+n", min),
    "max": Function("nn+n", max),
    "gcd": Function("nn+n", math.gcd),
    "len": Function("sn", len),
    "count": Function("sqn", str.count),
    "latest": Function("sn", lambda text: ord(max(text.lower())) - ord("a") + 1),
    "part": Function("snns", lambda text, first, last: text[span(first, last)]),
    "cell": Function("lnns", lambda rows, row, column: rows[row - 1][column - 1]),
    "<": Function("xxt", operator.lt),
    "<=": Function("xxt", operator.le),
    "=": Function("xxt", operator.eq),
    "!=": Function("xxt", operator.ne),
    "in": Function("xx+t", lambda value, *options: value in options),
    "among": Function("xlt", lambda value, values: value in values),
    "outside": Function("xlt", lambda value, values: value not in values),
    "and": Function("tt+t", lambda *truths: all(truths)),
    "or": Function("tt+t", lambda *truths: any(truths)),
    "letters": Function("sqt", lambda text, letters: not text.strip(alphabet(letters))),
    "brackets": Function("st", _is_balanced),
    "palindrome": Function("st", lambda text: text == text[::-1]),
    "prime": Function("nt", is_prime),
}

# These work on the list of values in one run of a loop. None stands for no value.
AGGREGATES = {
    "sum": Function("nn", sum),
    "size": Function("xn", len),
    "how_many": Function("tn", lambda truths: truths.count(True)),
    "values": Function("xl", dict.fromkeys),
    "rows": Function("sl", list),
    "least": Function("xx", lambda values: min(values, default=None)),
    "most": Function("xx", lambda values: max(values, default=None)),
    "first": Function("xx", lambda values: values[0] if values else None),
    "last": Function("xx", lambda values: values[-1] if values else None),
}
