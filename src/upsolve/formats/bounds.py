"""Turns rules into bounds on each slot, in terms of the slots before it.

A comparison is solved for its last slot. Looking ahead, each pair of a slot's bounds also limits
earlier slots, as in the elimination of Fourier and Motzkin: ``1 <= u < v <= N`` makes N at least 2.
"""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import partial, reduce
from itertools import product
from typing import NamedTuple

from upsolve.formats.expressions import AGGREGATES, FUNCTIONS, alphabet
from upsolve.formats.grammar import Call, Expr, Quoted, Real, Source, Until, Word, call, names_in
from upsolve.formats.plans import Kind, Plan, Scope, count_of_cases, length_key
from upsolve.formats.properties import PROPERTIES, is_on_graph

COMPARISONS = ("<", "<=", "=")
_MOST_BOUNDS = 10  # Looking ahead adds none to a slot that has this many.


class Bound(NamedTuple):
    is_upper: bool
    term: Expr


def parts_of(term: Expr) -> Iterator[Expr]:
    yield term
    for arg in term.args if isinstance(term, Call) else ():
        yield from parts_of(arg)


def step_of(plan: Plan, term: Expr) -> int | Decimal:
    """The gap between neighbouring values."""
    node = plan.slots[term].node if isinstance(term, str) else None
    return Decimal(1).scaleb(-node.decimals) if isinstance(node, Real) else 1


def last_key(plan: Plan, term: Expr) -> str | None:
    return max(names_in(term), key=lambda key: plan.slots[key].position, default=None)


def solve(plan: Plan, condition: Call, unknown: Expr) -> list[Bound]:
    """The bounds that a condition puts on a term that occurs in it once."""
    if condition.op == "and":
        parts = (arg for arg in condition.args if isinstance(arg, Call))
        return [bound for part in parts for bound in solve(plan, part, unknown)]
    if condition.op == "or" and len(condition.args) == 2:
        excuse, rule = condition.args
        if isinstance(rule, Call) and not set(names_in(unknown)) & set(names_in(excuse)):
            applies = call("-", 1, excuse)  # Dividing by 0 gives no value, and so no bound.
            bounds = solve(plan, rule, unknown)
            return [Bound(is_upper, call("/", term, applies)) for is_upper, term in bounds]
    if condition.op not in COMPARISONS or list(parts_of(condition))[1:].count(unknown) != 1:
        return []
    side, other = condition.args
    if not (is_upper := unknown in parts_of(side)):
        side, other = other, side
    if condition.op == "<":
        other = _call("-" if is_upper else "+", other, step_of(plan, unknown))
    ways = (True, False) if condition.op == "=" else (is_upper,)
    return [bound for way in ways for bound in _isolate(side, unknown, Bound(way, other))]


def _isolate(side: Expr, unknown: Expr, bound: Bound) -> Iterator[Bound]:
    if side == unknown or not isinstance(side, Call):
        yield bound
        return
    at = next(at for at, arg in enumerate(side.args) if unknown in parts_of(arg))
    (up, other), rest = bound, side.args[at - 1]
    match side.op, at, up:
        case "+", _, _:
            inner = [Bound(up, _call("-", other, rest))]
        case "-", 0, _:
            inner = [Bound(up, _call("+", other, rest))]
        case "-", 1, _:
            inner = [Bound(not up, _call("-", rest, other))]
        case "*", _, True:  # Dividing by 0 gives no value, so only a positive factor bounds it.
            inner = [Bound(up, _call("/", other, _call("max", rest, 0)))]
        case "*", _, False:
            below = _call("/", _call("-", 0, other), _call("max", rest, 0))
            inner = [Bound(up, _call("-", 0, below))]
        case "/", 0, _:
            inner = [Bound(up, _call("-", _call("*", _call("+", other, int(up)), rest), int(up)))]
        case "/", 1, False:
            inner = [Bound(True, _call("/", rest, _call("max", other, 0)))]
        case "abs", _, True:
            inner = [bound, Bound(False, _call("-", 0, other))]
        case ("max" | "most", _, True) | ("min" | "least", _, False):
            inner = [bound]
        case _:
            inner = []
    for each in inner:
        yield from _isolate(side.args[at], unknown, each)


def _call(op: str, a: Expr, b: Expr) -> Expr:
    if isinstance(a, int | Decimal) and isinstance(b, int | Decimal) and (b or op != "/"):
        value: Expr = FUNCTIONS[op].apply(a, b)
        return value
    return call(op, a, b)


def scopes_below(scope: Scope) -> Iterator[Scope]:
    for child in scope.children.values():
        yield child
        yield from scopes_below(child)


def size_keys(plan: Plan) -> list[str]:
    """The slots that say how large an input is: counts, lengths, and whatever equals those."""
    loops = [scope.count for scope in scopes_below(plan.root) if not scope.is_branch]
    graphs = [check.term.args[0] for check in plan.checks if is_on_graph(check.term.op)]
    keys = {key for term in loops + graphs for key in names_in(term)}
    keys |= set(map(length_key, plan.slots))
    keys |= {name for each in _lengths_by_letters(plan) for name in names_in(each)}
    for _, term in plan.checks:
        is_plain = not any(isinstance(p, Call) and p.op in AGGREGATES for p in parts_of(term))
        if term.op == "=" and is_plain and last_key(plan, term) in keys:
            keys.update(names_in(term))
    return [key for key, slot in plan.slots.items() if key in keys and slot.kind is Kind.INTEGER]


