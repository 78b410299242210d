"""The maze with each pair's path, or the pairs that no maze can join."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean

from upsolve.canvas.panel import HALF, Panel, Point, hue
from upsolve.core.errors import InputError
from upsolve.gardener.model import Garden, Maze, Obstacle, OverfullLine, Pair, Result, pair_names
from upsolve.gardener.teaching import windows
from upsolve.gardener.teaching.layout import Layout
from upsolve.gardener.teaching.windows import BARE, Segment, Window
from upsolve.gardener.tracing import require_rows, trace_valid

_INSET = 0.15  # The path of a pair at fault goes this many cells straight in before it turns.


def panels(result: Result) -> Iterator[Panel]:
    if result.reason:
        yield _obstacle(result.case, result.reason)
    else:
        note = "Each path bends away from every hedge that it meets."
        yield _whole(windows.near(result.case), "The maze", note, result.maze or ())


def compare(result: Result, claim: Sequence[str]) -> Iterator[Panel]:
    """Draw a claimed maze with its first wrong path, then a right maze with that pair's path."""
    garden, theirs = result.case, claim[1:]
    reached = _traced(garden, theirs)
    one = next((one for one, partner in garden.pairs if reached[one] != partner), None)
    if one is None:
        yield from [_bare(garden)] if result.reason else panels(result)
        return
    window, partner = windows.near(garden, one), garden.partners[one]
    note = f"The dashed path takes {one + 1} to {reached[one] + 1}, not to {partner + 1}."
    yield _whole(window, "Your maze", note, theirs, one, reached)
    if result.maze is not None:
        note = f"Here {one + 1} reaches {partner + 1}."
        yield _whole(window, "A right maze", note, result.maze, one)


def _traced(garden: Garden, rows: Maze) -> Sequence[int]:
    """Whom each courtier reaches. Lines that are no maze have no wrong path to show."""
    try:
        require_rows(rows, garden.columns)
    except InputError:
        return garden.partners
    return trace_valid(rows) if len(rows) == garden.rows else garden.partners


def _bare(garden: Garden) -> Panel:
    window = windows.near(garden)
    hedges = [BARE * len(window.columns)] * len(window.rows)
    note = f"No maze joins the pairs {pair_names(garden.pairs)}."
    return maze(window, "The garden", note, hedges, {}, None)


def _whole(
    window: Window,
    title: str,
    note: str,
    rows: Maze,
    focus: int | None = None,
    reached: Sequence[int] | None = None,
) -> Panel:
    """Draw a window on a finished maze, which joins the pairs unless ``reached`` says otherwise."""
    ends = window.garden.partners if reached is None else reached
    in_view = {courtier: int(ends[courtier]) for courtier in window.courtiers()}
    return maze(window, title, note, window.hedges(rows), in_view, focus)


def maze(
    window: Window,
    title: str,
    note: str,
    hedges: Maze,
    reached: Mapping[int, int],
    focus: int | None,
    narrow: bool = False,
) -> Panel:
    """Draw a window's own hedges, and the paths of the courtiers in ``reached``.

    Given a courtier in ``focus``, colour only that one's path.
    """
    layout, partners = Layout(window, title, note, narrow), window.garden.partners
    panel, side = layout.panel, layout.side
    if panel.width > HALF:
        panel.narrow = partial(maze, window, title, note, hedges, reached, focus, narrow=True)
    awaited = set() if focus is None else window.courtiers() & {partners[focus]}
    finished = not any(BARE in row for row in hedges)
    paths: defaultdict[Pair, list[Segment]] = defaultdict(list)
    for segment in window.segments(hedges):
        if not segment.courtiers and finished:
            panel.curves(_bends(layout, segment), "faint", side / 14)
        elif segment.courtiers and segment.courtiers[0] in reached:
            one, other = sorted((segment.courtiers[0], reached[segment.courtiers[0]]))
            paths[one, other].append(segment)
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
    for courtier in sorted(window.courtiers().difference(reached, awaited)):
        layout.courtier(panel, courtier, "muted", plain=True)
    for courtier in awaited.difference(reached):
        layout.courtier(panel, courtier, hue(0))
    panel.lines(list(_diagonals(layout, hedges)), "ink", max(side / 24, 1.3))
    return panel


