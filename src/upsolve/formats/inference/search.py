"""Searches for the layouts with the shortest descriptions that fit every example.

A *draft* is the start of a layout. It grows by one part at a time along a few examples, and a block
of several parts grows along its first pass before it is closed with a count. The search is best
first, except that drafts of one length and depth give way to others as more of them are tried. So a
long layout is reached even though there are far too many short ones to try.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count, islice, repeat
from math import inf, log2
from typing import NamedTuple

from upsolve.formats.inference.counts import Count, Prices, constant, counts
from upsolve.formats.inference.layout import (
    BLOCK,
    CASES,
    ENDLESS,
    MARKED,
    NESTED,
    TOTAL,
    Block,
    Cursor,
    Example,
    Layout,
    Line,
    Mark,
    Part,
    Wrapped,
    describe,
    names_used,
    price,
    starts,
)
from upsolve.formats.inference.rows import FIELD, MOST_COLUMNS, is_end_mark

_MOST_WORK = 250_000
_WORK_FOR_RIVALS = 8_000
_MOST_PLACES, _MOST_DEPTH, _MOST_CLOSINGS = 20, 3, 12
_MOST_GUIDES, _LONGEST_GUIDE = 5, 2000
_ROWS_OF_A_DRAFT, _ROWS_OF_A_FIT = 10, 60
_MARGIN = 6  # A fit that costs this much more than the best is still its rival.
_CONSTANT, _LISTED, _UNLABELLED = 9, 7, 60  # These are prices in bits.

Stage = tuple[int, int]  # A draft's number of places, and its depth.
Task = Callable[[], None]


class Fit(NamedTuple):
    cost: float
    layout: Layout


class Draft(NamedTuple):
    """If there is an ``outer`` draft, this is the body of a block that follows it."""

    layout: Layout
    cursors: Sequence[Cursor]
    prices: Prices
    cost: float = 0
    places: int = 0
    depth: int = 0
    outer: "Draft | None" = None


class Search:
    """One search. ``labels`` has each example's number of cases, where its answer tells it."""

    def __init__(self, examples: Sequence[Example], labels: Sequence[int | None]) -> None:
        self._examples = examples
        self.tops = [Cursor(e, 0, {CASES: n or 0}) for e, n in zip(examples, labels, strict=True)]
        short = [top for top in self.tops if top.example.end <= _LONGEST_GUIDE] or self.tops[:1]
        self._guides = short[:: -(len(short) // (_MOST_GUIDES + 1) + 1)]
        self._marks = [*_marks(examples), None]
        self._queues: dict[Stage, list[tuple[float, int, Task]]] = defaultdict(list)
        self._serial = count()
        self._fits: list[Fit] = []
        self._bound = inf
        self._spare = 6 * sum(example.end for example in examples)
        self._most_work = _MOST_WORK + self._spare

    def fits(self) -> list[Fit]:
        """The cheapest fit, and then its rivals."""
        spent, work = Counter[Stage](), 0

        def urgency(stage: Stage) -> float:
            return (
                self._queues[stage][0][0] / 10
                + stage[0] / 4
                + stage[1] ** 2 / 2
                + log2(300 + spent[stage])
            )

        self._finish((Block(None, (Line(0),)),))
        self._grow(Draft((), self._guides, {}))
        while work < self._most_work and self._queues:
            stage = min(self._queues, key=urgency)
            task = heappop(self._queues[stage])[2]
            if not self._queues[stage]:
                del self._queues[stage]
            task()
            before, work = work, 8 * next(self._serial) + sum(e.work for e in self._examples)
            spent[stage] += work - before
            if self._fits and self._fits[-1].cost + _MARGIN < self._bound:
                self._bound = self._fits[-1].cost + _MARGIN
                # The worse the best fit is, the longer it is worth looking for a better one.
                more = int(_WORK_FOR_RIVALS * (self._bound / 25) ** 2)
                self._most_work = min(_MOST_WORK, work + work // 3 + more) + self._spare
        return sorted((fit for fit in self._fits if fit.cost <= self._bound), key=lambda f: f.cost)

    def _grow(self, draft: Draft) -> None:
        """Queue all the ways in which the draft could go on."""
        outer, place = draft.outer, draft.places
        if draft.cost > self._bound:
            return
        if outer and (len(draft.layout) > 1 or isinstance(draft.layout[0], Block) > outer.depth):
            least = draft.cost - outer.cost - BLOCK - NESTED - self._least_closing(outer)
            marks = [] if TOTAL in outer.prices.values() and not outer.depth else self._marks
            for times in (islice(_counts(outer), _MOST_CLOSINGS), marks):
                self._offer(outer, map(Block, times, repeat(draft.layout)), place, least)
        if place < _MOST_PLACES:
            width = min(MOST_COLUMNS, *map(_width, draft.cursors))
            line = Line(place, tuple(f"{place}.{column}" for column in range(width)))
            self._offer(draft, iter([line]), place + 1, 0)
            for times in (_counts(draft), _constants(draft.cursors), self._marks):
                self._offer(draft, map(Block, times, repeat((Line(place),))), place + 1, FIELD)
            if width:
                wrapped = map(Wrapped, repeat(place), islice(_counts(draft), _MOST_CLOSINGS))
                self._offer(draft, wrapped, place + 1, FIELD)

    def _offer(self, draft: Draft, parts: Iterator[Part], places: int, least: float) -> None:
        """Queue the first of these parts, whose insides cost at least ``least``.

        The parts come in order of price, so each is queued only when the one before is tried.
        """

        def attempt(part: Part) -> None:
            if cost <= self._bound:
                self._offer(draft, parts, places, least)
                self._add(draft, part, places)

        if (part := next(parts, None)) is not None:
            cost = draft.cost + price(part) + least
            guess = cost + (_outlook(draft) if draft.outer or least <= FIELD else 0)
            self._queue((places, draft.depth), guess, partial(attempt, part))

    def _add(self, draft: Draft, part: Part, places: int) -> None:
        """Add the part if it fits: both as the draft's next, and as the first of a new block."""
        if not (found := describe((part,), draft.cursors, draft.prices, _ROWS_OF_A_DRAFT)):
            return
        cost = draft.cost + found.cost
        layout = (*draft.layout, part)
        drafts = [Draft(layout, found.ends, found.prices, cost, places, draft.depth, draft.outer)]
        if not draft.outer and all(end.at >= end.example.end for end in found.ends):
            if cost <= self._bound:
                self._finish(layout)
            return
        if any(draft.prices.get(name) == TOTAL for name in names_used(part)):
            return  # Nothing follows the cases.
        if draft.depth < _MOST_DEPTH and places == draft.places + 1:
            cost += BLOCK + NESTED + self._least_closing(draft)
            depth = draft.depth + 1
            drafts.append(drafts[0]._replace(layout=(part,), cost=cost, depth=depth, outer=draft))
        if draft.places == 1 and not draft.outer and list(draft.prices.values()) == [TOTAL]:
            del drafts[0]  # The cases follow at once if their number stands alone.
        for each in drafts:
            self._queue((places, each.depth), each.cost + _outlook(each), partial(self._grow, each))

    def _least_closing(self, outer: Draft) -> float:
        """The least price of a count or a mark for a block that follows this draft."""
        if first := next(_counts(outer), None):
            return first.price
        return MARKED if self._marks[0] else ENDLESS

    def _queue(self, stage: Stage, guess: float, task: Task) -> None:
        heappush(self._queues[stage], (guess, next(self._serial), task))

    def _finish(self, layout: Layout) -> None:
        found = describe(layout, self.tops, {}, _ROWS_OF_A_FIT)
        if not found or any(end.at < end.example.end for end in found.ends):
            return
        labelled = (top for top in self.tops if top.scope[CASES])
        is_off = any(len(cuts(layout, top.example)) - 1 != top.scope[CASES] for top in labelled)
        self._fits.append(Fit(found.cost + _UNLABELLED * is_off, layout))


def cuts(layout: Layout, example: Example) -> Sequence[int]:
    """The lines at which the passes of a fitting layout's last block start, and its end."""
    last, cursor = layout[-1], Cursor(example, 0, {}).after(layout[:-1])
    return starts(last, *cursor) if cursor and isinstance(last, Block) else ()


def _counts(draft: Draft) -> Iterator[Count]:
    """The counts that a block could have after the draft, the cheapest first."""
    prices = dict(draft.prices)
    if draft.layout and isinstance(last := draft.layout[-1], Line) and len(last.names) < 5:
        # What looks like a list on so few examples may be a row of counts after all.
        prices = dict.fromkeys(last.names, _LISTED) | prices
    totals = [name for name in prices if prices[name] == TOTAL]
    if totals and not draft.outer:
        yield counts({totals[0]: 0})[0]
    for each in counts({name: each for name, each in prices.items() if each < TOTAL}):
        draft.cursors[0].example.work += 2
        if all(0 <= each.value(scope) <= example.size for example, _, scope in draft.cursors):
            yield each


def _outlook(draft: Draft) -> float:
    """A guess at the cost to come, from the number of lines that are left."""
    left = [max(0, cursor.example.end - cursor.at) for cursor in draft.cursors]
    return 2 * log2(1 + sum(left) / len(left))


def _width(cursor: Cursor) -> int:
    return cursor.example.widths[min(cursor.at, cursor.example.end)]


def _constants(cursors: Sequence[Cursor]) -> list[Count]:
    """A block may be as high as a run of like lines, or as a share of all the lines."""
    found = []
    for example, at, scope in cursors:
        heights = {example.end - at}
        if (cases := scope.get("0.0", 0)) > 0:
            share = -((1 - example.end) // cases)
            heights |= {share, share - 1, share + 1 - at}
        widths = example.widths[at : min(at + 32, example.end)]
        heights.add(next((i for i, width in enumerate(widths) if width != widths[0]), 0))
        found.append(heights)
    cost = _CONSTANT if _width(cursors[0]) > 1 else 2 * _CONSTANT  # A few lone values are no list.
    return [constant(height, cost) for height in sorted(set.intersection(*found)) if height > 2]


def _marks(examples: Sequence[Example]) -> Iterator[Mark]:
    """A block may end at a line like those that end all the examples."""
    for back in (1, 2):
        last = {tuple(example.words(max(0, example.end - back))) for example in examples}
        if len(last) == 1 and is_end_mark(mark := last.pop()):
            yield mark
