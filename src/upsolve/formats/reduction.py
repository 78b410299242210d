"""Smaller variants of a parsed input, by named passes. Each variant is legal by the grammar.

A pass lists *edits*, which cost nothing until they are applied. An edit keeps some of the items
that a size counts, or gives some slots new values. Applying it renumbers the indices that name the
kept items, and ``mending.py`` repairs the rest.
"""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, partial
from itertools import accumulate, chain
from operator import add, itemgetter, methodcaller
from random import Random
from typing import Any, NamedTuple

from upsolve.formats.generation import mender_of
from upsolve.formats.grammar import Call, Choice, Expr, call, names_in
from upsolve.formats.mending import Limits, Misfit
from upsolve.formats.plans import Kind, Scope, length_key
from upsolve.formats.properties.graphs import Components, edges_of
from upsolve.formats.tables import Column, Table, in_runs

_FEW = 300  # Items and values are tried one by one only if there are at most this many.
_LARGE = 10_000  # An edit of this many values is slow.
_GROWTH, _LONG = 4, 30


class Edit(NamedTuple):
    kept: Mapping[str, Callable[[int, int], Sequence[int]]] = {}  # From an instance and its size.
    changes: Mapping[str, Callable[[int, Any], Any]] = {}  # From an instance and its value.
    drops_rows: bool = False  # A row that names a dropped item goes too, and is not renumbered.


