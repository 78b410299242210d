"""Finds the shortest description of the lines that fill one place in a layout.

A description costs bits for each of its nodes, and more for whatever it leaves unexplained, such as
numbers and words in one column. A field is named after its place and column, as in "2.0".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import inf, log2
from operator import itemgetter
from typing import NamedTuple

from upsolve.formats import grammar
from upsolve.formats.grammar import NEWLINE, Choice, Int, Nodes, Real, Repeat, Text, Until, Word
from upsolve.formats.inference.counts import INDEX, Prices, Scope, constant, counts

FIELD = 3  # This is the price of a field.
MISSING: list[bytes] = []  # A line after the last has these words. Only an empty list may be there.

_LIST, _CHOICE, _UNCOUNTED, _CONSTANT, _CHANCE = 1.5, 4, 9, 19, 5
_RARE = 6  # A count of this price is not looked for in the middle of a line.
_MOST_TAGS, _WIDE, _WIDEST_ROW, _LONGEST_PREFIX = 12, 7, 12, 5
_MOST_COMPARED = 12
_COST = itemgetter(0)
_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,100}")
_REAL = re.compile(rb"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30})?")
_END_MARKS = {b"0", b"-1", b"0.0", b"#", b"*", b".", b"$", b"end", b"eof", b"stop", b"endofinput"}


class Row(NamedTuple):
    words: list[bytes]
    scope: Scope


class Shape(NamedTuple):
    cost: float
    nodes: Nodes

    def then(self, other: "Shape") -> "Shape":
        return Shape(self.cost + other.cost, self.nodes + other.nodes)


def field_of(words: Sequence[bytes], name: str, is_string: bool = False) -> Shape:
    """The field that holds these words. It costs more if they do not look alike."""
    if all(map(_INTEGER.fullmatch, words)):
        sizes = [len(word) for word in words]
        spread = log2(max(sizes, default=1) / min(sizes, default=1)) / 4
        is_binary = len(words) > 1 and max(sizes) > 5 and _are_bits(words)
        return Shape(FIELD + spread, (Word(name) if is_string or is_binary else Int(name),))
    if all(map(_REAL.fullmatch, words)):
        decimals = [len(word.partition(b".")[2]) for word in words]
        real = Real(name, max(decimals), min(decimals))
        return Shape(FIELD + _surprise([d > 0 for d in decimals]) / 2, (real,))
    if all(map(bytes.isdigit, words)):
        return Shape(FIELD + 1, (Word(name),))
    lengths = {len(word) for word in words if not _REAL.fullmatch(word)}
    kinds = [len(word) in lengths for word in words]
    return Shape(FIELD + 2 * _surprise(kinds), (Word(name),))


def is_end_mark(words: Sequence[bytes]) -> bool:
    return bool(words) and all(word.lower() in _END_MARKS for word in words)


class Shaper:
    """A branch-and-bound search among shapes. The first ``scalars`` words are plain integers."""

    def __init__(self, scalars: int) -> None:
        self._scalars, self.work = scalars, 0

    def shape(
        self, rows: Sequence[Row], place: str, column: int, prices: Prices, most: float = inf
    ) -> Shape:
        """The cheapest shape of the lines from this column on, if one costs less than ``most``."""
        widths = {len(row.words) for row in rows}
        self.work += 5 + len(rows) + sum(widths) // 100
        if widths <= {0}:
            return Shape(0, (NEWLINE,))
        if column < self._scalars:
            return self._scalar(rows, place, column, prices, most)
        name, is_fixed = f"{place}.{column}", len(widths) == 1
        if is_fixed and max(widths) <= _WIDEST_ROW:
            most = min(most, (FIELD + 1) * max(widths))
            best = self._list(rows, place, column, prices, most)
            if FIELD * max(widths) < best.cost:
                best = min(best, self._scalar(rows, place, column, prices, inf), key=_COST)
        else:
            best = self._list(rows, place, column, prices, most)
            if column < _LONGEST_PREFIX and 0 not in widths and min(most, best.cost) > 2 * FIELD:
                scalar = self._scalar(rows, place, column, prices, min(most, best.cost))
                best = min(best, scalar, key=_COST)
            if column <= max(1, self._scalars) and min(most, best.cost) > _UNCOUNTED + FIELD:
                best = min(best, _uncounted(rows, name, prices, column), key=_COST)
        is_uncounted = not column and not any(isinstance(node, Repeat) for node in best.nodes)
        if is_uncounted and any(_is_sum(rows, total) for total in prices):
            cost = FIELD + _LIST + 2.5 / len(rows)
            best = min(best, Shape(cost, (Until((), (Int(name),)), NEWLINE)), key=_COST)
        if column < 2 and most > _CHOICE and 0 not in widths and (tags := _tags(rows, is_fixed)):
            choice = self._choice(tags, name, prices)
            choice = choice._replace(cost=choice.cost + _CHOICE * column)
            best = min(choice._replace(cost=best.cost) if is_fixed else choice, best, key=_COST)
        return best

    def _scalar(
        self, rows: Sequence[Row], place: str, column: int, prices: Prices, most: float
    ) -> Shape:
        """One field, and then the rest of the line."""
        name, words = f"{place}.{column}", [row.words[0] for row in rows]
        first = field_of(words, name, _has_counted_length(rows, prices))
        if column < self._scalars and min(map(as_count, words)) >= 0:
            first = Shape(FIELD, (Int(name),))
        if isinstance(first.nodes[0], Int) and max(len(row.words) for row in rows) > 2:
            prices = {**prices, name: 0.5}
            rows = [Row(row.words, {**row.scope, name: as_count(row.words[0])}) for row in rows]
        rest = [Row(row.words[1:], row.scope) for row in rows]
        return first.then(self.shape(rest, place, column + 1, prices, most - first.cost))

    def _list(
        self, rows: Sequence[Row], place: str, column: int, prices: Prices, most: float
    ) -> Shape:
        """A counted list, whose items may be groups of words, and then the rest of the line."""
        widest = max(rows, key=lambda row: len(row.words))
        width, best = len(widest.words), Shape(inf, ())
        is_fixed = all(len(row.words) == width for row in rows)
        is_in_loop = any(name.startswith(INDEX) for name in prices)
        candidates = counts(prices, _RARE if column else inf)
        for count in candidates + [constant(width, _CONSTANT)] * (is_fixed and width >= _WIDE):
            # Only a list that follows its own count may have more than two words after it.
            is_own = count.formula.expr == "n" and count.names == (f"{place}.{column - 1}",)
            price = _LIST + count.price
            if is_fixed and count.names:  # A width that never changes may match a count by chance.
                price += count.formula.price + _CHANCE * (is_in_loop or column > 0)
            if price + FIELD >= most:
                continue
            self.work += 1
            if not 0 < (length := count.value(widest.scope)) <= width:
                continue
            for group in range(1, min(4, width // length) + 1):
                left = width - group * length
                if price + FIELD * (group + min(left, 2)) >= most or (left > 2 and not is_own):
                    continue
                ends = [group * count.value(row.scope) for row in rows]
                lefts = {len(row.words) - end for row, end in zip(rows, ends, strict=True)}
                if min(*ends, *lefts) < 0 or (len(lefts) > 1 and not is_own):
                    continue
                shape = Shape(price, ())
                for at in range(group):
                    items = [row.words[at:end:group] for row, end in zip(rows, ends, strict=True)]
                    shape = shape.then(field_of(_some(items), f"{place}.{column}:{at}"))
                shape = shape._replace(nodes=(Repeat(count.expr, shape.nodes),))
                rest = [Row(r.words[end:], r.scope) for r, end in zip(rows, ends, strict=True)]
                shape = shape.then(self.shape(rest, place, column + 1, {}, most - shape.cost))
                if shape.cost < most:
                    best, most = shape, shape.cost
        return best

    def _choice(self, tags: dict[bytes, list[Row]], name: str, prices: Prices) -> Shape:
        cost, branches = float(_CHOICE), []
        prices = {name: each for name, each in prices.items() if not name.startswith(INDEX)}
        for number, (tag, rows) in enumerate(sorted(tags.items())):
            branch = self.shape(rows, f"{name}/{number}", 2, prices)
            # A tag that is seen once may be any word. One that comes again is better evidence.
            cost += (1 + branch.cost) / 2 + (3 if len(rows) == 1 else -min(len(rows) - 1, 4) / 2)
            branches.append((_text(tag), branch.nodes))
        if all(map(bytes.isdigit, tags)) and len(tags) > 3:
            cost += len(tags)
        return Shape(max(cost, _CHOICE + FIELD), (Choice(name, tuple(branches)),))


def _tags(rows: Sequence[Row], is_fixed: bool) -> dict[bytes, list[Row]] | None:
    """The rest of each line under its first word, if that word could name a kind of line."""
    tags = defaultdict(list)
    for row in rows:
        tags[row.words[0]].append(Row(row.words[1:], row.scope))
    are_numbers = all(tag.isdigit() for tag in tags)
    are_sparse = are_numbers and not all(0 <= as_count(tag) <= len(tags) + 2 for tag in tags)
    if are_sparse or not 1 < len(tags) <= _MOST_TAGS:
        return None
    if not is_fixed:
        return tags
    # Lines of one width are of several kinds only if a few tags come again and again.
    if are_numbers:
        is_likely = len(rows) >= 30 and len(rows[0].words) > 2 and len(tags) <= 3
        return tags if is_likely and len({row.words[1] for row in rows}) > 6 else None
    is_likely = len({tuple(row.words) for row in rows}) >= 2 * len(tags) and len(tags) <= 4
    return tags if is_likely and not any(map(_REAL.fullmatch, tags)) else None


def _uncounted(rows: Sequence[Row], name: str, prices: Prices, column: int) -> Shape:
    """Lines whose widths no count gives. If a field might yet give them, they are opaque."""
    if any(row.words is MISSING for row in rows):
        return Shape(inf, ())
    words = _some([row.words for row in rows])
    item = field_of(words, name)
    cost = _UNCOUNTED + item.cost + column
    widths = _surprise([len(row.words) for row in rows])
    last = rows[0].words[-1:]
    if is_end_mark(last) and all(r.words[-1:] == last and r.words.count(*last) == 1 for r in rows):
        return Shape(cost, (Until((_text(last[0]),), item.nodes), NEWLINE))
    node: grammar.Node = grammar.Opaque(name)
    if isinstance(item.nodes[0], Word):
        numbers = sum(any(map(_REAL.fullmatch, row.words)) for row in rows)
        if 2 * numbers <= len(rows):
            # A word that is often all of its line is likelier the start of the text than a field.
            bare = sum(not row.words for row in rows) if column else 0
            return Shape(_UNCOUNTED + FIELD + widths + 4 * numbers + bare, (Text(name), NEWLINE))
    elif all(price >= 1 for price in prices.values()):
        node = Until((), item.nodes)
    return Shape(cost + 6 + 2 * widths + len(rows), (node, NEWLINE))


def _is_sum(rows: Sequence[Row], name: str) -> bool:
    """Whether the field is the sum of each line, in more than a trivial way."""
    for words, scope in rows:
        totals = accumulate(count if count >= 0 else inf for count in map(as_count, words))
        if any(total > scope[name] for total in totals) or sum(map(int, words)) < scope[name]:
            return False
    return any(1 < len(words) < scope[name] for words, scope in rows)


def _has_counted_length(rows: Sequence[Row], prices: Prices) -> bool:
    """Whether a field gives the length of each first word, which is then a string of digits."""
    words = [row.words[0] for row in rows]
    lengths = set(map(len, words))
    if not all(map(bytes.isdigit, words)):
        return False
    if max(lengths) < 3 or (len(lengths) == 1 and len(words) < 3 and max(lengths) < 5):
        return False
    return any(all(len(row.words[0]) == row.scope[name] for row in rows) for name in prices)


def _are_bits(words: Sequence[bytes]) -> bool:
    return not any(word.strip(b"01") for word in words) and any(w.count(b"1") > 2 for w in words)


def as_count(word: bytes) -> int:
    is_plain = word.isdigit() and len(word) < 10 and (word[0] != ord("0") or len(word) == 1)
    return int(word) if is_plain else -1


def _some(lists: Sequence[list[bytes]]) -> list[bytes]:
    """Words from all along each list."""
    return [word for words in lists for word in words[:: len(words) // _MOST_COMPARED + 1]]


def _surprise(values: Sequence[object]) -> float:
    """The bits that it takes to say which value comes where."""
    return sum(times * log2(len(values) / times) for times in Counter(values).values())


def _text(word: bytes) -> str:
    return word.decode(errors="surrogateescape")
