"""A program's output, cut into one answer for each case.

Line endings, blank lines, spaces round a line, a byte-order mark and the letter case of "Case"
do not matter. Which words share a line does.
"""

import io
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from upsolve.core.contest import WrongAnswer
from upsolve.core.labels import starts_with_label
from upsolve.core.text import ENCODING
from upsolve.core.wording import quote


def answers(output: BinaryIO, labelled: bool) -> Iterator[list[str]]:
    """Each answer's lines. Anything above the first label goes with the first answer."""
    text = io.TextIOWrapper(output, encoding=ENCODING, errors="backslashreplace")
    try:
        lines = filter(None, map(str.strip, text))
        yield from _cut_at_labels(lines) if labelled else ([line] for line in lines)
    finally:
        if not text.closed:
            text.detach()  # the stream is the caller's to close


def _cut_at_labels(lines: Iterator[str]) -> Iterator[list[str]]:
    answer: list[str] = []
    seen_label = False
    for line in lines:
        if starts_with_label(line[:40].encode(errors="replace")):
            if seen_label:
                yield answer
                answer = []
            seen_label = True
        answer.append(line)
    if answer:
        yield answer


def without_label(answer: Sequence[str], number: int) -> list[str]:
    """What follows ``Case #number:`` on its line, then the other lines."""
    words = answer[0].split(None, 2)
    if len(words) < 2 or words[0].lower() != "case" or words[1] != f"#{number}:":
        glued = answer[0].lower().startswith(f"case #{number}:")
        expected = f"'Case #{number}:'" + (" and then a space" if glued else "")
        raise WrongAnswer(f"expected {expected}, found {quote(answer[0])}")
    return [words[2] if len(words) > 2 else "", *answer[1:]]
