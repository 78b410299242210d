"""A parsed input: one flat column of values for each slot of a plan.

The shape of every list follows from the counts, so whole columns are evaluated, checked and printed
at once. None stands for a value that does not exist, and no condition fails on it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, chain, islice, pairwise, repeat
from typing import Any

from upsolve.formats.expressions import AGGREGATES, FUNCTIONS
from upsolve.formats.grammar import (
    Call,
    Choice,
    Expr,
    Literal,
    Newline,
    Nodes,
    Quoted,
    Real,
    Repeat,
    Until,
    has_lines,
)
from upsolve.formats.plans import Kind, Plan, Scope, count_of, tags_of, taken
from upsolve.formats.properties import PROPERTIES, is_on_graph
from upsolve.formats.properties.runs import Run

Column = list[Any]


class Settled(dict[str, Column]):
    """Columns that never change, so what is found about them is remembered."""

    def __init__(self, columns: dict[str, Column]) -> None:
        super().__init__(columns)
        self.properties: dict[tuple[Call, int], Column] = {}


def in_runs(values: Column, sizes: Iterable[int]) -> list[Column]:
    return [values[start:stop] for start, stop in pairwise(accumulate(sizes, initial=0))]


class Table:
    def __init__(self, plan: Plan, columns: dict[str, Column]) -> None:
        self.plan, self.columns = plan, columns
        self._sizes: dict[Scope, list[int]] = {}

    def values(self, name: str) -> Column:
        """Every value of a field, or of one branch's and then the next's."""
        return self.evaluate(name)

    def evaluate(self, expr: Expr) -> Column:
        return [value for term in self.plan.resolve(expr) for value in self.column(term)]

    def groups(self, expr: Expr) -> list[Column]:
        """The values in each run of their innermost loop."""
        terms = self.plan.resolve(expr)
        if self.plan.scope_of(terms[0]) is self.plan.root:
            return [self.evaluate(expr)]
        return [run for term in terms for run in self.lists((term,))[0]]

    def sizes(self, scope: Scope, outer: Scope | None = None) -> list[int]:
        """How many instances of the scope each instance of its parent has, or of ``outer``."""
        if scope.parent is None or scope is outer:
            return [1] * (self.count(scope) if scope.parent else 1)
        if scope not in self._sizes:
            self._sizes[scope] = self.column(scope.count, scope.parent)
        if outer in (None, scope.parent):
            return self._sizes[scope]
        return list(map(sum, in_runs(self._sizes[scope], self.sizes(scope.parent, outer))))

    def count(self, scope: Scope) -> int:
        return sum(self.sizes(scope))

    def spread(self, values: Column, outer: Scope, scope: Scope) -> Column:
        """The values of an outer scope, repeated for each instance of an inner one."""
        if outer is scope:
            return values
        if len(values) == 1:
            return values * self.count(scope)
        return list(chain.from_iterable(map(repeat, values, self.sizes(scope, outer))))

    def column(self, term: Expr, scope: Scope | None = None) -> Column:
        """The term's value in each instance of the scope, which by default is its own."""
        own = self.plan.scope_of(term)
        return self.spread(self._column(term, own), own, scope or own)

    def lists(self, terms: tuple[Expr, ...]) -> list[list[Column]]:
        """For each term, its values in each run of their loop."""
        outer, inner = self.plan.scopes_of_lists(terms)
        sizes, lists = self.sizes(inner, outer), []
        for term in terms:
            parts = term.args if isinstance(term, Call) and term.op == "all" else (term,)
            columns = [self.column(part, inner) for part in parts]
            merged = list(chain(*zip(*columns, strict=True))) if len(parts) > 1 else columns[0]
            lists.append(in_runs(merged, [size * len(parts) for size in sizes]))
        return lists

    def runs(self, term: Call) -> list[Run]:
        """The arguments of a property."""
        items = term.args[is_on_graph(term.op) :]
        counts = self.column(term.args[0] if items != term.args else 0, self.plan.scope_of(term))
        first = self.plan.first_index(term)
        return [
            Run(columns, range(first, first + int(count or 0)))
            for count, *columns in zip(counts, *self.lists(items), strict=True)
        ]

    def _column(self, term: Expr, scope: Scope) -> Column:
        if isinstance(term, str):
            if self.plan.slots[term].kind is Kind.INDEX:
                return [index for size in self.sizes(scope) for index in range(1, size + 1)]
            return self.columns[term]
        if not isinstance(term, Call):
            return [term.text if isinstance(term, Quoted) else term]
        if term.op in PROPERTIES:
            known = self.columns.properties if isinstance(self.columns, Settled) else {}
            if (key := (term, self.plan.first_index(term))) not in known:
                known[key] = _apply(PROPERTIES[term.op].check, [self.runs(term)])
            return known[key]
        if term.op in AGGREGATES:
            return _apply(AGGREGATES[term.op].apply, self.lists(term.args))
        if term.op == "prev":
            return [value for run in self.lists(term.args)[0] for value in [None, *run][:-1]]
        if term.op == "so_far":
            runs = self.lists(term.args)[0]
            return [count for run in runs for count in accumulate(int(bool(each)) for each in run)]
        columns = [self.column(arg, scope) for arg in term.args]
        if term.op == "all":
            return columns[0]
        has_gaps = any(isinstance(arg, Call) for arg in term.args)
        return _apply(FUNCTIONS[term.op].apply, columns, has_gaps)

    def text(self, nodes: Nodes | None = None) -> bytes:
        """The whole input, or some of the plan's outermost nodes."""
        words = "".join(self._printed(self.plan.nodes if nodes is None else nodes, self.plan.root))
        words = words.replace("  \n", "\n")  # Such a line ends in an empty text.
        return words.replace(" \n", "\n").encode(errors="surrogateescape")

    def _printed(self, nodes: Nodes, scope: Scope) -> Iterator[str]:
        """The text of each instance, with a space after every word."""
        pattern, parts = "", list[Iterable[Any]]()
        for node in nodes:
            if isinstance(node, Newline | Literal):
                word = "\n" if isinstance(node, Newline) else node.text + " "
                pattern += word.replace("{", "{{").replace("}", "}}")
            elif isinstance(node, Repeat | Until):
                pattern += "{}"
                parts.append(self._printed_loop(node, scope.children[count_of(node)]))
            elif isinstance(node, Choice):
                branches = {
                    tag: self._printed(body, scope.children[taken(node, tag)])
                    for tag, (_, body) in zip(tags_of(node), node.branches, strict=True)
                }
                pattern += "{} {}"
                tags = self.columns[node.name]
                parts += [tags, map(next, map(branches.__getitem__, tags))]
            else:
                pattern += "{} "
                values = self.columns[node.name]
                parts.append(map(node.spell, values) if isinstance(node, Real) else values)
        return map(pattern.format, *parts or [range(self.count(scope))])

    def _printed_loop(self, loop: Repeat | Until, scope: Scope) -> Iterator[str]:
        items, end = self._printed(loop.body, scope), ""
        if isinstance(loop, Until) and loop.mark:
            end = " ".join(loop.mark) + (" \n" if has_lines(loop.body) else " ")
        for size in self.sizes(scope):
            step = (isinstance(loop, Repeat) and loop.wrap) or size or 1
            rows = ("".join(islice(items, min(step, size - at))) for at in range(0, size, step))
            yield "\n".join(rows) + end


def _apply(function: Callable[..., Any], columns: list[Column], has_gaps: bool = True) -> Column:
    def guarded(*values: Any) -> Any:
        try:
            return None if None in values else function(*values)
        except (ArithmeticError, IndexError, TypeError, ValueError):
            return None

    with suppress(ArithmeticError, IndexError, TypeError, ValueError):
        if not (has_gaps and any(None in column for column in columns)):
            return list(map(function, *columns))
    return list(map(guarded, *columns))
