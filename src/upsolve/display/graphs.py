"""Draws a tree or a graph, with its arrows, its weights, its loops and its repeated edges."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import combinations

from upsolve.canvas.panel import Panel, Pen, Point, text_width
from upsolve.core.wording import printable
from upsolve.display.layouts import distance, graph_places, tree_places
from upsolve.formats.structures import Edge, Graph, Kind

_RADIUS = 12
_BEND = 22  # Repeated edges are this far apart at their middles.
_LABEL_SIZE = 11
_LONGEST_VALUE = 4  # Longer values would crowd out the picture, so they are listed beneath it.
_SHARES = (0.5, 0.4, 0.6, 0.32, 0.68, 0.25, 0.75)  # A label tries these places along its edge.


def draw_graph(panel: Panel, graph: Graph) -> bool:
    """Return whether there was room to draw it legibly."""
    is_tree = graph.kind == Kind.TREE
    names = [printable(node) for node in graph.nodes]
    valued = [f"{name}:{printable(v)}" for name, v in zip(names, graph.values, strict=False)]
    if max(map(len, graph.values), default=0) > _LONGEST_VALUE:
        panel.note += f"The nodes' values are {', '.join(valued)}. "
    elif valued:
        names, panel.note = valued, "Each node has its value after a colon. "
    if graph.is_directed is None:
        panel.note += "Arrows follow the order in each line, but the edges may be undirected. "
    if len(graph.nodes) < graph.size:
        panel.note += "Nodes with no edge are left out. "
    widths = {node: _width(name) for node, name in zip(graph.nodes, names, strict=True)}
    spacing = max(widths.values()) + 6
    if is_tree:
        longest = max((text_width(edge.label) for edge in graph.edges), default=0)
        roomy = tree_places(graph, panel.width, max(spacing, longest + 6))
        places = roomy or tree_places(graph, panel.width, spacing)
    else:
        places = graph_places(graph, panel.width - 16, spacing)
    if not places:
        return False
    top = _RADIUS + (4 if is_tree else 2 * _BEND)
    left = 0 if is_tree else 8
    # Complex numbers make the geometry short: multiplying by 1j turns a quarter.
    at = {node: complex(x + left, y + top) for node, (x, y) in places.items()}
    for one, other in combinations(at, 2):
        gap = at[one] - at[other]
        if abs(gap.real) < (widths[one] + widths[other]) / 2 and abs(gap.imag) < 2 * _RADIUS:
            return False
    for node, centre in at.items():
        panel.claim(_point(centre), widths[node], 2 * _RADIUS, anyway=True)
    if not _draw_edges(panel, graph, at, widths):
        return False
    for node, name in zip(graph.nodes, names, strict=True):
        corner = _point(at[node] - complex(widths[node] / 2, _RADIUS))
        if widths[node] == 2 * _RADIUS:
            panel.disc(_point(at[node]), _RADIUS, "ring", "hue0")
        else:
            panel.box(corner, widths[node], 2 * _RADIUS, "ring", "hue0")
        panel.text(_point(at[node]), name, "strong", 12)
    return True


def _width(name: str) -> float:
    return max(2 * _RADIUS, text_width(name, 12) + 8)


def _draw_edges(
    panel: Panel, graph: Graph, at: dict[str, complex], widths: dict[str, float]
) -> bool:
    bundles: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for edge in graph.edges:
        bundles[min(edge.start, edge.end), max(edge.start, edge.end)].append(edge)
    labels: list[tuple[Edge, Sequence[complex]]] = []
    for (one, other), edges in bundles.items():
        if one == other:
            centre = at[one] - 1.5j * _RADIUS
            panel.disc(_point(centre), 0.8 * _RADIUS, "outline", "muted")
            words = ", ".join(edge.label for edge in edges if edge.label)
            words = words or f"{len(edges)} loops" * (len(edges) > 1)
            reach = _RADIUS + text_width(words) / 2 + 2
            labels.append((Edge(one, one, words), [centre - 18j, centre + reach, centre - reach]))
            continue
        sideways = 1j * _unit(at[other] - at[one])
        for place, edge in enumerate(edges):
            start, end = at[edge.start], at[edge.end]
            corner = (start + end) / 2 + sideways * _BEND * (2 * place - len(edges) + 1)
            middle = _along(start, corner, end, 0.5)
            if not (0 < middle.real < panel.width and middle.imag > 0):
                return False
            # Two halves, since the panel would grow to hold the corner of a single curve.
            halves = (start, (start + corner) / 2, middle), (middle, (corner + end) / 2, end)
            panel.curves([map(_point, half) for half in halves], "muted", 1.5)
            if graph.is_directed is not False:
                _draw_arrowhead(panel, start, corner, end, widths[edge.end])
            places = [_along(start, corner, end, share) for share in _SHARES]
            others = [(at[a], at[b]) for a, b in bundles if a != b and (a, b) != (one, other)]
            places.sort(key=partial(_is_near, others))
            labels.append((edge, places))
    for edge, spots in labels:
        if edge.label and not _write(panel, printable(edge.label), spots):
            panel.note += printable(f"The edge {edge.start} {edge.end} has {edge.label}. ")
    return True


def _is_near(edges: Sequence[tuple[complex, complex]], place: complex) -> bool:
    """A label that is this close to another edge could be taken for that edge's."""
    return any(distance(_point(place), _point(a), _point(b)) < _LABEL_SIZE for a, b in edges)


def _draw_arrowhead(pen: Pen, start: complex, corner: complex, end: complex, width: float) -> None:
    def is_outside(point: complex) -> bool:
        gap = point - end
        if width == 2 * _RADIUS:
            return abs(gap) > _RADIUS + 1
        return abs(gap.real) > width / 2 + 1 or abs(gap.imag) > _RADIUS + 1

    backwards = (_along(end, corner, start, step / 200) for step in range(200))
    tip = next(filter(is_outside, backwards), start)
    back = _unit(tip - end)
    barbs = (tip + back * complex(7, side) for side in (4, -4))
    pen.lines([(_point(barb), _point(tip)) for barb in barbs], "ink", 1.8)


def _write(panel: Panel, words: str, places: Sequence[complex]) -> bool:
    """Write a label at the first place that is free, and return whether there was one."""
    width, height = text_width(words, _LABEL_SIZE) + 3, _LABEL_SIZE + 2
    for place in places:
        if place.imag > height / 2 and panel.claim(_point(place), width, height):
            panel.box(_point(place - complex(width, height) / 2), width, height, ink="paper")
            panel.text(_point(place), words, "hue1", _LABEL_SIZE)
            return True
    return False


def _along(start: complex, corner: complex, end: complex, share: float) -> complex:
    """A point of a quadratic curve."""
    return (1 - share) ** 2 * start + 2 * share * (1 - share) * corner + share**2 * end


def _unit(vector: complex) -> complex:
    return vector / abs(vector)


def _point(place: complex) -> Point:
    return place.real, place.imag
