"""A layout says which lines of an input fill which place, without looking far into the lines.

"N M, then M edges" is a ``Line`` for place 0, and a ``Block`` that repeats a ``Line`` for place 1.
All the lines that fill one place, in any case of any example, mean the same thing.
"""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, takewhile
from math import inf
from typing import NamedTuple

from upsolve.core.labels import count_cases
from upsolve.formats.grammar import NEWLINE, Field, Int, Repeat, Until, names_in, walk
from upsolve.formats.inference.counts import INDEX, Count, Prices, Scope, after_using
from upsolve.formats.inference.rows import MISSING, Row, Shape, Shaper, as_count, field_of

# These are prices in bits. A bare block holds nothing but another block.
LINE, BLOCK, NESTED, BARE, WRAPPED, MARKED, ENDLESS = 1, 1, 3, 9, 16, 8, 22
MOST_COLUMNS = 8  # A count is looked for among this many words at the start of a line.
TOTAL = 40  # The number of cases counts nothing else, so naming it is this dear.
CASES = "cases"  # The scope holds the number of cases under this name, if the answer labels them.

Mark = tuple[bytes, ...] | None  # The words of the line that ends a block, or the file's end.


class Example:
    """An input's lines, and how many labels or else lines its answer has, if it is known."""

    def __init__(self, data: bytes, answer: bytes) -> None:
        self._lines = data.rstrip().split(b"\n")
        self.end = len(self._lines)
        self._lines += [b"", b""]
        self.widths = array("l", map(len, map(bytes.split, self._lines)))
        self.words_before = array("l", accumulate(self.widths, initial=0))
        labels = count_cases(answer) or 0
        self.top, self.is_labelled = Cursor(self, 0, {CASES: labels}), labels > 0
        self.answers = labels or sum(map(bool, map(bytes.strip, answer.split(b"\n"))))
        self.work = 0  # This counts the steps of all walks.
        self.telling: set[int] = set()  # Every sample of rows includes these lines.
        self.words, self.numbers = cache(self._words), cache(self._numbers)

    def _words(self, line: int) -> list[bytes]:
        return self._lines[line].split() if line < self.end else MISSING

    def _numbers(self, line: int) -> list[int]:
        """The line's first words as counts, with -1 for each that is none."""
        return [*map(as_count, self._lines[line].split(None, MOST_COLUMNS)), *[-1] * MOST_COLUMNS]


class Line(NamedTuple):
    place: int
    names: tuple[str, ...] = ()  # The fields with which the line starts, if a count may name them.


class Block(NamedTuple):
    times: Count | Mark
    body: "Layout"


class Wrapped(NamedTuple):
    """A list that runs over several lines."""

    place: int
    times: Count


Part = Line | Block | Wrapped
Layout = tuple[Part, ...]
Rows = dict[int, list[Row]]


class Cursor(NamedTuple):
    example: Example
    at: int
    scope: Scope

    @property
    def width(self) -> int:
        return self.example.widths[min(self.at, self.example.end)]

    @property
    def is_in_a_run(self) -> bool:
        """Whether this line and the last are as wide, and start with a count both or neither."""
        lines = (self.example.words(line) for line in (self.at, max(0, self.at - 1)))
        return self.at > 0 and len({(len(w), b"".join(w[:1]).isdigit()) for w in lines}) == 1

    def after(self, layout: Layout, rows: Rows | None = None, room: int = 0) -> "Cursor | None":
        """Where the layout ends, if it fits. About ``room`` lines of each place go in ``rows``."""
        scope = {**self.scope}
        at = _skip(layout, self.example, self.at, scope, rows, room)
        return Cursor(self.example, at, scope) if at >= 0 else None


