"""Builds a legal input from proposed values, which are random or else left over from a cut.

Slots are settled in order, a whole column at a time. Each proposal is moved into its bounds, and
then the rules that end at that slot mend it. The result is checked, so mending is free to fail.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate, chain, pairwise
from random import Random
from string import ascii_lowercase
from typing import Any, NamedTuple

from upsolve.formats.bounds import Bound, bounds_of, last_key, parts_of, size_keys, solve, step_of
from upsolve.formats.expressions import alphabet, span
from upsolve.formats.grammar import Call, Choice, Expr, Quoted, Word, call, names_in
from upsolve.formats.plans import Kind, Plan, Scope, length_key, tags_of
from upsolve.formats.properties import PROPERTIES, is_on_graph
from upsolve.formats.tables import Column, Table, in_runs
from upsolve.formats.validation import holds, is_legal

_ROUNDS = 40  # A value that breaks a rule is moved this many times at most.
_PASSES = 8  # Mending one rule may break another, so a slot's rules take this many turns at most.
_WORK = 200_000  # A long list gets fewer of both, so that about this many values are looked at.
_TALLIES = ("how_many", "so_far")
_PAIRS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_ORDERS = {"<": "increasing", "<=": "nondecreasing"}


class Misfit(Exception):
    """The proposals lead to no legal input."""


class TooLarge(Misfit):
    pass


class Limits(NamedTuple):
    """The least and greatest value in each instance. An infinity means that there is no bound."""

    lows: Column
    highs: Column

    def clamp(self, values: Column) -> Column:
        return [l if v < l else h if v > h else v for v, l, h in zip(values, *self, strict=True)]  # noqa: E741


Propose = Callable[[Table, str, Limits], Column]


class Mender:
    """What is worked out once for a plan."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.sizes = plan, size_keys(plan)
        self.bounds = [bounds_of(plan), bounds_of(plan, look_ahead=True)]
        self.options: dict[str, list[Any]] = {}  # These slots have a closed set of values.
        self.letters: dict[str, str] = {}
        self.rules: dict[str, list[Call]] = defaultdict(list)  # Their bounds do not settle these.
        for key, slot in plan.slots.items():
            if isinstance(slot.node, Choice):
                self.options[key] = list(tags_of(slot.node))
        for term in sorted((_usual(check.term) for check in plan.checks), key=_turn):
            self._sort(term)

    def _sort(self, term: Call) -> None:
        plan, (first, *rest) = self.plan, term.args
        constants = [arg.text if isinstance(arg, Quoted) else arg for arg in rest]
        is_listed = term.op == "in" or (term.op == "=" and isinstance(rest[0], Quoted))
        if isinstance(first, str) and is_listed and names_in(term) == [first]:
            self.options[first] = [c for c in constants if c in self.options.get(first, constants)]
        elif isinstance(first, str) and term.op == "letters":
            letters = alphabet(str(constants[0]))
            if isinstance(plan.slots[first].node, Word):
                letters = letters.replace(" ", "")
            self.letters[first] = "".join(c for c in letters if c in self.letters.get(first, c))
        elif (key := last_key(plan, term)) and plan.slots[key].kind is not Kind.INDEX:
            if term.op == "brackets" and length_key(key) in plan.slots:
                self.rules[length_key(key)].append(call("=", call("%", length_key(key), 2), 0))
                self.letters.setdefault(key, "()")
            if plan.slots[key].kind is Kind.STRING or not solve(plan, term, key):
                self.rules[key].append(term)

    def alphabet(self, key: str) -> str:
        return self.letters.get(key) or ascii_lowercase

    def build(
        self, propose: Propose, rng: Random, look_ahead: bool = False, room: int = 1 << 24
    ) -> Table:
        """A legal input of up to ``room`` values, or else it raises Misfit."""
        table = _Building(self, rng, self.bounds[look_ahead]).build(propose, room)
        if not is_legal(table):
            self._mend_backwards(table)
            if not is_legal(table):
                raise Misfit
        return table

    def _mend_backwards(self, table: Table) -> None:
        """An early value gives way to later ones, as a header does that is the sum of a list."""
        for _, term in self.plan.checks:
            for key in () if holds(table, term) else names_in(term):
                slot = self.plan.slots[key]
                is_free = key not in self.sizes and not isinstance(slot.node, Choice)
                if is_free and slot.kind is Kind.INTEGER and slot.scope is self.plan.scope_of(term):
                    limits = limits_of(table, key, solve(self.plan, term, key))
                    table.columns[key] = limits.clamp(table.columns[key])


