"""Turn a statement's comparisons into conditions on the fields of a layout, and try them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations, product
from math import inf
from typing import Any

from upsolve.core.errors import InputError
from upsolve.formats.describing import show
from upsolve.formats.grammar import (
    Call,
    Choice,
    Expr,
    Field,
    Grammar,
    Int,
    Nodes,
    Quoted,
    Real,
    Repeat,
    Rule,
    Source,
    Unread,
    Until,
    call,
    names_in,
    walk,
)
from upsolve.formats.parsing import parse
from upsolve.formats.plans import Plan
from upsolve.formats.statements.formulas import operate, split_symbol
from upsolve.formats.statements.layouts import rewritten
from upsolve.formats.statements.names import Names
from upsolve.formats.tables import Table
from upsolve.formats.validation import broken, is_legal

_MOST_TRIALS = 1500
_INDEX = re.compile(r"(?:[ijk]'?,?)*|i_[jk]|kl|l")
_ORDERS = {"<": ("increasing", "decreasing"), "<=": ("nondecreasing", "nonincreasing")}

Loops = tuple[Repeat | Until, ...]


class _Unbound(Exception):
    """A symbol stands for nothing that a grammar can express."""


def fields_of(nodes: Nodes, loops: Loops = ()) -> Iterator[tuple[Field | Choice, Loops]]:
    """Each named node, with the loops round it other than the loop of cases."""
    for node in nodes:
        if isinstance(node, Repeat | Until):
            yield from fields_of(node.body, loops if node.cases else (*loops, node))
        elif isinstance(node, Field | Choice):
            yield node, loops
            for _, body in node.branches if isinstance(node, Choice) else ():
                yield from fields_of(body, loops)


class Scope:
    """A layout with its samples, and the rules that have been found to hold for them."""

    def __init__(self, nodes: Nodes, names: Names, inputs: Sequence[bytes]) -> None:
        self.nodes, self.names = nodes, names
        self.fields = {node.name: node for node, _ in fields_of(nodes)}
        self.loops = {node.name: loops for node, loops in fields_of(nodes)}
        self.cases = next((n.count for n in nodes if isinstance(n, Repeat) and n.cases), None)
        self.text, self.described = "", list[str]()  # The statement, and its input's sentences.
        self.guesses: list[Call] = []  # An unread sentence may mean these.
        self._tables = [parse(Plan(Grammar(nodes)), data) for data in inputs]
        self._rules: list[Call] = []
        self._tried: dict[tuple[Expr, ...], bool | None] = {}

    def grammar(self, unread: list[Unread]) -> Grammar:
        """The layout, with only the indices that it needs, and its rules."""
        counts = [node.count for node in walk(self.nodes) if isinstance(node, Repeat)]
        self._inherit_limits()
        used = {name for expr in counts + self._rules + self.guesses for name in names_in(expr)}
        used |= {*self.fields}
        nodes = rewritten(self.nodes, rename=lambda name: name if name in used else "")
        rules = [Rule(rule, Source.STATEMENT) for rule in self._rules]
        guesses = (rule for rule in dict.fromkeys(self.guesses) if not self._is_implied(rule))
        rules += (Rule(rule, Source.ASSUMED, weight=inf) for rule in guesses)
        rules += (Rule(rule, Source.SAMPLES) for rule in self._unstated_lengths())
        # Each rule held by itself, but a bound can change where a graph's vertices count from.
        plan = Plan(Grammar(self.nodes, tuple(rules)))
        for rule in [r for table in self._tables for r in broken(Table(plan, table.columns))]:
            rules = [each for each in rules if each != rule]
            unread = [*unread, Unread(show(rule.condition), tuple(names_in(rule.condition)))]
        return Grammar(nodes, tuple(rules), Source.STATEMENT, tuple(dict.fromkeys(unread)))

    def _inherit_limits(self) -> None:
        """A symbol that is used again, with no limit of its own, most likely keeps the old ones."""
        symbols = {name: self.names.variables[name].symbol for name in self.fields}
        for old, new in permutations(filter(symbols.get, symbols), 2):
            if symbols[old] == symbols[new] and not self.limit_of(new):
                for rule in (r for r in self._rules if "<" in r.op and old in r.args):
                    self.assume(Call(rule.op, tuple(new if a == old else a for a in rule.args)))

    def _unstated_lengths(self) -> Iterator[Call]:
        """A statement often leaves it to the reader that n is the length of its string."""
        numbers = [name for name, node in self.fields.items() if isinstance(node, Int)]
        limited = {side for rule in self._rules if rule.op != "<" for side in rule.args[:1]}
        for length in (call("len", name) for name in self.fields if self.is_string(name)):
            is_open = length not in limited and max(self.values(length), default=0) > 1
            equal = (call("=", length, name) for name in numbers[::-1] if is_open)
            yield from islice(filter(self.holds, equal), 1)

    def values(self, expr: Expr) -> list[Any]:
        return [value for table in self._tables for value in table.evaluate(expr)]

    def is_string(self, name: str) -> bool:
        return not isinstance(self.fields[name], Int | Real | Choice)

    def is_spelt(self, name: str) -> bool:
        return any(rule.op in ("letters", "in") and rule.args[0] == name for rule in self._rules)

    def holds(self, *conditions: Expr) -> bool | None:
        """Whether every sample meets the conditions. None is for those that make no sense here."""
        if conditions not in self._tried and len(self._tried) < _MOST_TRIALS:
            try:
                rules = tuple(Rule(each) for each in conditions if isinstance(each, Call))
                plan = Plan(Grammar(self.nodes, rules))
                tables = (Table(plan, table.columns) for table in self._tables)
                self._tried[conditions] = all(map(is_legal, tables))
            except InputError:
                self._tried[conditions] = None
        return self._tried.get(conditions)

    def accept(self, *conditions: Expr) -> bool:
        """Make rules of the conditions, if they all hold."""
        for each in conditions if self.holds(*conditions) else ():
            if isinstance(each, Call) and not self._is_implied(each):
                self._rules.append(each)
        return bool(self.holds(*conditions))

    def assume(self, *conditions: Expr) -> bool:
        """Make guesses of the conditions, if they all hold."""
        if holds := bool(self.holds(*conditions)):
            self.guesses += (each for each in conditions if isinstance(each, Call))
        return holds

    def off_diagonal(self, condition: Call) -> Call:
        """The condition for all but the diagonal, if it is about a matrix."""
        for name in names_in(condition):
            match self.loops.get(name):
                case (Repeat(index=row), Repeat(index=column)):
                    return call("or", call("=", row, column), condition)
        return condition

    def _is_implied(self, rule: Call) -> bool:
        if rule in self._rules or (rule.op == "<=" and Call("<", rule.args) in self._rules):
            return True
        match rule:
            case Call("<", (0, name)):
                return any(r.op == "<=" and r.args[1] == name and r.args[0] for r in self._rules)
            case Call("<=", (name, Call("-", (limit, 1)))):
                return call("<", name, limit) in self._rules
            case Call("distinct", lists):
                return call("permutation", *lists) in self._rules
        return rule.op in ("<=", "=") and rule.args[0] == rule.args[1]

    def limit_of(self, name: Expr) -> list[Expr]:
        """The upper limits of a field so far, and the fields in them."""
        limits = [r.args[1] for r in self._rules if "<" in r.op and r.args[0] == name]
        return limits + [each for limit in limits for each in names_in(limit)]

    def as_vertices(self, count: Expr, ends: list[Expr]) -> list[Call]:
        """The conditions for some fields to be vertices, which count from 1 unless one is 0."""
        first = int(not any(call("<=", 0, e) in self._rules or 0 in self.values(e) for e in ends))
        last = operate("+", count, first - 1)
        return [call("<=", *pair) for end in ends for pair in ((first, end), (end, last))]

    def total(self, term: Expr, over_cases: bool = True) -> Expr:
        """The sum of all the values of a term, in the file or in one case."""
        depth = max((len(self.loops.get(name, ())) for name in names_in(term)), default=0)
        for _ in range(max(depth + (over_cases and self.cases is not None), 1)):
            term = call("sum", term)
        return term

    def meanings(self, symbol: str, own: list[str]) -> list[str]:
        """The fields for a symbol. A sentence's own fields hide the others."""
        found = [variable.name for variable in self.names.find(symbol)]
        # Where a statement has both T and T_i, they are a single value and a list.
        alike = [name for name in found if bool(self.loops[name]) == ("_" in symbol)]
        return [name for name in found if name in own] or alike or found

    def term(self, expr: Expr, own: list[str]) -> Expr | None:
        """What an expression of the statement most likely means."""
        meant = {s: found[0] for s in names_in(expr) if (found := self.meanings(s, own))}
        with suppress(_Unbound):
            return _Binding(self, meant).term(expr)
        return None

    def conditions(self, comparison: Call, own: list[str]) -> list[Call] | None:
        """What a comparison says, for each meaning of its symbols. None if that is unclear."""
        symbols = list(dict.fromkeys(names_in(comparison)))
        known = {symbol: self.meanings(symbol, own) for symbol in symbols}
        is_on_index = any(not known[s] and s in self.names.indices() for s in symbols)
        if not symbols or (is_on_index and not any(self.loops[n] for s in known for n in known[s])):
            return []  # It only says how far an index runs.
        found = []
        groups = list(dict.fromkeys(tuple(names) for names in known.values() if names))
        for chosen in islice(product(*groups), 40):
            meant = {s: chosen[groups.index(tuple(names))] for s, names in known.items() if names}
            # Where x_1 and m_1 are named one by one, x_i < m_i compares those of one number.
            items = (self.names.variables[meant[s]].symbol for s in meant if s.endswith("_i"))
            with suppress(_Unbound):
                if len({item[-1] for item in items if item[-1:].isdigit()}) < 2:
                    found.append(_Binding(self, meant).condition(comparison))
        return [condition for condition in found if self.holds(condition) is not None] or None


