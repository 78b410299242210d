"""Pieces of messages: counts, lists, and users' text made safe to show."""

import reprlib
from collections.abc import Iterable
from itertools import islice
from typing import Any

_MOST_COLUMNS = 400


def printable(text: str) -> str:
    r"""Escape whatever a terminal would act on or hide.

    >>> print(printable("red\x1b[31m\n"))
    red\x1b[31m\n
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def quote(text: str, most: int = 40) -> str:
    """A short, printable excerpt in quotes.

    >>> quote("PRPRPRPR", 4)
    "'PRPR...'"
    """
    return f"'{printable(text[:most])}{'...' if len(text) > most else ''}'"


def brief(value: object) -> str:
    """Any value from a caller, short and printable.

    >>> brief("Ada"), brief(float("nan"))
    ("'Ada'", 'nan')
    """
    try:
        return quote(value) if isinstance(value, str) else printable(reprlib.repr(value))
    except ValueError:  # Python refuses to print an integer of over 4300 digits.
        return "a value of thousands of digits"


def plural(count: int, noun: str, nouns: str = "") -> str:
    """A count with its noun.

    >>> plural(1, "lesson"), plural(7, "lesson"), plural(2, "match", "matches")
    ('1 lesson', '7 lessons', '2 matches')
    """
    return f"{count} {noun if count == 1 else nouns or noun + 's'}"


def abridge(number: int) -> str:
    """Any integer, cut to fit in a sentence. Its last digits are kept, to tell close ones apart."""
    if number.bit_length() > 14_000:  # Python refuses to print over 4300 digits.
        return "a number of over 4000 digits"
    digits = str(number)
    return digits if len(digits) <= 24 else f"{digits[:6]}...{digits[-6:]}"


def series(items: Iterable[object], last: str = "and") -> str:
    """Items as a sentence lists them.

    >>> series([1, 2, 3]), series("PR", "or")
    ('1, 2 and 3', 'P or R')
    """
    *rest, final = map(str, items)
    return f"{', '.join(rest)} {last} {final}" if rest else final


def some(items: Iterable[object], count: int, most: int = 8, *, noun: str = "") -> str:
    """The first few of ``count`` items, as a sentence lists them. The noun is for the rest.

    >>> some(range(100), 100, most=3, noun="pair"), some(range(3), 3, most=3)
    ('0, 1, 2 and 97 more pairs', '0, 1 and 2')
    """
    rest = plural(count - most, f"more {noun}") if noun else f"{count - most} more"
    return series([*islice(items, most), *[rest] * (count > most)])


def listing(text: str, most_lines: int) -> list[str]:
    r"""The first lines of a text, cut to a readable width, with control characters escaped.

    >>> listing("a\r\nb\nc", 2)
    ['a', 'b', '... and 1 more line']
    """
    lines = text.replace("\r\n", "\n").split("\n")
    shown = [
        printable(line[:_MOST_COLUMNS].expandtabs()) + ("..." if len(line) > _MOST_COLUMNS else "")
        for line in lines[:most_lines]
    ]
    if len(lines) > most_lines:
        shown.append(f"... and {plural(len(lines) - most_lines, 'more line')}")
    return shown


def brief_repr(record: Any) -> str:
    """A dataclass's repr with its long fields cut, since a case may have millions of parts."""
    brief = reprlib.Repr()
    brief.maxtuple = brief.maxlist = 20
    brief.maxstring = brief.maxother = 600
    fields = record.__dataclass_fields__.values()
    shown = (f"{f.name}={brief.repr(getattr(record, f.name))}" for f in fields if f.repr)
    return f"{type(record).__name__}({', '.join(shown)})"
