"""Searches for the layouts with the shortest descriptions that fit every example.

A *draft* is the start of a layout. It grows by one part at a time along a few examples, and a block
of several parts grows along its first pass before it is closed with a count. A draft's cost is only
estimated, from the widths of its lines. The search is best first, except that drafts of one length
and depth give way to others as more of them are tried. So a long layout is reached even though
there are far too many short ones to try.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count, islice, repeat
from math import inf, log2
from typing import NamedTuple

from upsolve.formats.inference import layouts
from upsolve.formats.inference.counts import Count, Prices, after_using, constant, counts
from upsolve.formats.inference.layouts import Block, Cursor, Example, Layout, Line, Mark, Part
from upsolve.formats.inference.rows import FIELD, is_end_mark

_WORK_FOR_RIVALS = 6000
_MOST_PLACES, _MOST_DEPTH, _MOST_CLOSINGS, _TALLEST = 20, 3, 12, 128
_MOST_GUIDES, _LONGEST_GUIDE = 4, 2000
_ROWS_OF_A_DRAFT, _ROWS = 2, 60  # About this many lines of each place are looked at.
_NARROW = [{width} for width in range(5)]  # Lines that all have such a width are seldom lists.
_WIDE, _WIDE_TOP = 5, 8  # A line this wide is probably a list. The top line must be wider.
_MARGIN = 4  # An estimate may be too high by this many bits.
_CONSTANT, _LISTED, _DOUBT, _UNSHARED, _UNLABELLED = 9, 7, 7, 12, 60  # These are prices in bits.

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
    doubt: float = 0  # This delays it as more cost would, but never rules it out.


class Search:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        short = [each for each in examples if each.end <= _LONGEST_GUIDE] or examples[:1]
        self._guides = short[:: -(len(short) // (_MOST_GUIDES + 1) + 1)]
        self._marks = [*_marks(examples)]
        self._queues: dict[Stage, list[tuple[float, int, Callable[[], None]]]] = defaultdict(list)
        self._serial = count()
        self._fits: dict[Layout, float] = {}
        self._steps: set[object] = set()
        self._bound = inf
        lines = sum(example.end for example in self._guides)  # Long files take more work.
        self._most_work = self._allowed = min(80_000 + 1000 * lines, 200_000.0 + 6 * lines)
        self._work = 0
        # A layout pays this if its cases do not match the answers. Short answers match by chance.
        is_telling = any(example.answers >= 10 for example in examples)
        is_labelled = any(example.is_labelled for example in examples)
        self._disagreement = _UNLABELLED if is_labelled else _UNSHARED * is_telling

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

    def _queue(self, draft: Draft, places: int, cost: float, task: Callable[[], None]) -> None:
        if cost <= self._bound:
            entry = cost + draft.doubt, next(self._serial), task
            heappush(self._queues[places, draft.depth], entry)

    def _grow(self, draft: Draft) -> None:
        """Queue all the ways in which the draft could go on."""
        outer, place = draft.outer, draft.places
        if outer and (len(draft.layout) > 1 or isinstance(draft.layout[0], Block) > outer.depth):
            inside = draft.cost - outer.cost - _opening(outer)
            for times in (islice(_counts(outer), _MOST_CLOSINGS), self._ends(outer)):
                self._offer(outer, map(Block, times, repeat(draft.layout)), place, inside)
        if place < _MOST_PLACES:
            width = min(layouts.MOST_COLUMNS, *(cursor.width for cursor in draft.cursors))
            line = Line(place, tuple(f"{place}.{column}" for column in range(width)))
            self._offer(draft, iter([line]), place + 1)
            for heights in (_counts(draft), _constants(draft.cursors), self._ends(draft)):
                self._offer(draft, map(Block, heights, repeat((Line(place),))), place + 1)
            wrapped = map(layouts.Wrapped, repeat(place), islice(_counts(draft), _MOST_CLOSINGS))
            self._offer(draft, wrapped, place + 1)

    def _ends(self, draft: Draft) -> list[Mark]:
        """The marks that could end a block after the draft. No inner block runs to the end."""
        if draft.outer:
            return self._marks
        return [] if layouts.TOTAL in draft.prices.values() else [*self._marks, None]

    def _offer(self, draft: Draft, parts: Iterator[Part], places: int, inside: float = 0) -> None:
        """Queue the next of these parts, which come by price. ``inside`` is their body's cost."""

        def attempt(part: Part) -> None:
            self._offer(draft, parts, places, inside)
            self._add(draft, part, places, inside)

        if (part := next(parts, None)) is not None:
            cost = draft.cost + layouts.price(part) + (inside or FIELD)
            self._queue(draft, places, cost, partial(attempt, part))

    def _add(self, draft: Draft, part: Part, places: int, inside: float) -> None:
        """Add the part if it fits: both as the draft's next, and as the first of a new block."""
        ends = []
        rows: layouts.Rows = defaultdict(list)
        for cursor in draft.cursors:
            if not (end := cursor.after((part,), rows, _ROWS_OF_A_DRAFT)):
                return
            ends.append(end)
        widths = [{len(row.words) for row in each} for each in rows.values()]
        prices = after_using(draft.prices, layouts.names_used(part))
        # A narrow line may yet be a list, if a number before it is always its width.
        is_counted = isinstance(part, Line) and any(
            all(cursor.width == cursor.scope[name] > 2 for cursor in draft.cursors)
            for name in draft.prices
        )
        inside = inside or sum(
            FIELD * min(w) if w in _NARROW and not is_counted else 5 for w in widths
        )
        if isinstance(part, Line):
            names = [name for name in part.names if all(end.scope[name] >= 0 for end in ends)]
            is_list = len(widths[0]) > 1 or len(part.names) >= (_WIDE if part.place else _WIDE_TOP)
            is_list |= is_counted
            prices = layouts.with_fields(prices, names, [e.scope for e in ends], _LISTED * is_list)
        layout, cost = (*draft.layout, part), draft.cost + layouts.price(part) + inside
        doubt = draft.doubt + _DOUBT * _oddities(part, widths, draft.cursors, ends)
        # Small counts fit many formulas. Those that only repeat a cheaper one's step can wait.
        step = draft.layout, draft.places, places, type(part), *(end.at for end in ends)
        doubt += 2 * _DOUBT * (step in self._steps)
        self._steps.add(step)
        grown = Draft(layout, ends, prices, cost, places, draft.depth, draft.outer, doubt)
        if not draft.outer and all(end.at >= end.example.end for end in ends):
            self._queue(grown._replace(doubt=0), 0, cost, partial(self._finish, layout, cost))
        elif all(draft.prices.get(name) != layouts.TOTAL for name in layouts.names_used(part)):
            # Nothing follows the cases, and they follow at once if their number stands alone.
            if draft.outer or list(draft.prices.values()) != [layouts.TOTAL] or draft.places > 1:
                self._queue(grown, places, cost, partial(self._grow, grown))
            if draft.depth < _MOST_DEPTH and places == draft.places + 1:
                cost, depth = cost + _opening(draft), draft.depth + 1
                doubt = draft.doubt if isinstance(part, Line) else doubt
                opened = Draft((part,), ends, prices, cost, places, depth, draft, doubt)
                self._queue(opened, places, cost, partial(self._grow, opened))

    def _finish(self, layout: Layout, estimate: float) -> None:
        if estimate > self._bound or not (found := layouts.describe(layout, self._examples, _ROWS)):
            return
        cost = found.cost
        if self._disagreement and not layouts.answers_agree(layout, self._examples):
            cost += self._disagreement
        self._fits[layout] = cost
        if cost + _MARGIN < self._bound:
            self._bound = cost + _MARGIN
            # The more a fit leaves unexplained, the longer it is worth looking for a better one.
            unexplained = max(1, cost - estimate + layouts.price(layout[-1]) - 2 * FIELD)
            self._most_work = min(self._allowed, 1.3 * self._work + _WORK_FOR_RIVALS * unexplained)