class _Binding:
    """A comparison's symbols, each taken to mean one field."""

    def __init__(self, scope: Scope, meant: dict[str, str]) -> None:
        self.scope, self.meant = scope, meant
        self.subscripts = {symbol: self._subscript(symbol) for symbol in meant}
        self.is_ahead = any(s.endswith("+1") for s in self.subscripts.values())

    def _subscript(self, symbol: str) -> str:
        """What is left of a subscript after the part that belongs to the field's name."""
        (base, subscript), name = split_symbol(symbol), self.meant[symbol]
        is_own = self.scope.names.variables[name].symbol == base + subscript.replace(",", "")
        return "" if is_own else subscript

    def condition(self, comparison: Call) -> Call:
        op, (left, right) = comparison.op, comparison.args
        if items := self._between_items(op, left, right):
            return items
        if {"i", "j"} <= {subscript[:1] for subscript in self.subscripts.values()}:
            if op != "!=" or {left, right} != self.meant.keys():
                raise _Unbound  # A rule holds row by row, and not between every a_i and every b_j.
            first, second = sorted(self.meant.values(), key=[*self.scope.fields].index)
            return call("outside", second, call("values", first))
        match op, left, right:
            case "in", _, Call("set", options):
                is_string = left in self.meant and self.scope.is_string(self.meant[str(left)])
                terms = (Quoted(str(each)) if is_string else self.term(each) for each in options)
                return call("in", self.term(left), *terms)
            case "!=", Call("tuple", firsts), Call("tuple", seconds):
                pairs = zip(map(self.term, firsts), map(self.term, seconds), strict=False)
                return call("or", *(call("!=", *pair) for pair in pairs))
        condition = call(op, self.term(left), self.term(right))
        for symbol, subscript in self.subscripts.items():
            if subscript in ("i,i", "ii"):
                rows = [self._index(self.meant[symbol], depth) for depth in (0, 1)]
                return call("or", call("!=", *rows), condition)
        return condition

    def _between_items(self, op: str, left: Expr, right: Expr) -> Call | None:
        """The property that a comparison of two items of a list states, as ``a_i < a_j`` does."""
        sides = [names_in(left), names_in(right)]
        fields = [[self.meant.get(symbol, "") for symbol in side] for side in sides]
        is_plain = all(not isinstance(s, Call) or s.op in ("tuple", "set") for s in (left, right))
        if not is_plain or sorted(fields[0]) != sorted(fields[1]) or not all(fields[0]):
            return None
        names, (first, second) = fields[0], (self.subscripts[side[0]] for side in sides)
        if isinstance(left, Call) and (left.op == "set" or fields[0] != fields[1]):
            return call("distinct", call("min", *names), call("max", *names))
        if op == "=" and len(first) > 1 and first == second[::-1]:
            return call("symmetric", *names)
        if op == "!=" and re.fullmatch("[a-z_,']*", first + second):
            is_grid = len(first) > 1 and first[0] != second[0]
            return call("distinct", *([call("all", *names)] if is_grid else names))
        order = ["i-1", "i", "j", "i+1", "j+1"]
        ends = [subscript.rpartition(",")[2] for subscript in (first, second)]
        if op in _ORDERS and set(ends) <= set(order):
            return call(_ORDERS[op][order.index(ends[0]) > order.index(ends[1])], *names)
        return None

    def term(self, expr: Expr) -> Expr:
        if isinstance(expr, str):
            return self._symbol(expr)
        if not isinstance(expr, Call):
            return expr
        args = [self.term(arg) for arg in expr.args]
        if expr.op == "abs" and args[0] in self.scope.fields and self.scope.is_string(str(args[0])):
            return call("len", *args)
        if expr.op in ("min", "max") and len(args) == 1:
            return call("least" if expr.op == "min" else "most", *args)
        if expr.op in ("sum", "total"):
            return self.scope.total(args[0], over_cases=expr.op == "total")
        return operate(expr.op, *args) if expr.op in ("+", "-") else call(expr.op, *args)

    def _symbol(self, symbol: str) -> Expr:
        if symbol not in self.meant:
            return self._undeclared(symbol)
        name, subscript, names = self.meant[symbol], self.subscripts[symbol], self.scope.names
        loops, first = self.scope.loops[name], names.variables[name].first
        subscript = re.sub(r"^i,(?=.)", "", subscript) if len(loops) > 1 else subscript
        is_letter = len(subscript) == 1 and subscript.islower() and not names.find(subscript, True)
        if is_letter or _INDEX.fullmatch(subscript):
            return call("prev", name) if self.is_ahead and subscript else name
        if re.fullmatch(r"[ij][-+]1", subscript):
            return name if subscript.endswith("+1") else call("prev", name)
        match loops[-1:]:
            case [Repeat()] if subscript == str(first):
                return call("first", name)
            case [Repeat(count)] if names.count(subscript) == operate("+", count, first - 1):
                return call("last", name)
        raise _Unbound

    def _undeclared(self, symbol: str) -> Expr:
        """An index, the length of a string, or a product such as ``NM``."""
        for other, subscript in self.subscripts.items():
            letters = subscript.split(",") if "," in subscript else list(subscript[:2])
            if symbol in letters and self.scope.loops[self.meant[other]]:
                first = self.scope.names.variables[self.meant[other]].first
                index = self._index(self.meant[other], letters.index(symbol))
                return operate("+", index, first - 1)
        if symbol in self.scope.names.lengths:
            return call("len", self.scope.names.lengths[symbol])
        if both := self.scope.names.count(symbol):
            return both
        raise _Unbound

    def _index(self, name: str, depth: int) -> str:
        loops = self.scope.loops[name]
        if depth < len(loops) and isinstance(loop := loops[depth], Repeat):
            return loop.index
        raise _Unbound