def _diagonals(layout: Layout, hedges: Maze) -> Iterator[tuple[Point, Point]]:
    top, left = layout.window.rows[0], layout.window.columns[0]
    for grid in layout.grids:
        for row, column in grid:
            if (hedge := hedges[row - top][column - left]) != BARE:
                drop = 0.5 if hedge == "\\" else -0.5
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


def _obstacle(garden: Garden, obstacle: Obstacle, narrow: bool = False) -> Panel:
    window = windows.round_obstacle(garden, obstacle, narrow)
    in_view = window.courtiers()
    pairs = [pair for pair in obstacle.pairs if in_view.issuperset(pair)]
    if isinstance(obstacle, OverfullLine):
        note = f"The dashed line has room for {obstacle.room} of {len(obstacle.pairs)} paths."
        note += f" Only {len(pairs)} are drawn." if len(pairs) < len(obstacle.pairs) else ""
        layout = Layout(window, "The overfull line", note, narrow)
    else:
        layout = Layout(window, "The pairs that cross", "Any two such paths must meet.", narrow)
    panel, (grid,) = layout.panel, layout.grids
    if panel.width > HALF:
        panel.narrow = partial(_obstacle, garden, obstacle, narrow=True)
    grid.tear(panel)
    if isinstance(obstacle, OverfullLine):
        middles = _along(layout, obstacle, pairs)
    else:
        middles = dict.fromkeys(pairs, meeting := _meeting(layout, pairs))
    for number, (one, other) in enumerate(pairs):
        pen = panel.part(f"pair {pair_names([(one, other)])}", hue(number))
        # Straight lines between points on a rectangle meet only if their ends alternate round it.
        start, end = ([layout.gate(c), layout.gate(c, _INSET)] for c in (one, other))
        pen.line(*start, middles[one, other], *reversed(end), width=max(layout.side / 14, 2))
        for courtier in (one, other):
            layout.courtier(pen, courtier)
    for courtier in sorted(in_view.difference(*pairs)):
        layout.courtier(panel, courtier, "muted", plain=True)
    if not isinstance(obstacle, OverfullLine):
        panel.cross(meeting, max(layout.side / 7, 6))
    elif obstacle.direction == "vertical":
        x, _ = grid.at((grid.rows[0], obstacle.line), right=-0.5)
        panel.line((x, grid.top - 3), (x, grid.bottom + 3), ink="bad", width=3, dashed=True)
    else:
        _, y = grid.at((obstacle.line, grid.columns[0]), down=-0.5)
        panel.line((grid.left - 3, y), (grid.right + 3, y), ink="bad", width=3, dashed=True)
    return panel


def _meeting(layout: Layout, pairs: Sequence[Pair]) -> Point:
    """A point amid the courtiers of two pairs that cross, and well clear of the edge."""
    (grid,) = layout.grids
    xs, ys = zip(*(layout.gate(courtier) for pair in pairs for courtier in pair), strict=True)

    def inside(value: float, low: float, high: float) -> float:
        margin = min(1.5 * layout.side, (high - low) / 2)
        return min(max(value, low + margin), high - margin)

    return inside(fmean(xs), grid.left, grid.right), inside(fmean(ys), grid.top, grid.bottom)


def _along(layout: Layout, line: OverfullLine, pairs: Sequence[Pair]) -> dict[Pair, Point]:
    """Evenly spaced points of an overfull line, in the order in which the paths must cross it."""
    (grid,), inset = layout.grids, _INSET * layout.side
    # Courtiers are numbered clockwise, so they run down a line's right side and leftwards below it.
    if line.direction == "vertical":
        x, _ = grid.at((grid.rows[0], line.line), right=-0.5)
        start, end = complex(x, grid.top + inset), complex(x, grid.bottom - inset)
        first = line.line
    else:
        _, y = grid.at((line.line, grid.columns[0]), down=-0.5)
        start, end = complex(grid.right - inset, y), complex(grid.left + inset, y)
        first = layout.window.garden.columns + line.line
    ordered = sorted(pairs, key=lambda pair: min(one for one in pair if one >= first))
    points = (start + (end - start) * (n + 0.5) / len(pairs) for n in range(len(pairs)))
    return {pair: (point.real, point.imag) for pair, point in zip(ordered, points, strict=True)}
