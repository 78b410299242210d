"""A grammar with its names resolved and its types checked, which is what all other code runs.

A *scope* is the whole file, a loop or a branch, and an *instance* is one pass through it. A *slot*
holds one value for each instance of its scope. Each field has a slot, under a *key* that no other
has. So does each loop's index, each string's length, and the size of each loop that ends at a mark.
A *term* is an expression whose names are keys.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import islice, product, takewhile
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.formats.expressions import AGGREGATES, FUNCTIONS
from upsolve.formats.grammar import (
    NEWLINE,
    Call,
    Choice,
    Expr,
    Field,
    Grammar,
    Int,
    Node,
    Nodes,
    Quoted,
    Real,
    Repeat,
    Rule,
    Until,
    call,
    has_lines,
    names_in,
    walk,
)
from upsolve.formats.properties import PROPERTIES, is_on_graph

_SIGNATURES = {op: each.signature for op, each in (FUNCTIONS | AGGREGATES).items()}
_SIGNATURES |= {op: each.signature for op, each in PROPERTIES.items()}
_SIGNATURES |= {"prev": "xx", "so_far": "tn", "all": "x+x"}
_MOST_MEANINGS = 4096  # A rule's names are looked up in this many combinations of branches.
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,4200}")


class NodeError(InputError):
    """A mistake in one of a grammar's nodes."""

    def __init__(self, cause: str, node: Node | None = None) -> None:
        super().__init__(cause)
        self.node = node


class _Apart(InputError):
    """The values are in loops or branches that are never open together."""


@dataclass(eq=False)
class Scope:
    """Each instance of ``parent`` has ``count`` instances of it. For a branch, that is 0 or 1."""

    parent: "Scope | None" = None
    count: Expr = 1
    is_branch: bool = False
    children: dict[Expr, "Scope"] = field(default_factory=dict)  # These go by their counts.

    @cached_property
    def path(self) -> list["Scope"]:
        return [*self.parent.path, self] if self.parent else [self]

    @property
    def outside(self) -> "Scope":
        """The scope around the innermost loop."""
        if self.parent is None:
            raise InputError("it needs a list, and got a single value")
        return self.parent.outside if self.is_branch else self.parent


class Kind(Enum):
    INTEGER = auto()
    REAL = auto()
    STRING = auto()
    INDEX = auto()


class Slot(NamedTuple):
    name: str
    scope: Scope
    kind: Kind
    node: Node  # This is the field or Choice, or else the node that it is the index or size of.
    position: int  # A slot's values are settled after those of the slots before it.


class Check(NamedTuple):
    rule: Rule
    term: Call


def length_key(key: str) -> str:
    return f"len({key})"


def count_of(loop: Repeat | Until) -> Expr:
    """The term for the number of passes, given a loop of ``Plan.nodes``."""
    if isinstance(loop, Repeat):
        return loop.count
    return _size_key(loop, str)


def _size_key(loop: Until, key_of: Callable[[str], str]) -> str:
    """It is ``size(a)`` for a list of a, and ``size(size(a))`` for a list of such lists."""
    for node in walk(loop.body):
        if isinstance(node, Until):
            return f"size({_size_key(node, key_of)})"
        if isinstance(node, Field | Choice):
            return f"size({key_of(node.name)})"
    raise InputError("a loop that ends at a mark needs a field")


def tags_of(choice: Choice) -> Sequence[int | str]:
    tags = [tag for tag, _ in choice.branches]
    return list(map(int, tags)) if all(map(INTEGER.fullmatch, tags)) else tags


def taken(choice: Choice, tag: int | str) -> Call:
    """The count of a branch."""
    return call("=", choice.name, Quoted(tag) if isinstance(tag, str) else tag)


def count_of_cases(plan: "Plan") -> Expr | None:
    loops = (node for node in plan.nodes if isinstance(node, Repeat | Until) and node.cases)
    return next(map(count_of, loops), None)


def _unlike_marks(nodes: Nodes) -> Iterator[Call]:
    """A pass of a loop must not look like the mark that ends it."""
    for loop in (node for node in walk(nodes) if isinstance(node, Until) and node.mark):
        fields = [*takewhile(lambda node: node != NEWLINE, loop.body)]
        pairs = zip(fields, loop.mark, strict=False)
        ways = [
            call("!=", f.name, int(m))
            for f, m in pairs
            if isinstance(f, Int) and INTEGER.fullmatch(m)
        ]
        if len(ways) == len(loop.mark) and (len(fields) == len(ways) or not has_lines(loop.body)):
            yield call("or", *ways) if ways[1:] else ways[0]


