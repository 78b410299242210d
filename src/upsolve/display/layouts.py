"""Places a graph's nodes in a picture, so that a reader can follow its edges."""

from collections.abc import Iterator
from itertools import combinations
from math import dist, sqrt

import networkx as nx

from upsolve.canvas.panel import Point
from upsolve.formats.structures import Graph

Places = dict[str, Point]

_LEVEL = 56  # A tree's levels are this far apart, where there is room.
_WIDEST_STEP = 64
_SPRING_TRIALS = 12
_MISLEADING = 1000  # This much clutter shows something that the graph does not have.


def tree_places(graph: Graph, width: float, spacing: float) -> Places | None:
    """Leaves are evenly spaced, and a parent is centred over its children.

    The root is at the top, or on the left if there are too many leaves to stand side by side.
    It is None if neither way leaves ``spacing`` between the nodes.
    """
    whole = _simple(graph)
    tree = nx.bfs_tree(whole, graph.root or graph.nodes[0])
    depths = nx.shortest_path_length(whole, graph.root or graph.nodes[0])
    across: dict[str, float] = {}
    leaves = 0
    for node in nx.dfs_postorder_nodes(tree):
        if children := [across[child] for child in tree[node]]:
            across[node] = (children[0] + children[-1]) / 2
        else:
            across[node], leaves = leaves, leaves + 1
    levels = max(depths.values()) + 1
    if leaves * spacing <= width:
        step = min(width / leaves, max(_WIDEST_STEP, spacing))
        level = _LEVEL if levels < 9 else 0.8 * _LEVEL
        left = (width - step * (leaves - 1)) / 2
        return {node: (left + step * across[node], level * depths[node]) for node in tree}
    if levels * (spacing + 14) <= width:
        step = width / levels
        return {node: (step * (depths[node] + 0.5), 30 * across[node]) for node in tree}
    return None


def graph_places(graph: Graph, width: float, spacing: float) -> Places | None:
    """Each component gets a square that grows with its size, and the squares fill rows.

    It is None if nodes would touch, or an edge would run through one.
    """
    whole = _simple(graph)
    places: Places = {}
    left = top = height = 0.0
    for members in sorted(nx.connected_components(whole), key=len, reverse=True):
        # A subgraph would list its nodes in the order of a set, which changes from run to run.
        part = nx.Graph()
        part.add_nodes_from(node for node in whole if node in members)
        part.add_edges_from(whole.edges(list(part)))
        side = min(width - spacing, (spacing + 60) * sqrt(part.number_of_edges()))
        best = min(_layouts(part, side), key=lambda layout: _clutter(part, layout, spacing))
        if _clutter(part, best, spacing) >= _MISLEADING:
            return None
        wide, tall = (max(point[axis] for point in best.values()) for axis in (0, 1))
        if left + wide + spacing > width + 1:
            left, top, height = 0, top + height, 0
        places |= {node: (left + spacing / 2 + x, top + y) for node, (x, y) in best.items()}
        left, height = left + wide + spacing + 16, max(height, tall + _LEVEL)
    spare = width - spacing / 2 - max(x for x, _ in places.values())
    return {node: (x + spare / 2, y) for node, (x, y) in places.items()}


def _simple(graph: Graph) -> nx.Graph:
    simple = nx.Graph()
    simple.add_nodes_from(graph.nodes)
    simple.add_edges_from(edge[:2] for edge in graph.edges if edge.start != edge.end)
    return simple


def _layouts(part: nx.Graph, side: float) -> Iterator[Places]:
    """A circle, which never puts nodes in a line, and then springs from several starts."""
    if len(part) <= 2:
        yield {node: (side * place, 0) for place, node in enumerate(part)}
        return
    circle = nx.circular_layout(list(nx.dfs_preorder_nodes(part)))
    trials = _SPRING_TRIALS if len(part) > 3 else 0
    for layout in (circle, *(_springs(part, seed) for seed in range(trials))):
        xs, ys = zip(*layout.values(), strict=True)
        wide, tall = max(xs) - min(xs), max(ys) - min(ys)
        across, down = (side / max(span, 0.4 * max(wide, tall)) for span in (wide, tall))
        yield {
            node: (float(across * (x - min(xs))), float(down * (y - min(ys))))
            for node, (x, y) in layout.items()
        }


def _springs(part: nx.Graph, seed: int) -> Places:
    """Weak springs between far nodes, as in stress layouts, keep the nodes evenly apart."""
    hops = dict(nx.all_pairs_shortest_path_length(part))
    pulls = nx.Graph()
    pulls.add_weighted_edges_from((a, b, hops[a][b] ** -3) for a, b in combinations(part, 2))
    return dict(nx.spring_layout(pulls, seed=seed))


def _clutter(part: nx.Graph, at: Places, spacing: float) -> float:
    """What makes a layout hard to read: crossings, short edges, and edges that graze nodes."""
    touching = sum(dist(at[a], at[b]) < spacing for a, b in combinations(part, 2))
    cramped = sum(dist(at[a], at[b]) < spacing + 24 for a, b in part.edges)
    gaps = [distance(at[n], at[a], at[b]) for a, b in part.edges for n in part if n not in (a, b)]
    through, grazing = (sum(gap < share * spacing for gap in gaps) for share in (0.43, 0.7))
    crossings = sum(
        _side(at[a], at[b], at[c]) * _side(at[a], at[b], at[d]) < 0
        and _side(at[c], at[d], at[a]) * _side(at[c], at[d], at[b]) < 0
        for (a, b), (c, d) in combinations(part.edges, 2)
    )
    return float(_MISLEADING * (touching + through) + 2 * grazing + cramped + crossings)


def _side(start: Point, end: Point, point: Point) -> float:
    """It is positive on one side of the line, and negative on the other."""
    (x, y), (u, v), (p, q) = start, end, point
    return (u - x) * (q - y) - (v - y) * (p - x)


def distance(point: Point, start: Point, end: Point) -> float:
    """How far a point is from a segment."""
    length = dist(start, end)
    if not length or max(dist(point, start), dist(point, end)) > length:
        return min(dist(point, start), dist(point, end))
    return abs(_side(start, end, point)) / length
