"""Makes a case's values plain: many at once, then each alone, and last by binary search.

A move offers every value that might do. The habits then pass over those outside a field's range.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import ROUND_DOWN, Decimal
from functools import partial
from string import ascii_lowercase

from upsolve.problems.cutting.cells import Field, Number, Table, magnitude
from upsolve.problems.cutting.dropping import Move
from upsolve.problems.cutting.habits import Habits, decimals

Values = dict[int, Number]  # The numbers at some indices of a table.
_PLAIN_FIRST = bytes.maketrans(b".!", b"!.")  # An empty square is plainer than any other.
_NAME = re.compile(rb"[a-z]{2,}|[A-Z]{2,}")
_MOST_LETTERS_TRIED = 3


def plainness(text: bytes) -> bytes:
    """A sort key for texts of one length."""
    return text.translate(_PLAIN_FIRST)


class Lowering:
    def __init__(self, table: Table, habits: Habits) -> None:
        self._table, self._habits = table, habits
        self._fields = {f: cells for f, cells in table.fields.items() if f not in habits.counts}
        self._values: Values = {
            index: value
            for indices in self._fields.values()
            for index in indices
            if (value := table.cells[index].value) is not None
        }

    def bulk(self) -> list[Move]:
        return [
            ((1, number, kind), partial(self._changed, group, change))
            for number, group in enumerate(self._groups())
            for kind, change in enumerate(_CHANGES)
        ]

    def coarse(self) -> Iterator[Move]:
        """Whole fields, then all copies of one value, then single cells."""
        yield from self.bulk()
        names = dict.fromkeys(_NAME.findall(self._table.text({})))
        for name in names:
            yield (2,), partial(self._renamed, name)
        for stage, groups in ((3, self._copies()), (4, self._singles())):
            for indices in groups:
                for step, text in enumerate(self._plainer(indices[0])):
                    yield (stage, indices[0], step), partial(self._set, indices, text)

    def fine(self) -> Iterator[Move]:
        """Subtract falling powers of two. A long number that is already round is left as it is."""
        for stage, groups in ((5, self._copies()), (6, self._singles())):
            for indices in groups:
                value = self._values.get(indices[0])
                if isinstance(value, int) and not re.fullmatch(r"-?\d0{4,}", str(value)):
                    for power in reversed(range(abs(value).bit_length())):
                        text = b"%d" % (value - (1 << power) * (1 if value > 0 else -1))
                        yield (stage, indices[0], -power), partial(self._set, indices, text)

    def _groups(self) -> Iterator[list[int]]:
        """The numbers that may have to change together: all, a slot's, a field's, an axis's."""
        indices, cells = self._habits.indices, self._table.cells
        free = [i for i in self._values if cells[i].field not in self._habits.sizes]
        groups: dict[object, list[int]] = defaultdict(list)
        for index in free:
            groups[cells[index].field in indices].append(index)
        for index in free:
            groups["slot", cells[index].field.slot, cells[index].field in indices].append(index)
        for index in free:
            groups[cells[index].field].append(index)
        unique = dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1)
        return map(list, unique)

    def _copies(self) -> list[list[int]]:
        copies = defaultdict(list)
        for index in sorted(index for indices in self._fields.values() for index in indices):
            cell = self._table.cells[index]
            copies[cell.text, cell.field in self._habits.indices].append(index)
        return [indices for indices in copies.values() if len(indices) > 1]

    def _singles(self) -> list[list[int]]:
        return sorted([index] for indices in self._fields.values() for index in indices)

    def _plainer(self, index: int) -> list[bytes]:
        """Plainer texts for a cell, the plainest first."""
        field, text, value, _, _ = self._table.cells[index]
        domain = self._habits.domain(field)
        if value is None:
            ordered = sorted(domain.texts, key=lambda other: (len(other), plainness(other)))
            return ordered[: ordered.index(text)][:_MOST_LETTERS_TRIED] if text in ordered else []
        ladder = [0, 1, -1, 2, domain.low, 3, 5, -2, *_rounder(value)]
        return [self._spell(field, other) for other in ladder if _is_plainer(other, value)]

    def _set(self, indices: Sequence[int], text: bytes) -> Iterator[bytes]:
        yield self._table.text(dict.fromkeys(indices, text))

    def _changed(self, indices: list[int], change: "_Change") -> Iterator[bytes]:
        cells, domain = self._table.cells, self._habits.domain
        low = max(0, *(domain(cells[index].field).low for index in indices))
        values = change([self._values[index] for index in indices], low)
        pairs = zip(indices, values, strict=True)
        yield self._table.text({i: self._spell(cells[i].field, value) for i, value in pairs})

    def _renamed(self, name: bytes) -> Iterator[bytes]:
        """Every copy of a name becomes one letter that is not yet a name."""
        text = self._table.text({})
        taken = set(re.findall(rb"[a-z]+", text.lower()))
        for letter in [c.encode() for c in ascii_lowercase if c.encode() not in taken][:1]:
            yield re.sub(rb"\b%b\b" % name, letter.upper() if name.isupper() else letter, text)

    def _spell(self, field: Field, value: Number) -> bytes:
        if value == int(value):
            value = int(value)
        least = decimals(format(Decimal(value).normalize(), "f").encode())
        return format(
            Decimal(value), f".{max(least, self._habits.domain(field).decimals)}f"
        ).encode()


