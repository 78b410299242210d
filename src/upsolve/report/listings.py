"""Users' text on a page: an excerpt to read, or the whole of an input to copy."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from upsolve.core.wording import listing, plural, printable
from upsolve.display import excerpts
from upsolve.judging import Counterexample
from upsolve.running.runs import Said

_MOST_LINES = 60
_MOST_COLUMNS = 400
_EXCERPT_COLUMNS = 80
_PHONE_COLUMNS = 24  # A difference is within these, so that a phone shows it with no scrolling.
_PAPER_COLUMNS = 160  # A longer line has to wrap in print, even in the smallest type.
_OPENING_LINES = 10


class Copyable(NamedTuple):
    """A whole input for a box. ``exact`` tells whether copying ``text`` gives its very bytes."""

    text: str
    exact: bool
    rows: int
    columns: int


def copyable(text: str) -> Copyable:
    r"""A browser changes line endings and drops or replaces some characters when text is copied.

    >>> copyable("\n1\t2 \n").exact, copyable("1\r\n\udcff")[:2]
    (True, ('1\n\\udcff', False))
    """
    shown = re.sub("[^\t\n -~]+", lambda run: printable(run[0]), text.replace("\r\n", "\n"))
    lengths = [len(line) for line in shown.split("\n")]
    rows = sum(1 + length // _PAPER_COLUMNS for length in lengths)
    return Copyable(shown, shown == text, rows, max(lengths))


def strips(text: str) -> tuple[int, list[tuple[int, int, str]]]:
    r"""A board's width on paper, and its strips if it is wider than that, with their columns.

    A text is a board if the line after its heading has no space. For any other, the width is 0.

    >>> strips("1 3\nA|A"), strips("2 2\n0.5 0.5"), strips("-" * 170)[1][1]
    ((3, []), (0, []), (161, 170, '----------'))
    """
    lines = text.split("\n")
    if " " in lines[min(1, len(lines) - 1)]:
        return 0, []
    if (width := max(map(len, lines))) <= _PAPER_COLUMNS:
        return width, []
    cuts = ((left, min(left + _PAPER_COLUMNS, width)) for left in range(0, width, _PAPER_COLUMNS))
    return _PAPER_COLUMNS, [
        (left + 1, right, "\n".join(line[left:right] for line in lines).strip("\n"))
        for left, right in cuts
    ]


def opening(text: str) -> str:
    """The top left corner of a text that is far too long to show."""
    lines = text.split("\n", _OPENING_LINES)
    shown = (excerpts.shortened(line, _EXCERPT_COLUMNS) for line in lines[:_OPENING_LINES])
    return "\n".join(shown) + "\n..." * (len(lines) > _OPENING_LINES)


def outputs(example: Counterexample) -> tuple[excerpts.Excerpt, excerpts.Excerpt]:
    return excerpts.outputs(example, _EXCERPT_COLUMNS, _PHONE_COLUMNS)


class Conversation(NamedTuple):
    text: str  # This is all of it, to save.
    lines: list[Said]
    near_failure: list[Said]


def conversation(transcript: Sequence[Said]) -> Conversation:
    return Conversation(
        "".join(f"{excerpts.SPEAKERS[said.sender]:>10} | {said.text}\n" for said in transcript),
        [Said(said.sender, printable(said.text.expandtabs())) for said in transcript],
        excerpts.conversation(transcript, _MOST_LINES, _MOST_COLUMNS),
    )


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
