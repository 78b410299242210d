"""Finds the trees, graphs, grids, points, intervals and permutations in a parsed input.

The rules say what a loop holds. Each kind has a finder, and a loop goes to the first that knows it.
"""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import Any

from upsolve.formats import plans
from upsolve.formats.grammar import Call, Expr, Field, Newline, Repeat, Source, Until, call, walk
from upsolve.formats.plans import Scope, count_of, length_key
from upsolve.formats.properties import PROPERTIES, is_on_graph
from upsolve.formats.properties.graphs import edges_of
from upsolve.formats.properties.runs import Run
from upsolve.formats.structures import (
    Cells,
    Edge,
    Graph,
    Intervals,
    Kind,
    Permutation,
    Points,
    Structure,
)
from upsolve.formats.tables import Column, Table, in_runs

_MOST_CASES = 100
_MOST_EDGES = 30  # A tree may have more, since its edges never cross.
_MOST_SIDE = 40  # This is for a grid's rows and columns.
_MOST = {
    Kind.TREE: 40,
    Kind.GRAPH: 16,
    Kind.POINTS: 30,
    Kind.POLYGON: 30,
    Kind.INTERVALS: 30,
    Kind.PERMUTATION: 20,
}

_Maker = Callable[[int], Structure | None]  # It takes the number of a case.


def structures_of(table: Table) -> tuple[Structure, ...]:
    """What the first cases describe, in order. One that is too large to read has only its size."""
    plan = table.plan
    owners = [plan.root]
    for node in plan.nodes:
        if isinstance(node, Repeat | Until):
            lines = sum(isinstance(inner, Newline) for inner in walk(node.body))
            owners += [plan.root.children[count_of(node)]] * (node.cases or lines > 1)
    found: list[Structure | None] = []
    for owner in dict.fromkeys(owners):
        makers = list(_Case(table, owner).makers())
        cases = range(min(table.count(owner), _MOST_CASES))
        found += [make(case) for case in cases for make in makers]
    return tuple(each for each in found if each and each.size)


