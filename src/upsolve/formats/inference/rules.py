"""Learns the rules that some parsed examples suggest.

Each candidate has a *weight*: the bits of surprise if it held by chance, less a price for rules of
its kind. It is kept if it holds in every example and weighs anything at all, since an illegal input
misleads the user. A light one may hide a bug for no reason, so its source is only ``ASSUMED``.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, islice, pairwise
from math import lgamma, log, log2
from typing import Any

from upsolve.core.errors import InputError
from upsolve.formats.grammar import (
    Call,
    Expr,
    Grammar,
    Opaque,
    Quoted,
    Rule,
    Source,
    call,
    names_in,
)
from upsolve.formats.plans import Kind, Plan, Scope
from upsolve.formats.tables import Table

Weighed = Iterator[tuple[float, Call]]

_SURE = 5  # A rule of this weight is unlikely to be chance.
_MOST_WEIGHED = 400  # This many values of a field, or lists of it, are evidence enough.
_MOST_COMPARED = 8  # A field is compared with this many of those before it.
_ORDERS = {"nondecreasing": "increasing", "nonincreasing": "decreasing"}


class Learner:
    def __init__(self, plan: Plan, tables: Sequence[Table]) -> None:
        self._plan, self._tables = plan, tables
        self._rules: dict[Call, Source] = {}
        self._values = cache(self._sample)
        slots = {name: plan.slots[keys[0]] for name, keys in plan.keys.items()}
        self._slots = {n: slot for n, slot in slots.items() if not isinstance(slot.node, Opaque)}
        self._counts = {
            n for s in slots.values() if s.scope.parent for n in names_in(s.scope.count)
        }

    def rules(self) -> tuple[Rule, ...]:
        fields = [n for n, s in self._slots.items() if s.kind is not Kind.INDEX and self._values(n)]
        words = [name for name in fields if self._slots[name].kind is Kind.STRING]
        numbers = [name for name in fields if name not in words]
        sizes = self._ranges(numbers, words)
        for at, name in enumerate(fields):
            earlier = [other for other in fields[:at] if self._sees(name, other)][-_MOST_COMPARED:]
            if name in words:
                self._keep(self._of_word(name, [other for other in earlier if other in numbers]))
                self._keep(self._of_words(name, [other for other in earlier if other in words]))
            else:
                self._keep(self._of_number(name, name in sizes))
                self._keep(self._of_pairs(name, [other for other in earlier if other in numbers]))
        for _, run in groupby(numbers, key=lambda name: self._slots[name].scope):
            columns = list(run)
            for pair in islice(pairwise(columns), 2) if self._is_listed(columns[0]) else ():
                self._keep(self._of_rows(*pair, sizes))
        for name in filter(self._is_listed, fields):
            self._keep(self._of_list(name, numbers, sizes.get(name, [])))
        for weak, strong in _ORDERS.items():
            for name in fields:
                if self._has(weak, name) and self._has("distinct", name):
                    del self._rules[call("distinct", name)]
                    self._rules[call(strong, name)] = self._rules.pop(call(weak, name))
        return tuple(Rule(*pair) for pair in self._rules.items())

    def _keep(self, candidates: Weighed) -> None:
        for weight, condition in candidates:
            if weight >= 0 and condition not in self._rules and self._holds(condition):
                self._rules[condition] = Source.SAMPLES if weight >= _SURE else Source.ASSUMED

    def _holds(self, condition: Call) -> bool:
        # The ranges say whether vertices count from 0 or 1, so the plan must know them.
        known = tuple(Rule(rule) for rule in self._rules if rule.op in ("<", "<="))
        plan = self._plan
        if condition.op in ("tree", "connected", "permutation"):
            plan = Plan(Grammar(plan.grammar.nodes, known))
        tables = (Table(plan, table.columns) for table in self._tables)
        try:
            return all(False not in table.evaluate(condition) for table in tables)
        except InputError:
            return False  # Its fields are never in sight together.

    def _has(self, op: str, *args: Expr) -> bool:
        return call(op, *args) in self._rules

    def _sample(self, expr: Expr, grouped: bool = False) -> list[Any]:
        """Some of the values, or of the lists, from the first examples. No list comes twice."""
        found: list[Any] = []
        for table in self._tables:
            if len(found) < _MOST_WEIGHED:
                found += (table.groups(expr) if grouped else table.evaluate(expr))[:_MOST_WEIGHED]
        if grouped:
            return list(dict.fromkeys(tuple(run[:_MOST_WEIGHED]) for run in found if run))
        return found

    def _pairs(self, a: Expr, b: Expr) -> set[tuple[Any, Any]]:
        """Values that the two have at the same time."""
        beside = self._values(call("+", a, call("*", 0, b))), self._values(call("-", b, a))
        return {(x, x + gap) for x, gap in zip(*beside, strict=True) if gap is not None}

    def _scope(self, name: str) -> Scope:
        return self._slots[name].scope

    def _sees(self, name: str, other: str) -> bool:
        return self._scope(other) in self._scope(name).path

    def _is_listed(self, name: str) -> bool:
        """Whether the field is in a loop other than that of the cases."""
        loops = [scope for scope in self._scope(name).path[1:] if not scope.is_branch]
        return len(loops) > any(getattr(node, "cases", False) for node in self._plan.nodes[-1:])

    def _ranges(self, numbers: list[str], words: list[str]) -> dict[str, list[str]]:
        """Bound every field by what was seen. It returns the sizes that bound each index."""
        extremes = {}
        for term in [*numbers, *(call("len", word) for word in words)]:
            columns = list(filter(None, (table.evaluate(term) for table in self._tables)))
            extremes[term] = min(map(min, columns)), max(map(max, columns))
        sizes = {name: found for name in numbers if (found := self._sizes(name, numbers))}
        for name, other in [*pairwise(numbers), *pairwise(numbers[::-1])]:
            # The two ends of an edge have one range, though each alone may not show it.
            if name in sizes and other not in sizes and self._scope(name) is self._scope(other):
                shared = {n: 0.0 for n in sizes[name] if self._holds(call("<=", other, n))}
                if shared and extremes[other][0] >= 0 and other not in self._counts:
                    sizes[other] = shared
        for term, (low, high) in extremes.items():
            bounds = sizes.get(term, {}) if isinstance(term, str) else {}
            peers = [n for n in sizes if n in bounds or sizes[n].keys() & bounds.keys()]
            peers = [name for name in peers if self._scope(name) is self._scope(str(term))]
            low = min([low, *(min(1, extremes[name][0]) for name in peers)])
            self._rules[call("<=", low, term)] = self._rules[call("<=", term, high)] = (
                Source.SAMPLES
            )
            for size, weight in bounds.items():
                is_below = low == 0 and all(self._holds(call("<", name, size)) for name in peers)
                self._keep(iter([(weight, call("<" if is_below else "<=", term, size))]))
        return {name: list(bounds) for name, bounds in sizes.items()}

    def _sizes(self, name: str, numbers: list[str]) -> dict[str, float]:
        """The outer numbers that a list's values come close to and never pass, with weights."""
        values, found = self._values(name), {}
        if self._slots[name].kind is Kind.REAL or not self._is_listed(name) or min(values) < -1:
            return {}
        ceiling = max(9, *values) * (
            1 + 2 / len(values)
        )  # They would reach this if they were free.
        for size in numbers[: numbers.index(name)]:
            scope = self._scope(size)
            if scope in self._scope(name).outside.path and self._holds(call("<=", name, size)):
                most = {n: float(x) for x, n in sorted(self._pairs(name, size)) if n > 0}
                weight = sum(2 * log2(ceiling / float(n)) + x / float(n) for n, x in most.items())
                is_own = self._scope(name).count == size
                found[size] = weight + (-1 if is_own else 0 if size in self._counts else 1)
        best = max([1, *found.values()])
        tightest = [size for size in found if found[size] >= best - 1]
        others = [size for size in tightest if size != self._scope(name).count]
        return {size: found[size] for size in others or tightest}

    def _of_number(self, name: str, is_index: bool) -> Weighed:
        values = self._values(name)
        seen = sorted(set(values))
        if self._slots[name].kind is Kind.REAL or hasattr(self._slots[name].node, "branches"):
            return
        if name not in self._counts and not is_index and len(seen) <= 6:
            price = 2.5 if set(seen) in ({0, 1}, {-1, 1}, {1, 2}) else 6
            if len(seen) > 1 or len(values) > 8:
                yield len(values) * log2(1 + 1 / len(seen)) - price, call("in", name, *seen)
        yield len(seen) - 4, call("=", call("%", name, 2), seen[0] % 2)
        yield sum(log2(log(max(3, x))) for x in seen) - 7, call("prime", name)
        if seen[0] < 0 < seen[-1]:
            yield len(values) / (seen[-1] - seen[0]) - 1, call("!=", name, 0)

    def _of_pairs(self, name: str, earlier: list[str]) -> Weighed:
        """The order of numbers that stand together, such as l < r or K <= N."""
        for other in (other for other in earlier if self._scope(other) is self._scope(name)):
            pairs = self._pairs(other, name)
            if not any(abs(a - b) <= max(9, 3 * min(abs(a), abs(b))) for a, b in pairs):
                continue  # Numbers of different magnitudes are in order only by chance.
            price = 2 if other == earlier[-1] or other in self._counts else 3
            price += 3 * (name in self._counts and other in self._counts)
            ties = sum(1.5 / float(max(2, abs(a), abs(b))) for a, b in pairs)
            yield 3 * len(pairs) - 9, call("=", other, name)
            for small, large in (
                ((other, name), (name, other)) if any(a != b for a, b in pairs) else ()
            ):
                yield len(pairs) - price, call("<=", small, large)
                if self._has("<=", small, large):
                    yield ties - 1, call("<", small, large)

    def _of_rows(self, u: str, v: str, sizes: dict[str, list[str]]) -> Weighed:
        """Two columns may be edges, points or intervals."""
        lengths = [len(run) for run in self._values(u, True)]
        rows = sum(lengths)
        for size in (size for size in sizes.get(u, ()) if size in sizes.get(v, ())):
            if self._scope(u).count == call("-", size, 1):
                yield 2 * rows - 4, call("tree", size, u, v)
            if not self._has("tree", size, u, v):
                surplus = {max(0, m - n + 1) for m, n in self._pairs(call("size", u), size)}
                yield rows * 3 / max(self._values(size)) - 1, call("simple", size, u, v)
                yield len(lengths) - 1, call("connected", size, u, v)
                if not self._has("<=", u, v) and not self._has("<=", v, u):
                    yield sum(surplus) / 2 - 3, call("acyclic", size, u, v)
            if self._has("tree", size, u, v) or self._has("simple", size, u, v):
                return
            yield rows * 1.5 / max(self._values(size)) - 1, call("!=", u, v)
        for op in ("convex", "clockwise"):
            yield sum(2.5 * (n - 2) for n in lengths) - 5, call(op, u, v)
        yield (
            sum(_orders(range(n)) + n for n in lengths) - 8,
            call("nondecreasing", call("all", u, v)),
        )
        cells = _span(self._values(u)) * _span(self._values(v))
        yield sum(n * (n - 1) / cells for n in lengths) - 0.1, call("distinct", u, v)

    def _of_list(self, name: str, numbers: list[str], sizes: list[str]) -> Weighed:
        runs, scope = self._values(name, True), self._scope(name)
        items = sum(len(run) - 1 for run in runs)
        if name in numbers:
            yield items - 3, call("permutation", name)
            for size in sizes if not self._has("permutation", name) else ():
                if size in names_in(scope.count):
                    yield 0.6 * items - 3, call("tree", size, name)
            for total in (n for n in numbers if self._scope(n) is scope.outside):
                yield 3 * sum(len(run) > 1 for run in runs) - 3, call("=", call("sum", name), total)
            indices = [n for n, slot in self._slots.items() if slot.kind is Kind.INDEX]
            for index in (index for index in indices if self._scope(index) is scope):
                op = "<" if self._holds(call("<", name, index)) else "<="
                yield (items if sizes else 0) - 4, call(op, name, index)
                for row in (row for row in indices if self._scope(row) is scope.parent):
                    on_diagonal = call("or", call("!=", row, index), call("=", name, 0))
                    yield len(runs) - 4, on_diagonal
            yield items / 3 - 2, call("distinct", call("all", name))
        if name in numbers and not self._has("permutation", name):
            chance = sum(len(run) * (len(run) - 1) * 0.7 / _span(run) for run in runs)
            yield chance - 2.5, call("distinct", name)
        elif name not in numbers and not any(
            rule.args[0] == name and rule.op == "in" for rule in self._rules
        ):
            yield min(items - 4, 0), call("distinct", name)
        for op in _ORDERS:
            yield sum(map(_orders, runs)) - 5, call(op, name)
        yield len(runs) + items / 2 - 4, call("symmetric", name)

    def _of_word(self, name: str, numbers: list[str]) -> Weighed:
        values, length = self._values(name), call("len", name)
        seen, lengths = sorted(set(values)), set(map(len, values))
        if hasattr(self._slots[name].node, "branches"):
            return
        letters = sorted(set().union(*("".join(table.evaluate(name)) for table in self._tables)))
        self._rules[call("letters", name, Quoted("".join(letters)))] = Source.SAMPLES
        # Letters of different classes in fixed places, as in "12:30" or "e4", cannot be mixed.
        patterns = {re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", word)) for word in seen}
        is_patterned = len(patterns) == 1 and "0" in min(patterns) and len(min(patterns)) > 1
        if max(lengths) > 1 and (is_patterned or len(seen) <= 12):
            repeats = len(values) * log2(1 + 1 / len(seen)) * min(2, max(lengths) / 3) - 4
            weight = _SURE if is_patterned else repeats if min(letters).isalpha() else -1
            yield weight, call("in", name, *map(Quoted, seen))
        sizes = [
            (2 * len(lengths) + min(len(seen), 4) - price, size)
            for price, op, amount in ((1, "", 0), (5, "-", 1), (6, "*", 2), (6, "+", 1))
            for number in sorted(numbers, key=self._counts.__contains__)
            for size in [call(op, number, amount) if op else number]
        ]
        sizes.append((min(lengths) / 4 + 2 * len(seen) - 4 + 5 * (lengths == {1}), min(lengths)))
        equal = ((weight, call("=", length, size)) for weight, size in sizes if weight >= 0)
        yield from islice((pair for pair in equal if self._holds(pair[1])), 1)
        if "(" in letters or "[" in letters:
            yield sum(map(len, seen)) / 3 - 1, call("brackets", name)
        for letter in letters if 1 < len(letters) <= 8 else ():
            times = call("count", name, Quoted(letter))
            for total in [times, call("sum", times)][: 1 + self._is_listed(name)]:
                share = sum(map(len, values)) / len(letters) / len(self._values(total))
                yield len(self._values(total)) * (min(share, 4) - 1) - 2, call("=", total, 1)

    def _of_words(self, name: str, earlier: list[str]) -> Weighed:
        for other in earlier[-1:]:
            lengths = call("len", other), call("len", name)
            yield 3 * len(self._pairs(*lengths)) - 3, call("=", *lengths)


def _orders(values: Sequence[Any]) -> float:
    """The bits that it takes to say in which order these values come."""
    return (lgamma(len(values) + 1) - sum(lgamma(n + 1) for n in Counter(values).values())) / log(2)


def _span(values: Sequence[Any]) -> float:
    return float(max(values) - min(values)) + 1
