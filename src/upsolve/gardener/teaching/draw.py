"""The maze with each pair's path, or the pairs that no maze can join."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import dist

from upsolve.canvas.panel import Panel, Point, hue
from upsolve.core.errors import InputError
from upsolve.gardener.model import Garden, Obstacle, OverfullLine, Pair, Result
from upsolve.gardener.teaching import windows
from upsolve.gardener.teaching.chords import chord
from upsolve.gardener.teaching.explain import pair_name
from upsolve.gardener.teaching.layout import Grounds
from upsolve.gardener.teaching.windows import Strand
from upsolve.gardener.tracing import require_rows, trace_valid


def panels(result: Result) -> Iterator[Panel]:
    if result.reason:
        yield _obstacle(result.case, result.reason)
    else:
        note = "Each path bends away from every hedge that it meets."
        grounds = Grounds(windows.near(result.case), "The maze", note)
        yield _maze(grounds, result.maze or (), result.case.partners)


def compare(result: Result, claim: Sequence[str]) -> Iterator[Panel]:
    """Their maze with its first stray path, and ours with the path that it should have been."""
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
            yield _maze(Grounds(window, "Your maze", note), maze, reached, one)
            if result.maze is None:
                yield from panels(result)
            else:
                grounds = Grounds(window, "A right maze", f"Here {one + 1} reaches {partner + 1}.")
                yield _maze(grounds, result.maze, garden.partners, one)
            return


def _maze(
    grounds: Grounds, maze: Iterable[str], reached: Sequence[int], singled: int | None = None
) -> Panel:
    """If a courtier is ``singled`` out, only that one's path is in colour."""
    panel, window, side = grounds.panel, grounds.window, grounds.side
    hedges, partners = window.hedges(maze), window.garden.partners
    paths: defaultdict[Pair, list[Strand]] = defaultdict(list)
    for strand in window.strands(hedges):
        if strand.courtiers:
            one, other = sorted((strand.courtiers[0], reached[strand.courtiers[0]]))
            paths[one, other].append(strand)
        else:
            panel.curves(_bends(grounds, strand), "faint", side / 14)
    for number, (pair, strands) in enumerate(paths.items()):
        stray = singled in pair and partners[pair[0]] != pair[1]
        ink = hue(number) if singled is None else hue(0) if singled in pair else "muted"
        pen = panel.part(f"path {pair_name(pair)}", "bad" if stray else ink)
        bends = [bend for strand in strands for bend in _bends(grounds, strand)]
        pen.curves(bends, width=side / (36 if ink == "muted" else 11), dashed=stray)
        for courtier in (courtier for strand in strands for courtier in strand.courtiers):
            if singled is not None and courtier in (singled, partners[singled]):
                grounds.courtier(pen, courtier, hue(0))
            else:
                grounds.courtier(pen, courtier, plain=ink == "muted")
                if stray:
                    pen.cross(grounds.gate(courtier, 0.16), side / 6)
    leans = {
        (row, column): 0.5 if hedge == "\\" else -0.5
        for row, line in zip(window.rows, hedges, strict=True)
        for column, hedge in zip(window.columns, line, strict=True)
    }
    diagonals = [
        (grid.at(cell, -leans[cell], -0.5), grid.at(cell, leans[cell], 0.5))
        for grid in grounds.grids
        for cell in grid
    ]
    panel.lines(diagonals, "ink", max(side / 24, 1.3))
    return panel


def _bends(grounds: Grounds, strand: Strand) -> Iterator[tuple[Point, ...]]:
    places = strand.places
    for before, cell, after in zip(places, places[1:], places[2:], strict=False):
        grid = grounds.grid(cell)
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
        note += f" Only {len(pairs)} are drawn." * (len(pairs) < len(obstacle.pairs))
        grounds = Grounds(window, "The overfull line", note)
    else:
        grounds = Grounds(window, "The pairs that cross", "Any two such paths must meet.")
    panel, (grid,) = grounds.panel, grounds.grids
    grid.tear(panel)
    chords = [chord(grid, *map(grounds.gate, pair)) for pair in pairs]
    for number, (pair, points) in enumerate(zip(pairs, chords, strict=True)):
        pen = panel.part(f"pair {pair_name(pair)}", hue(number))
        pen.line(*points, width=max(grounds.side / 14, 2))
        for courtier in pair:
            grounds.courtier(pen, courtier)
    for courtier in sorted(in_view.difference(*pairs)):
        grounds.courtier(panel, courtier, "muted", plain=True)
    if not isinstance(obstacle, OverfullLine):
        meeting, _ = min(product(*chords), key=lambda points: dist(*points))
        panel.cross(meeting, max(grounds.side / 6, 6))
    elif obstacle.direction == "vertical":
        x, _ = grid.at((grid.rows[0], obstacle.line), right=-0.5)
        panel.line((x, grid.top - 3), (x, grid.bottom + 3), ink="bad", width=3, dashed=True)
    else:
        _, y = grid.at((obstacle.line, grid.columns[0]), down=-0.5)
        panel.line((grid.left - 3, y), (grid.right + 3, y), ink="bad", width=3, dashed=True)
    return panel