class _Case:
    """The loops directly inside the whole file, or inside each of its cases."""

    def __init__(self, table: Table, owner: Scope) -> None:
        self._table, self._plan, self._owner = table, table.plan, owner
        self._sources = {check.term: check.rule.source for check in self._plan.checks}
        self._lists: dict[str, list[Column]] = {}
        self._loops = [loop for loop in owner.children.values() if not loop.is_branch]
        # After a graph or a grid, pairs of indices are queries on it, and not a second graph.
        self._has_places = False

    def makers(self) -> Iterator[_Maker]:
        finders = self._polygon, self._stated_graph, self._grid, self._pairs
        for loop in self._loops:
            if maker := next(filter(None, (find(loop) for find in finders)), None):
                yield maker
            for term in self._stated(loop, "permutation"):
                yield partial(self._permutation, str(term.args[0]))

    def _polygon(self, loop: Scope) -> _Maker | None:
        for term in self._stated(loop, "convex", "clockwise", "polygon"):
            x, y = map(str, term.args)
            return partial(self._points, Kind.POLYGON, x, y)
        return None

    def _stated_graph(self, loop: Scope) -> _Maker | None:
        terms = self._stated(
            loop, *(op for op in PROPERTIES if is_on_graph(op) and op != "covering")
        )
        if not terms:
            return None
        self._has_places = True
        ops = {term.op for term in terms}
        known = {t.op for t in terms if self._sources[t] in (Source.FORMAT, Source.STATEMENT)}
        is_plain = "simple" in known or ops & {"tree", "forest"}
        is_directed = (
            True if known & {"acyclic", "strongly_connected"} else False if is_plain else None
        )
        count, *ends = terms[0].args
        first = self._plan.first_index(terms[0])
        return partial(self._graph, count, first, [*map(str, ends)], is_directed, "tree" in ops)

    def _grid(self, loop: Scope) -> _Maker | None:
        keys, inner = self._fields(loop), list(loop.children.values())
        for key in keys:
            if any(term.op == "=" and length_key(key) in term.args for term in self._sources):
                self._has_places = True
                return partial(self._cells, key)
        if not keys and len(inner) == 1 and not inner[0].children:
            cells = self._fields(inner[0])
            if len(cells) == 1 and self._plan.scope_of(inner[0].count) in self._owner.path:
                self._has_places = True
                return partial(self._cells, cells[0])
        return None

    def _pairs(self, loop: Scope) -> _Maker | None:
        for pair in pairwise(self._numbers(loop)):
            bounds = self._vertex_counts(pair[0]) & self._vertex_counts(pair[1])
            is_edge = bounds and self._name(*pair).lower() == "u v"
            if not is_edge and any(call(op, *pair) in self._sources for op in ("<", "<=")):
                return partial(self._intervals, *pair)
            if bounds:
                if not self._has_places:
                    self._has_places = True
                    first = int(call("<=", 0, pair[0]) not in self._sources)
                    return partial(self._graph, min(bounds), first, pair, None, False)
            elif self._name(*pair).lower() == "x y" or call("distinct", *pair) in self._sources:
                return partial(self._points, Kind.POINTS, *pair)
        return None

    def _graph(
        self,
        count: Expr,
        first: int,
        ends: Sequence[str],
        is_directed: bool | None,
        may_be_tree: bool,
        case: int,
    ) -> Structure | None:
        size = int(self._table.column(count, self._owner)[case] or 0)
        run = Run([self._list(key, case) for key in ends], range(first, first + size))
        rows = len(run.columns[0])
        # A rule may be a guess, so this input is called a tree only if it is one.
        is_tree = may_be_tree and size <= rows + 1 and PROPERTIES["tree"].holds(run)
        kind = Kind.TREE if is_tree else Kind.GRAPH
        heading = self._heading(kind, size, ends, case)
        if rows > (_MOST[kind] if is_tree else _MOST_EDGES):
            return Structure(**heading)
        pairs, labels = edges_of(run), self._labels(ends, case)
        if any(end not in run.vertices for pair in pairs for end in pair):
            return None
        nodes: Sequence[int] = run.vertices
        if size > _MOST[kind]:
            nodes = sorted({end for pair in pairs for end in pair})
        if not 0 < len(nodes) <= _MOST[kind]:
            return Structure(**heading)
        roots = set(nodes) - {child for _, child in pairs}
        is_rooted = len(ends) == 1
        if is_rooted and rows == size:  # Each row is about a node, and not about an edge.
            labels = [""] * len(pairs)
        return Graph(
            **heading,
            nodes=tuple(map(str, nodes)),
            edges=tuple(Edge(str(u), str(v), w) for (u, v), w in zip(pairs, labels, strict=False)),
            is_directed=not is_tree if is_rooted else is_directed,
            root=str(min(roots)) if is_rooted and is_tree else None,
            values=self._values(count, ends, case) if len(nodes) == size else (),
        )

    def _values(self, count: Expr, ends: Sequence[str], case: int) -> tuple[str, ...]:
        """What a loop with one pass for each node says of it, unless that loop lists the edges."""
        loop = self._owner.children.get(count)
        keys = [key for key in self._fields(loop) if key not in ends] if loop else []
        if len(ends) == 2 and self._plan.slots[ends[0]].scope is loop:
            return ()
        return tuple(self._rows(keys, case))

    def _cells(self, key: str, case: int) -> Structure | None:
        rows: Sequence[Sequence[Any]] = self._list(key, case)
        scope = self._plan.slots[key].scope
        if scope.parent is not self._owner and rows:
            width = self._table.column(scope.count, self._owner)[case]
            rows = in_runs(self._list(key, case), [width] * (len(rows) // width))
        if len(set(map(len, rows))) != 1:
            return None
        heading = self._heading(Kind.GRID, len(rows) * len(rows[0]), [key], case)
        if max(len(rows), len(rows[0])) > _MOST_SIDE:
            return Structure(**heading)
        return Cells(**heading, rows=tuple(tuple(map(_word, row)) for row in rows))

    def _points(self, kind: Kind, x: str, y: str, case: int) -> Structure:
        xs, ys = self._list(x, case), self._list(y, case)
        heading = self._heading(kind, len(xs), (x, y), case)
        if len(xs) > _MOST[kind]:
            return Structure(**heading)
        return Points(**heading, points=tuple(zip(map(_word, xs), map(_word, ys), strict=True)))

    def _intervals(self, start: str, end: str, case: int) -> Structure:
        starts, ends = self._list(start, case), self._list(end, case)
        heading = self._heading(Kind.INTERVALS, len(starts), (start, end), case)
        if len(starts) > _MOST[Kind.INTERVALS]:
            return Structure(**heading)
        rows = map(Edge, map(_word, starts), map(_word, ends), self._labels((start, end), case))
        return Intervals(**heading, intervals=tuple(rows))

    def _permutation(self, key: str, case: int) -> Structure | None:
        values = self._list(key, case)
        if not values or sorted(values) != [min(values) + step for step in range(len(values))]:
            return None
        heading = self._heading(Kind.PERMUTATION, len(values), [key], case)
        if len(values) > _MOST[Kind.PERMUTATION]:
            return Structure(**heading)
        return Permutation(**heading, values=tuple(str(int(value)) for value in values))

    def _heading(self, kind: Kind, size: int, keys: Sequence[str], case: int) -> dict[str, Any]:
        number = case if self._table.count(self._owner) > 1 else None
        return {"kind": kind, "size": size, "name": self._name(*keys), "case": number}

    def _name(self, *keys: str) -> str:
        return " ".join(self._plan.slots[key].name for key in keys)

    def _stated(self, loop: Scope, *ops: str) -> list[Call]:
        """The properties whose lists are plain fields of this loop."""
        fields = set(self._fields(loop))
        terms = (term for term in self._sources if term.op in ops)
        return [term for term in terms if fields.issuperset(term.args[is_on_graph(term.op) :])]

    def _vertex_counts(self, key: str) -> set[str]:
        """Each earlier field N for which the rules say 1 <= key <= N, or 0 <= key < N."""
        counts = (count for scope in self._owner.path for count in self._numbers(scope))
        return {
            count
            for count in counts
            for low, high in (
                (1, call("<=", key, count)),
                (0, call("<", key, count)),
                (0, call("<=", key, call("-", count, 1))),
            )
            if call("<=", low, key) in self._sources and high in self._sources
            if self._plan.slots[key].kind is self._plan.slots[count].kind is plans.Kind.INTEGER
        }

    def _fields(self, scope: Scope) -> list[str]:
        return [
            key
            for key, slot in self._plan.slots.items()
            if slot.scope is scope and isinstance(slot.node, Field) and slot.name == slot.node.name
        ]

    def _numbers(self, scope: Scope) -> list[str]:
        slots = self._plan.slots
        return [key for key in self._fields(scope) if slots[key].kind is not plans.Kind.STRING]

    def _list(self, key: str, case: int) -> Column:
        if key not in self._lists:
            sizes = self._table.sizes(self._plan.slots[key].scope, self._owner)
            self._lists[key] = in_runs(self._table.columns[key], sizes[:_MOST_CASES])
        return self._lists[key][case]

    def _rows(self, keys: Sequence[str], case: int) -> list[str]:
        columns = (map(_word, self._list(key, case)) for key in keys)
        return [" ".join(row) for row in zip(*columns, strict=True)]

    def _labels(self, keys: Sequence[str], case: int) -> list[str]:
        """The rest of each row that holds these fields."""
        others = [key for key in self._fields(self._plan.slots[keys[0]].scope) if key not in keys]
        return self._rows(others, case) or [""] * len(self._list(keys[0], case))


def _word(value: object) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else str(value)
