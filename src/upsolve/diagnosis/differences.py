"""Where a rejected output parts from a right one."""

import re
from dataclasses import dataclass
from itertools import islice, zip_longest

from upsolve.core.labels import count_cases, cut_at_labels
from upsolve.core.text import without_mark
from upsolve.problems.interface import Checked

_WORD = re.compile(rb"\S+")
_LINE = re.compile(rb"\S[^\n]*")
_WORD_OR_GAP = re.compile(rb"\S+|\s+")
_NUMBER = re.compile(rb"(?=.{,24}$)[-+]?[\d.]*\d[\d.]*(?:[eE][-+]?\d+)?")

_Span = tuple[int, int]  # These are the offsets of a start and an end, in bytes.


@dataclass(frozen=True)
class Place:
    """A word of an output. Everything counts from 1. A length of 0 is where a word is missing."""

    line: int
    word: int
    column: int
    length: int


@dataclass(frozen=True)
class Difference:
    """The first place at which two outputs part.

    Where a checker decides, an output may differ from the answer and be right. So the word is
    called wrong only if the comparison rejected that very word, or if nothing else differs.
    """

    output: Place
    expected: Place
    is_wrong: bool
    alike: int = 0  # The two words start with this many equal characters. Numbers count as 0.


def find_difference(output: bytes, answer: bytes, checked: Checked | None) -> Difference | None:
    """Look within the first wrong case. It is None unless a check has failed and a word differs."""
    if checked is None or checked:
        return None
    theirs, ours = (_case_at_fault(text, answer, checked) for text in (output, answer))
    if checked.mismatch:
        found = _word_at(output, theirs, checked.mismatch[0])
        right = _word_at(answer, ours, checked.mismatch[1])
    elif pair := _first_unequal_words(output, theirs, answer, ours):
        found, right = pair
    else:
        return None
    is_wrong = bool(checked.mismatch) or _around(output, theirs, found) == _around(
        answer, ours, right
    )
    return Difference(
        _place(output, found, "backslashreplace"),
        _place(answer, right, "surrogateescape"),
        is_wrong,
        _alike(output[slice(*found)], answer[slice(*right)]),
    )


def _case_at_fault(text: bytes, answer: bytes, checked: Checked) -> _Span:
    """The first wrong case's part of an output, or all of it if its cases cannot be told apart."""
    start, end, case = len(text) - len(without_mark(text)), len(text), checked.faults[0].case
    if checked.cases and count_cases(answer) == checked.cases:
        lengths = [len(part) for part in islice(cut_at_labels(text), case + 1)]
        start, end = max(start, sum(lengths[:case])), sum(lengths)
    elif checked.cases and len(_LINE.findall(answer)) == checked.cases:
        line = next(islice(_LINE.finditer(text, start), case, None), None)
        start, end = line.span() if line else (end, end)
    return start, len(text) if case == checked.cases - 1 else end


def _word_at(text: bytes, part: _Span, offset: int) -> _Span:
    if word := _WORD_OR_GAP.match(text, offset, part[1]):
        return word.span()
    end = len(text[: part[1]].rstrip())
    return end, end


def _first_unequal_words(
    output: bytes, theirs: _Span, answer: bytes, ours: _Span
) -> tuple[_Span, _Span] | None:
    for found, right in zip_longest(_WORD.finditer(output, *theirs), _WORD.finditer(answer, *ours)):
        if not found or not right or found[0] != right[0]:
            return (
                found.span() if found else _word_at(output, theirs, len(output)),
                right.span() if right else _word_at(answer, ours, len(answer)),
            )
    return None


def _around(text: bytes, part: _Span, word: _Span) -> tuple[bytes, bytes]:
    return text[part[0] : word[0]].strip(), text[word[1] : part[1]].strip()


def _place(text: bytes, word: _Span, errors: str) -> Place:
    """``errors`` is how the record of the failure decodes this text, which columns depend on."""
    start, end = word
    before = text[text.rfind(b"\n", 0, start) + 1 : start]
    return Place(
        line=text.count(b"\n", 0, start) + 1,
        word=len(without_mark(before).split()) + 1,
        column=len(before.decode(errors=errors)) + 1,
        length=len(text[start:end].decode(errors=errors)),
    )


def _alike(found: bytes, right: bytes) -> int:
    """Letter case may not matter, so it counts only if the words differ in nothing else."""
    if found.isspace() or all(_NUMBER.fullmatch(word) for word in (found, right)):
        return 0
    if found.lower() != right.lower():
        found, right = found.lower(), right.lower()
    unequal = (at for at, (one, other) in enumerate(zip_longest(found, right)) if one != other)
    return len(found[: next(unequal, 0)].decode(errors="ignore"))
