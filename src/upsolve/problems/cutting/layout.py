"""The layout of a contest input: single lines, and blocks whose length an earlier number gives.

A layout is a tuple of parts. A part is a ``Block``, or a number that stands for one line and is
called its *slot*. "N M, then M edges" is ``(0, Block(Count(slot=0, column=1), body=(1,)))``.
All the lines that fill one slot, in any case of any file, mean the same thing.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import accumulate, pairwise, repeat
from typing import NamedTuple

MOST_COLUMNS = 8  # A count is looked for among this many words at the start of a line.

# These turn a count into a length. The commonest come first.
FORMULAS: dict[str, Callable[[int], int]] = {
    "n": lambda n: n,
    "n-1": lambda n: n - 1,
    "n+1": lambda n: n + 1,
    "2n": lambda n: 2 * n,
    "2n-1": lambda n: 2 * n - 1,
    "2n+1": lambda n: 2 * n + 1,
    "3n": lambda n: 3 * n,
    "4n": lambda n: 4 * n,
    "n-2": lambda n: n - 2,
    "n-3": lambda n: n - 3,
    "n*n": lambda n: n * n,
    "n(n-1)/2": lambda n: n * (n - 1) // 2,
    "2^n": lambda n: 1 << min(n, 40),
    "2^n-1": lambda n: (1 << min(n, 40)) - 1,
}


class Lines:
    """A file's lines, split into words on demand. One blank line may be read past the end."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._starts = array("q", accumulate(map(len, BytesIO(data)), initial=0))
        self._numbers: dict[int, list[int]] = {}
        self._marks: dict[bytes, list[int]] = {}
        self.reads = 0  # A search counts these as its work.
        self.count = self.end = len(self._starts) - 1  # Only blank lines follow ``end``.
        while self.end and self.cut(self.end - 1, self.end).isspace():
            self.end -= 1

    def cut(self, start: int, stop: int) -> bytes:
        return self.data[self._starts[min(start, self.count)] : self._starts[min(stop, self.count)]]

    def words(self, line: int) -> list[bytes]:
        return self.cut(line, line + 1).split()

    def numbers(self, line: int) -> list[int]:
        """The line's first words as counts, with -1 for each that cannot be one."""
        self.reads += 1
        if (numbers := self._numbers.get(line)) is None:
            words = self.cut(line, line + 1).split(None, MOST_COLUMNS)[:MOST_COLUMNS]
            numbers = [int(word) if word.isdigit() and len(word) < 10 else -1 for word in words]
            self._numbers[line] = numbers
        return numbers

    def size(self, line: int) -> int:
        return self._starts[min(line + 1, self.count)] - self._starts[min(line, self.count)]

    def find(self, mark: bytes, start: int) -> int:
        """The first line from ``start`` on that holds just this mark, or -1."""
        if mark not in self._marks:
            words = rb"[ \t]+".join(map(re.escape, mark.split()))
            found = re.finditer(rb"(?m)^[ \t]*%b[ \t\r]*$" % words, self.data)
            self._marks[mark] = [bisect_left(self._starts, match.start()) for match in found]
            self._marks[mark] += [] if mark else [self.count]
        lines = self._marks[mark]
        return lines[index] if (index := bisect_left(lines, start)) < len(lines) else -1


Scope = dict[int, int]  # The line that last filled each slot.


class Count(NamedTuple):
    """A length that is given by a number in the input."""

    slot: int
    column: int
    formula: str = "n"

    def number(self, lines: Lines, scope: Scope) -> int:
        numbers = lines.numbers(scope[self.slot])
        return numbers[self.column] if self.column < len(numbers) else -1

    def length(self, lines: Lines, scope: Scope) -> int:
        number = self.number(lines, scope)
        return FORMULAS[self.formula](number) if number >= 0 else -1

    def items(self, lines: Lines, scope: Scope) -> Iterator[int]:
        """The item that each element belongs to. Of N-1 parents, the first belongs to item 1."""
        formula = FORMULAS[self.formula]
        yield from repeat(-1, formula(0))
        for item in range(self.number(lines, scope)):
            yield from repeat(item, formula(item + 1) - max(0, formula(item)))