def _usual(term: Call) -> Call:
    """``prev(R) < L`` is mended as ``increasing(all(L, R))`` is."""
    match term:
        case Call("<" | "<=", (Call("prev", (str(before),)), str(after))):
            return call(_ORDERS[term.op], after if after == before else call("all", after, before))
    return term


def _turn(term: Call) -> int:
    return list(PROPERTIES).index(term.op) if term.op in PROPERTIES else -1


def limits_of(table: Table, term: Expr, bounds: list[Bound]) -> Limits:
    """The bounds' values, rounded inwards to values that the term can take."""
    plan, step = table.plan, step_of(table.plan, term)
    scope, sides = plan.scope_of(term), []
    for is_upper, best, nothing in ((False, max, -math.inf), (True, min, math.inf)):
        terms = [bound.term for bound in bounds if bound.is_upper == is_upper]
        constants = [each for each in terms if isinstance(each, int | Decimal)]
        side = [_rounded(best([nothing, *constants]), step, is_upper)] * table.count(scope)
        for each in (each for each in terms if not isinstance(each, int | Decimal)):
            values = _in_scope(table, each, scope, best)
            if isinstance(step, Decimal) or not set(map(type, values)) <= {int}:
                values = [nothing if v is None else _rounded(v, step, is_upper) for v in values]
            side = list(map(best, side, values))
        sides.append(side)
    return Limits(*sides)


def _in_scope(table: Table, term: Expr, scope: Scope, best: Callable[..., Any]) -> Column:
    """A bound from inside another loop must hold for all of that loop's values."""
    own = table.plan.scope_of(term)
    if own in scope.path:
        return table.column(term, scope)
    shared = [outer for outer in own.path if outer in scope.path][-1]
    runs = in_runs(table.column(term), table.sizes(own, shared))
    bests = [best((v for v in run if v is not None), default=None) for run in runs]
    return table.spread(bests, shared, scope)


def _rounded(value: Any, step: int | Decimal, down: bool) -> Any:
    if isinstance(value, float) or (isinstance(step, int) and isinstance(value, int)):
        return value
    return (math.floor if down else math.ceil)(value / step) * step


