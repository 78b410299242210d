"""The board before and after, or with its fault. A cropped board also gets a map."""

from collections.abc import Iterator, Sequence

from upsolve.canvas.charts import MOST_BARS, Bar, bars
from upsolve.canvas.excerpts import capitalised, cropped
from upsolve.canvas.grid import Grid
from upsolve.canvas.panel import TALL, Panel, Point, hue
from upsolve.core.wording import plural
from upsolve.pipes.board import Board, Cell, place
from upsolve.pipes.model import Misaligned, Obstacle, Result, Route, routes
from upsolve.pipes.teaching.explain import clicks_on, routes_at_fault, shown_cells, view, view_of


def panels(result: Result) -> Iterator[Panel]:
    board, (rows, columns) = result.case, view(result)
    crop = _crop(board, rows, columns)
    if crop and routes(board):
        yield _map(result)
        if not result.reason:
            yield _ranking(board)
    if result.reason:
        yield _fault(board, result.reason, rows, columns, crop)
    else:
        yield from _before_and_after(result)


def compare(result: Result, claim: Sequence[str]) -> Iterator[Panel]:
    """A right answer's clicks, or the bare board if there is none. A count cannot be drawn."""
    board = result.case
    if not result.reason:
        yield from _before_and_after(result)
        return
    ends = {
        end: hue(n) for n, route in enumerate(routes(board)) for end in (route.start, route.end)
    }
    rows, columns = view_of(board, list(ends))
    panel = Panel("The board", f"No clicks join every pair. {_crop(board, rows, columns)}")
    grid = backdrop(panel, board, rows, columns, used=set(ends))
    grid.tear(panel)
    for end in filter(grid.__contains__, ends):
        panel.token(grid.at(end), 0.38 * grid.side, board[end], ends[end])
    yield panel


def _before_and_after(result: Result) -> Iterator[Panel]:
    board, (rows, columns) = result.case, view(result)
    crop = _crop(board, rows, columns)
    note = "Each ring is a pipe to click." if result.answer else "No pipe needs a click."
    yield _routes(Panel("Before", f"{note} {crop}"), board, rows, columns, laid=False)
    yield _routes(Panel("After", f"Every pair is joined. {crop}"), board, rows, columns, laid=True)


def _crop(board: Board, rows: list[int], columns: list[int]) -> str:
    return cropped(rows=(len(rows), board.height), columns=(len(columns), board.width))


def _routes(panel: Panel, board: Board, rows: list[int], columns: list[int], laid: bool) -> Panel:
    on_route = {route: shown_cells(route, rows, columns) for route in routes(board)}
    used = {cell for route, cells in on_route.items() for cell in (route.start, route.end, *cells)}
    grid = backdrop(panel, board, rows, columns, used)
    for number, (route, cells) in enumerate(on_route.items()):
        ends = [end for end in (route.start, route.end) if end in grid]
        if not (span := sorted(ends + cells)):
            continue
        pen = panel.part(f"{_name(route)}, {plural(clicks_on(route, board), 'click')}", hue(number))
        (x, y), (right, bottom) = grid.at(span[0], -0.46, -0.46), grid.at(span[-1], 0.46, 0.46)
        pen.box((x, y), right - x, bottom - y, "tint")
        if laid:
            pen.line(grid.at(span[0]), grid.at(span[-1]), width=grid.side / 7)
        for cell in cells:
            if board[cell] != route.pipe:
                pen.disc(grid.at(cell), 0.38 * grid.side, "outline")
        if not laid:
            pen.lines((pipe_ends(grid, cell, board[cell]) for cell in cells), width=grid.side / 7)
        for end in ends:
            pen.token(grid.at(end), 0.38 * grid.side, route.letter)
    grid.tear(panel)
    return panel


