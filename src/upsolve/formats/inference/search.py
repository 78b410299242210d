"""Searches for the layouts with the shortest descriptions that fit every example.

A *draft* is the start of a layout. It grows by one part at a time along a few examples, and a block
of several parts grows along its first pass before it is closed with a count. A draft's cost is only
estimated, from the widths of its lines. The search is best first, except that drafts of one length
and depth give way to others as more of them are tried. So a long layout is reached even though
there are far too many short ones to try.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count, islice, repeat
from math import inf, log2
from typing import NamedTuple

from upsolve.formats.inference.counts import Count, Prices, after_using, constant, counts
from upsolve.formats.inference.layout import (
    CASES,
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
    cuts,
    describe,
    names_used,
    price,
    with_fields,
)
from upsolve.formats.inference.rows import FIELD, MOST_COLUMNS, is_end_mark

_WORK_FOR_RIVALS = 6000
_MOST_PLACES, _MOST_DEPTH, _MOST_CLOSINGS = 20, 3, 12
_MOST_GUIDES, _LONGEST_GUIDE = 4, 2000
_ROWS = 60  # A fit is described from this many lines of each place.
_MARGIN = 4  # An estimate may be too high by this many bits.
_CONSTANT, _LISTED, _RAGGED, _UNLABELLED = 9, 7, 6, 60  # These are prices in bits.

Stage = tuple[int, int]  # A draft's number of places, and its depth.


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
    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        short = [each for each in examples if each.end <= _LONGEST_GUIDE] or examples[:1]
        self._guides = short[:: -(len(short) // (_MOST_GUIDES + 1) + 1)]
        self._marks = [*_marks(examples), None]
        self._queues: dict[Stage, list[tuple[float, int, Callable[[], None]]]] = defaultdict(list)
        self._serial = count()
        self._fits: dict[Layout, float] = {}
        self._bound = inf
        lines = sum(example.end for example in self._guides)  # Long files take more work.
        self._most_work = self._allowed = min(20_000 + 1000 * lines, 200_000.0 + 6 * lines)
        self._work = 0

    def fits(self) -> dict[Layout, float]:
        """The cost of each layout that was found to fit."""
        spent = Counter[Stage]()

        def urgency(stage: Stage) -> float:
            return self._queues[stage][0][0] / 5 + stage[1] ** 2 / 2 + log2(300 + spent[stage])

        self._finish((Block(None, (Line(0),)),), 0)
        self._grow(Draft((), [example.top for example in self._guides], {}))
        while self._work < self._most_work and self._queues:
            stage = min(self._queues, key=urgency)
            task = heappop(self._queues[stage])[2]
            if not self._queues[stage]:
                del self._queues[stage]
            task()
            work = 5 * next(self._serial) + sum(example.work for example in self._guides)
            spent[stage] += work - self._work
            self._work = work
        return self._fits

    def _queue(self, stage: Stage, cost: float, task: Callable[[], None]) -> None:
        if cost <= self._bound:
            heappush(self._queues[stage], (cost, next(self._serial), task))

    def _grow(self, draft: Draft) -> None:
        """Queue all the ways in which the draft could go on."""
        outer, place = draft.outer, draft.places
        if outer and (len(draft.layout) > 1 or isinstance(draft.layout[0], Block) > outer.depth):
            inside = draft.cost - outer.cost - _opening(outer)
            marks = [] if TOTAL in outer.prices.values() and not outer.depth else self._marks
            for times in (islice(_counts(outer), _MOST_CLOSINGS), marks):
                self._offer(outer, map(Block, times, repeat(draft.layout)), place, inside)
        if place < _MOST_PLACES:
            width = min(MOST_COLUMNS, *(cursor.width for cursor in draft.cursors))
            line = Line(place, tuple(f"{place}.{column}" for column in range(width)))
            self._offer(draft, iter([line]), place + 1)
            for times in (_counts(draft), _constants(draft.cursors), self._marks):
                self._offer(draft, map(Block, times, repeat((Line(place),))), place + 1)
            wrapped = map(Wrapped, repeat(place), islice(_counts(draft), _MOST_CLOSINGS))
            self._offer(draft, wrapped, place + 1)

    def _offer(self, draft: Draft, parts: Iterator[Part], places: int, inside: float = 0) -> None:
        """Queue the next of these parts, which come by price. ``inside`` is their body's cost."""

        def attempt(part: Part) -> None:
            self._offer(draft, parts, places, inside)
            self._add(draft, part, places, inside)

        if (part := next(parts, None)) is not None:
            cost = draft.cost + price(part) + (inside or FIELD)
            self._queue((places, draft.depth), cost, partial(attempt, part))

    def _add(self, draft: Draft, part: Part, places: int, inside: float) -> None:
        """Add the part if it fits: both as the draft's next, and as the first of a new block."""
        ends = []
        for cursor in draft.cursors:
            if not (end := cursor.after((part,))):
                return
            ends.append(end)
        prices = after_using(draft.prices, names_used(part))
        inside = inside or _estimate(part, draft.cursors, ends)
        if isinstance(part, Line):
            names = [name for name in part.names if all(end.scope[name] >= 0 for end in ends)]
            is_list = len({c.width for c in draft.cursors}) > 1 or len(part.names) == MOST_COLUMNS
            prices = with_fields(prices, names, [end.scope for end in ends], _LISTED * is_list)
        layout, cost = (*draft.layout, part), draft.cost + price(part) + inside
        grown = Draft(layout, ends, prices, cost, places, draft.depth, draft.outer)
        if not draft.outer and all(end.at >= end.example.end for end in ends):
            self._queue((0, 0), cost, partial(self._finish, layout, cost))
        elif all(draft.prices.get(name) != TOTAL for name in names_used(part)):
            # Nothing follows the cases, and they follow at once if their number stands alone.
            if draft.outer or list(draft.prices.values()) != [TOTAL] or draft.places > 1:
                self._queue((places, draft.depth), cost, partial(self._grow, grown))
            if draft.depth < _MOST_DEPTH and places == draft.places + 1:
                cost, depth = cost + _opening(draft), draft.depth + 1
                opened = Draft((part,), ends, prices, cost, places, depth, draft)
                self._queue((places, depth), cost, partial(self._grow, opened))

    def _finish(self, layout: Layout, estimate: float) -> None:
        if estimate > self._bound or not (found := describe(layout, self._examples, _ROWS)):
            return
        labelled = (example for example in self._examples if example.top.scope[CASES])
        is_off = any(len(cuts(layout, each)) - 1 != each.top.scope[CASES] for each in labelled)
        self._fits[layout] = cost = found.cost + _UNLABELLED * is_off
        if cost + _MARGIN < self._bound:
            self._bound = cost + _MARGIN
            # The more a fit leaves unexplained, the longer it is worth looking for a better one.
            more = _WORK_FOR_RIVALS * max(1, cost - estimate - FIELD)
            self._most_work = min(self._allowed, 1.3 * self._work + more)