class _Building:
    """One attempt."""

    def __init__(self, mender: Mender, rng: Random, bounds: dict[str, list[Bound]]) -> None:
        self._mender, self._plan, self._rng, self._bounds = mender, mender.plan, rng, bounds
        self._table = Table(mender.plan, {})
        self._columns = self._table.columns
        self._limits: dict[str, Limits] = {}

    def build(self, propose: Propose, room: int) -> Table:
        table, columns = self._table, self._columns
        for key, slot in self._plan.slots.items():
            sizes = table.sizes(slot.scope)
            if None in sizes or min(sizes, default=0) < 0:
                raise Misfit
            if (room := room - sum(sizes) - sum(columns.get(length_key(key), ())) // 3) < 0:
                raise TooLarge
            if slot.kind is Kind.INDEX:
                continue
            limits = self._limits[key] = limits_of(table, key, self._bounds.get(key, []))
            values = propose(table, key, limits)
            columns[key] = values if slot.kind is Kind.STRING else limits.clamp(values)
            self._settle(key)
            if isinstance(slot.node, Choice) and not {*columns[key]} <= {*tags_of(slot.node)}:
                raise Misfit
            # A property of several strings may have changed the earlier ones too.
            mended = (name for term in self._mender.rules.get(key, ()) for name in names_in(term))
            for name in {key, *mended} if slot.kind is Kind.STRING else ():
                if length_key(name) in columns:
                    columns[length_key(name)] = list(map(len, columns[name]))
            if isinstance(slot.node, Word) and slot.kind is Kind.STRING and "" in columns[key]:
                raise Misfit
        return table

    def _settle(self, key: str) -> None:
        """The rules that end at a slot take turns to mend it, until none has to."""
        rules, holding = self._mender.rules.get(key, []), 0  # So many in a row have held.
        for term in rules * (self._turns(key, _PASSES) if len(rules) > 1 else 1):
            if holds(self._table, term):
                holding += 1
            else:
                holding = 1
                with suppress(ArithmeticError):
                    self._mend(term, key)
            if holding == len(rules):
                return

    def _turns(self, key: str, most: int) -> int:
        return max(2, min(most, _WORK // (1 + len(self._columns[key]))))

    def _mend(self, term: Call, key: str) -> None:
        if term.op in PROPERTIES:
            return self._mend_property(term)
        if term.op in ("palindrome", "brackets"):
            mend = _mirrored if term.op == "palindrome" else _balanced
            self._columns[key] = list(map(mend, self._columns[key]))
            return None
        if term.op == "among" and term.args[0] == key:
            return self._mend_names(key, term.args[1])
        match term:
            case Call("letters", (Call("part", (rows, first, last)), Quoted(letters))):
                return self._mend_letters(key, rows, (first, last), alphabet(letters))
            case Call("<=", (Call("latest", _), limit)) if key not in names_in(limit):
                limits = _in_scope(self._table, limit, self._plan.slots[key].scope, min)
                self._columns[key] = list(map(_with_first_letters, self._columns[key], limits))
                return None
        for part in parts_of(term):
            if isinstance(part, Call) and (bounds := solve(self._plan, term, part)):
                match part:
                    case Call("sum", _) if self._is_header(term):
                        return None  # The header is mended afterwards.
                    case Call("sum" | "first" | "last", (str(inner),)) if inner == key:
                        return self._mend_list(part, key, bounds)
                    case Call("count", (inner, Quoted(mark))) | Call(
                        "sum", (Call("count", (inner, Quoted(mark))),)
                    ) if inner == key and len(mark) == 1:
                        return self._mend_marks(part, key, mark, bounds)
        return self._move_culprits(term, key)

    def _mend_letters(self, key: str, rows: Expr, ends: tuple[Expr, Expr], letters: str) -> None:
        """Some places of every string, or of the first or the last, get letters from a set."""
        values, scope = self._columns[key], self._plan.slots[key].scope
        if any(self._plan.scope_of(end) not in scope.path for end in ends):
            return
        chosen: Iterable[int] = range(len(values))
        if isinstance(rows, Call):
            runs = filter(None, in_runs(list(chosen), self._table.sizes(scope, scope.outside)))
            chosen = [run[-(rows.op == "last")] for run in runs]
        allowed = [c for c in letters if c in self._mender.letters.get(key, c)] or list(letters)
        firsts, lasts = (self._table.column(end, scope) for end in ends)
        for at in chosen:
            text, places = list(values[at]), span(firsts[at] or 0, lasts[at] or 0)
            text[places] = (c if c in letters else self._rng.choice(allowed) for c in text[places])
            values[at] = "".join(text)

    def _mend_names(self, key: str, known: Expr) -> None:
        """A value that names nothing in an earlier list becomes one that does."""
        values, scope = self._columns[key], self._plan.slots[key].scope
        pools = [(pool, list(pool)) for pool in self._table.column(known)]
        for at, (pool, names) in enumerate(
            self._table.spread(pools, self._plan.scope_of(known), scope)
        ):
            if names and values[at] not in pool:
                values[at] = self._rng.choice(names)

    def _is_header(self, term: Call) -> bool:
        """After a cut, a value that equals a sum follows the list, and not the other way round."""
        free = (arg for arg in term.args if isinstance(arg, str) and arg not in self._mender.sizes)
        return term.op == "=" and self._bounds is self._mender.bounds[0] and any(free)

    def _move_culprits(self, term: Call, key: str) -> None:
        """Each value that breaks the rule moves a little, or into one of its alternatives."""
        table, values, rng = self._table, self._columns[key], self._rng
        if self._plan.scope_of(term) not in self._plan.slots[key].scope.path:
            return
        ways = [arg for arg in term.args if isinstance(arg, Call)] if term.op == "or" else []
        ranges = [limits_of(table, key, b) for way in ways if (b := solve(self._plan, way, key))]
        # A tally is likeliest to change at the constants in its condition.
        tallies = [p for p in parts_of(term) if isinstance(p, Call) and p.op in _TALLIES]
        parts = (part for tally in tallies[-1:] for part in parts_of(tally))
        constants = (getattr(p, "text", p) for p in parts if isinstance(p, int | Quoted))
        sought = [each for each in constants if type(each) in map(type, values[:1])]
        is_running = any(tally.op == "so_far" for tally in tallies)
        for round in range(self._turns(key, _ROUNDS)):
            if not (culprits := self._culprits(term, key)):
                return
            reach = 1 + round // 2 + (len(culprits) > _ROUNDS) * len(values)  # Many need room.
            for at in culprits:
                if sought and round % 2 == 0 and (is_running or values[at] not in sought):
                    values[at] = rng.choice(sought)
                    continue
                low, high = (side[at] for side in rng.choice(ranges or [self._limits[key]]))
                values[at] = self._near(key, values[at], low, high, reach)
                match term:
                    case Call("=", (Call("%", (str(), int(step))), int(rest))):
                        values[at] += (rest - values[at]) % step
                        values[at] -= step * (values[at] > high)

    def _is_on_rows(self, term: Expr, key: str) -> bool:
        return self._plan.scope_of(term) is self._plan.slots[key].scope

    def _culprits(self, term: Call, key: str) -> list[int]:
        """The rows to change. A rule on a whole list picks some that could mend its tally."""
        table, scope = self._table, self._plan.slots[key].scope
        if self._is_on_rows(term, key):
            return [at for at, ok in enumerate(table.column(term)) if ok is False]
        for tally in (p for p in parts_of(term) if isinstance(p, Call) and p.op == "how_many"):
            if self._is_on_rows(tally.args[0], key) and (bounds := solve(self._plan, term, tally)):
                truths, picked = table.column(tally.args[0]), []
                for rows, now, wanted in self._targets(tally, key, bounds):
                    pool = [at for at in rows if truths[at] is (now > wanted)]
                    picked += self._rng.sample(pool, min(len(pool), abs(now - wanted)))
                return picked
        oks = table.column(term)
        runs = in_runs([*range(table.count(scope))], table.sizes(scope, self._plan.scope_of(term)))
        return [self._rng.choice(r) for r, ok in zip(runs, oks, strict=True) if r and ok is False]

    def _near(self, key: str, value: Any, low: Any, high: Any, reach: int) -> Any:
        rng = self._rng
        if key in self._mender.options:
            return rng.choice(self._mender.options[key] or [value])
        if isinstance(value, str):
            return "".join(rng.choices(self._mender.alphabet(key), k=len(value)))
        step, value = step_of(self._plan, key), max(low, min(high, value))
        down, up = (int(min(reach * step, room) / step) for room in _gaps(low, value, high))
        return value + step * rng.randint(-down, max(up, -down))

    def _mend_list(self, total: Call, key: str, bounds: list[Bound]) -> None:
        """Move a list's sum, or its first or last value, into its bounds."""
        values, (lows, highs) = self._columns[key], self._limits[key]
        for rows, now, wanted in self._targets(total, key, bounds):
            rows = {"first": rows[:1], "last": rows[-1:]}.get(total.op, rows)
            for share in (*range(len(rows), 0, -1), *[1] * len(rows)):
                at = rows[share % len(rows)] if share > 1 else self._rng.choice(rows)
                moved = max(lows[at], min(highs[at], values[at] + (wanted - now) // share))
                now, values[at] = now + moved - values[at], moved

    def _mend_marks(self, total: Call, key: str, mark: str, bounds: list[Bound]) -> None:
        """Add or remove a letter, and leave alone the other letters that are counted."""
        values, rng = self._columns[key], self._rng
        counted = {
            p.text for t in self._mender.rules[key] for p in parts_of(t) if isinstance(p, Quoted)
        }
        letters = self._mender.alphabet(key).replace(mark, "")
        plain = [letter for letter in letters if letter not in counted] or list(letters) or [mark]
        for rows, now, wanted in self._targets(total, key, bounds):
            cells = list("".join(values[rows.start : rows.stop]))
            old, new = ([mark], plain) if now > wanted else (plain, [mark])
            places = [at for at, cell in enumerate(cells) if cell in old]
            for at in rng.sample(places, min(len(places), abs(now - wanted))):
                cells[at] = rng.choice(new)
            lengths = [len(values[row]) for row in rows]
            values[rows.start : rows.stop] = map("".join, in_runs(cells, lengths))

    def _targets(
        self, total: Call, key: str, bounds: list[Bound]
    ) -> Iterator[tuple[range, Any, Any]]:
        """For each total that is out of bounds: its rows, its value and the nearest legal one."""
        table = self._table
        now = [value or 0 for value in table.column(total)]
        sizes = table.sizes(self._plan.slots[key].scope, self._plan.scope_of(total))
        spans = (range(*ends) for ends in pairwise(accumulate(sizes, initial=0)))
        wanted = limits_of(table, total, bounds).clamp(now)
        return (
            each for each in zip(spans, now, wanted, strict=True) if each[0] and each[1] != each[2]
        )

    def _mend_property(self, term: Call) -> None:
        items, property = term.args[is_on_graph(term.op) :], PROPERTIES[term.op]
        parts = [
            item.args if isinstance(item, Call) and item.op == "all" else (item,) for item in items
        ]
        scopes = {self._plan.scope_of(part) for part in chain(*parts)}
        if len(scopes) > 1 or not all(part in self._limits for part in chain(*parts)):
            return
        keys = [[str(part) for part in each] for each in parts]
        runs, start = self._table.runs(term), 0
        for run in runs:
            rows = range(start, start := start + len(run.columns[0]) // len(keys[0]))
            if not rows or property.check(run) is not False:
                continue
            run.ranges = tuple(
                self._range(each[0], rows, column)
                for each, column in zip(keys, run.columns, strict=True)
            )
            run.draw = lambda column, at, rows=rows: self._redraw(keys, column, rows, at)  # type: ignore[misc]
            property.mend(run, self._rng)
            for each, column in zip(keys, run.columns, strict=True):
                for offset, key in enumerate(each):
                    self._columns[key][rows.start : rows.stop] = column[offset :: len(each)]

    def _range(self, key: str, rows: range, values: Column) -> tuple[Any, Any]:
        """Finite ends for a run's values."""
        low, high = (
            f(side[rows.start : rows.stop])
            for f, side in zip((min, max), self._limits[key], strict=True)
        )
        if isinstance(values[0], str):
            return 0, 0
        low = min(values) if low == -math.inf else low
        return low, max(values) + 10 * len(values) ** 2 if high == math.inf else high

    def _redraw(self, keys: list[list[str]], column: int, rows: range, at: int) -> Any:
        """A value near the old one. One that bounds a later value of its row stays as it is."""
        row, key = rows[at // len(keys[column])], keys[column][at % len(keys[column])]
        later = (bound for each in keys[column + 1 :] for bound in self._bounds.get(each[0], ()))
        if any(key in names_in(bound.term) for bound in later):
            return self._columns[key][row]
        low, high = (side[row] for side in self._limits[key])
        return self._near(key, self._columns[key][row], low, high, 2 * len(rows))


def _gaps(low: Any, value: Any, high: Any) -> tuple[Any, Any]:
    below = math.inf if low == -math.inf else value - low
    return below, math.inf if high == math.inf else high - value


def _with_first_letters(text: str, count: int | None) -> str:
    kept = max(1, count or 1)
    return "".join(chr(ord(c) // 32 * 32 + 1 + (ord(c) % 32 - 1) % kept) for c in text)


def _mirrored(text: str) -> str:
    return text[: (len(text) + 1) // 2] + text[: len(text) // 2][::-1]


def _balanced(text: str) -> str:
    openers = {closer: opener for opener, closer in _PAIRS.items()}
    letters, waiting = [], list[str]()
    for at, letter in enumerate(text):
        if waiting and (letter in openers or len(waiting) >= len(text) - at - 1):
            letters.append(_PAIRS[waiting.pop()])
        else:
            letters.append(openers.get(letter, letter))
            waiting += letters[-1] * (letters[-1] in _PAIRS)
    return "".join(letters)
