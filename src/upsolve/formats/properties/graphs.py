"""Properties of graphs, which are given as lists of edges or of parents."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import chain, combinations, pairwise
from random import Random
from typing import Any

from upsolve.formats.properties.runs import DRAWS, Property, Run


class Components:
    """Disjoint sets, with path halving."""

    def __init__(self) -> None:
        self._above: dict[int, int] = {}

    def find(self, vertex: int) -> int:
        above = self._above
        while vertex in above:
            above[vertex] = above.get(above[vertex], above[vertex])
            vertex = above[vertex]
        return vertex

    def join(self, u: int, v: int) -> bool:
        """Whether they were apart."""
        u, v = self.find(u), self.find(v)
        if u != v:
            self._above[max(u, v)] = min(u, v)
        return u != v


def edges_of(run: Run) -> list[tuple[Any, ...]]:
    """The edges of a list of pairs, or of parents. The root's parent is left out or no vertex."""
    if len(run.columns) == 2:
        return list(run.rows)
    (parents,) = run.columns
    children = run.vertices[len(parents) < len(run.vertices) :]
    return [edge for edge in zip(parents, children, strict=False) if edge[0] in run.vertices]


def _joins(run: Run) -> int:
    """How many edges a spanning forest has."""
    join = Components().join
    return sum(join(u, v) for u, v in edges_of(run))


def _is_tree(run: Run) -> bool:
    count, rows = len(run.vertices), len(run.columns[0])
    is_whole = rows == count - 1 or (len(run.columns) == 1 and rows == count)
    return is_whole and _is_forest(run) and len(edges_of(run)) == count - 1


def _is_forest(run: Run) -> bool:
    return (len(run.columns) == 1 or run.is_graph) and _joins(run) == len(edges_of(run))


def _is_connected(run: Run) -> bool:
    needed = len(run.vertices) - 1
    return len(run.columns[0]) >= needed and run.is_graph and _joins(run) == needed


def _mend_connected(run: Run, rng: Random) -> None:
    """Edges that close a cycle are moved to join the components."""
    if len(run.columns) == 1:
        return _mend_parents(run, rng)
    parts, edges = Components(), list(run.rows)
    spare = [at for at, edge in enumerate(edges) if not parts.join(*edge)]
    apart = [vertex for vertex in run.vertices[1:] if parts.find(vertex) == vertex]
    for at, vertex in zip(reversed(spare), apart, strict=False):
        edges[at] = rng.randrange(run.vertices.start, vertex), vertex
    return run.replace(edges)


def _mend_parents(run: Run, rng: Random) -> None:
    """The first vertex is the root. One whose parent would close a cycle gets another."""
    (parents,), parts, first = run.columns, Components(), run.vertices.start
    children = run.vertices[len(parents) < len(run.vertices) :]
    for at, child in enumerate(children[: len(parents)]):
        if child == first:
            parents[at] = min(run.ranges[0][0], first - 1)
        elif parents[at] not in run.vertices or not parts.join(parents[at], child):
            other = rng.randrange(first, child)
            parents[at] = first if parts.find(other) == parts.find(child) else other
            parts.join(parents[at], child)


def _is_simple(run: Run) -> bool:
    pairs = {(u, v) if u < v else (v, u) for u, v in run.rows if u != v}
    return len(pairs) == len(run.columns[0])


def _mend_simple(run: Run, rng: Random) -> None:
    edges, seen = list(run.rows), set()
    used = {(min(edge), max(edge)) for edge in edges}
    unused = (pair for pair in combinations(run.vertices, 2) if pair not in used)
    for at, (u, v) in enumerate(edges if len(run.vertices) > 1 else ()):
        if u == v or (min(u, v), max(u, v)) in seen:
            drawn = (tuple(sorted(rng.sample(run.vertices, 2))) for _ in range(DRAWS))
            edges[at] = next(chain((pair for pair in drawn if pair not in used), unused), (u, v))
            used.add(edges[at])
        seen.add((min(edges[at]), max(edges[at])))
    run.replace(edges)


