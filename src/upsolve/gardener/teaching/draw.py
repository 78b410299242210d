"""The maze with each pair's path, or the pairs that no maze can join."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import dist

from upsolve.canvas.panel import Panel, Point, hue
from upsolve.core.errors import InputError
from upsolve.gardener.model import Garden, Maze, Obstacle, OverfullLine, Pair, Result, pair_names
from upsolve.gardener.teaching import windows
from upsolve.gardener.teaching.layout import Layout, chord
from upsolve.gardener.teaching.windows import Segment
from upsolve.gardener.tracing import require_rows, trace_valid


def panels(result: Result) -> Iterator[Panel]:
    if result.reason:
        yield _obstacle(result.case, result.reason)
    else:
        note = "Each path bends away from every hedge that it meets."
        layout = Layout(windows.near(result.case), "The maze", note)
        yield _maze(layout, result.maze or (), result.case.partners)


def compare(result: Result, claim: Sequence[str]) -> Iterator[Panel]:
    """Draw a claimed maze with its first wrong path, then a right maze with that pair's path."""
    garden, maze = result.case, claim[1:]
    try:
        require_rows(maze, garden.columns)
    except InputError:
        return
    reached = trace_valid(maze) if len(maze) == garden.rows else garden.partners
    for one, partner in garden.pairs:
        if reached[one] != partner:
            window = windows.near(garden, one)
            note = f"The dashed path takes {one + 1} to {reached[one] + 1}, not to {partner + 1}."
            yield _maze(Layout(window, "Your maze", note), maze, reached, one)
            if result.maze is None:
                yield from panels(result)
            else:
                layout = Layout(window, "A right maze", f"Here {one + 1} reaches {partner + 1}.")
                yield _maze(layout, result.maze, garden.partners, one)
            return


def _maze(layout: Layout, maze: Maze, reached: Sequence[int], focus: int | None = None) -> Panel:
    """Draw a maze and its paths. Given a courtier in ``focus``, colour only that one's path."""
    panel, window, side = layout.panel, layout.window, layout.side
    partners = window.garden.partners
    paths: defaultdict[Pair, list[Segment]] = defaultdict(list)
    for segment in window.segments(window.hedges(maze)):
        if segment.courtiers:
            one, other = sorted((segment.courtiers[0], reached[segment.courtiers[0]]))
            paths[one, other].append(segment)
        else:
            panel.curves(_bends(layout, segment), "faint", side / 14)
    for number, (pair, segments) in enumerate(paths.items()):
        wrong = focus in pair and partners[pair[0]] != pair[1]
        ink = hue(number) if focus is None else hue(0) if focus in pair else "muted"
        pen = panel.part(f"path {pair_names([pair])}", "bad" if wrong else ink)
        bends = [bend for segment in segments for bend in _bends(layout, segment)]
        pen.curves(bends, width=side / (36 if ink == "muted" else 11), dashed=wrong)
        for courtier in (courtier for segment in segments for courtier in segment.courtiers):
            if focus is not None and courtier in (focus, partners[focus]):
                layout.courtier(pen, courtier, hue(0))
            else:
                layout.courtier(pen, courtier, plain=ink == "muted")
                if wrong:
                    pen.cross(layout.gate(courtier, 0.16), side / 6)
    panel.lines(list(_diagonals(layout, maze)), "ink", max(side / 24, 1.3))
    return panel


def _diagonals(layout: Layout, maze: Maze) -> Iterator[tuple[Point, Point]]:
    for grid in layout.grids:
        for row, column in grid:
            drop = 0.5 if maze[row][column] == "\\" else -0.5
            yield grid.at((row, column), -drop, -0.5), grid.at((row, column), drop, 0.5)


def _bends(layout: Layout, segment: Segment) -> Iterator[tuple[Point, ...]]:
    """For each cell of a segment, the points where it enters, turns and leaves."""
    places = segment.places
    for before, cell, after in zip(places, places[1:], places[2:], strict=False):
        grid = layout.grid(cell)
        yield tuple(
            grid.at(cell, (row - cell[0]) / 2, (column - cell[1]) / 2)
            for row, column in (before, cell, after)
        )


def _obstacle(garden: Garden, obstacle: Obstacle) -> Panel:
    window = windows.round_obstacle(garden, obstacle)
    in_view = {one for side in window.sides() for one in side if one is not None}
    pairs = [pair for pair in obstacle.pairs if in_view.issuperset(pair)]
    if isinstance(obstacle, OverfullLine):
        note = f"The dashed line has room for {obstacle.room} of {len(obstacle.pairs)} paths."
        note += f" Only {len(pairs)} are drawn." if len(pairs) < len(obstacle.pairs) else ""
        layout = Layout(window, "The overfull line", note)
    else:
        layout = Layout(window, "The pairs that cross", "Any two such paths must meet.")
    panel, (grid,) = layout.panel, layout.grids
    grid.tear(panel)
    chords = [chord(grid, *map(layout.gate, pair)) for pair in pairs]
    for number, (pair, points) in enumerate(zip(pairs, chords, strict=True)):
        pen = panel.part(f"pair {pair_names([pair])}", hue(number))
        pen.line(*points, width=max(layout.side / 14, 2))
        for courtier in pair:
            layout.courtier(pen, courtier)
    for courtier in sorted(in_view.difference(*pairs)):
        layout.courtier(panel, courtier, "muted", plain=True)
    if not isinstance(obstacle, OverfullLine):
        meeting, _ = min(product(*chords), key=lambda points: dist(*points))
        panel.cross(meeting, max(layout.side / 6, 6))
    elif obstacle.direction == "vertical":
        x, _ = grid.at((grid.rows[0], obstacle.line), right=-0.5)
        panel.line((x, grid.top - 3), (x, grid.bottom + 3), ink="bad", width=3, dashed=True)
    else:
        _, y = grid.at((obstacle.line, grid.columns[0]), down=-0.5)
        panel.line((grid.left - 3, y), (grid.right + 3, y), ink="bad", width=3, dashed=True)
    return panel
