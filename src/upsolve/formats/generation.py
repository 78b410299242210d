"""Random inputs of a given size, which lean towards the edges that programs get wrong.

Each input draws a *style*, such as small, equal or extreme values. Most of its slots follow that
style, and the rest draw their own. ``mending.py`` then makes the values legal.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain, pairwise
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

FULL = 10**7  # At this size, only a count's own limit holds it back.
_MOST_VALUES = 1_500_000
_ATTEMPTS = 30
_WORK = 400_000  # After failed attempts of this many values, smaller sizes are tried.
_UNIFORM = 1  # This is the number of that style.
_LONG = 100  # From this size on, most counts are as large as they may be.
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


@lru_cache(maxsize=16)
def _graphs_of(plan: Plan) -> list[Call]:
    """Neighbours in a row may be the ends of an edge, if one outer number limits both."""
    known, sizes = {check.term for check in plan.checks}, mender_of(plan).sizes
    numbers = {key: s.scope for key, s in plan.slots.items() if s.kind is Kind.INTEGER}
    return [
        call("connected", size, u, v)
        for u, v in pairwise(numbers)
        if numbers[u] is numbers[v] and u not in sizes and v not in sizes
        for size in numbers
        if numbers[size] in numbers[u].path[:-1]
        if call("<=", v, size) in known and known & {call("<=", u, size), call("<", u, v)}
    ]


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
    ``style`` 0 the values are the greatest and a tree is a path, with 1 they are uniform, and with
    2 they are small and a tree is a star; counts are then exact. It has about ``room`` values at
    most.
    """
    mender, work, misfits = mender_of(plan), 0, 0
    for _ in range(_ATTEMPTS if _is_generable(plan) else 0):
        drawing = _Drawing(mender, rng, size, cases, None if misfits > 2 else style)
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
            misfits += 1
            if style is not None and drawing.work > _WORK // 10:
                style = _UNIFORM  # Many values that are crowded at one end are hard to mend.
            cases, size = (cases + 1) // 2, size + (misfits % 4 == 0)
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


def _close(rng: Random) -> Pick:
    """Values that are near each other, at the bottom of the range or anywhere in it."""
    uniform, reach, place = _uniform(rng), rng.choice((1, 3, 10)), rng.choice((0, rng.random()))
    share = int(place * 2**53)  # A limit may be too large for a float.
    return lambda low, high: min(high, low + ((high - low) * share >> 53) + uniform(0, reach))