def _estimate(part: Part, starts: Iterable[Cursor], ends: Iterable[Cursor]) -> float:
    """What the fields of a part with one place will cost, judged by some lines' widths."""
    widths: set[int] = set()
    is_ragged = False
    for (example, start, _), (_, stop, _) in zip(starts, ends, strict=True):
        some = {*example.widths[start : stop : (stop - start) // 16 + 1]}
        some.update(example.widths[max(start, stop - 2) : stop])
        is_ragged |= len(some) > 1 and isinstance(part, Block)
        widths |= some
    width = max(widths, default=1) if len(widths) < 2 else inf
    return (FIELD * width if width <= 4 else 2 * FIELD) + _RAGGED * is_ragged


def _opening(outer: Draft) -> float:
    """The least price of a block of several parts that follows this draft."""
    return NESTED + (0 if outer.prices else MARKED)


def _counts(draft: Draft) -> list[Count]:
    """The counts that a block could have after the draft, the cheapest first."""
    totals = {name: 0.0 for name, each in draft.prices.items() if each == TOTAL and not draft.outer}
    return counts(totals)[:1] + counts(draft.prices, TOTAL)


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
    cost = _CONSTANT if cursors[0].width > 1 else 2 * _CONSTANT  # A few lone values are no list.
    return [constant(height, cost) for height in sorted(set.intersection(*found)) if height > 2]


def _marks(examples: Sequence[Example]) -> Iterator[Mark]:
    """A block may end at a line like those that end all the examples."""
    for back in (1, 2):
        last = {tuple(example.words(max(0, example.end - back))) for example in examples}
        if len(last) == 1 and is_end_mark(mark := last.pop()):
            yield mark
