"""Splits files of many cases, and their answers, into single cases.

A file is a preamble, its cases, and perhaps an end mark. The preamble is most often the number of
cases alone. A split is believed only if it fits every file, agrees with the number of answers in
each, and has no rival that would cut the failing file elsewhere.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from upsolve.core.labels import count_cases, cut_at_labels
from upsolve.problems.cutting.layout import Block, Count, Layout, Lines, Row, read, skip, slots
from upsolve.problems.cutting.search import (
    Cursor,
    Search,
    counts_before,
    fixed_layouts,
    is_end_mark,
)

_MOST_CASES = 200_000
_MOST_PREAMBLE_COST = 10
_CASES_COMPARED = 40


class NoSplit(Exception):
    """The message says why a file cannot be split."""


class Answers:
    """An output, in pieces: at labels such as "Case #2:", or else at each line."""

    def __init__(self, data: bytes) -> None:
        self.labelled = bool(count_cases(data))
        if self.labelled:
            self.pieces = list(cut_at_labels(data.lstrip()))
        else:
            lines = islice(re.finditer(rb"(?m)^.*\S.*\n?", data), 2 * _MOST_CASES + 1)
            pieces = [line[0] for line in lines]
            self.pieces = pieces if len(pieces) <= 2 * _MOST_CASES else [data]

    def among(self, cases: int) -> list[bytes]:
        """One answer for each case, if all have the same number of pieces."""
        each = len(self.pieces) // cases
        return [b"".join(self.pieces[i * each : (i + 1) * each]) for i in range(cases)]


class Frame(NamedTuple):
    """What stands around the cases. With no ``total``, they run up to the mark or the end."""

    preamble: Layout
    total: Count | None
    marked: bool = False


_COUNTED = Frame((0,), Count(0, 0))


class File(NamedTuple):
    """A file that has been split. The number of cases goes between ``before`` and ``after``."""

    before: bytes | None
    after: bytes
    cases: list[bytes]
    ending: bytes
    spare: int  # The last case lacks this many bytes of the blank line that follows the others.

    def of(self, cases: Sequence[bytes]) -> bytes:
        """A file like this one that holds other cases."""
        count = b"" if self.before is None else self.before + b"%d" % len(cases)
        text = b"".join([count, self.after, *cases, self.ending])
        return text[: len(text) - self.spare]


class Split(NamedTuple):
    frame: Frame
    case: Layout

    def cuts(self, lines: Lines) -> list[int] | None:
        """The line at which each case starts, and then the last one's end. None is a misfit."""
        _, at, scope = Cursor(lines, 0, {}).after(self.frame.preamble)
        if at < 0:
            return None
        total = self.frame.total.length(lines, scope) if self.frame.total else None
        end, cuts = lines.end - self.frame.marked, [at]
        while at < end if total is None else len(cuts) <= total:
            at = skip(self.case, lines, at, scope)
            if at <= cuts[-1] or len(cuts) > _MOST_CASES:
                return None
            cuts.append(at)
        return cuts if len(cuts) > 1 and (at == end if self.frame.marked else at >= end) else None

    def rows(self, lines: Lines, cuts: Sequence[int]) -> Iterator[Row]:
        scope = Cursor(lines, 0, {}).after(self.frame.preamble).scope
        for cut in cuts[:-1][:: len(cuts) // _CASES_COMPARED + 1]:
            yield from read(self.case, lines, cut, scope, few=True)

    def file(self, lines: Lines) -> File:
        cuts = self.cuts(lines)
        assert cuts, "a split fits the files that it was found in"
        newline = b"\r\n" if lines.cut(0, 1).endswith(b"\r\n") else b"\n"
        cases = [lines.cut(start, stop) for start, stop in pairwise(cuts)]
        cases[-1] += newline * (cuts[-1] - cuts[-2] - cases[-1].count(b"\n"))
        before, after = None, lines.cut(0, cuts[0])
        if total := self.frame.total:
            line = Cursor(lines, 0, {}).after(self.frame.preamble).scope[total.slot]
            words = re.compile(rb"\S+").finditer(after, len(lines.cut(0, line)))
            word = next(islice(words, total.column, None))
            before, after = after[: word.start()], after[word.end() :]
        ending = lines.cut(cuts[-1], lines.end)
        return File(before, after, cases, ending, len(newline) if cuts[-1] > lines.count else 0)

    @property
    def has_preamble(self) -> bool:
        """Whether the cases share more than a first line."""
        return len(self.frame.preamble) > 1

    @property
    def is_plain_list(self) -> bool:
        """Whether each case is one line, which could as well be one item of a single case."""
        return len(self.case) == 1 or (
            self.frame.total is None and Block not in map(type, self.case)
        )


def find_split(files: Sequence[Lines], answers: Sequence[Answers | None], checked: bool) -> Split:
    """The split of the files, of which the last is the failing one. It raises NoSplit.

    ``checked`` says that a reference will try the split out. The answers then need not be split.
    """
    search = Search(files)
    frames = list(_frames(search, answers, checked))

    def fits_at(cost: int) -> Iterator[tuple[tuple[Split, list[int]], Iterable[Row]]]:
        for price, frame in frames:
            for case in _cases(search, frame, cost - price) if cost > price else ():
                split = Split(frame, case)
                cuts = _all_cuts(split, files)
                counts = [len(each) - 1 for each in cuts]
                if cuts and (_agree(counts, answers) or (checked and _is_delimited(frame))):
                    yield (split, cuts[-1]), chain.from_iterable(map(split.rows, files, cuts))

    if not (fits := search.best(fits_at)):
        raise NoSplit("no layout of cases fits all the tests and their answers")
    if any(cuts != fits[0][1] for _, cuts in fits):
        raise NoSplit("several layouts fit the tests, and they disagree about where cases begin")
    return fits[0][0]


def _frames(
    search: Search, answers: Sequence[Answers | None], checked: bool
) -> Iterator[tuple[int, Frame]]:
    """The frames that the files could have, each with its cost."""
    files = [start.lines for start in search.starts]
    if all(len(lines.numbers(0)) == 1 for lines in files):
        totals = [lines.numbers(0)[0] for lines in files]
        if min(totals) > 0 and (checked or _agree(totals, answers)):
            yield 0, _COUNTED
            if _agree(totals, answers) and max(totals) > 3:
                return
    if all(is_end_mark(lines.words(max(0, lines.end - 1))) for lines in files):
        yield 1, Frame((), None, marked=True)
    yield 4, Frame((), None)
    if checked and not any(each.labelled for each in answers if each):
        return  # A preamble with its queries is better shrunk as one case.
    for cost in range(2, _MOST_PREAMBLE_COST + 1):
        for preamble in search.layouts(search.starts, 0, cost):
            cursors = [start.after(preamble) for start in search.starts]
            for total in counts_before(cursors) if min(c.at for c in cursors) > 0 else ():
                if _agree([total.length(c.lines, c.scope) for c in cursors], answers):
                    yield cost, Frame(preamble, total)


def _cases(search: Search, frame: Frame, cost: int) -> Iterator[Layout]:
    slot = slots(frame.preamble)
    cursors = [start.after(frame.preamble) for start in search.starts]
    if frame.total and (total := frame.total.length(cursors[0].lines, cursors[0].scope)):
        yield from fixed_layouts(-((cursors[0].at - cursors[0].lines.end) // total), slot, cost)
    if frame == _COUNTED:
        cursors = [cursor._replace(scope={}) for cursor in cursors]
    yield from search.layouts(cursors, slot, cost)


def _all_cuts(split: Split, files: Sequence[Lines]) -> list[list[int]]:
    """The cuts of every file, or nothing if one of them does not fit."""
    found = []
    for lines in files:
        if (cuts := split.cuts(lines)) is None:
            return []
        found.append(cuts)
    return found


def _agree(cases: Sequence[int], answers: Sequence[Answers | None]) -> bool:
    """Whether each case has one label, or else each has the same number of lines."""
    if min(cases) < 1:
        return False
    known = [(count, each) for count, each in zip(cases, answers, strict=True) if each]
    shares = {divmod(len(each.pieces), count) for count, each in known}
    if any(each.labelled for _, each in known):
        return shares == {(1, 0)} and all(each.labelled for _, each in known)
    share, left = shares.pop()
    return not shares and share > 0 and left == 0 and max(cases) > 1


def _is_delimited(frame: Frame) -> bool:
    return frame.marked or frame == _COUNTED