class Reducer:
    """The passes over one input. No value of the slots in ``fixed`` is lowered."""

    def __init__(self, table: Table, fixed: frozenset[str] = frozenset()) -> None:
        self.table, self.plan, self.mender = table, table.plan, mender_of(table.plan)
        bounds, slots = self.mender.bounds[0], self.plan.slots
        # A size that equals an earlier one follows it.
        follows = {
            k
            for k in self.mender.sizes
            for b in bounds[k]
            if b._replace(is_upper=not b.is_upper) in bounds[k]
        }
        follows |= set(map(length_key, self.mender.options))
        self._sizes = [k for k in self.mender.sizes if k not in follows]
        # A long list that the rules keep at its length leaves little to gain from other cuts.
        self.is_stuck = any(
            not bound.is_upper and [bound.term] == table.columns[key] > [_LONG]
            for key in self.mender.sizes
            for bound in bounds[key]
        )
        if sum(map(len, table.columns.values())) > _LARGE:  # Its outer lists must shrink first.
            self._sizes = [key for key in self._sizes if len(table.columns[key]) <= _FEW]
        self.values = [
            key
            for key, slot in slots.items()
            if key not in self.mender.sizes
            and slot.name not in fixed
            and slot.kind is not Kind.INDEX
            if not isinstance(slot.node, Choice) and table.columns[key]
        ]

    @property
    def cuts(self) -> list[Callable[[], Iterator[Edit]]]:
        return [self.keep_a_part, self.keep_named_items, self.drop_runs]

    @property
    def passes(self) -> list[Callable[[], Iterator[Edit]]]:
        """The boldest come first."""
        lowering = [self.lower_columns, self.lower_equal_values, self.lower_single_values]
        return [*self.cuts, *lowering, self.put_in_order]

    def keep_a_part(self) -> Iterator[Edit]:
        """Keep the start, the end or both of all lists, and then of each, in growing lengths."""
        longest = {key: max(self.table.columns[key], default=0) for key in self._sizes}
        length = 1
        while length < max(longest.values(), default=0):
            keys = [key for key in self._sizes if longest[key] > length]
            for chosen in [keys] + [[key] for key in keys if len(keys) > 1]:
                if len(chosen) == len(keys) or longest[chosen[0]] <= _FEW * length:
                    for head in dict.fromkeys((length, 0, length // 2)):
                        yield Edit(dict.fromkeys(chosen, partial(_part, head, length - head)))
            length *= _GROWTH

    def keep_named_items(self) -> Iterator[Edit]:
        """Keep only the items that some index names."""
        for size, indices in self.indices.items():
            named: dict[int, set[int]] = defaultdict(set)
            for key, first in indices.items():
                for owner, value in zip(
                    self.owners(size, key), self.table.columns[key], strict=True
                ):
                    named[owner].add(value - first)
            yield Edit(
                {size: lambda at, n, named=named: sorted(named[at].intersection(range(n))) or [0]}
            )

    def drop_runs(self) -> Iterator[Edit]:
        """Drop a run of items. Runs come in the order of their share of the input."""
        columns, rounds = self.table.columns, []
        for key in self._sizes:
            longest, lists = max(columns[key], default=0), len(columns[key])
            splits = (1 << power for power in range(min(longest, _FEW).bit_length() + 1))
            rounds += [(lists * each, each, key) for each in splits]
        for _, parts, key in sorted(rounds, key=itemgetter(0)):
            for at, count in enumerate(columns[key][:_FEW]):
                run = max(1, count // parts)
                is_new = parts == 1 or count // (parts // 2) > 1
                for start in reversed(range(0, count * is_new, run)):
                    kept = {key: _without(at, range(start, start + run))}
                    yield from [Edit(kept, drops_rows=True)] * (key in self.indices)
                    yield Edit(kept)

    def lower_columns(self) -> Iterator[Edit]:
        """Change all numbers together, and then each slot's, in ways that keep their relations."""
        indices = set(chain(*self.indices.values()))
        numbers = [key for key in self.values if self.plan.slots[key].kind is not Kind.STRING]
        plain = [key for key in numbers if key not in indices]
        for keys in [plain] * (len(plain) > 1) + [[key] for key in numbers]:
            values = sorted({value for key in keys for value in self.table.columns[key]})
            ranks = {value: rank for rank, value in enumerate(values, values[0] > 0)}
            changes: list[Callable[[Any], Any]] = [lambda v: 0, ranks.__getitem__, int]
            changes += [partial(_divided, divisor) for divisor in (10**6, 1000, 10, 2)]
            changes += [lambda v: v % 10, partial(add, (values[0] > 0) - values[0])]
            changes += [partial(_rounded, digit) for digit in (None, 9)]
            yield from (_everywhere(keys, change) for change in changes)
        for key in self.values:
            if key not in numbers and key not in self.mender.options:
                least = min(self.mender.alphabet(key).replace(" ", "") or " ")
                yield _everywhere([key], partial(re.sub, r"\S", least.replace("\\", r"\\")))

    def lower_equal_values(self) -> Iterator[Edit]:
        """Change a number or a letter wherever it occurs."""
        keys = [key for key in self.values if key not in self.mender.options]
        strings = [key for key in keys if self.plan.slots[key].kind is Kind.STRING]
        numbers = [key for key in keys if key not in strings]
        letters = sorted({c for key in strings for c in "".join(self.table.columns[key])} - {" "})
        for old in reversed(letters):
            for new in sorted({min(self.mender.alphabet(strings[0])), *letters[:2]} - {" "}):
                if new < old:
                    yield _everywhere(strings, methodcaller("replace", old, new))
        values = list(chain(*(self.table.columns[key] for key in numbers)))
        for value in sorted(set(values), key=abs, reverse=True) if len(values) <= _FEW else ():
            for lower in _lower(value) if values.count(value) > 1 else ():
                yield _everywhere(numbers, partial(_replaced, value, lower))

    def lower_single_values(self) -> Iterator[Edit]:
        for key in self.values:
            column, options = self.table.columns[key], self.mender.options.get(key)
            for row, value in enumerate(column if len(column) <= _FEW else ()):
                if options:
                    lower = sorted(options, key=lambda option: len(str(option)))[:3]
                elif isinstance(value, str):
                    least = min(self.mender.alphabet(key).replace(" ", "") or " ")
                    places = range(len(value) if len(value) * len(column) <= _FEW else 0)
                    lower = [
                        value[:at] + least + value[at + 1 :] for at in places if value[at] > least
                    ]
                else:
                    lower = _lower(value)
                yield from (Edit(changes={key: {row: new}.get}) for new in lower)

    def put_in_order(self) -> Iterator[Edit]:
        """Number the items as they come, and sort each list, so that like inputs end the same."""
        table, slots = self.table, self.plan.slots
        for indices in self.indices.values():
            keys = [key for key in indices if key in self.values]
            if len(keys) == len(indices) and len({slots[key].scope for key in keys}) == 1:
                items = dict.fromkeys(chain(*zip(*map(table.columns.get, keys), strict=True)))
                yield _everywhere(keys, dict(zip(items, sorted(items), strict=True)).__getitem__)
        for scope in dict.fromkeys(slots[key].scope for key in self.values):
            keys = [key for key in self.values if slots[key].scope is scope]
            if scope.parent and not scope.children and not scope.is_branch:
                runs = in_runs(
                    [*zip(*map(table.columns.get, keys), strict=True)], table.sizes(scope)
                )
                columns = zip(keys, zip(*chain(*map(sorted, runs)), strict=True), strict=True)
                yield Edit(changes={key: dict(enumerate(new)).get for key, new in columns})

    @cached_property
    def indices(self) -> dict[str, dict[str, int]]:
        """For each size, the slots that name its items, each with the number of the first item."""
        found: dict[str, dict[str, int]] = defaultdict(dict)
        bounds, slots = self.mender.bounds[1], self.plan.slots
        for key, slot in slots.items():
            if (
                key in self.mender.sizes
                or slot.kind is not Kind.INTEGER
                or isinstance(slot.node, Choice)
            ):
                continue
            for term in (bound.term for bound in bounds[key] if bound.is_upper):
                size, first = term, 1
                if isinstance(term, Call) and term.op == "-" and term.args[1] == 1:
                    size, first = term.args[0], int(call("<=", 0, key) not in self._terms)
                if isinstance(size, str) and slots[size].kind is Kind.INDEX:
                    size = next(iter(names_in(slots[size].scope.count)), 0)
                if size in self._sizes and slots[str(size)].scope in slot.scope.path:
                    found[str(size)].setdefault(key, first)
        return dict(found)

    @cached_property
    def _terms(self) -> set[Call]:
        return {check.term for check in self.plan.checks}

    def owners(self, size: str, key: str) -> list[int]:
        """For each instance of a slot, the instance of a size that it lies in."""
        outer, inner = self.plan.slots[size].scope, self.plan.slots[key].scope
        return self.table.spread(list(range(self.table.count(outer))), outer, inner)

    def apply(self, edit: Edit) -> Table | None:
        try:
            return self.mender.build(_Cut(self, edit).propose, Random(0))
        except Misfit:
            return None


def _part(head: int, tail: int, instance: int, size: int) -> list[int]:
    return [*range(size)[:head], *range(max(head, size - tail), size)]


def _everywhere(keys: list[str], change: Callable[[Any], Any]) -> Edit:
    return Edit(changes=dict.fromkeys(keys, lambda _, value: change(value)))


def _divided(divisor: int, value: Any) -> Any:
    return abs(value) // divisor * (-1 if value < 0 else 1)


def _rounded(digit: int | None, value: Any) -> Any:
    """The value's first digit, or another one, and then zeros. A sum may need them all large."""
    unit = 10 ** (len(str(abs(int(value)))) - 1)
    size = (digit or abs(int(value)) // unit) * unit
    return value if unit == 1 else size * (-1 if value < 0 else 1)


def _replaced(old: Any, new: Any, value: Any) -> Any:
    return new if value == old else value


def _without(instance: int, dropped: range) -> Callable[[int, int], Sequence[int]]:
    return lambda at, n: (
        [*range(dropped.start), *range(dropped.stop, n)] if at == instance else range(n)
    )


def _lower(value: Any) -> list[Any]:
    """Simpler numbers, the simplest first, ending with those that bisect the way to 0."""
    if isinstance(value, Decimal):
        digits = range(-int(value.as_tuple().exponent))
        return [*map(Decimal, _lower(int(value))), *(round(value, count) for count in digits)]
    size = abs(value)
    unit = 10 ** (len(str(size)) - 1)
    sizes = [0, 1, 2, 3, 9, *[math.isqrt(size)] * (size > 10**18)]
    sizes += [unit // 10, unit - 1, unit, size // unit * unit, size // 10]
    sizes += [size - (size >> shift) for shift in (1, 2, 4, 7)] + [size - 2, size - 1]
    sign = -1 if value < 0 else 1
    return [size] * (value < 0) + [sign * s for s in dict.fromkeys(sizes) if 0 <= s < size]


class _Cut:
    """The proposals for one edit: the old values of the instances that are kept."""

    def __init__(self, reducer: Reducer, edit: Edit) -> None:
        self._reducer, self._old, self._plan = reducer, reducer.table, reducer.plan
        self._changes = edit.changes
        self._kept = {
            key: [keep(at, size) for at, size in enumerate(self._old.columns[key])]
            for key, keep in edit.kept.items()
        }
        self._picked: dict[Scope, Sequence[int]] = {self._plan.root: [0]}
        self._rows: dict[Scope, list[list[int]]] = {}  # The edges of a tree that are kept.
        self._heirs: dict[
            tuple[str, int], dict[int, int]
        ] = {}  # A dropped vertex merges into this.
        for size in list(self._kept):
            self._contract_trees(size)
            for key, first in reducer.indices.get(size, {}).items() if edit.drops_rows else ():
                self._drop_rows(size, key, first)

    def propose(self, table: Table, key: str, limits: Limits) -> Column:
        slot, old = self._plan.slots[key], self._old.columns[key]
        picked = self._pick(table, slot.scope)
        if key in self._kept:
            sizes = [len(self._kept[key][at]) for at in picked]
            if any(low > max(_FEW, _GROWTH * n) for n, low in zip(sizes, limits.lows, strict=True)):
                raise Misfit  # Mending would slowly put back most of what was cut.
            return sizes
        if key in self._changes:
            kind = {Kind.INTEGER: int, Kind.REAL: Decimal}.get(slot.kind, str)
            return [kind(self._changes[key](at, old[at])) for at in picked]
        values = list(map(old.__getitem__, picked))
        if length_key(key) in table.columns and key not in self._reducer.mender.options:
            return self._shortened(table, key, picked, values)
        for size, kept in self._kept.items():
            if (first := self._reducer.indices.get(size, {}).get(key)) is not None:
                owners = map(self._reducer.owners(size, key).__getitem__, picked)
                return [
                    value
                    if value < first
                    else first + self._rank(size, at, kept[at], value - first)
                    for at, value in zip(owners, values, strict=True)
                ]
        return values

    def _rank(self, size: str, instance: int, kept: Sequence[int], item: int) -> int:
        item = self._heirs.get((size, instance), {}).get(item, item)
        return max(0, bisect_right(kept, item) - 1)

    def _shortened(self, table: Table, key: str, picked: Sequence[int], texts: Column) -> Column:
        length = length_key(key)
        bounds = self._reducer.mender.bounds[0][length]
        term = next((b.term for b in bounds if self._kept.keys() & names_in(b.term)), length)
        choose = self._chooser(
            length if length in self._kept else term, self._plan.slots[key].scope
        )
        return [
            text if new == len(text) else "".join(map(text.__getitem__, choose(at, len(text), new)))
            for at, text, new in zip(picked, texts, table.columns[length], strict=True)
        ]

    def _pick(self, table: Table, scope: Scope) -> Sequence[int]:
        """The old instances of a scope that are kept."""
        if scope not in self._picked:
            assert scope.parent
            sizes, picked = self._old.sizes(scope), list[int]()
            starts, choose = (
                [*accumulate(sizes, initial=0)],
                self._chooser(scope.count, scope.parent),
            )
            for at, new in zip(self._pick(table, scope.parent), table.sizes(scope), strict=True):
                rows: Sequence[int] = self._rows[scope][at] if scope in self._rows else ()
                if new:
                    rows = rows if len(rows) == new else choose(at, sizes[at], new)
                    picked += map(starts[at].__add__, rows)
            self._picked[scope] = picked
        return self._picked[scope]

    def _chooser(self, count: Expr, scope: Scope) -> Callable[[int, int, int], Sequence[int]]:
        """It says which ``new`` of a list's ``old`` items go with the kept items of its size."""
        slots = self._plan.slots
        if is_triangle := count in slots and slots[str(count)].kind is Kind.INDEX:
            count = slots[str(count)].scope.count
        sizes = [k for k in names_in(count) if k in self._kept and slots[k].scope in scope.path]
        outer = slots[sizes[0]].scope if sizes else self._plan.root
        owners = (
            self._old.spread(list(range(self._old.count(outer))), outer, scope) if sizes else []
        )

        def choose(instance: int, old: int, new: int) -> Sequence[int]:
            if new > old:
                raise Misfit
            if new == old or not sizes:
                return range(new)
            kept, size = (
                self._kept[sizes[0]][owners[instance]],
                self._old.columns[sizes[0]][owners[instance]],
            )
            each, extra = divmod(old, size or 1) if old >= size else (1, old - size)
            if is_triangle:
                rows = [item for item in kept if item < old]
            elif extra < 0:  # The first items have no row, as the root has no parent.
                rows = [item + extra for item in kept[-extra:]]
            elif each > 1 and names_in(count)[0] != sizes[0]:  # It is the width of a flat grid.
                rows = [row * size + item for row in range(each) for item in kept]
            else:
                rows = [
                    *range(extra),
                    *(extra + item * each + at for item in kept for at in range(each)),
                ]
            return rows if len(rows) == new else range(new)

        return choose

    def _drop_rows(self, size: str, key: str, first: int) -> None:
        """Cut the rows that name a dropped item, if a size of their own counts them."""
        scope = self._plan.slots[key].scope
        count, old = scope.count, self._old
        if count == size or count not in self._reducer.mender.sizes:
            return
        if self._plan.slots[str(count)].scope is not scope.parent:
            return
        kept = [set(items) for items in self._kept[size]]
        stays = [
            v - first in kept[at]
            for at, v in zip(self._reducer.owners(size, key), old.columns[key], strict=True)
        ]
        before = self._kept.get(str(count)) or list(map(range, old.sizes(scope)))
        starts = accumulate(old.sizes(scope), initial=0)
        self._kept[str(count)] = [
            [r for r in rows if stays[start + r]]
            for rows, start in zip(before, starts, strict=False)
        ]

    def _contract_trees(self, size: str) -> None:
        """A dropped vertex merges with a neighbour, so that a tree keeps its shape."""
        for term in (t for _, t in self._plan.checks if t.op == "tree" and t.args[0] == size):
            scope, all_rows = self._plan.scope_of(term.args[1]), []
            if not (scope.parent is self._plan.slots[size].scope is self._plan.scope_of(term)):
                continue
            for at, run in enumerate(self._old.runs(term)):
                parts, first, rows = Components(), run.vertices.start, []
                heirs = {item: item for item in self._kept[size][at]}  # These go by component.
                for row, edge in enumerate(edges_of(run)):
                    u, v = (parts.find(end - first) for end in edge)
                    if u in heirs and v in heirs:
                        rows.append(row)
                    elif parts.join(u, v) and max(u, v) in heirs:
                        heirs[min(u, v)] = heirs.pop(max(u, v))
                self._heirs[size, at] = {
                    v: heirs.get(parts.find(v), v) for v in range(len(run.vertices))
                }
                all_rows.append(rows)
            if len(term.args) == 3:
                self._rows[scope] = all_rows
