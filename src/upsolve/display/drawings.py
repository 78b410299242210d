"""Draws what a failing input describes. Each drawing returns whether it had room to be legible."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from upsolve.canvas.grid import Grid
from upsolve.canvas.panel import TALL, Panel, Point, hue, text_width
from upsolve.core.wording import printable
from upsolve.display import sentences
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
from upsolve.judging import Counterexample

_MOST_TINTED = 5  # A grid with more kinds of cell than this is text, and gets no colours.
_BLANKS = (".", "0")
_SMALLEST_TEXT = 8
_MARGIN = 24
_LONGEST_SCALE = 30  # Intervals that span more than this are spaced by the order of their ends.


def drawings(example: Counterexample) -> Iterator[Panel | str]:
    """A picture of each structure that is worth showing, or a sentence on why there is none."""
    for structure in sentences.shown_structures(example):
        panel = Panel(sentences.title(structure))
        if not _draw(panel, structure):
            yield sentences.too_large(structure)
            continue
        yield panel
        if isinstance(structure, Permutation):
            cycles = Panel("Its cycles", "An arrow leads from each position to its value.")
            if _draw(cycles, _cycles(structure)):
                yield cycles


def _draw(panel: Panel, structure: Structure) -> bool:
    match structure:
        case Graph():
            from upsolve.display.graphs import draw_graph  # NetworkX is slow to load.

            return draw_graph(panel, structure)
        case Cells():
            return _draw_cells(panel, structure)
        case Points():
            return _draw_points(panel, structure)
        case Intervals():
            return _draw_intervals(panel, structure)
        case Permutation():
            return _draw_permutation(panel, structure)
    return False


def _draw_cells(panel: Panel, cells: Cells) -> bool:
    grid = Grid.numbered(panel, range(len(cells.rows)), range(len(cells.rows[0])))
    kinds = sorted({printable(cell) for row in cells.rows for cell in row})
    size = min(16, 0.8 * grid.side, (grid.side - 3) / max(text_width(kind, 1) for kind in kinds))
    if size < _SMALLEST_TEXT or grid.right > panel.width:
        return False
    tinted = [kind for kind in kinds if kind not in _BLANKS] if len(kinds) <= _MOST_TINTED else []
    grid.rule(panel)
    for row, column in grid:
        cell = printable(cells.rows[row][column])
        ink = hue(tinted.index(cell)) if cell in tinted else "muted" if tinted else "ink"
        if cell in tinted:
            panel.box(grid.at((row, column), -0.5, -0.5), grid.side, grid.side, "tint", ink)
        panel.text(grid.at((row, column)), cell, ink, size)
    return True


def _draw_points(panel: Panel, shape: Points) -> bool:
    """Both axes have one scale, so that angles and distances are true."""
    exact = [(Fraction(x), Fraction(y)) for x, y in shape.points]
    xs, ys = zip(*exact, strict=True)
    wide, tall = max(xs) - min(xs), max(ys) - min(ys)
    scale = (TALL - 2 * _MARGIN) / (max(wide, tall) or Fraction(1))
    middle = min(xs) + wide / 2

    def place(x: Fraction, y: Fraction) -> Point:
        return panel.width / 2 + float((x - middle) * scale), _MARGIN + float((max(ys) - y) * scale)

    bottom = place(middle, min(ys))[1] + _MARGIN
    if min(xs) <= 0 <= max(xs):
        x = place(Fraction(0), min(ys))[0]
        panel.line((x, 2), (x, bottom), ink="faint", dashed=True)
    if min(ys) <= 0 <= max(ys):
        y = place(middle, Fraction(0))[1]
        panel.line((2, y), (panel.width - 2, y), ink="faint", dashed=True)
    places = [place(*point) for point in exact]
    if shape.kind == Kind.POLYGON:
        panel.line(*places, places[0], ink="hue0", width=2)
        for (x, y), (u, v) in pairwise([*places, places[0]]):  # No label may cover a side.
            for step in range(40):
                panel.claim((x + (u - x) * step / 40, y + (v - y) * step / 40), 1, 1, anyway=True)
    numbers: dict[tuple[Fraction, Fraction], list[int]] = defaultdict(list)
    for number, (point, at) in enumerate(zip(exact, places, strict=True), 1):
        numbers[point].append(number)
        panel.claim(at, 7, 7, anyway=True)
        panel.disc(at, 3.5, ink="hue0")
    panel.note = "Points are numbered in the order of the input, and y grows upwards."
    for point, together in numbers.items():
        name, pair = ",".join(map(str, together)), ", ".join(shape.points[together[0] - 1])
        at, centre = place(*point), (panel.width / 2, bottom / 2)
        if not _label(panel, at, centre, f"{name}: ({pair})"):
            panel.note += f" {name} is ({pair})."
            if not _label(panel, at, centre, name):
                return False
    return True


def _label(panel: Panel, point: Point, centre: Point, words: str) -> bool:
    """Write beside a point, as far from the centre as can be. Return whether there was room."""
    (x, y), width = point, text_width(words) + 2
    ways = [(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1) if across or down]
    ways.sort(key=lambda way: way[0] * (centre[0] - x) + way[1] * (centre[1] - y))
    for across, down in ways:
        at = x + across * (width / 2 + (3 if down else 6)), y + down * 12
        if panel.claim(at, width, 13):
            panel.text(at, words)
            return True
    return False


def _draw_intervals(panel: Panel, shape: Intervals) -> bool:
    ends = sorted({Fraction(end) for interval in shape.intervals for end in interval[:2]})
    offsets = {end: end - ends[0] for end in ends}
    panel.note = "They are in the order of the input."
    if ends[-1] - ends[0] > _LONGEST_SCALE:
        offsets = {end: Fraction(rank) for rank, end in enumerate(ends)}
        panel.note += " Their ends are in order, but not to scale."
    notes = [f"{end} ({label})" if label else end for _, end, label in shape.intervals]
    left = max(text_width(interval.start) for interval in shape.intervals) + 12
    room = panel.width - left - max(text_width(printable(note)) for note in notes) - 12
    if room < 4 * len(ends):
        return False
    xs = {end: left + room * float(at / (offsets[ends[-1]] or 1)) for end, at in offsets.items()}
    panel.lines([[(x, 2), (x, 22 * len(notes))] for x in xs.values()], "rule")
    for row, ((start, end, _), note) in enumerate(zip(shape.intervals, notes, strict=True)):
        y, (low, high) = 22 * row + 12, sorted(xs[Fraction(each)] for each in (start, end))
        panel.line((low, y), (high, y), ink="hue0", width=3)
        panel.disc((low, y), 3.5, ink="hue0")
        panel.disc((high, y), 3.5, ink="hue0")
        panel.text((low - 8, y), start, anchor="end")
        panel.text((high + 8, y), printable(note), anchor="start")
    return True


def _draw_permutation(panel: Panel, permutation: Permutation) -> bool:
    """A dot for each value, over its position, so that runs and inversions can be seen."""
    labels = sorted(permutation.values, key=int)
    count = len(labels)
    grid = Grid(range(count), range(count), (28, 2), min(36, TALL / count))
    grid.rule(panel)
    for column, value in enumerate(permutation.values):
        panel.disc(grid.at((count - 1 - labels.index(value), column)), grid.side / 4, ink="hue0")
        panel.text((grid.at((0, column))[0], grid.bottom + 10), labels[column], "muted", 10)
        panel.text((22, grid.at((count - 1 - column, 0))[1]), labels[column], "muted", 10, "end")
    panel.note = "Positions run to the right, and values upwards."
    return True


def _cycles(permutation: Permutation) -> Graph:
    positions = tuple(sorted(permutation.values, key=int))
    edges = tuple(map(Edge, positions, permutation.values))
    return Graph(
        kind=Kind.GRAPH, size=len(positions), nodes=positions, edges=edges, is_directed=True
    )
