"""Learns the rules that some parsed examples suggest.

Each candidate has a *weight*: the bits of surprise if it held by chance, less a price that is lower
the more usual its kind is. It is kept if it holds in every example and weighs anything at all,
since an illegal input misleads the user. A light one may hide a bug for no reason, so its source is
only ``ASSUMED``, and a search that finds nothing may drop it.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, groupby, islice, pairwise, product
from math import lgamma, log, log2, prod
from typing import Any

from upsolve.core.errors import InputError
from upsolve.formats import grammar
from upsolve.formats.expressions import FUNCTIONS, is_prime
from upsolve.formats.grammar import NEWLINE, Call, Expr, Quoted, Rule, Source, call, names_in
from upsolve.formats.plans import Kind, Plan
from upsolve.formats.tables import Table

Weighed = Iterable[tuple[float, Call]]

SURE = 5  # A rule of this weight is unlikely to be chance.
_LIKELY = 4  # An assumed rule of this weight is the last to be dropped.
_EVEN = 2  # A rule of this weight is about as often true as not.
_MOST_WEIGHED = 400  # This many values of a field, or lists of it, are evidence enough.
_MOST_COMPARED = 8  # A field is compared with this many of those before it.
_MOST_OPTIONS = 52
_HUGE = 10**100  # Only the range of such a number is learnt.
_MARKS = frozenset("/$+-<@")
_FLAGS = ({0, 1}, {-1, 1})
_ORDERS = {"nondecreasing": "increasing", "nonincreasing": "decreasing"}


class Learner:
    def __init__(self, plan: Plan, tables: Sequence[Table]) -> None:
        self.plan, self._tables = plan, tables
        self.weights: dict[Call, float] = {}
        self._values, self._pairs = cache(self._some_values), cache(self._some_pairs)
        self._slots = {name: plan.slots[keys[0]] for name, keys in plan.keys.items()}
        self._scopes = {name: slot.scope for name, slot in self._slots.items()}
        self._counts = {name for scope in self._scopes.values() for name in names_in(scope.count)}
        kinds = grammar.Int | grammar.Real | grammar.Word | grammar.Text
        fields = [name for name, slot in self._slots.items() if isinstance(slot.node, kinds)]
        fields = list(filter(self._values, fields))
        words = self._words = [name for name in fields if self._slots[name].kind is Kind.STRING]
        numbers = [n for n in fields if n not in words and max(map(abs, self._values(n))) < _HUGE]
        self._sizes = {name: self._sizes_of(name, numbers) for name in numbers}
        self._bound([call("len", name) if name in words else name for name in fields], numbers)
        for at, name in enumerate(fields):
            seen = [n for n in fields[:at] if self._scopes[n] in self._scopes[name].path]
            earlier = [n for n in seen if n in numbers][-_MOST_COMPARED:]
            if name in words:
                lengths = [call("len", n) for n in seen if n in words][-1:]
                self._keep(self._of_word(name, [*earlier, *lengths], words[: words.index(name)]))
            elif name in numbers:
                if self._slots[name].kind is Kind.INTEGER:
                    self._keep(self._of_number(name))
                for other in (n for n in earlier if self._scopes[n] is self._scopes[name]):
                    self._keep(self._of_pair(other, name, other == earlier[-1]))
        for row in ([*r] for _, r in groupby(filter(self._is_listed, fields), self._scopes.get)):
            for pair in islice(pairwise(name for name in row if name in numbers), 2):
                self._keep(self._of_rows(*pair))
            if len(row) > 1 and set(row) & set(words):  # Such rows name things, as "7 C" does.
                self._keep([(1, call("distinct", *row))])
            for pair in (pair for pair in pairwise(row) if set(pair) <= set(words)):
                self._keep([(1, call("!=", *pair))])
                # Two columns that draw on the same names are the ends of edges.
                shared = len({*self._values(pair[0])} & {*self._values(pair[1])})
                shared += any(r.op == "among" and r.args[0] in pair for r in self.weights)
                self._keep([(_EVEN + shared / 2 if shared else -1, call("distinct_pairs", *pair))])
        for name in filter(self._is_listed, numbers + words):
            self._keep(self._of_list(name, numbers))

    @property
    def rules(self) -> tuple[Rule, ...]:
        sources = {True: Source.SAMPLES, False: Source.ASSUMED}
        return tuple(Rule(rule, sources[w >= SURE], weight=w) for rule, w in self.weights.items())

    def _keep(self, candidates: Weighed) -> None:
        for weight, rule in candidates:
            if weight >= 0 and rule not in self.weights and self._holds(rule):
                # Even on little evidence, values that always differ must do so half of the time.
                self.weights[rule] = max(weight, _EVEN * (rule.op in ("distinct", "!=")))

    def _holds(self, rule: Call) -> bool:
        plan = self.plan
        if rule.op in ("tree", "connected", "permutation"):
            # The ranges say whether vertices count from 0 or 1.
            ranges = tuple(Rule(rule) for rule in self.weights if rule.op in ("<", "<="))
            plan = Plan(grammar.Grammar(plan.grammar.nodes, ranges))
        try:
            if rule.op in ("<", "<=", "=", "!="):  # A few values refute most of these.
                test = FUNCTIONS[rule.op].apply
                if not all(test(*pair) for pair in self._pairs(*rule.args)):
                    return False
            return all(False not in Table(plan, t.columns).evaluate(rule) for t in self._tables)
        except InputError:
            return False  # It means nothing for these fields.

    def _has(self, op: str, *args: Expr) -> bool:
        return call(op, *args) in self.weights

    def _some_values(self, expr: Expr, grouped: bool = False) -> list[Any]:
        """Values, or whole lists, from the first examples. No list comes twice."""
        found = (x for t in self._tables for x in (t.groups if grouped else t.evaluate)(expr))
        some = list(islice(found, _MOST_WEIGHED))
        return list({tuple(run[:_MOST_WEIGHED]): 0 for run in some if run}) if grouped else some

    def _some_pairs(self, a: Expr, b: Expr) -> set[tuple[Any, Any]]:
        """Values that the two have at the same time."""
        terms = [term for term in self.plan.resolve(call("=", a, b)) if isinstance(term, Call)]
        columns = (
            [table.column(arg, self.plan.scope_of(term)) for arg in term.args]
            for table in self._tables
            for term in terms
        )
        pairs = ((x, y) for both in columns for x, y in zip(*both, strict=True))
        return {pair for pair in islice(pairs, 4 * _MOST_WEIGHED) if None not in pair}

    def _is_listed(self, name: str) -> bool:
        """Whether the field is in a loop, other than one of cases that have several lines each."""
        last = self.plan.nodes[-1]
        lines = [*grammar.walk((last,))].count(NEWLINE)
        loops = [scope for scope in self._scopes[name].path[1:] if not scope.is_branch]
        is_in_cases = lines > 1 and self._slots[name].node in grammar.walk((last,))
        return len(loops) > (is_in_cases and getattr(last, "cases", False))

    def _sizes_of(self, name: str, numbers: list[str]) -> dict[str, float]:
        """The outer numbers that a list's values come close to and never pass, with weights."""
        values, scope, found = self._values(name), self._scopes[name], {}
        if self._slots[name].kind is Kind.REAL or not self._is_listed(name) or min(values) < -1:
            return {}
        if len(values) > 3 and set(values) in _FLAGS:
            return {}
        ceiling = max(9, *values) * (1 + 2 / len(values))  # Free values would reach this.
        for size in numbers[: numbers.index(name)]:
            if self._scopes[size] in scope.outside.path and self._holds(call("<=", name, size)):
                most = {float(n): x for x, n in sorted(self._pairs(name, size)) if n > 0}
                weight = sum(2 * max(-1, log2(ceiling / n)) + x / n for n, x in most.items())
                weight = min(weight, 2 * len(set(values)))  # Samples often repeat a small value.
                # A number that counts nothing is there for some other reason.
                found[size] = weight + (-2 if size == scope.count else size not in self._counts)
        tightest = [size for size in found if found[size] >= max(1, *found.values()) - 1]
        return {n: found[n] for n in [n for n in tightest if n != scope.count] or tightest}

    def _bound(self, terms: list[Expr], numbers: list[str]) -> None:
        """Bound every term by the values seen, and each index by the size that it points into."""
        sizes, extremes = self._sizes, {}
        for term in terms:
            columns = list(filter(None, (table.evaluate(term) for table in self._tables)))
            extremes[term] = min(map(min, columns)), max(map(max, columns))
        for name, other in [*pairwise(numbers), *pairwise(numbers[::-1])]:
            # The two ends of an edge have one range, though each alone may not show it.
            is_beside = self._scopes[name] is self._scopes[other] and other not in self._counts
            if is_beside and not sizes[other] and extremes[other][0] >= 0:
                sizes[other] = {n: 0 for n in sizes[name] if self._holds(call("<=", other, n))}
        for term, (low, high) in extremes.items():
            own = sizes.get(term, {}) if isinstance(term, str) else {}
            sharing = (name for name in numbers if sizes[name].keys() & own)
            peers = [name for name in sharing if self._scopes[name] is self._scopes[str(term)]]
            low = min([low, *(min(1, extremes[name][0]) for name in peers)])
            self.weights |= {call("<=", low, term): SURE, call("<=", term, high): SURE}
            for size, weight in own.items():
                is_below = low <= 0 and all(self._holds(call("<", name, size)) for name in peers)
                bonus = 3 * (len(peers) > 1)
                self.weights[call("<" if is_below else "<=", term, size)] = weight + bonus

    def _of_number(self, name: str) -> Weighed:
        values, seen = self._values(name), sorted(set(self._values(name)))
        is_index = self._sizes[name] and seen != [1, 2]  # Those two are as often types.
        if name not in self._counts and not is_index and len(seen) <= 6:
            price = 1.5 if set(seen) in _FLAGS else 3 if seen == [1, 2] else 8
            weight = len(values) * log2(1 + 1 / len(seen)) - price
            yield weight if seen[1:] else min(len(values) - 5, 1), call("in", name, *seen)
        is_one_line = [*grammar.walk(self.plan.nodes)].count(NEWLINE) == 1
        if is_one_line and name in self._counts and len(seen) == 1 < len(values):
            yield _LIKELY, call("=", name, seen[0])  # It may be no count, but one of a few values.
        # Round numbers are even for no reason. A first number is often promised to be odd or even.
        is_first = name == next(iter(self._slots)) and name not in self._counts
        price = 1.5 if is_first else 6 if self._is_listed(name) else 3
        weight = sum(x % 10 > 0 for x in seen) - price
        yield weight, call("=", call("%", name, 2), seen[0] % 2)
        if all(map(is_prime, seen)):
            yield sum(log2(log(max(3, x))) for x in seen) - 7, call("prime", name)
        if seen[0] < 0 < seen[-1]:
            yield len(values) / (seen[-1] - seen[0]) - 1, call("!=", name, 0)

    def _of_pair(self, first: str, second: str, are_next: bool) -> Weighed:
        """Two numbers of one line, or of one case, may be equal, in order or different."""
        pairs, counts = self._pairs(first, second), self._counts & {first, second}
        if not any(abs(a - b) <= max(9, 3 * min(abs(a), abs(b))) for a, b in pairs):
            # Numbers of different magnitudes are in order by chance, unless they make a range.
            is_range = are_next and not counts and not self._is_listed(first)
            yield 0 if is_range and len(pairs) > 1 else -1, call("<=", first, second)
            return
        if all(a == b for a, b in pairs):  # If one is a count, the other may be the true one.
            least = _LIKELY if len(counts) == 1 else min(len(self._values(first)) - 3, 0)
            yield max(3 * len(pairs) - 9, least), call("=", first, second)
            return
        ties = sum(1.5 / float(max(2, abs(a), abs(b))) for a, b in pairs) - 1
        for small, large in ((first, second), (second, first)):
            # The usual orders are those of "k <= n", and then of "l <= r".
            is_size = large in counts or large == next(iter(self._slots))
            is_range = are_next and small == first and not counts
            price = 5 if len(counts) == 2 else -0.5 if is_size else 1 if is_range else 3
            weight = max(len(pairs), 2 * is_size) - price - 2 * self._is_listed(first)
            yield weight, call("<=", small, large)
            if self._has("<=", small, large):  # Shrinking would soon make them equal.
                yield max(ties, min(weight, 2) * is_range), call("<", small, large)
                return
        if are_next:
            yield ties, call("!=", first, second)

    def _of_rows(self, u: str, v: str) -> Weighed:
        """Two columns may be edges, points or intervals."""
        lengths = [len(run) for run in self._values(u, True)]
        for size in (size for size in self._sizes[u] if size in self._sizes[v]):
            if self._scopes[u].count == call("-", size, 1):
                yield 2 * sum(lengths), call("tree", size, u, v)
            if self._has("tree", size, u, v):
                return
            vertices = min(
                max(self._values(size)), _MOST_WEIGHED
            )  # The lists were cut to this too.
            yield 3 * sum(lengths) / vertices - 1, call("simple", size, u, v)
            yield min(len(lengths) - 1, SURE), call("connected", size, u, v)
            if not self._has("<=", u, v) and not self._has("<=", v, u):
                cycles = sum(max(0, m - n + 1) for m, n in self._pairs(call("size", u), size))
                yield cycles / 2 - 3, call("acyclic", size, u, v)
            if self._has("simple", size, u, v):
                return
        for op in ("convex", "clockwise"):
            yield sum(2.5 * (n - 2) for n in lengths) - 5, call(op, u, v)
        chained = sum(_orders(range(n)) + n for n in lengths)
        yield chained - 8, call("nondecreasing", call("all", u, v))
        cells = _span(self._values(u)) * _span(self._values(v))
        yield sum(n * (n - 1) / cells for n in lengths) - 0.1, call("distinct", u, v)

    def _of_list(self, name: str, numbers: list[str]) -> Weighed:
        runs, scope = self._values(name, True), self._scopes[name]
        items = sum(len(run) - 1 for run in runs)
        yield len(runs) + items / 2 - 4, call("symmetric", name)
        distinct = min(items - 4.0, 0) if min(map(len, map(str, self._values(name)))) > 1 else -1
        if name in numbers:
            yield items - 3, call("permutation", name)
            if self._has("permutation", name):
                return
            for size in (size for size in self._sizes[name] if size in names_in(scope.count)):
                yield 0.6 * items - 3, call("tree", size, name)
            for total in (other for other in numbers if self._scopes[other] is scope.outside):
                weight = sum(log2(1 + abs(sum(run))) for run in runs if len(run) > 1) - 3
                yield weight, call("=", call("sum", name), total)
            indices = {s.scope: n for n, s in self._slots.items() if s.kind is Kind.INDEX}
            if (index := indices.get(scope)) and self._sizes[name]:
                # Only a value that comes early could have been too great.
                early = sum(log2(n / i) for n in map(max, runs) for i in range(1, 9) if i < n)
                op = "<" if self._holds(call("<", name, index)) else "<="
                yield early - 3, call(op, name, index)
            if index and scope.parent in indices:
                beside = call("!=", indices[scope.parent], index)
                yield len(runs) - 4, call("or", beside, call("=", name, 0))
                if self._has("or", beside, call("=", name, 0)):
                    yield _LIKELY, call("or", Call("=", beside.args), call("!=", name, 0))
            yield items / 3 - 4, call("distinct", call("all", name))
            distinct = sum(0.7 * len(run) * (len(run) - 1) / _span(run) for run in runs) - 2.5
            if [*self._scopes.values()].count(scope) <= 2:  # It is alone with its index.
                distinct = max(distinct, min(items - 3, 0))
        for weak, strict in _ORDERS.items():
            bits = sum(map(_orders, runs))
            yield max(bits - 5, min(bits - 2.5, 0)), call(weak, name)
            if self._has(weak, name):  # Values in order are often distinct as well.
                yield min(max(distinct, 2), self.weights[call(weak, name)]), call(strict, name)
                if bits > SURE + 1:
                    return
        yield distinct, call("distinct", name)

    def _of_word(self, name: str, earlier: list[Expr], words: list[str]) -> Weighed:
        values, seen = self._values(name), sorted(set(self._values(name)))
        letters = "".join(sorted({*"".join(word for t in self._tables for word in t.values(name))}))
        yield SURE, call("letters", name, Quoted(letters))
        lengths, options = set(map(len, seen)), seen
        if len(letters) > 2 and max(lengths) > 1:
            if letters.isdigit():  # A long number has no leading zero.
                yield _LIKELY, call("<=", Quoted("1"), name)
            else:
                yield from _of_initials(name, seen)
        for other in filter(self._is_listed, words if max(lengths) > 1 else ()):
            if self._scopes[other] not in self._scopes[name].path:  # The word may name its items.
                yield 2 * len(seen) - 1, (among := call("among", name, call("values", other)))
                if among in self.weights:
                    return
        repeats = len(values) * log2(1 + 1 / len(seen)) * min(2, max(lengths) / 3) - 4
        weight = repeats if letters[:1].isalpha() or len(seen) == 1 else -1
        # Classes of letters in fixed places, as in "12:30" or "e4", must stay in their places.
        patterns = {re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", word)) for word in seen}
        if len(patterns) == 1 and "0" in (pattern := patterns.pop()) and len(pattern) > 1:
            pieces = (re.findall(r"\d+|\D", word) for word in seen)
            places = [sorted(set(place)) for place in zip(*pieces, strict=False)]
            if len(lengths) == 1 and prod(map(len, places)) <= _MOST_OPTIONS:
                options = list(map("".join, product(*places)))
            weight = SURE
        # Fields that share a few words, such as "rock" and "paper", have no others.
        peers = [each for each in map(self._values, self._words) if {*each} & {*seen}]
        pool = [*chain(*peers)]
        is_closed = len(peers) > 1 and not self._is_listed(name) and len(pool) > 2 * len({*pool})
        if is_closed and letters.isalpha() and min(lengths) > 2:
            options, weight = sorted({*pool}), SURE
        if max(lengths) > 1:
            yield weight, call("in", name, *map(Quoted, options))
        evidence = 2 * len(lengths) + min(len(seen), 4) + log2(1 + max(lengths)) - 1
        sizes: list[tuple[float, Expr]] = [
            (evidence - price - 2 * isinstance(other, Call), call(op, other, n) if op else other)
            for price, op, n in ((1, "", 0), (5, "-", 1), (6, "*", 2), (6, "+", 1))
            for other in sorted(earlier, key=self._counts.__contains__)
        ]
        is_card = lengths == {2} and len(seen) > 1 and len(letters) > 2  # It is like "QH".
        is_code = lengths == {1} or is_card
        fixed = (min(lengths) / 4 + 2 * len(seen) - 4 + 6 * is_code, min(lengths))
        sizes.insert(len(earlier) if is_code else len(sizes), fixed)
        equal = ((w, call("=", call("len", name), size)) for w, size in sizes if w >= 0)
        yield from islice((pair for pair in equal if self._holds(pair[1])), 1)
        if "(" in letters or "[" in letters:
            yield sum(map(len, seen)) / 3 - 1, call("brackets", name)
        for letter in letters if 1 < len(letters) <= 8 else ():
            times = call("count", name, Quoted(letter))
            for total in [times, call("sum", times)][: 1 + self._is_listed(name)]:
                counted = len(self._values(total))
                usual = sum(map(len, values)) / len(letters) / counted
                yield counted * (min(usual, 4) - 1) - 2, call("=", total, 1)


def _of_initials(name: str, words: list[str]) -> Weighed:
    """Words may start in their own way: with a capital, a column, or the "/" of a path."""
    head, tail = (
        "".join(sorted({*"".join(w[at] for w in words)})) for at in (slice(1), slice(1, None))
    )
    are_apart = not {*map(_kind_of, head)} & {*map(_kind_of, tail)}
    is_code = _MARKS.issuperset(head) or head.isdigit() or tail.isdigit()
    weight = min(2 * len(words) + 1, SURE) if is_code else min(len(words) - 1, _LIKELY)
    if are_apart or (len(words) > 1 and _MARKS.issuperset(head)):
        yield weight, call("letters", call("part", name, 1, 1), Quoted(head))
    if are_apart:
        yield weight, call("letters", call("part", name, 2, -1), Quoted(tail))


def _kind_of(letter: str) -> str:
    return unicodedata.category(letter) if letter.isalnum() else letter


def _orders(values: Sequence[Any]) -> float:
    """The bits that it takes to say in which order these values come."""
    return (lgamma(len(values) + 1) - sum(lgamma(n + 1) for n in Counter(values).values())) / log(2)


def _span(values: Sequence[Any]) -> float:
    return float(max(values) - min(values)) + 1