def _multiples(rng: Random) -> Pick:
    small, factor = _small(rng, 12), rng.choice((2, 3, 6, 10, rng.randint(2, 1000)))
    return lambda low, high: factor * small(-(-low // factor), high // factor)


def _extreme(rng: Random) -> Pick:
    def pick(low: int, high: int) -> int:
        return max(low, min(high, rng.choice((low, low, high, high, low + 1, high - 1, 0, 1, -1))))

    return pick


def _any_magnitude(rng: Random) -> Pick:
    """Short and long numbers alike, of which some are round or a power, or nearly so."""
    uniform = _uniform(rng)

    def pick(low: int, high: int) -> int:
        base, sign = rng.choice((2, 10)), rng.choice((1, -1 if low < 0 else 1))
        top, degree = int(math.log(max(1, -low, high), base) + 1e-9), rng.choice((2, 2, 3))
        exponent = rng.choice((uniform(0, top), max(0, top - uniform(0, 2))))
        power, root = base**exponent, uniform(1, base ** (exponent // degree + 1))
        exact = rng.choice((power, root**degree)) + rng.choice((-1, 0, 0, 1))
        value = rng.choice((uniform(power, base * power), power * uniform(1, 9), exact, exact))
        return sign * value if low <= sign * value <= high else uniform(low, high)

    return pick


_STYLES: list[Callable[[Random], Pick]] = [_small] * 5 + [_uniform] * 3
_STYLES += [_large, _close, _multiples, *[_extreme, _any_magnitude] * 2]
# Each gives the parent of a vertex, counting from 0: in a path, a star, a binary tree or any tree.
_TREES: list[Callable[[int, Random], int]] = [
    lambda vertex, rng: vertex - 1,
    lambda vertex, rng: 0,
    lambda vertex, rng: (vertex - 1) // 2,
    *[lambda vertex, rng: rng.randrange(vertex)] * 3,
]
_PLAIN: Sequence[tuple[Callable[[Random], Pick], Callable[[int, Random], int]]]
_PLAIN = ((_large, _TREES[0]), (_uniform, _TREES[-1]), (partial(_small, reach=1), _TREES[1]))


def _patterned(run: Column, rng: Random) -> Column:
    """A list or a string that is sorted, constant, periodic, mirrored or in steps, or nearly so."""
    size, shaped = len(run), sorted(run)
    if size < 2:
        return run
    match rng.randrange(7):
        case 0:
            shaped.reverse()
        case 1 | 2:
            shaped = (run[: rng.choice((1, 1, 2, 3))] * size)[:size]
        case 3:
            shaped = run[: (size + 1) // 2] + run[: size // 2][::-1]
        case 4 | 5 if isinstance(run[0], int):
            start, step = rng.choice(((1, 1), (0, 1), (shaped[0], rng.randint(1, 5))))
            shaped = list(range(start, start + step * size, step))
            shaped = rng.choice((shaped, shaped[::-1], rng.sample(shaped, size)))
    at, other = (rng.choice((0, -1, rng.randrange(size))) for _ in range(2))
    if (slip := rng.random()) < 0.2:
        shaped[at], shaped[other] = shaped[other], shaped[at]
    elif slip < 0.4:
        shaped[at] = run[other]
    return shaped


class _Drawing:
    """The proposals for one input."""

    def __init__(
        self, mender: Mender, rng: Random, size: int, cases: int, style: int | None
    ) -> None:
        self._mender, self._plan, self._rng = mender, mender.plan, rng
        self._size, self._cases, self.work = size, cases, 0
        self._pick = rng.choice(_STYLES if style is None else [_PLAIN[style][0]])(rng)
        self._trees = _TREES if style is None else [_PLAIN[style][1]]
        self._is_plain = style is not None
        self._graphs = _graphs_of(self._plan) if size <= _LONG and rng.random() < 0.7 else []
        self._share_of_patterns = 0 if self._is_plain else rng.choice((0, 0.3, 0.8))
        self._first_letter = rng.choice((0, 0, -1, -2, rng.randrange(64)))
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
        if key in self._mender.sizes or any(key == graph.args[0] for graph in self._graphs):
            return self._numbers(key, limits, self._count)
        pick = self._pick if self._is_plain or rng.random() < 0.7 else rng.choice(_STYLES)(rng)
        if self._is_plain and any(names_in(bound.term) for bound in self._mender.bounds[1][key]):
            pick = _uniform(rng)  # Ranges that all lie at the end of a list would be no work.
        values = self._numbers(key, limits, pick)
        if len(values) > 1 and slot.scope.count != count_of_cases(self._plan):
            runs = self._runs(values, table.sizes(slot.scope, slot.scope.outside))
            values = list(chain.from_iterable(runs))
        return self._with_alternatives(key, values)

    def _runs(self, values: Column, sizes: list[int]) -> list[Column]:
        rng, share = self._rng, self._share_of_patterns
        return [_patterned(r, rng) if rng.random() < share else r for r in in_runs(values, sizes)]

    def _weights(self, count: int) -> list[float]:
        power = self._rng.choice((0, 0, 1, 3))
        return [0.01 + self._rng.random() ** power for _ in range(count)]

    def _count(self, low: int, high: int) -> int:
        rng, top = self._rng, min(high, max(low + min(self._size, 3) - 1, self._size))
        if self._is_plain or rng.random() < (0.3 if self._size < _LONG else 0.6):
            return top
        return rng.randint(low, rng.choice((top, top, top, top, min(top, low + 2))))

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
                        share = 1 / (1 + len(values)) if self._is_plain else 0.3
                        values = [special if self._rng.random() < share else v for v in values]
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
        if len(few) > 5 and rng.random() < 0.15:  # A long word then has every letter.
            text = ("".join(rng.sample(few, len(few))) * (len(text) // len(few) + 1))[: len(text)]
        words = list(map("".join, self._runs(list(text), lengths)))
        if " " in few:  # Statements seldom allow a space at an end, or two together.
            other = letters.replace(" ", "")[:1]
            words = [" ".join(word.split()).ljust(len(word), other or " ") for word in words]
        return words

    def _draw_tree(self, table: Table, key: str) -> None:
        """A tree, and often the first edges of any other graph, get one of the usual shapes."""
        rng, terms = self._rng, [check.term for check in self._plan.checks]
        terms += self._graphs if rng.random() < 0.5 else ()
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
            parent, names = rng.choice(self._trees), list(range(first, first + max(2, count)))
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