class Block(NamedTuple):
    """``body`` is repeated by a count, a fixed number of times, or up to a line with a mark."""

    times: Count | int | bytes
    body: "Layout"


Layout = tuple[int | Block, ...]
Axis = tuple[int, int]  # The line and column of a count. With no count, the column is negative.
Place = tuple[tuple[Axis, int], ...]  # The items that something is part of, the outermost first.


@dataclass
class Row:
    """One line, and where it stands in the layout."""

    slot: int
    lines: Lines
    scope: Scope
    place: Place

    @property
    def line(self) -> int:
        return self.scope[self.slot]

    @cached_property
    def words(self) -> list[bytes]:
        return self.lines.words(self.line)


def blocks(layout: Layout) -> Iterator[Block]:
    for part in layout:
        if isinstance(part, Block):
            yield part
            yield from blocks(part.body)


def slots(layout: Layout) -> int:
    return sum(1 if isinstance(part, int) else slots(part.body) for part in layout)


def readings(layout: Layout, lines: Lines) -> Iterator[Layout]:
    """The layout, and those with a single line after the block that it looks like, not before it.

    The shapes of lines cannot tell "s t, then M edges" from "M edges, then s t".
    """
    yield layout
    for at, (slot, block) in enumerate(pairwise(layout)):
        if not (isinstance(slot, int) and isinstance(block, Block) and block.body == (slot + 1,)):
            continue
        is_used = any(isinstance(b.times, Count) and b.times.slot == slot for b in blocks(layout))
        rows = (row for row in read(layout, lines, 0, {}, few=True) if 0 <= row.slot - slot <= 1)
        if (
            isinstance(block.times, Count)
            and not is_used
            and len({len(r.words) for r in rows}) == 1
        ):
            yield (*layout[:at], Block(block.times, (slot,)), slot + 1, *layout[at + 2 :])


def skip(layout: Layout, lines: Lines, at: int, scope: Scope) -> int:
    """The line after a layout that starts at line ``at``, or -1. It fills in ``scope``."""
    for part in layout:
        if isinstance(part, int):
            if at > lines.count:
                return -1
            scope[part] = at
            at += 1
            continue
        times = _times(part, lines, at, scope)
        if not 0 <= times <= max(0, lines.count - at):
            return -1
        if Block not in map(type, part.body):
            at += times * len(part.body)
        else:
            for _ in range(times):
                if (at := skip(part.body, lines, at, scope)) < 0:
                    return -1
    return at if at <= lines.count + 1 else -1


def read(
    layout: Layout, lines: Lines, at: int, scope: Scope, place: Place = (), few: bool = False
) -> Generator[Row, None, int]:
    """The rows of a layout that fits. With ``few``, the middle of a long block is left out."""
    for part in layout:
        if isinstance(part, int):
            scope = {**scope, part: at}
            yield Row(part, lines, scope, place)
            at += 1
            continue
        times = _times(part, lines, at, scope)
        axis, items = (at, -1), iter(range(times))
        if isinstance(count := part.times, Count):
            axis, items = (scope[count.slot], count.column), count.items(lines, scope)
        if few and times > 12:
            for item in range(6):
                at = yield from read(part.body, lines, at, scope, (*place, (axis, item)), few)
            at, items = skip((Block(times - 12, part.body),), lines, at, {**scope}), iter(range(6))
        for item in items:
            at = yield from read(part.body, lines, at, scope, (*place, (axis, item)), few)
    return at


def _times(block: Block, lines: Lines, at: int, scope: Scope) -> int:
    if isinstance(block.times, Count):
        return block.times.length(lines, scope)
    if isinstance(block.times, int):
        return block.times
    return lines.find(block.times, at) - at