def _oddities(
    part: Part, widths: list[set[int]], starts: Sequence[Cursor], ends: Sequence[Cursor]
) -> int:
    """Signs of a misreading: lines of one place that differ, or like lines in different places."""
    if isinstance(part, Line):
        return all(cursor.is_in_a_run for cursor in starts)
    stops_early = all(cursor.is_in_a_run for cursor in ends)
    return sum(len(each) > 1 for each in widths) + (stops_early or not widths)


def _opening(outer: Draft) -> float:
    """The least price of a block of several parts that follows this draft."""
    return layouts.NESTED + (0 if outer.prices else layouts.MARKED)


def _counts(draft: Draft) -> list[Count]:
    """The counts that a block could have after the draft, the cheapest first."""
    totals = {
        name: 0.0
        for name, each in draft.prices.items()
        if each == layouts.TOTAL and not draft.outer
    }
    return counts(totals)[:1] + counts(draft.prices, layouts.TOTAL)


def _constants(cursors: Sequence[Cursor]) -> list[Count]:
    """A block may be as high as a run of like lines, or as a share of all the lines."""
    found = []
    for example, at, scope in cursors:
        heights = {example.end - at}
        if (cases := scope.get("0.0", 0)) > 0:
            share = -((1 - example.end) // cases)
            heights |= {share, share - 1, share + 1 - at}
        widths = example.widths[at : min(at + _TALLEST, example.end)]
        run = next((i for i, width in enumerate(widths) if width != widths[0]), len(widths))
        most = inf if example.is_labelled else min(run, _TALLEST - 1)  # A case's lines may differ.
        found.append({height for height in (*heights, run) if height <= most})
    cost = _CONSTANT if cursors[0].width > 1 else 2 * _CONSTANT  # A few lone values are no list.
    return [constant(height, cost) for height in sorted(set.intersection(*found)) if height > 2]


def _marks(examples: Sequence[Example]) -> Iterator[Mark]:
    """A block may end at a line like those that end all the examples."""
    for back in (1, 2):
        last = {tuple(example.words(max(0, example.end - back))) for example in examples}
        if len(last) == 1 and is_end_mark(mark := last.pop()):
            yield mark
