"""What all the known cases have in common, and so what a smaller case should keep.

There are four kinds of habit: a field's domain, the order between two fields (l < r, k <= N), a
mark that occurs exactly once, and the traits of ``traits.py``. Sizes are the exception: a generator
that always prints 50 items says nothing about how few there may be.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from upsolve.problems.cutting.cells import Cell, Field, Number, Table, magnitude
from upsolve.problems.cutting.layout import Place
from upsolve.problems.cutting.traits import Index, traits

Pair = tuple[Field, Field]
_DENSE = 8  # If a field's values occur this often on average, all of them have been seen.
_LARGEST_REAL_LEAST_COUNT = 3
_MOST_FIELDS_COMPARED = 10
_MOST_MARKS = 4


class Domain(NamedTuple):
    """What a field may hold. ``texts`` are the words seen. If ``closed``, there are no others."""

    texts: frozenset[bytes]
    closed: bool
    low: Number = 0
    high: Number = 0
    decimals: int = 0  # This is the least number of digits after the point.
    parity: int | None = None

    def objection(self, cell: Cell) -> Hashable:
        if cell.text in self.texts:
            return None
        if self.closed or cell.value is None:
            return "unseen"
        if not self.low <= cell.value <= self.high:
            return "out of range", max(-1, min(3, cell.value))
        if decimals(cell.text) < self.decimals:
            return "too few decimals"
        return "parity" if self.parity not in (None, cell.value % 2) else None


class Habits:
    def __init__(self, known: Sequence[Table]) -> None:
        seen: dict[Field, list[Cell]] = defaultdict(list)
        for table in known:
            for field, indices in table.fields.items():
                seen[field] += [table.cells[index] for index in indices]
        self._seen = seen
        self.counts = {
            table.cells[table.numbers[axis]].field
            for table in known
            for axis in table.axes.keys() & table.numbers.keys()
        }
        self._values = {
            field: {cell.value for cell in cells if cell.value is not None}
            for field, cells in seen.items()
        }
        self.orders = self._orders(known)
        self.indices = self._indices()
        self.indices |= self._lone_indices()
        self.sizes = self.counts.union(*(index.counts for index in self.indices.values()))
        for first, second in list(self.orders):
            if self._are_unrelated_sizes(first, second):
                del self.orders[first, second]
        self._domains = {field: self._learn_domain(field) for field in seen}
        self._marks = _marks(known)
        values = defaultdict(set)
        for table in known:
            for name, value in traits(table, self.indices):
                values[name].add(repr(value))
        self._traits = {name: min(each) for name, each in values.items() if len(each) == 1}
        self._traits = {name: value for name, value in self._traits.items() if value != "True"}

    @property
    def regularity(self) -> int:
        """How many traits all the known cases share. A misreading of the layout hides some."""
        return len(self._traits)

    def never(self, trait: str, field: Field) -> bool:
        """Whether no known case has the trait, such as "has a loop"."""
        return (trait, field) in self._traits

    def domain(self, field: Field) -> Domain:
        return self._domains.get(field, Domain(frozenset(), closed=True))

    def twins(self, count: Field) -> list[Field]:
        """The fields that always equal a count, and so must fall with it."""
        pairs = [pair for pair, signs in self.orders.items() if signs == {0} and count in pair]
        return [field for pair in pairs for field in pair if field not in self.counts]

    def broken_by(self, table: Table) -> frozenset[Hashable]:
        broken: set[Hashable] = set()
        for field, indices in table.fields.items():
            domain = self.domain(field)
            cells = {table.cells[index].text: table.cells[index] for index in indices}
            broken.update((field, why) for why in map(domain.objection, cells.values()) if why)
        for pair, a, b in _comparisons(table):
            if pair in self.orders and _sign(a, b) not in self.orders[pair]:
                broken.add((pair, _sign(a, b)))
        if self._marks:
            broken |= self._marks - _single_marks(table)
        for name, value in traits(table, self.indices):
            if name in self._traits and self._traits[name] != repr(value):
                broken.add(name)
        return frozenset(broken)

    def _orders(self, known: Sequence[Table]) -> dict[Pair, set[int]]:
        """The signs of a - b that were seen, for the pairs of fields that seem to be related."""
        signs, close = defaultdict(set), set()
        for table in known:
            for pair, a, b in _comparisons(table):
                signs[pair].add(_sign(a, b))
                if 4 * magnitude(a - b) <= max(4, magnitude(a), magnitude(b)):
                    close.add(pair)
        return {
            pair: each for pair, each in signs.items() if self._related(pair, each, pair in close)
        }

    def _related(self, pair: Pair, signs: set[int], close: bool) -> bool:
        """Values that never come close, like N and 10^9, are in order only by chance."""
        first, second = pair
        if self._depth(first) > self._depth(second):
            if second in self.counts:
                return close and 1 not in signs and min(self._values[first]) >= -1
            return close and not {-1, 1} <= signs
        if {-1, 1} <= signs:
            return close and 0 not in signs and self._depth(first) > 0
        larger = first if 1 in signs else second
        return close or (
            larger in self.counts and min(self._values[first] | self._values[second]) >= 0
        )

    def _indices(self) -> dict[Field, Index]:
        """The fields of whole numbers in a list that come close to a count and never pass it."""
        bounds = defaultdict(list)
        for (field, bound), signs in self.orders.items():
            values = self._values[field] | self._values[bound]
            whole = all(isinstance(value, int) and value >= -1 for value in values)
            listed = self._depth(field) > self._depth(bound)
            if (
                whole
                and listed
                and 1 not in signs
                and max(values) <= 4 * len(self._seen[field]) + 50
            ):
                bounds[field].append(bound)
        indices = {}
        for field, candidates in bounds.items():
            own = {self._seen[bound][0].at: bound for bound in candidates}
            own_count = own.get(self._seen[field][0].place[-1][0])
            tightest = min(
                candidates, key=lambda c: (sum(c.value or 0 for c in self._seen[c]), c == own_count)
            )
            kept = {
                bound
                for bound in candidates
                if bound == tightest
                or (bound != own_count and self._values[bound] == self._values[tightest])
            }
            for bound in set(candidates) - kept:
                del self.orders[field, bound]
            from_zero = min(self._values[field]) <= 0 and 0 not in self.orders[field, tightest]
            indices[field] = Index(frozenset(kept), 0 if from_zero else 1)
        return indices

    def _lone_indices(self) -> dict[Field, Index]:
        """Numbers outside the lists that name a vertex, such as the two ends of a path."""
        vertices = {
            count: index
            for index in self.indices.values()
            for count in index.counts
            if count not in self.counts or self._has_edges(count)
        }
        lone = {
            field: vertices[count]
            for (count, field), signs in self.orders.items()
            if count in vertices and field not in {*vertices, *self.counts, *self.indices}
            if self._depth(field) == self._depth(count) and signs in ({1}, {0, 1})
            if all(isinstance(v, int) and v >= vertices[count].base for v in self._values[field])
        }
        for field, index in lone.items():
            for pair in [pair for pair in self.orders if field in pair]:
                if pair[0] in index.counts:
                    self.orders[pair] = {0, 1} if index.base else {1}
                elif not {*pair} <= lone.keys():
                    del self.orders[pair]
        return lone

    def _has_edges(self, count: Field) -> bool:
        slots = [field.slot for field, index in self.indices.items() if count in index.counts]
        return len(set(slots)) < len(slots)

    def _are_unrelated_sizes(self, first: Field, second: Field) -> bool:
        """Two sizes that never change, as in "50 60", show no rule, unless they are twins."""
        if not {first, second} <= self.sizes or self._depth(first) != self._depth(second):
            return False
        if first not in self.counts and self.orders[first, second] == {-1}:
            return True  # A graph need not have more edges than vertices.
        constant = len(self._values[first]) == len(self._values[second]) == 1
        return constant and (self.orders[first, second] != {0} or {first, second} <= self.counts)

    def _learn_domain(self, field: Field) -> Domain:
        cells, values = self._seen[field], self._values[field]
        texts = frozenset(cell.text for cell in cells)
        if any(cell.value is None for cell in cells):
            return Domain(texts, closed=True)
        # The least r of many intervals is far above the least l, though their range is the same.
        related = [a if b == field else b for a, b in self.orders if field in (a, b)]
        alike = [
            f for f in related if self._depth(f) == self._depth(field) > 0 and f not in self.sizes
        ]
        low = min(map(self._lowest, [field, *alike]))
        dense = _DENSE * len(texts) <= len(cells) and low == min(values)
        closed = dense and field not in self.sizes and field not in self.indices
        parities = {value % 2 for value in values}
        # A few values show a parity if they are neighbours, as 40, 42, 44 and 46 are.
        enough = len(values) >= _DENSE or {min(values) + 2 * step for step in range(4)} <= values
        parity = int(min(parities)) if enough and parities in ({0}, {1}) else None
        return Domain(texts, closed, low, max(values), min(map(decimals, texts)), parity)

    def _lowest(self, field: Field) -> Number:
        """The least value that the problem is likely to allow."""
        cells, values = self._seen[field], self._values[field]
        low, high = min(values), max(values)
        if low <= 1:
            return low
        if field in self.sizes or self._is_within_a_size(field):
            if low <= _LARGEST_REAL_LEAST_COUNT and (low < high or field not in self.sizes):
                return low
            return 2 if field == min(self.sizes) else 1  # Many problems need a pair of items.
        # Of many values drawn from 1 to 10^9 the least is far above 1, and occurs only once.
        by_chance = (low - 1) * len(cells) <= 6 * (high - low) and (low > 2 or bool(cells[0].place))
        return 1 if by_chance and sum(cell.value == low for cell in cells) < 3 else low

    def _is_within_a_size(self, field: Field) -> bool:
        return any(
            1 not in self.orders.get((field, size), {1})
            or -1 not in self.orders.get((size, field), {-1})
            for size in self.sizes
        )

    def _depth(self, field: Field) -> int:
        return len(self._seen[field][0].place)


def decimals(text: bytes) -> int:
    return len(text.partition(b".")[2])


def _sign(a: Number, b: Number) -> int:
    return (a > b) - (a < b)


def _comparisons(table: Table) -> Iterator[tuple[Pair, Number, Number]]:
    """Numbers of one item, two at a time, and each list's extremes with the numbers above it."""
    items: dict[Place, list[tuple[Field, Number]]] = defaultdict(list)
    below: dict[tuple[Field, Place], list[Number]] = defaultdict(list)
    for field, _, value, place, _ in table.words:
        if value is not None:
            items[place].append((field, value))
            for depth in range(len(place)):
                below[field, place[:depth]].append(value)
    for numbers in items.values():
        for (first, a), (second, b) in combinations(numbers[:_MOST_FIELDS_COMPARED], 2):
            yield (first, second), a, b
    for (first, place), values in below.items():
        for second, b in items.get(place, [])[:_MOST_FIELDS_COMPARED]:
            yield (first, second), min(values), b
            yield (first, second), max(values), b


def _single_marks(table: Table) -> set[tuple[Field, bytes]]:
    """What occurs once in a list: a letter such as a maze's start, or a tree's root of 0 or -1."""
    times = Counter(
        (cell.field, cell.text)
        for cell in table.cells
        if cell.place and cell.field.column >= 0 and (cell.value is None or cell.value in (0, -1))
    )
    return {mark for mark, count in times.items() if count == 1}


def _marks(known: Sequence[Table]) -> set[tuple[Field, bytes]]:
    marks = set.intersection(*map(_single_marks, known)) if known else set()
    return marks if len(marks) <= _MOST_MARKS else set()
