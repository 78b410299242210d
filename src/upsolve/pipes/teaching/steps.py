"""The steps of each method that solves pipes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upsolve.canvas.excerpts import cropped
from upsolve.canvas.panel import Panel, hue
from upsolve.canvas.sketch import table
from upsolve.canvas.steps import StepLog
from upsolve.canvas.tables import Row, Table
from upsolve.core.wording import plural, some
from upsolve.pipes.board import Board, Cell, place
from upsolve.pipes.model import Misaligned, Obstacle, Result, Route, routes
from upsolve.pipes.solving import PUZZLE, methods
from upsolve.pipes.teaching import draw, explain

_MOST_ROUTES = 12
_MOST_TRIES = 6


class Overlay(NamedTuple):
    """Part of a board, with some pipes laid over it in the ink of their routes."""

    title: str
    legend: str
    board: Board
    rows: list[int]
    columns: list[int]
    pipes: dict[Cell, tuple[str, str]]  # a cell's pipe and its ink
    rings: frozenset[Cell] = frozenset()
    fault: Cell | None = None

    @property
    def crop(self) -> str:
        height, width = self.board.height, self.board.width
        return cropped(rows=(len(self.rows), height), columns=(len(self.columns), width))

    def sketch(self) -> Iterator[str]:
        def mark(cell: Cell) -> str:
            if cell == self.fault or cell in self.rings:
                return "#" if cell == self.fault else "*"
            letter = self.board[cell] if self.board[cell].isalpha() else "."
            return self.pipes[cell][0] if cell in self.pipes else letter

        cells = [[mark((r, c)) for c in self.columns] for r in self.rows]
        key = " (* is a click)" if self.rings else " (# is the fault)" if self.fault else ""
        yield self.title.lower() + key
        yield from table(cells, [c + 1 for c in self.columns], [r + 1 for r in self.rows])
        if self.crop:
            yield self.crop

    def panel(self) -> Panel:
        panel = Panel(self.title, f"{self.legend} {self.crop}")
        inks = _inks(self.board)
        ends = {end: ink for route, ink in inks.items() for end in (route.start, route.end)}
        grid = draw.backdrop(panel, self.board, self.rows, self.columns, {*self.pipes, *ends})
        grid.tear(panel)
        for cell, (pipe, ink) in self.pipes.items():
            if ink != "ink":
                side = 0.92 * grid.side
                panel.box(grid.at(cell, -0.46, -0.46), side, side, "tint", ink)
            panel.line(*draw.pipe_ends(grid, cell, pipe), ink=ink, width=grid.side / 7)
            if cell in self.rings:
                panel.disc(grid.at(cell), 0.38 * grid.side, "outline", ink)
        for end, ink in ends.items():
            if end in grid:
                panel.token(grid.at(end), 0.38 * grid.side, self.board[end], ink)
        if self.fault:
            panel.cross(grid.at(self.fault, -0.28, 0.28), max(0.18 * grid.side, 4.5))
        return panel


def grid(board: Board, log: StepLog) -> Result:
    inks, latest = _inks(board), list[list[Route | None]]()

    def required(rows: list[int], columns: list[int]) -> dict[Cell, tuple[str, str]]:
        claimed = (((r, c), latest[r][c]) for r in rows for c in columns)
        return {cell: (route.pipe, inks[route]) for cell, route in claimed if route}

    def on_route(route: Route, claims: methods.Claims, obstacle: Obstacle | None) -> None:
        nonlocal latest
        latest = claims
        if obstacle or log.admits("route", most=_MOST_ROUTES):
            fault = None if obstacle is None or isinstance(obstacle, Misaligned) else obstacle.cell
            view = explain.view_of(board, [route.start, route.end, *filter(None, [fault])])
            legend = "A bold pipe is the direction that a route requires."
            marks = Overlay("Required directions", legend, board, *view, required(*view))
            words = _stop(obstacle) if obstacle else [_claim(route)]
            log.add(*words, picture=marks._replace(fault=fault))

    log.add(f"start with no direction required of any cell, and take {_pairs(board)} in turn")
    result = methods.grid(board, on_route)
    if latest and not result.reason:
        view = explain.view(result)
        pipes = required(*view)
        rings = frozenset(cell for cell, (pipe, _) in pipes.items() if board[cell] != pipe)
        legend = "A ring is a pipe that lies the other way now."
        differ = plural(result.answer or 0, "pipe differs", "pipes differ")
        log.add(
            "compare the required directions with the board",
            f"that shows that {differ}, and each such pipe takes one click",
            picture=Overlay("The differences", legend, board, *view, pipes, rings),
        )
    return result


def brute(board: Board, log: StepLog) -> Result:
    view, tries = explain.view_of(board, []), 0
    cells = [(r, c) for r in view[0] for c in view[1] if not board[r, c].isalpha()]

    def on_try(clicks: Sequence[Cell], apart: Route | None) -> None:
        nonlocal tries
        tries += 1
        if apart is None or log.admits("try", "tries", most=_MOST_TRIES):
            turned = {c: methods.TURNED[board[c]] if c in clicks else board[c] for c in cells}
            pipes = {cell: (pipe, "ink") for cell, pipe in turned.items()}
            places = (f"({place(cell)})" for cell in clicks)
            where = some(places, len(clicks), 4, noun="pipe") if clicks else ""
            legend = "A ring is a pipe that has been clicked." if clicks else ""
            log.add(
                f"try {tries}: click {where or 'nothing'}",
                f"the pair {apart.letter} is not joined" if apart else "every pair is joined",
                "" if apart else "every smaller set of clicks has failed, so this one is the best",
                picture=Overlay(f"Try {tries}", legend, board, *view, pipes, frozenset(clicks)),
            )

    result = methods.brute(board, on_try)
    if result.reason:
        log.add(f"no set of clicks is left after {plural(tries, 'try', 'tries')}, so stop")
    return result


def fast(board: Board, log: StepLog) -> Result:
    result, pairs = PUZZLE.solve(board), routes(board)
    shown, note = pairs[:_MOST_ROUTES], cropped(pairs=(min(len(pairs), _MOST_ROUTES), len(pairs)))
    ends = [Row([r.letter, *(f"{a + 1}, {b + 1}" for a, b in (r.start, r.end))]) for r in shown]
    log.add(
        f"search the board for its letters, which make {_pairs(board)}",
        picture=Table("Rows and columns", ["pair", "from", "to"], ends, note) if pairs else None,
    )
    if result.reason:
        log.add("test the routes as segments", *_stop(result.reason))
    elif pairs:
        log.add("test the routes as segments", "each is straight and clear, and no two cross")
        counts = [Row([r.letter, r.pipe, _length(r), explain.clicks_on(r, board)]) for r in shown]
        log.add(
            "take each route as one slice of the board, and count the pipes that lie across it",
            f"they come to {result.answer}",
            picture=Table("The slices", ["pair", "needs", "pipes", "across"], counts, note),
        )
    return result


def _inks(board: Board) -> dict[Route, str]:
    return {route: hue(number) for number, route in enumerate(routes(board))}


def _pairs(board: Board) -> str:
    return plural(len(routes(board)), "pair")


def _length(route: Route) -> int:
    return sum(route.end) - sum(route.start) - 1


def _claim(route: Route) -> str:
    line = f"row {route.start[0] + 1}" if route.horizontal else f"column {route.start[1] + 1}"
    if not _length(route):
        return f"the pair {route.letter} stands side by side in {line}, so it needs no pipe"
    cells = plural(_length(route), "cell")
    return f"the pair {route.letter} shares {line}, so mark the {cells} between as '{route.pipe}'"


def _stop(obstacle: Obstacle) -> list[str]:
    return [obstacle.message, "the method stops here, and the answer is F"]
