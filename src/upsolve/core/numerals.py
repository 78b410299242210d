"""Numbers from contest files and from callers, with a clear error for what is not one."""

import operator
import re
import reprlib
from typing import SupportsIndex

from upsolve.core.errors import InputError, LimitError
from upsolve.core.wording import quote

DECIMAL = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"

_LONGEST_INTEGER = 4000  # digits; int() itself gives up at 4300
_TOO_LARGE = 10**_LONGEST_INTEGER
# Looking a word up is twice as fast as int(), and this table covers most numbers of a small case.
_small_integer = {str(number): number for number in range(256)}.__getitem__
_SHORT_LINE, _LONG_LINE = 1 << 10, 1 << 18  # characters
_CAUSES = (
    ("[\0\ufffd]", "the file is not UTF-8 text (is it UTF-16?); save it as UTF-8"),
    ("[\u2010-\u2015\u2212]", "it has a typographic dash; type a plain '-'"),
    (";", "separate values with spaces, not semicolons"),
    (",", "separate values with spaces, not commas, and write a decimal comma as a point"),
    ("%", "write a percentage as a fraction of 1, such as 0.25"),
    ("_", "write numbers without underscores"),
)


def unexpected(text: str, expected: str) -> InputError:
    """The error for text that is not what the format asks for, with its likely cause.

    >>> print(unexpected("25%", "a probability"))
    expected a probability, found '25%': write a percentage as a fraction of 1, such as 0.25
    """
    cause = next((f": {cause}" for marks, cause in _CAUSES if re.search(marks, text)), "")
    return InputError(f"expected {expected}, found {quote(text)}{cause}")


def parse_integers(line: str) -> list[int]:
    """The whole numbers on a line.

    >>> parse_integers("3\t 14")
    [3, 14]
    """
    try:
        if len(line) <= _SHORT_LINE:
            return [*map(_small_integer, line.split())]
        if len(line) >= _LONG_LINE:
            return _parse_in_bulk(line)
    except (KeyError, ValueError):
        pass  # The general way, below, takes every number and names a bad word.
    words = line.split()
    # int() would also take underscores and other scripts' digits.
    plain = line.isascii() and "_" not in line
    if plain and (len(line) <= _LONGEST_INTEGER or max(map(len, words)) <= _LONGEST_INTEGER):
        try:
            return list(map(int, words))
        except ValueError:
            pass  # Parsing one word at a time, below, names the bad word.
    return list(map(_parse_integer, words))


def _parse_in_bulk(line: str) -> list[int]:
    """Plain numbers, one space apart. As a JSON list they are read with no string for each."""
    import json

    if line.encode().translate(None, b"0123456789 "):
        raise ValueError
    numbers: list[int] = json.loads(f"[{line.replace(' ', ',')}]")
    if sum(numbers) >= _TOO_LARGE:
        raise ValueError
    return numbers


def _parse_integer(word: str) -> int:
    if not re.fullmatch("[+-]?[0-9]+", word):
        raise unexpected(word, "a whole number")
    if len(word) > _LONGEST_INTEGER:
        raise InputError(f"the number {quote(word)} is too large: it has {len(word)} digits")
    return int(word)


def as_integer(value: SupportsIndex, name: str) -> int:
    """A caller's integer as a plain int, which cannot overflow and is short enough to print."""
    try:
        number = operator.index(value)
    except TypeError:
        # A container may hold a number that is too long to print.
        found = (
            f"a {type(value).__name__}" if isinstance(value, list | tuple) else reprlib.repr(value)
        )
        raise InputError(f"{name} must be a whole number, not {found}") from None
    if abs(number) >= _TOO_LARGE:
        raise LimitError(f"{name} is past the limit of {_LONGEST_INTEGER} digits")
    return number


def as_seconds(value: object) -> float:
    """A caller's time limit as a positive float. One too large for a float becomes infinity.

    >>> as_seconds(2), as_seconds(10**5000)
    (2.0, inf)
    """
    if not isinstance(value, float):
        from numbers import Real  # The command always passes a float, so it skips this import.

        if not isinstance(value, Real):
            raise InputError(f"the time limit must be a number, not {type(value).__name__}")
        try:
            value = float(value)
        except OverflowError:
            value = float("-inf" if value < 0 else "inf")
    if not value > 0:
        raise InputError(f"the time limit must be above 0 seconds, not {value:g}")
    return float(value)