def _lengths_by_letters(plan: Plan) -> Iterator[Call]:
    """A string is as long as the stated counts of its letters, or longer if it has others."""
    counts: dict[str, dict[str, Expr]] = defaultdict(dict)
    letters: dict[str, set[str]] = {}
    for _, term in plan.checks:
        match term:
            case Call("=", (Call("count", (str(key), Quoted(mark))), times)) if len(mark) == 1:
                if key not in names_in(times) and length_key(key) not in names_in(times):
                    counts[key][mark] = times
            case Call("letters", (str(key), Quoted(text))):
                letters[key] = set(alphabet(text))
    for key, known in counts.items():
        op = "=" if letters.get(key) == known.keys() else "<="
        if length_key(key) in plan.slots:
            yield call(op, reduce(partial(_call, "+"), known.values()), length_key(key))


def bounds_of(plan: Plan, look_ahead: bool = False) -> dict[str, list[Bound]]:
    """Looking ahead assumes that every list has an item, and shares a sum's limit out evenly."""
    bounds: dict[str, list[Bound]] = defaultdict(list)

    def add(condition: Call, most: float = float("inf")) -> None:
        key = last_key(plan, condition)
        if key and plan.slots[key].kind in (Kind.INTEGER, Kind.REAL) and len(bounds[key]) < most:
            bounds[key] += (b for b in solve(plan, condition, key) if b not in bounds[key])

    for condition in (*(check.term for check in plan.checks), *_structural(plan)):
        add(condition)
    if look_ahead:
        for condition in _implied(plan, bounds):
            add(condition)
        for key in reversed(plan.slots):
            for low, high in product(bounds[key], repeat=2):
                if high.is_upper and not low.is_upper:
                    add(call("<=", low.term, high.term), _MOST_BOUNDS)
    return bounds


def _structural(plan: Plan) -> Iterator[Call]:
    """What the layout and the properties demand, though no rule says so."""
    for scope in scopes_below(plan.root):
        yield from () if scope.is_branch else [call("<=", 0, scope.count)]
    yield from _lengths_by_letters(plan)
    if cases := count_of_cases(plan):
        yield call("<=", 1, cases)
    for key, slot in plan.slots.items():
        if (
            isinstance(slot.node, Until)
            and not slot.node.mark
            and plan.grammar.source is not Source.FORMAT
        ):
            yield call("<=", 1, key)
        if length_key(key) in plan.slots:
            yield call("<=", int(isinstance(slot.node, Word)), length_key(key))
    for _, term in plan.checks:
        if term.op in PROPERTIES and (most := PROPERTIES[term.op].most_rows):
            rows = plan.scope_of(term.args[0])
            yield from () if rows.is_branch else [call("<=", rows.count, most)]
        if is_on_graph(term.op) and len(term.args) == 3:
            first = plan.first_index(term)
            for end in term.args[1:]:
                yield call("<=", first, end)
                yield call("<=", end, term.args[0] if first else call("-", term.args[0], 1))


def _implied(plan: Plan, bounds: dict[str, list[Bound]]) -> Iterator[Call]:
    """Conditions that leave room for the values still to come."""
    sizes = set(size_keys(plan))
    for _, term in plan.checks:
        first, scope = term.args[0], plan.scope_of(term.args[-1])
        if term.op == "<=" and isinstance(first, Call) and first.op == "sum":
            if (
                sizes.issuperset(names_in(first))
                and not (loop := plan.scope_of(first.args[0])).is_branch
            ):
                yield call("<=", first.args[0], call("/", term.args[1], loop.count))
        elif term.op == "!=" and isinstance(first, str):
            yield from _room(
                bounds[first] if bounds[first] == bounds.get(str(term.args[1])) else [], 2
            )
        elif scope.is_branch:
            continue
        elif term.op in ("distinct", "increasing", "decreasing") and len(term.args) == 1:
            yield from _room(bounds[first] if isinstance(first, str) else [], scope.count)
        elif term.op in ("convex", "clockwise", "polygon"):
            yield call("<=", 3, scope.count)
        elif term.op in ("simple", "acyclic"):
            yield call("<=", scope.count, call("/", call("*", first, call("-", first, 1)), 2))
        if term.op in ("tree", "connected", "reachable") and len(term.args) == 3:
            yield call("<=", call("-", first, 1), scope.count)
        if term.op in ("route", "strongly_connected", "covering"):
            yield call("<=", 1 if term.op == "route" else first, scope.count)
        if term.op in ("tree", "forest") and len(term.args) == 3:
            yield call("<=", scope.count, call("-", first, 1))


def _room(bounds: list[Bound], count: Expr) -> Iterator[Call]:
    """There are this many different values between the bounds."""
    for low, high in product(bounds, repeat=2):
        if high.is_upper and not low.is_upper:
            yield call("<=", count, _call("+", _call("-", high.term, low.term), 1))
