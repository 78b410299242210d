"""Random inputs of a given size, which lean towards the edges that programs get wrong.

Each input draws a *style*, such as small, equal or extreme values. Most of its slots follow that
style, and the rest draw their own. ``mending.py`` then makes the values legal.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from random import Random
from typing import Any

from upsolve.formats.bounds import step_of
from upsolve.formats.grammar import (
    Call,
    Grammar,
    Int,
    Opaque,
    Source,
    Until,
    call,
    has_lines,
    names_in,
    walk,
)
from upsolve.formats.mending import Limits, Mender, Misfit, TooLarge
from upsolve.formats.plans import Kind, Plan, count_of_cases, length_key
from upsolve.formats.tables import Column, Table, in_runs

FULL = 10**7  # At this size, every count is as large as its limit allows.
_MOST_VALUES = 1_500_000
_ATTEMPTS = 30
_WORK = 400_000  # After failed attempts of this many values, smaller sizes are tried.
_UNBOUNDED = 100  # A value with no upper bound goes this far above its lower one.

Pick = Callable[[int, int], int]


def is_explained(grammar: Grammar) -> bool:
    """Whether its inputs can be generated and cut.

    An inferred list with no count or mark may be counted in some unseen way, unless it is one line
    that no number comes before, or the one number before it is its sum.
    """
    is_inferred, numbers = grammar.source in (Source.SAMPLES, Source.GENERATOR), list[str]()
    rules = {rule.condition for rule in grammar.rules}
    for node in walk(grammar.nodes):
        is_open = False
        if isinstance(node, Until) and not node.mark and not node.cases:
            total = call("sum", getattr(node.body[0], "name", ""))
            is_open = has_lines((node,)) or any(call("=", total, n) not in rules for n in numbers)
        if isinstance(node, Opaque) or (is_inferred and is_open):
            return False
        numbers += [node.name] if isinstance(node, Int) else []
    return True


@lru_cache(maxsize=16)
def _is_generable(plan: Plan) -> bool:
    return is_explained(plan.grammar)


@lru_cache(maxsize=16)
def mender_of(plan: Plan) -> Mender:
    return Mender(plan)


def generate(
    plan: Plan,
    rng: Random,
    size: int,
    cases: int = 1,
    style: int | None = None,
    room: int = _MOST_VALUES,
) -> Table | None:
    """A legal input with counts and lengths of up to ``size``, or None if none was found.

    The grammar's own limits come before ``size``, and before the number of ``cases``. With
    ``style`` 0 the values are the greatest, and with 1 they are uniform; counts are then exact.
    It has about ``room`` values at most.
    """
    mender, work = mender_of(plan), 0
    for attempt in range(_ATTEMPTS if _is_generable(plan) else 0):
        drawing = _Drawing(mender, rng, size, cases, None if attempt > 2 else style)
        try:
            return mender.build(drawing.propose, rng, rng.random() < 0.9, room)
        except TooLarge:
            if size == cases == 1:
                break
            size, cases = int(size**0.85), int(cases**0.7)
        except Misfit:
            if (work := work + drawing.work) >= 3 * _WORK:
                break
            size = int(min(size, _WORK) ** 0.6) if work >= _WORK else size
            # One illegal case spoils a file, and the smallest sizes may allow no legal input.
            cases, size = (cases + 1) // 2, size + (attempt % 4 == 3)
    return None


def _uniform(rng: Random) -> Pick:
    random = rng.random
    return lambda low, high: (
        low + int(random() * (high - low + 1)) if high - low < 1 << 50 else rng.randint(low, high)
    )


def _small(rng: Random, reach: int = 0) -> Pick:
    """Values near 0, or near the end of the range that is closest to it."""
    uniform, reach = _uniform(rng), reach or rng.choice((1, 2, 3, 5, 9, 9, 20, 100))
    return lambda low, high: uniform(max(low, min(high, 0) - reach), min(high, max(low, 0) + reach))


def _large(rng: Random) -> Pick:
    uniform, reach = _uniform(rng), rng.choice((0, 0, 1, 3, 10))
    return lambda low, high: uniform(max(low, high - reach), high)


def _extreme(rng: Random) -> Pick:
    def pick(low: int, high: int) -> int:
        return max(low, min(high, rng.choice((low, low, high, high, low + 1, high - 1, 0, 1, -1))))

    return pick


def _any_magnitude(rng: Random) -> Pick:
    """Short and long numbers alike, of which some are round or nearly so."""
    uniform = _uniform(rng)

    def pick(low: int, high: int) -> int:
        base, sign = rng.choice((2, 10)), rng.choice((1, -1 if low < 0 else 1))
        power = base ** uniform(0, int(math.log(max(1, -low, high), base) + 1e-9))
        value = rng.choice(
            (uniform(power, base * power), power * uniform(1, 9), power + uniform(-1, 1))
        )
        return sign * value if low <= sign * value <= high else uniform(low, high)

    return pick


_STYLES: list[Callable[[Random], Pick]] = [_small] * 5 + [_uniform] * 3
_STYLES += [_large, _extreme, _any_magnitude, _any_magnitude]
_ORDERS: list[Callable[[Column], Column]] = [list] * 11
_ORDERS += [sorted, lambda run: sorted(run, reverse=True), lambda run: run[:1] * len(run)]
# Each gives the parent of a vertex, counting from 0: in a path, a star, a binary tree or any tree.
_TREES: list[Callable[[int, Random], int]] = [
    lambda vertex, rng: vertex - 1,
    lambda vertex, rng: 0,
    lambda vertex, rng: (vertex - 1) // 2,
    *[lambda vertex, rng: rng.randrange(vertex)] * 3,
]


class _Drawing:
    """The proposals for one input."""

    def __init__(
        self, mender: Mender, rng: Random, size: int, cases: int, style: int | None
    ) -> None:
        self._mender, self._plan, self._rng = mender, mender.plan, rng
        self._size, self._cases, self.work = size, cases, 0
        self._pick = (rng.choice(_STYLES) if style is None else (_large, _uniform)[style])(rng)
        self._is_plain = style is not None
        self._first_letter = rng.choice((0, 0, rng.randrange(64)))
        self._letters = rng.choice((1, 2, 2, 3, 3, 5, 128, 128, 128))
        self._drawn: dict[str, Column] = {}  # An edge's second end is drawn with its first.

    def propose(self, table: Table, key: str, limits: Limits) -> Column:
        rng, slot = self._rng, self._plan.slots[key]
        self.work += len(limits.lows)
        if options := self._mender.options.get(key):
            if slot.kind is not Kind.STRING and len(set(zip(*limits, strict=True))) == 1:
                options = [o for o in options if limits.lows[0] <= o <= limits.highs[0]] or options
            return rng.choices(options, self._weights(len(options)), k=len(limits.lows))
        if slot.kind is Kind.STRING:
            return self._strings(key, table.columns[length_key(key)])
        if key == count_of_cases(self._plan):
            return [self._cases]
        self._draw_tree(table, key)
        if key in self._drawn:
            return self._drawn[key]
        if key in self._mender.sizes:
            return self._numbers(key, limits, self._count)
        pick = self._pick if self._is_plain or rng.random() < 0.7 else rng.choice(_STYLES)(rng)
        if self._is_plain and any(names_in(bound.term) for bound in self._mender.bounds[1][key]):
            pick = _uniform(rng)  # Ranges that all lie at the end of a list would be no work.
        values = self._numbers(key, limits, pick)
        if (
            len(values) > 1
            and not self._is_plain
            and slot.scope.count != count_of_cases(self._plan)
        ):
            runs = in_runs(values, table.sizes(slot.scope, slot.scope.outside))
            values = list(chain.from_iterable(rng.choice(_ORDERS)(run) for run in runs))
        return self._with_alternatives(key, values)

    def _weights(self, count: int) -> list[float]:
        power = self._rng.choice((0, 0, 1, 3))
        return [0.01 + self._rng.random() ** power for _ in range(count)]

    def _count(self, low: int, high: int) -> int:
        rng, top = self._rng, min(high, max(low + min(self._size, 3) - 1, self._size))
        if self._size >= FULL or self._is_plain or rng.random() < 0.3:
            return top
        return rng.randint(low, top) if rng.random() < 0.9 else low

    def _numbers(self, key: str, limits: Limits, pick: Pick) -> Column:
        step = step_of(self._plan, key)

        @lru_cache(maxsize=2)
        def ends(low: Any, high: Any) -> tuple[int, int]:
            low = min(1, high) if low == -math.inf else low
            high = max(low, 0) + _UNBOUNDED if high == math.inf else high
            low, high = (
                (low, high) if isinstance(step, int) else (int(low / step), int(high / step))
            )
            return low, max(low, high)

        if isinstance(step, int):
            return [pick(*pair) for pair in map(ends, *limits)]
        unit = self._rng.choice((1, int(1 / step)))  # Whole numbers make ties likely.
        return [pick(low // unit, high // unit) * unit * step for low, high in map(ends, *limits)]

    def _with_alternatives(self, key: str, values: Column) -> Column:
        """A rule such as ``p = -1 or 1 <= p`` gets its special value now and then."""
        for term in self._mender.rules.get(key, ()):
            for way in term.args if term.op == "or" else ():
                match way:
                    case Call("=", (str(name), int(special))) if name == key:
                        values = [special if self._rng.random() < 0.3 else v for v in values]
        return values

    def _strings(self, key: str, lengths: list[int]) -> Column:
        rng, letters = self._rng, self._mender.alphabet(key)
        if rng.random() < 0.2:
            letters = "".join(rng.sample(letters, len(letters)))
        first = self._first_letter % len(letters)
        few = (letters[first:] + letters[:first])[: self._letters]
        if len(lengths) > 1 and len(few) == 1 and rng.random() < 0.5:
            few = letters
        text = "".join(rng.choices(few, self._weights(len(few)), k=sum(lengths)))
        if rng.random() < 0.1:
            text = (text[: rng.randint(2, 3)] * len(text))[: len(text)]
        words = ["".join(word) for word in in_runs(list(text), lengths)]
        if " " in few:  # Statements seldom allow a space at an end, or two together.
            other = letters.replace(" ", "")[:1]
            words = [" ".join(word.split()).ljust(len(word), other or " ") for word in words]
        return words

    def _draw_tree(self, table: Table, key: str) -> None:
        """The first edges of a connected graph, or all of a tree, get one of the usual shapes."""
        rng, terms = self._rng, (check.term for check in self._plan.checks)
        term = next((t for t in terms if t.op in ("tree", "connected") and t.args[1] == key), None)
        if term is None or (len(term.args) > 2 and term.args[2] not in self._plan.slots):
            return
        outer, first = self._plan.scope_of(term), self._plan.first_index(term)
        edges: list[tuple[int, ...]] = []
        if not table.columns.keys() >= set(names_in(term.args[0])):
            return
        counts = table.column(term.args[0], outer)
        for count, size in zip(
            counts, table.sizes(self._plan.slots[key].scope, outer), strict=True
        ):
            parent, names = rng.choice(_TREES), list(range(first, first + max(2, count)))
            if len(term.args) == 2:
                run = [(first - 1,)] * (size == count) + [
                    (names[parent(v, rng)],) for v in range(1, count)
                ]
                edges += (run + [(first,)] * size)[:size]
                continue
            if rng.random() < 0.6:
                rng.shuffle(names)
            pairs: list[tuple[int, ...]]
            pairs = [(names[parent(v, rng)], names[v]) for v in range(1, count)]
            del pairs[size:]
            pairs += (tuple(rng.sample(names, 2)) for _ in range(size - len(pairs)))
            if rng.random() < 0.5:
                rng.shuffle(pairs)
            is_ordered = any(
                b.term != term.args[0] and key in names_in(b.term)
                for b in self._mender.bounds[0][str(term.args[2])]
            )
            edges += (tuple(sorted(pair)) for pair in pairs) if is_ordered else pairs
        for at, end in enumerate(term.args[1:]):
            self._drawn[str(end)] = [edge[at] for edge in edges]