def _is_plainer(new: Number, old: Number) -> bool:
    return magnitude(new) < magnitude(old) or new == -old > 0 or (old != int(old) and new != old)


def _rounder(value: Number) -> Iterator[Number]:
    """Powers of ten, and the value with fewer digits or no sign."""
    sign, digits = (-1 if value < 0 else 1), len(str(abs(int(value))))
    yield from (sign * 10**power for power in range(1, digits, 1 + digits // 7))
    yield -value
    for kept in (1, 2):
        unit = 10 ** max(0, digits - kept)
        yield sign * (abs(int(value)) // unit * unit)
    if isinstance(value, Decimal):
        yield from (sign * Decimal("0.5"), round(value), _cut(value, 1), round(value, 1))
        yield from (_cut(value, places) for places in range(2, decimals(str(value).encode())))
    else:
        yield sign * (abs(value) // 10)


def _cut(value: Number, places: int) -> Decimal:
    return Decimal(value).scaleb(places).to_integral_value(ROUND_DOWN).scaleb(-places)


def _ranked(values: list[Number], low: Number) -> list[Number]:
    """The smallest values that keep the order and the signs."""
    ranks: dict[Number, Number] = {0: 0}
    positive = sorted({value for value in values if value > 0})
    negative = sorted({value for value in values if value < 0}, reverse=True)
    ranks |= {value: max(1, low) + rank for rank, value in enumerate(positive)}
    ranks |= {value: -1 - rank for rank, value in enumerate(negative)}
    return [ranks[value] for value in values]


def _shifted(values: list[Number], low: Number) -> list[Number]:
    least = min(values)
    return [value - least + low for value in values]


def _scaled(digits: int, values: list[Number], low: Number) -> list[Number]:
    """The values in proportion, with this many digits in the largest."""
    unit = 10 ** max(0, len(str(int(max(map(magnitude, values))))) - digits)
    return [max(low, value // unit) if value >= 0 else -(-value // unit) for value in values]


_Change = Callable[[list[Number], Number], list[Number]]
_CHANGES: list[_Change] = [
    lambda values, low: [low for _ in values],
    _ranked,
    _shifted,
    partial(_scaled, 1),
    partial(_scaled, 2),
    partial(_scaled, 4),
    lambda values, low: [round(value) for value in values],
    lambda values, low: [round(Decimal(value), 1) for value in values],
    lambda values, low: [round(Decimal(value), 3) for value in values],
    lambda values, low: [max(low, value % 10) for value in values],
    lambda values, low: [(value + 1) // 2 for value in values],
]
