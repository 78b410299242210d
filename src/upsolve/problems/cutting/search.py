"""Finds layouts from the data alone, by iterative deepening on the cost of describing them.

A layout grows part by part along the first case of a few files, which rules out most parts at once.
It *fits* if it uses up every line of every file. A fit then pays extra for each slot whose lines do
not look alike. The cheapest fit wins, and those that cost little more are its rivals.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, takewhile
from typing import NamedTuple, TypeVar

from upsolve.problems.cutting.layout import (
    FORMULAS,
    MOST_COLUMNS,
    Block,
    Count,
    Layout,
    Lines,
    Row,
    Scope,
    read,
    skip,
    slots,
)
from upsolve.problems.cutting.rows import by_slot, is_regular

T = TypeVar("T")

_LINE, _BLOCK, _NESTED, _UNCOUNTED, _IRREGULAR = 2, 3, 4, 7, 4
_FORMULA_COSTS = dict.fromkeys(FORMULAS, 4) | {"n": 0, "n-1": 1, "n+1": 3, "2n": 2, "2n-1": 3}
_RIVAL_MARGIN = 2
_MOST_COST = 26
_MOST_STEPS = 25_000
_STEPS_FOR_RIVALS = 4_000
_GUIDING_FILES = 4
_ROWS_COMPARED = 1500
_LONGEST_ROW_COMPARED = 20_000
_TALLEST_BOARD = 20
_END_MARKS = {b"0", b"-1", b"0.0", b"#", b"*", b".", b"$", b"end", b"eof", b"stop", b"endofinput"}


class Cursor(NamedTuple):
    """A position in a file, and the single lines before it."""

    lines: Lines
    at: int
    scope: Scope

    def after(self, layout: Layout) -> "Cursor":
        scope = {**self.scope}
        return Cursor(self.lines, skip(layout, self.lines, self.at, scope), scope)


class Search:
    """One search, with a bound on its work."""

    def __init__(self, files: Sequence[Lines]) -> None:
        self._steps, self._most_steps = 0, _MOST_STEPS
        self.starts = [Cursor(lines, 0, {}) for lines in files]
        # A block may end at a blank line, or at a line like those that end all the files.
        self._marks = [b""]
        for back in (1, 2):
            last = [lines.words(max(0, lines.end - back)) for lines in files]
            if is_end_mark(last[0]) and all(words == last[0] for words in last):
                self._marks.append(b" ".join(last[0]))

    def best(self, fits_at: Callable[[int], Iterable[tuple[T, Iterable[Row]]]]) -> list[T]:
        """The cheapest fit and then its rivals. ``fits_at(cost)`` gives fits with their rows."""
        found: list[tuple[int, T]] = []
        least = _MOST_COST
        for cost in range(_LINE, _MOST_COST):
            if cost > least + _RIVAL_MARGIN:
                break
            for fit, rows in fits_at(cost):
                short = (row for row in rows if row.lines.size(row.line) < _LONGEST_ROW_COMPARED)
                groups = by_slot(islice(short, _ROWS_COMPARED)).values()
                self._steps += sum(map(len, groups)) // 2
                total = cost + _IRREGULAR * sum(not is_regular(group) for group in groups)
                found.append((total, fit))
                if total < least:
                    least, self._most_steps = total, self._work + _STEPS_FOR_RIVALS
        found.sort(key=lambda pair: pair[0])
        return [fit for total, fit in found if total <= least + _RIVAL_MARGIN]

    def layouts(self, cursors: Sequence[Cursor], slot: int, cost: int) -> Iterator[Layout]:
        """The layouts of exactly this cost that can start at each cursor."""
        if cost == 0:
            yield ()
            return
        guides = cursors[-_GUIDING_FILES:]
        for price, part in self._parts(guides, slot, cost):
            self._steps += 1
            if self._work > self._most_steps:
                return
            moved = list(takewhile(lambda c: c.at >= 0, (c.after((part,)) for c in guides)))
            if len(moved) < len(guides):
                continue
            if (
                isinstance(part, Block)
                and len(part.body) == 1
                and any(map(_ends_differ, guides, moved))
            ):
                price += 1
            if price == cost or price + _LINE <= cost:
                for rest in self.layouts(moved, slot + slots((part,)), cost - price):
                    yield (part, *rest)

    @property
    def _work(self) -> int:
        return self._steps + self.starts[-1].lines.reads // 8

    def _parts(
        self, cursors: Sequence[Cursor], slot: int, most: int
    ) -> Iterator[tuple[int, int | Block]]:
        """What may come next, at a cost of up to ``most``."""
        yield _LINE, slot
        if most < _BLOCK:
            return
        counts = list(counts_before(cursors))
        for formula, extra in _FORMULA_COSTS.items():
            for price, body in _bodies(counts, slot, most - _BLOCK - extra):
                for count in counts:
                    yield _BLOCK + extra + price, Block(count._replace(formula=formula), body)
        if most >= _UNCOUNTED:
            for mark in self._marks:
                yield _UNCOUNTED, Block(mark, (slot,))
            if len(heights := set(map(_board_height, cursors))) == 1 and min(heights) > 3:
                yield _UNCOUNTED, Block(min(heights), (slot,))


def layout_of(files: Sequence[Lines]) -> Layout | None:
    """The likeliest layout of files that hold one case each."""
    search = Search(files)

    def fits_at(cost: int) -> Iterator[tuple[Layout, Iterable[Row]]]:
        layouts = search.layouts(search.starts, 0, cost)
        for layout in chain(layouts, fixed_layouts(files[0].end, 0, cost)):
            if all(start.after(layout).at >= start.lines.end for start in search.starts):
                rows = (read(layout, lines, 0, {}, few=True) for lines in reversed(files))
                yield layout, chain.from_iterable(rows)

    return next(iter(search.best(fits_at)), None)


def fixed_layouts(height: int, slot: int, cost: int) -> Iterator[Layout]:
    """Layouts of a given height that are too long to be found line by line, such as a board."""
    if height > 4 and cost == 3 * _LINE + 1:
        yield (Block(height, (slot,)),)
    if height > 4 and cost == 4 * _LINE + 1:
        yield (slot, Block(height - 1, (slot + 1,)))
        yield (Block(height - 1, (slot,)), slot + 1)


def counts_before(cursors: Sequence[Cursor]) -> Iterator[Count]:
    """The words that could be a count at every cursor, the nearest line first."""
    for slot in reversed(cursors[0].scope):
        if all(slot in cursor.scope for cursor in cursors):
            rows = [cursor.lines.numbers(cursor.scope[slot]) for cursor in cursors]
            is_list = max(map(len, rows)) == MOST_COLUMNS or len(set(map(len, rows))) > 1
            for column, numbers in enumerate(zip(*rows, strict=False)):
                if min(numbers) >= 0 and not (is_list and column):
                    yield Count(slot, column)


def is_end_mark(words: list[bytes]) -> bool:
    return bool(words) and all(word.lower() in _END_MARKS for word in words)


def _bodies(counts: Sequence[Count], slot: int, most: int) -> Iterator[tuple[int, Layout]]:
    if most >= 0:
        yield 0, (slot,)
    if most >= _BLOCK:
        yield _BLOCK, (slot, slot + 1)
    if most >= _NESTED:
        for count in counts:
            yield _NESTED, (Block(count, (slot,)),)
        for column in range(3):
            yield _NESTED, (slot, Block(Count(slot, column), (slot + 1,)))
    if most >= _NESTED + _LINE:
        for count in counts:
            yield _NESTED + _LINE, (slot, Block(count, (slot + 1,)))
        yield _NESTED + _LINE, (slot, slot + 1, slot + 2)
        yield _NESTED + _LINE, (slot, slot + 1, Block(Count(slot + 1, 0), (slot + 2,)))
        yield _NESTED + _LINE, (slot, Block(Count(slot, 0), (slot + 1,)), slot + 2)


def _board_height(cursor: Cursor) -> int:
    """How many lines from here on have the same length, if they are few enough for a board."""
    sizes = map(cursor.lines.size, range(cursor.at, cursor.at + _TALLEST_BOARD + 1))
    return len(list(next(groupby(sizes))[1])) % (_TALLEST_BOARD + 1)


def _ends_differ(before: Cursor, after: Cursor) -> bool:
    """Whether a block's first and last lines are unlike. It steers the search away from it."""
    if after.at - before.at < 2:
        return False
    return len(before.lines.numbers(before.at)) != len(before.lines.numbers(after.at - 1))
