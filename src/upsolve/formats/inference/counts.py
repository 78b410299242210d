"""The formulas that may give a loop's count, each with its price in bits."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import combinations
from math import inf
from typing import NamedTuple

from upsolve.formats.grammar import Call, Expr, call

Scope = dict[str, int]  # The value of each field that is in sight, or -1 if it cannot be a count.
Prices = Mapping[str, float]  # The fields that a count may name, each with the price of naming it.

INDEX = "#"  # The name of a loop's index starts with this.
_MOST_NAMES = 9


class Formula(NamedTuple):
    """``expr`` is written in n and m, and ``value`` computes it."""

    price: float
    expr: Expr
    value: Callable[..., int]


def _less(expr: Expr, amount: Expr = 1) -> Call:
    return call("-", expr, amount)


_DOUBLE, _POWER = call("*", 2, "n"), call("^", 2, "n")
_OF_ONE = (  # One item more than these is a field or a line of its own.
    Formula(0, "n", lambda n: n),
    Formula(2.5, _less("n"), lambda n: n - 1),
    Formula(4, _DOUBLE, lambda n: 2 * n),
    Formula(7, _less(_DOUBLE), lambda n: 2 * n - 1),
    Formula(9, _less(_DOUBLE, 2), lambda n: 2 * n - 2),
    Formula(7, call("*", 3, "n"), lambda n: 3 * n),
    Formula(9, call("*", 4, "n"), lambda n: 4 * n),
    Formula(8, _less("n", 2), lambda n: n - 2),
    Formula(10, _less("n", 3), lambda n: n - 3),
    Formula(9, call("/", "n", 2), lambda n: n // 2),
    Formula(7, call("*", "n", "n"), lambda n: n * n),
    Formula(8, call("/", call("*", "n", _less("n")), 2), lambda n: n * (n - 1) // 2),
    Formula(9, call("/", call("*", "n", call("+", "n", 1)), 2), lambda n: n * (n + 1) // 2),
    Formula(6, _POWER, lambda n: 1 << min(n, 40)),
    Formula(8, _less(_POWER), lambda n: (1 << min(n, 40)) - 1),
)
_OF_TWO = (
    Formula(6, call("+", "n", "m"), lambda n, m: n + m),
    Formula(5, call("*", "n", "m"), lambda n, m: n * m),
)
_OF_INDEX = (  # Here m is the index.
    Formula(2, _less("n", "m"), lambda n, m: n - m),
    Formula(3, call("+", _less("n", "m"), 1), lambda n, m: n - m + 1),
)


class Count(NamedTuple):
    price: float
    formula: Formula
    names: tuple[str, ...] = ()

    def value(self, scope: Scope) -> int:
        """The count in this scope. A negative one is a misfit."""
        values = [scope[name] for name in self.names]
        return -1 if -1 in values else self.formula.value(*values)

    @property
    def expr(self) -> Expr:
        return renamed(self.formula.expr, dict(zip("nm", self.names, strict=False)))


def constant(number: int, price: float) -> Count:
    return Count(price, Formula(price, number, lambda: number))


def counts(prices: Prices, most: float = inf) -> list[Count]:
    """Every count that these fields could give for less than ``most``, the cheapest first."""
    return _counts(tuple(pair for pair in prices.items() if pair[1] < most), most)


@lru_cache(maxsize=512)
def _counts(items: tuple[tuple[str, float], ...], most: float) -> list[Count]:
    prices = dict(items)
    likeliest = sorted(prices, key=prices.__getitem__)[:_MOST_NAMES]
    names = [name for name in prices if name in likeliest]
    terms: list[tuple[Formula, tuple[str, ...]]] = [(f, (n,)) for n in names for f in _OF_ONE]
    for n, m in combinations(names, 2):
        if not n.startswith(INDEX):
            terms += [(f, (n, m)) for f in (_OF_INDEX if m.startswith(INDEX) else _OF_TWO)]
    found = [
        Count(f.price + sum(prices[name] for name in used), f, used)
        for f, used in terms
        if f.price < most
    ]
    return sorted((count for count in found if count.price < most), key=lambda count: count.price)


def after_using(prices: Prices, names: Iterable[str]) -> Prices:
    """A field that counts nothing yet is the likelier count of the next loop."""
    return {**prices, **{name: 1.0 for name in names if prices.get(name, 1) < 1}}


def renamed(expr: Expr, names: Mapping[str, str]) -> Expr:
    if isinstance(expr, Call):
        return Call(expr.op, tuple(renamed(arg, names) for arg in expr.args))
    return names[expr] if isinstance(expr, str) else expr
