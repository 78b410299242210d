"""Users' text on a page: an excerpt to read, or the whole of an input to copy."""

import re
from base64 import b64encode
from typing import NamedTuple

from upsolve.core.wording import listing, plural, printable

_MOST_LINES = 60
_MOST_COLUMNS = 400
_MOST_OPEN = 100_000  # A longer input is slow to lay out and too long to print, so it is folded.


class Copyable(NamedTuple):
    """A whole input. ``link`` always has its exact bytes, and ``text`` has them if ``exact``."""

    text: str
    exact: bool
    folded: bool
    size: int  # in bytes
    link: str


def copyable(text: str) -> Copyable:
    r"""A browser changes line endings and drops or replaces some characters when text is copied.

    >>> copyable("\n1\t2 \n").exact, copyable("1\r\n\udcff")[:2]
    (True, ('1\n\\udcff', False))
    """
    data = as_bytes(text)
    shown = re.sub("[^\t\n -~]+", lambda run: printable(run[0]), text.replace("\r\n", "\n"))
    link = "data:application/octet-stream;base64," + b64encode(data).decode()
    return Copyable(shown, shown == text, len(shown) > _MOST_OPEN, len(data), link)


def as_bytes(text: str) -> bytes:
    """The bytes that a test or a program had, where those that were not UTF-8 became surrogates."""
    return re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", text).encode(errors="surrogateescape")


def beginning(text: str) -> str:
    """The first lines, with a note on the rest."""
    return "\n".join(listing(text.rstrip("\r\n"), _MOST_LINES))


def ending(text: str) -> str:
    """The last lines, where a traceback is. A long line keeps both of its ends."""
    lines, half = text.rstrip().replace("\r\n", "\n").split("\n"), _MOST_COLUMNS // 2
    earlier = len(lines) - _MOST_LINES
    note = [f"... after {plural(earlier, 'earlier line')}"] if earlier > 0 else []
    kept = (
        line if len(line) <= _MOST_COLUMNS else f"{line[:half]} ... {line[-half:]}"
        for line in lines[-_MOST_LINES:]
    )
    return "\n".join(note + [printable(line.expandtabs()) for line in kept])