def _fault(board: Board, reason: Obstacle, rows: list[int], columns: list[int], crop: str) -> Panel:
    panel = Panel("The fault", f"{capitalised(reason.message)}. {crop}")
    pairs = routes_at_fault(reason)
    (top, _), (_, right) = pairs[0].start, pairs[0].end
    cell = (top, right) if isinstance(reason, Misaligned) else reason.cell
    ends = {end for route in pairs for end in (route.start, route.end)}
    grid = backdrop(panel, board, rows, columns, used={cell, *ends})
    grid.tear(panel)
    for route in pairs:
        pen = panel.part(_name(route), hue(routes(board).index(route)))
        bend = route.start[0], route.end[1]  # On a straight route, this is one of the ends.
        way = [grid.at(cell) for cell in (route.start, bend, route.end)]
        pen.line(*way, ink="bad", width=2.5, dashed=True)
        for end in (route.start, route.end):
            pen.token(grid.at(end), 0.38 * grid.side, route.letter)
    if board[cell].isalpha():
        ink = "muted" if isinstance(reason, Misaligned) else "bad"
        panel.token(grid.at(cell), 0.38 * grid.side, board[cell], ink, hollow=True)
        panel.cross(grid.at(cell, -0.34, 0.34), max(0.16 * grid.side, 4.5))
    else:
        panel.cross(grid.at(cell), max(0.3 * grid.side, 8))
    return panel


def backdrop(
    panel: Panel, board: Board, rows: list[int], columns: list[int], used: set[Cell]
) -> Grid:
    """Draw the grid, and draw faintly every cell that is not in ``used``."""
    grid = Grid.numbered(panel, rows, columns)
    grid.rule(panel)
    idle = [cell for cell in grid if cell not in used]
    pipes = (pipe_ends(grid, cell, board[cell]) for cell in idle if not board[cell].isalpha())
    panel.lines(pipes, "faint", grid.side / 14)
    for cell in idle:
        if board[cell].isalpha():
            panel.token(grid.at(cell), 0.36 * grid.side, board[cell], "muted", hollow=True)
    return grid


def pipe_ends(grid: Grid, cell: Cell, pipe: str) -> tuple[Point, Point]:
    down, right = (0, 0.22) if pipe == "-" else (0.22, 0)
    return grid.at(cell, -down, -right), grid.at(cell, down, right)


def _map(result: Result) -> Panel:
    board = result.case
    panel = Panel("The whole board", "Only the routes are drawn, stretched to fit.")
    panel.box((1, 1), panel.width - 2, TALL - 2, "outline", "rule")
    faulty = routes_at_fault(result.reason) if result.reason else ()

    def at(cell: Cell) -> Point:
        down, right = (cell[0] + 0.5) / board.height, (cell[1] + 0.5) / board.width
        return 12 + right * (panel.width - 24), 12 + down * (TALL - 24)

    inks = {route: "faint" if faulty else hue(n) for n, route in enumerate(routes(board))}
    inks = {r: ink for r, ink in inks.items() if r not in faulty} | dict.fromkeys(faulty, "bad")
    for route, ink in inks.items():
        pen = panel.part(_name(route), ink)
        pen.line(at(route.start), at(route.end), width=2, dashed=route in faulty)
        for end in (route.start, route.end):
            pen.disc(at(end), 2.5)
    for route in faulty or inks:
        for end in (route.start, route.end):
            if panel.claim(at(end), 15, 15):
                panel.token(at(end), 7.5, route.letter, inks[route])
    return panel


def _ranking(board: Board) -> Panel:
    rows = [Bar(r.letter, clicks_on(r, board), hue(n)) for n, r in enumerate(routes(board))]
    rows.sort(key=lambda bar: -bar.value)
    note = cropped(routes=(min(MOST_BARS, len(rows)), len(rows)))
    return bars(Panel("Clicks on each route", f"The most come first. {note}"), rows[:MOST_BARS])


def _name(route: Route) -> str:
    return f"pair {route.letter}, from {place(route.start)} to {place(route.end)}"