def _mend_pairs(run: Run, rng: Random) -> None:
    """The vertices have names, and only those that the rows use are known."""
    names = sorted({*chain(*run.columns)})
    numbers = {name: at for at, name in enumerate(names)}
    numbered = Run([[numbers[name] for name in c] for c in run.columns], range(len(names)))
    _mend_simple(numbered, rng)
    run.replace([(names[u], names[v]) for u, v in numbered.rows])


def _is_acyclic(run: Run) -> bool:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for u, v in run.rows:
        sorter.add(v, u)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


def _mend_acyclic(run: Run, rng: Random) -> None:
    _mend_simple(run, rng)
    rank = {vertex: rng.random() for vertex in run.vertices}
    run.replace([tuple(sorted(edge, key=lambda v: rank.get(v, 0))) for edge in run.rows])


def _search(run: Run) -> dict[int, int | None]:
    """The vertices that the first one reaches along directed edges, each with the edge to it."""
    leaving = defaultdict(list)
    for at, (u, v) in enumerate(run.rows):
        leaving[u].append((v, at))
    reached: dict[int, int | None] = {run.vertices.start: None}
    for u in (queue := [run.vertices.start]):
        for v, at in leaving[u]:
            if v not in reached:
                reached[v] = at
                queue.append(v)
    return reached


def _reaching(targets: slice) -> Property:
    def holds(run: Run) -> bool:
        return all(map(_search(run).__contains__, run.vertices[targets]))

    def mend(run: Run, rng: Random) -> None:
        """Edges that the search did not need are moved to lead to the missing vertices."""
        edges, reached = list(run.rows), _search(run)
        spare, starts = sorted(set(range(len(edges))) - {*reached.values()}), [*reached]
        rng.shuffle(spare)
        spare = spare or [len(edges) - 1]
        missing = (vertex for vertex in run.vertices[targets] if vertex not in reached)
        for at, vertex in zip(spare, missing, strict=False):
            edges[at] = rng.choice(starts), vertex
            starts.append(vertex)
        run.replace(edges)

    return Property("vnnt", holds, mend)


def _is_strong(run: Run) -> bool:
    both_ways = (run, Run(run.columns[::-1], run.vertices))
    return run.is_graph and all(len(_search(each)) == len(run.vertices) for each in both_ways)


def _mend_strong(run: Run, rng: Random) -> None:
    """Some of the edges become one cycle through all the vertices."""
    edges, order = list(run.rows), rng.sample(run.vertices, len(run.vertices))
    places = rng.sample(range(len(edges)), min(len(edges), len(order)))
    for at, edge in zip(places, pairwise(order + order[:1]), strict=False):
        edges[at] = edge
    run.replace(edges)


def _mend_covering(run: Run, rng: Random) -> None:
    """Repeated values give way to the missing ones."""
    (values,) = run.columns
    kept = {value: at for at, value in enumerate(values) if value in run.vertices}
    spare = sorted(set(range(len(values))) - {*kept.values()})
    missing = (vertex for vertex in run.vertices if vertex not in kept)
    for at, vertex in zip(rng.sample(spare, len(spare)), missing, strict=False):
        values[at] = vertex


OF_GRAPHS = {
    "tree": Property("vn+t", _is_tree, _mend_connected),
    "forest": Property("vn+t", _is_forest, _mend_connected),
    "connected": Property("vnnt", _is_connected, _mend_connected),
    "strongly_connected": Property("vnnt", _is_strong, _mend_strong),
    "reachable": _reaching(slice(None)),
    "route": _reaching(slice(-1, None)),
    "simple": Property("vnnt", _is_simple, _mend_simple),
    "acyclic": Property("vnnt", _is_acyclic, _mend_acyclic),
    "covering": Property(
        "vnt", lambda r: all(map({*r.columns[0]}.__contains__, r.vertices)), _mend_covering
    ),
    "distinct_pairs": Property("xxt", _is_simple, _mend_pairs),
}
