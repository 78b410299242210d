"""The part of an output, or of a conversation, that shows the failure."""

import io
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from upsolve.core.wording import plural, printable
from upsolve.diagnosis.differences import Difference, Place
from upsolve.judging import Counterexample
from upsolve.running.runs import Said, Sender

_MOST_LINES = 30  # A text of this many lines is shown whole.
_NEAR_LINES = 5  # Otherwise, this many are shown on each side of the difference.
_FEW_LINES = 3  # So few lines need no numbers.
_OPENING_LINES = 2  # A conversation starts with the sizes, which explain the rest.
_CUT = "[...]"  # Bare dots could pass for the cells of a grid.

SPEAKERS = {
    Sender.PROGRAM: "program",
    Sender.INTERACTOR: "interactor",
    Sender.DEBUG: "debug",
    Sender.JUDGE: "",
}


class Row(NamedTuple):
    """A printable line. Its marked word is ``alike + unlike``, which is empty on most lines."""

    number: int
    before: str
    alike: str = ""  # The other output's word starts in the same way.
    unlike: str = ""
    after: str = ""


class Excerpt(NamedTuple):
    rows: list[Row]
    lines: int  # The whole text has this many.
    is_whole: bool

    @property
    def is_numbered(self) -> bool:
        return self.lines > _FEW_LINES

    @property
    def columns(self) -> int:
        return max((len("".join(row[1:])) for row in self.rows), default=0)

    @property
    def note(self) -> str:
        """Which lines these are, if some are left out."""
        if len(self.rows) == self.lines:
            return ""
        return f"lines {self.rows[0].number} to {self.rows[-1].number} of {self.lines}"


def outputs(example: Counterexample, width: int, reach: int) -> tuple[Excerpt, Excerpt]:
    """The program's output and the right one, centred on their difference.

    Lines are cut to ``width`` characters, and the difference is among the first ``reach``.
    """
    difference = example.difference
    yours, right = (difference.output, difference.expected) if difference else (None, None)
    return (
        _excerpt(example.output, difference, yours, width, reach),
        _excerpt(example.expected, difference, right, width, reach),
    )


def _excerpt(
    text: str, difference: Difference | None, place: Place | None, width: int, reach: int
) -> Excerpt:
    text = text.removesuffix("\n")
    count = text.count("\n") + 1
    first, last, shift = 1, _MOST_LINES, 0
    if difference and place:
        count = max(count, place.line)
        if count > _MOST_LINES:
            first, last = max(1, place.line - _NEAR_LINES), place.line + _NEAR_LINES
        # Every long line loses the same columns, so that a grid's rows stay lined up.
        column = place.column + difference.alike
        shift = column - reach // 2 if column > reach else 0
    rows, is_cut = [], False
    for number, line in enumerate(islice(io.StringIO(text + "\n\n"), first - 1, last), first):
        if number > count:
            break
        line = line.removesuffix("\n").removesuffix("\r")
        start = shift if len(line) > shift else 0
        is_cut = is_cut or start > 0 or len(line) > start + width
        if difference and place and difference.is_wrong and number == place.line:
            word = place.column - 1
            marks = word, word + difference.alike, word + place.length
            rows.append(_marked(number, line, start, start + width, marks))
        else:
            rows.append(Row(number, shortened(line, width, start)))
    if not text.strip() and not (difference and difference.is_wrong and text):
        return Excerpt([], 0, is_whole=True)
    return Excerpt(rows, count, is_whole=not is_cut and len(rows) == count)


def shortened(line: str, width: int, start: int = 0) -> str:
    """A printable part of a line, with dots where it is cut."""
    return _pieces(line.removesuffix("\r"), start, start + width, ())[0]


def _marked(number: int, line: str, start: int, end: int, marks: Sequence[int]) -> Row:
    before, alike, unlike, after = _pieces(line, start, end, marks)
    if not unlike:  # A blank stands where a word, or the rest of one, is missing.
        before += " " * bool(before and not alike)
        unlike = " "
    return Row(number, before, alike, unlike, after)


def _pieces(line: str, start: int, end: int, marks: Sequence[int]) -> list[str]:
    """What is shown of a line, split at the marks. Tabs are expanded across the splits."""
    pieces, shown = [], ""
    for mark in (*marks, end):
        longer = printable(line[start : max(start, min(mark, end))].expandtabs())
        pieces.append(longer[len(shown) :])
        shown = longer
    pieces[0] = _CUT * (start > 0) + pieces[0]
    pieces[-1] += _CUT * (len(line) > end)
    return pieces


def conversation(transcript: Sequence[Said], most_lines: int, width: int) -> list[Said]:
    """The opening and the lines round the interactor's last words, where the failure is."""
    lines = list(transcript)
    if len(lines) > most_lines:
        heard = [at for at, said in enumerate(lines) if said.sender == Sender.INTERACTOR]
        end = min(len(lines), max(most_lines, max(heard, default=0) + most_lines // 3))
        start = end - most_lines + _OPENING_LINES
        lines = [
            *lines[:_OPENING_LINES],
            *_gap(start - _OPENING_LINES),
            *lines[start:end],
            *_gap(len(lines) - end),
        ]
    return [Said(said.sender, shortened(said.text, width)) for said in lines]


def _gap(count: int) -> list[Said]:
    return [Said(Sender.JUDGE, f"... {plural(count, 'more line')}")] if count else []