class Plan:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.root = grammar, Scope()
        self.slots: dict[str, Slot] = {}
        self.keys: dict[str, list[str]] = {}  # A name has a key in each branch that uses it.
        self._scopes: dict[Call, Scope] = {}
        self.nodes = self._place(grammar.nodes, self.root)  # Their names are keys.
        self.checks = [Check(rule, term) for rule in grammar.rules for term in self._terms(rule)]
        self.checks += (Check(Rule(term), term) for term in _unlike_marks(self.nodes))

    def resolve(self, expr: Expr) -> list[Expr]:
        """What the expression means: a term for each branch in which it means anything."""
        names = list(dict.fromkeys(names_in(expr)))
        if unknown := [name for name in names if name not in self.keys]:
            raise InputError(f"there is no field {unknown[0]}")
        terms = []
        for keys in islice(product(*map(self.keys.__getitem__, names)), _MOST_MEANINGS):
            try:
                term = self._term(expr, dict(zip(names, keys, strict=True)))
                self.scope_of(term)
            except _Apart:
                continue
            terms.append(term)
        if not terms:
            raise InputError(f"{' and '.join(names)} are not in the same loop")
        return terms

    def scope_of(self, term: Expr) -> Scope:
        """The term has one value for each instance of this scope."""
        if not isinstance(term, Call):
            return self.slots[term].scope if isinstance(term, str) else self.root
        if (scope := self._scopes.get(term)) is None:
            if term.op in AGGREGATES or term.op in PROPERTIES:
                scope = self.scopes_of_lists(term.args[is_on_graph(term.op) :])[0]
            scope = self._scopes[term] = scope or self._deepest(term.args)
        return scope

    def scopes_of_lists(self, terms: tuple[Expr, ...]) -> tuple[Scope, Scope]:
        """The scope that has one list of each term, and the scope of their items."""
        inner, first = self._deepest(terms), terms[0]
        is_flattened = isinstance(first, Call) and first.op == "all" and len(first.args) == 1
        return inner.outside.outside if is_flattened else inner.outside, inner

    def first_index(self, term: Call) -> int:
        """Whether the vertices of a graph, or the values of a permutation, count from 0 or 1."""
        known, first = {check.term for check in self.checks}, term.args[is_on_graph(term.op)]
        if term.op in ("tree", "forest") and term.args[1:] == (first,):
            count = term.args[0]
            if self.scope_of(first).count == count:  # The root's parent is listed, as 0 or -1.
                return int(
                    known.isdisjoint(
                        {call("<", first, count), call("<=", first, call("-", count, 1))}
                    )
                )
        return int(known.isdisjoint(call("<=", 0, key) for key in names_in(first)))

    def _deepest(self, terms: Iterable[Expr]) -> Scope:
        scopes = list(map(self.scope_of, terms))
        deepest = max(scopes, key=lambda scope: len(scope.path))
        if not set(scopes) <= set(deepest.path):
            raise _Apart("")
        return deepest

    def _terms(self, rule: Rule) -> Iterator[Call]:
        try:
            for term in self.resolve(rule.condition):
                if self._type(term) != "t" or not isinstance(term, Call):
                    raise InputError("a constraint must be a comparison or a property")
                if term.op in ("tree", "forest") and len(term.args) > 3:
                    raise InputError(f"{term.op} takes the number of vertices, and one list or two")
                if (
                    is_on_graph(term.op)
                    and self.scope_of(term.args[0]) not in self.scope_of(term).path
                ):
                    raise InputError(f"{term.op} takes the number of vertices first")
                yield term
        except InputError as error:
            raise InputError(error.cause, line=rule.line) from None

    def _term(self, expr: Expr, keys: dict[str, str]) -> Expr:
        """It also works out constants, and gives lengths and sizes their keys."""
        if not isinstance(expr, Call):
            return keys[expr] if isinstance(expr, str) else expr
        term = Call(expr.op, tuple(self._term(arg, keys) for arg in expr.args))
        result, first = self._type(term), term.args[0]
        if term.op in ("prev", "so_far"):
            _ = self.scope_of(first).outside  # It must be in a loop.
        if term.op == "len" and isinstance(first, str) and length_key(first) in self.slots:
            return length_key(first)
        if term.op == "size" and isinstance(first, str):
            scope = self.slots[first].scope
            return scope.count if scope.parent and not scope.is_branch else term
        if term.op == "symmetric" and self._type(first) == "n" and isinstance(first, str):
            return call(term.op, call("all", first))
        is_constant = not any(isinstance(arg, str | Call | Quoted) for arg in term.args)
        if result == "n" and term.op in FUNCTIONS and is_constant:
            try:
                value: Expr = FUNCTIONS[term.op].apply(*term.args)
            except (ArithmeticError, TypeError, ValueError):
                raise InputError(f"a constant with {term.op} has no value") from None
            return value
        return term

    def _type(self, term: Expr) -> str:
        if isinstance(term, str):
            return "s" if self.slots[term].kind is Kind.STRING else "n"
        if not isinstance(term, Call):
            return "q" if isinstance(term, Quoted) else "n"
        if term.op not in _SIGNATURES:
            raise InputError(f"there is no function {term.op}")
        wanted, result = _SIGNATURES[term.op][:-1].replace("v", "n"), _SIGNATURES[term.op][-1]
        given = "".join(map(self._type, term.args))
        for x in "ns":
            kinds = {"x": "n" if x == "n" else "[sq]", "s": "[sq]", "?": "[ns]"}
            if re.fullmatch("".join(kinds.get(letter, letter) for letter in wanted), given):
                return x if result == "x" else result
        words = {"n": "a number", "s": "a string", "q": "a quoted string", "t": "a condition"}
        words |= {"l": "a list's values"}
        got = " and ".join(map(words.__getitem__, given[:4])) or "nothing"
        raise InputError(f"{term.op} cannot take {got}")

    def _place(self, nodes: Nodes, scope: Scope) -> Nodes:
        placed = []
        for node in nodes:
            try:
                placed.append(self._placed(node, scope))
            except NodeError:
                raise
            except InputError as error:
                raise NodeError(error.cause, node) from None
        return tuple(placed)

    def _placed(self, node: Node, scope: Scope) -> Node:
        if isinstance(node, Repeat):
            count = self._count(node.count, scope)
            inner = scope.children.setdefault(count, Scope(scope, count))
            if node.index and all(
                self.slots[k].scope != inner for k in self.keys.get(node.index, ())
            ):
                self._declare(node.index, inner, Kind.INDEX, node)
            return replace(node, count=count, body=self._body(node, inner))
        if isinstance(node, Until):
            count = _size_key(node, self._next_key)
            self._add(count, count, scope, Kind.INTEGER, node)
            inner = scope.children.setdefault(count, Scope(scope, count))
            return replace(node, body=self._body(node, inner))
        if isinstance(node, Choice):
            if not (tags := tags_of(node)) or len(set(tags)) < len(tags):
                raise InputError("a choice needs branches with different tags")
            kind = Kind.STRING if isinstance(tags[0], str) else Kind.INTEGER
            choice, branches = replace(node, name=self._declare(node.name, scope, kind, node)), []
            for tag, (text, body) in zip(tags, node.branches, strict=True):
                count = taken(choice, tag)
                scope.children[count] = Scope(scope, count, is_branch=True)
                branches.append((text, self._place(body, scope.children[count])))
            return replace(choice, branches=tuple(branches))
        if isinstance(node, Int | Real):
            kind = Kind.INTEGER if isinstance(node, Int) else Kind.REAL
            return replace(node, name=self._declare(node.name, scope, kind, node))
        if isinstance(node, Field):
            length = length_key(self._next_key(node.name))
            self._add(length, length_key(node.name), scope, Kind.INTEGER, node)
            return replace(node, name=self._declare(node.name, scope, Kind.STRING, node))
        return node

    def _body(self, loop: Repeat | Until, scope: Scope) -> Nodes:
        if not loop.body:
            raise InputError("the loop has nothing in it")
        if loop.cases and (scope.parent is not self.root or not has_lines(loop.body)):
            raise InputError("cases are whole lines, and are in no other loop")
        return self._place(loop.body, scope)

    def _count(self, expr: Expr, scope: Scope) -> Expr:
        for term in self.resolve(expr):
            if self.scope_of(term) in scope.path:
                if not self._is_count(term):
                    raise InputError("a count must be made of whole numbers")
                return term
        raise InputError("a count must be one value, and not a list")

    def _is_count(self, term: Expr) -> bool:
        if isinstance(term, str):
            return self.slots[term].kind in (Kind.INTEGER, Kind.INDEX)
        if isinstance(term, Call):
            is_plain = term.op in FUNCTIONS or (term.op == "sum" and isinstance(term.args[0], str))
            return is_plain and self._type(term) == "n" and all(map(self._is_count, term.args))
        return isinstance(term, int)

    def _declare(self, name: str, scope: Scope, kind: Kind, node: Node) -> str:
        for other in map(self.slots.__getitem__, self.keys.get(name, ())):
            forks = [(a, b) for a, b in zip(scope.path, other.scope.path, strict=False) if a != b]
            are_indices = kind is other.kind is Kind.INDEX
            if not forks or not (are_indices or all(way.is_branch for way in forks[0])):
                raise InputError(f"the name {name} is used twice")
        key = self._next_key(name)
        self.keys.setdefault(name, []).append(key)
        self._add(key, name, scope, kind, node)
        return key

    def _next_key(self, name: str) -> str:
        return name + "'" * len(self.keys.get(name, ()))

    def _add(self, key: str, name: str, scope: Scope, kind: Kind, node: Node) -> None:
        self.slots[key] = Slot(name, scope, kind, node, len(self.slots))
