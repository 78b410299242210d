"""The layout of a contest input: single lines, and blocks whose length an earlier number gives.

A layout is a tuple of parts. A part is a ``Block``, or a number that stands for one line and is
called its *slot*. "N M, then M edges" is ``(0, Block(Count(slot=0, column=1), body=(1,)))``.
All the lines that fill one slot, in any case of any file, mean the same thing.
"""

from array import array
from collections.abc import Callable, Generator, Iterator
from io import BytesIO
from itertools import accumulate, repeat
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
        self.count = self.end = len(self._starts) - 1  # Only blank lines follow ``end``.
        while self.end and self.cut(self.end - 1, self.end).isspace():
            self.end -= 1

    def cut(self, start: int, stop: int) -> bytes:
        return self.data[self._starts[min(start, self.count)] : self._starts[min(stop, self.count)]]

    def words(self, line: int) -> list[bytes]:
        return self.cut(line, line + 1).split()

    def numbers(self, line: int) -> list[int]:
        """The line's first words as counts, with -1 for each that cannot be one."""
        if (numbers := self._numbers.get(line)) is None:
            words = self.cut(line, line + 1).split(None, MOST_COLUMNS)[:MOST_COLUMNS]
            numbers = [int(word) if word.isdigit() and len(word) < 10 else -1 for word in words]
            self._numbers[line] = numbers
        return numbers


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
    """``body`` is repeated by a count, a fixed number of times, or up to a line of given words."""

    times: Count | int | list[bytes]
    body: "Layout"


Layout = tuple[int | Block, ...]
Axis = tuple[int, int]  # The line and column of a count. With no count, the column is negative.
Place = tuple[tuple[Axis, int], ...]  # The items that something is part of, the outermost first.


class Row(NamedTuple):
    """One line, and where it stands in the layout."""

    slot: int
    words: list[bytes]
    lines: Lines
    scope: Scope
    place: Place

    @property
    def line(self) -> int:
        return self.scope[self.slot]


def slots(layout: Layout) -> int:
    return sum(1 if isinstance(part, int) else slots(part.body) for part in layout)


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
        if len(part.body) == 1 and isinstance(part.body[0], int):
            at += times
            continue
        for _ in range(times):
            if (at := skip(part.body, lines, at, scope)) < 0:
                return -1
    return at


def read(
    layout: Layout, lines: Lines, at: int, scope: Scope, place: Place = (), few: bool = False
) -> Generator[Row, None, int]:
    """The rows of a layout that fits. With ``few``, the middle of a long block is left out."""
    for part in layout:
        if isinstance(part, int):
            scope = {**scope, part: at}
            yield Row(part, lines.words(at), lines, scope, place)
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
    ends = (line for line in range(at, lines.count + 1) if lines.words(line) == block.times)
    return next(ends, at - 1) - at