def starts(block: Block, example: Example, at: int, scope: Scope) -> Sequence[int]:
    """The line at which each pass starts, and then the last one's end. A misfit has none."""
    times, body = block
    count = times.value(scope) if isinstance(times, Count) else example.end - at + 1
    if not 0 <= count <= example.end - at + 1:
        return ()
    is_flat = all(isinstance(part, Line) for part in body)
    if is_flat and (isinstance(times, Count) or times is None):
        count = count if times else -((at - example.end) // len(body))
        stop = at + count * len(body)
        return range(at, stop + 1, len(body)) if stop <= example.end + 1 else ()
    found, scope = [at], {**scope}
    while len(found) <= count:
        if times is None and at >= example.end:
            return found
        if type(times) is tuple and at <= example.end and tuple(example.words(at)) == times:
            return found
        if (at := _skip(body, example, at, scope, None, 0)) <= found[-1]:
            return ()
        found.append(at)
    return found if isinstance(times, Count) else ()


def _skip(
    layout: Layout, example: Example, at: int, scope: Scope, rows: Rows | None, room: int
) -> int:
    """The line after a layout that starts at line ``at``, or -1. It fills in ``scope``."""
    for part in layout:
        example.work += 1
        if at > example.end + 1:
            return -1
        if isinstance(part, Line):
            if part.names:
                scope.update(zip(part.names, example.numbers(at), strict=False))
            if rows is not None:
                rows[part.place].append(Row(example.words(at), {**scope}))
            at += 1
        elif isinstance(part, Wrapped):
            goal = example.words_before[at] + part.times.value(scope)
            stop = max(at + 1, bisect_left(example.words_before, goal))
            if stop > example.end + 1 or example.words_before[stop] != goal:
                return -1
            if rows is not None:
                lines = range(at, stop - 1, (stop - at) // room + 1)  # These should be full.
                rows[part.place] += [Row(example.words(line), scope) for line in lines]
            at = stop
        elif not (passes := starts(part, example, at, scope)):
            return -1
        else:
            if rows is not None:
                chosen = _sample(passes, room, example.telling)
                for number in chosen:
                    inner = {**scope, _index(part): number + 1}
                    _skip(part.body, example, passes[number], inner, rows, room // len(chosen) + 1)
            at = passes[-1] + (type(part.times) is tuple)
    return at


def _sample(passes: Sequence[int], room: int, telling: set[int]) -> list[int]:
    """The numbers of some passes. A block that is too long shows it at its ends."""
    count = len(passes) - 1
    told = (bisect_left(passes, line + 1) - 1 for line in telling)
    chosen = {*range(0, count, count // room + 1), 1, count - 1, *told}
    return sorted(number for number in chosen if 0 <= number < count)


def cuts(layout: Layout, example: Example) -> Sequence[int]:
    """The lines at which the passes of a fitting layout's last block start, and its end."""
    last, cursor = layout[-1], example.top.after(layout[:-1])
    return starts(last, *cursor) if cursor and isinstance(last, Block) else ()


def answers_agree(layout: Layout, examples: Sequence[Example]) -> bool:
    """Whether each pass of the last block has one label, or else as many lines as any other."""
    known = [(e.answers, len(cuts(layout, e)) - 1) for e in examples if e.answers]
    shares = {answers / passes if passes > 0 else 0 for answers, passes in known}
    if any(example.is_labelled for example in examples):
        return shares == {1}
    return len(shares) == 1 and max(shares) % 1 == 0 < max(shares) and max(p for _, p in known) > 1


def describe(layout: Layout, examples: Sequence[Example], room: int) -> Shape | None:
    """The cheapest description, from about ``room`` lines of each place, if all examples fit."""
    rows: Rows = defaultdict(list)
    for example in examples:
        end = example.top.after(layout, rows, room // len(examples) + 1)
        if not end or end.at < example.end:
            return None
    counted = {name for part in _parts(layout) for name in names_used(part)}

    def described(layout: Layout, prices: Prices) -> Shape:
        total = Shape(0, ())
        for part in layout:
            prices = after_using(prices, names_used(part))
            if isinstance(part, Line):
                scalars = max((i + 1 for i, n in enumerate(part.names) if n in counted), default=0)
                shaper, own = Shaper(scalars), rows[part.place]
                cost, nodes = shaper.shape(own, str(part.place), 0, prices)
                examples[0].work += 2 * len(own) + shaper.work
                leading = takewhile(lambda node: isinstance(node, Field), nodes)
                names = [n.name for n in leading if isinstance(n, Int) and n.name in part.names]
                prices = with_fields(prices, names, [row.scope for row in own])
                for loop in (node for node in walk(nodes) if isinstance(node, Repeat)):
                    prices = after_using(prices, names_in(loop.count))
            elif isinstance(part, Wrapped):
                lines = [row.words for row in rows[part.place]]
                cost, nodes = field_of([*chain.from_iterable(lines)], f"{part.place}.0:0")
                widths = {*map(len, lines)}  # With none, the list is never seen to wrap.
                cost += WRAPPED * (len(widths) > 1) if widths else inf
                nodes = (Repeat(part.times.expr, nodes, wrap=max(widths | {1})), NEWLINE)
            elif isinstance(part.times, Count):
                cost, nodes = described(part.body, {**prices, _index(part): 2})
                nodes = (Repeat(part.times.expr, nodes, _index(part)),)
            else:
                cost, nodes = described(part.body, prices)
                nodes = (Until(tuple(word.decode() for word in part.times or ()), nodes),)
            total = total.then(Shape(price(part) + cost, nodes))
        return total

    return described(layout, {})


def with_fields(prices: Prices, names: list[str], scopes: list[Scope], extra: float = 0) -> Prices:
    """The prices once a line's fields are in sight. Those of the latest line are the cheapest."""
    prices = {name: min(each + 0.15 * bool(names), TOTAL) for name, each in prices.items()}
    for at, name in enumerate(names):
        is_total = TOTAL not in prices.values() and all(s[name] == s[CASES] > 0 for s in scopes)
        prices[name] = TOTAL if is_total else extra + 0.02 * at
    return prices


def price(part: Part) -> float:
    """What the part itself costs, without its fields and inner parts."""
    if isinstance(part, Line):
        return LINE
    times = part.times.price if isinstance(part.times, Count) else MARKED
    if part.times is None and Block not in map(type, part.body):
        times = ENDLESS  # Plain lines fit up to the end of any file, which therefore shows nothing.
    if isinstance(part, Wrapped):
        return times + WRAPPED
    if len(part.body) > 1:
        return times + NESTED + 2 * (part.times is None)
    return times + (BLOCK if isinstance(part.body[0], Line) else BARE)


def _parts(layout: Layout) -> Iterator[Part]:
    for part in layout:
        yield part
        if isinstance(part, Block):
            yield from _parts(part.body)


def names_used(part: Part) -> tuple[str, ...]:
    return part.times.names if not isinstance(part, Line) and isinstance(part.times, Count) else ()


def _index(block: Block) -> str:
    first = block.body[0]
    return f"{_index(first)}'" if isinstance(first, Block) else f"{INDEX}{first.place}"
