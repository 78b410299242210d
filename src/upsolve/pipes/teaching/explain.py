"""A board's result in words and in ASCII."""

from collections.abc import Iterator

from upsolve.canvas.excerpts import cropped, excerpt
from upsolve.canvas.sketch import beside, table
from upsolve.core.wording import plural, series, some
from upsolve.pipes.board import Board, Cell
from upsolve.pipes.model import Crossing, Misaligned, Obstacle, Result, Route, routes

_MOST_SHOWN = 16  # rows, and columns
_NAMED_PAIRS = 8


def subject(board: Board) -> str:
    return f"{board.height} x {board.width} board, {plural(len(routes(board)), 'pair')}"


def answer(result: Result) -> str:
    return plural(result.answer or 0, "click")


def sentences(result: Result) -> Iterator[str]:
    pairs = routes(result.case)
    if result.reason:
        yield result.reason.message
        yield "pipes never bend, so there is no other way round, and the answer is F"
    elif not pairs:
        yield "there is no pair to join, so no pipe needs a click"
    else:
        yield "pipes never bend, so each pair has one route: the straight one"
        if costly := [(r.letter, n) for r in pairs if (n := clicks_on(r, result.case))]:
            counts = [f"{count} for {letter}" for letter, count in costly[:_NAMED_PAIRS]]
            if rest := [count for _, count in costly[_NAMED_PAIRS:]]:
                counts.append(f"{sum(rest)} for {plural(len(rest), 'more pair')}")
            yield f"each pipe that lies across its route takes one click: {series(counts)}"
        else:
            yield "every pipe on a route lies the right way already"
    if lone := result.case.lone_letters:
        yield f"a letter with no partner needs no route: {some(lone, len(lone), noun='letter')}"


def sketch(result: Result) -> Iterator[str]:
    board, (rows, columns) = result.case, view(result)

    def block(title: str, marks: dict[Cell, str]) -> list[str]:
        cells = [[marks.get((r, c)) or board[r, c] for c in columns] for r in rows]
        return [title, *table(cells, [c + 1 for c in columns], [r + 1 for r in rows])]

    if reason := result.reason:
        letters = {route.letter for route in routes_at_fault(reason)}
        marks = {(r, c): "." for r in rows for c in columns if board[r, c] not in letters}
        if not isinstance(reason, Misaligned):
            for route in routes_at_fault(reason):
                marks |= dict.fromkeys(shown_cells(route, rows, columns), route.pipe)
            marks[reason.cell] = "#"
        legend = "the pair" if isinstance(reason, Misaligned) else "the fault (#)"
        yield from beside(block("the board", {}), block(legend, marks))
    else:
        laid = {c: r.pipe for r in routes(board) for c in shown_cells(r, rows, columns)}
        clicks = {cell: "*" for cell, pipe in laid.items() if board[cell] != pipe}
        yield from beside(block("before (* is a click)", clicks), block("after", laid))
    if note := cropped(rows=(len(rows), board.height), columns=(len(columns), board.width)):
        yield note


def clicks_on(route: Route, board: Board) -> int:
    return route.contents(board).count(b"|" if route.horizontal else b"-")


def routes_at_fault(reason: Obstacle) -> tuple[Route, ...]:
    return tuple(reason) if isinstance(reason, Crossing) else (reason.route,)


def view(result: Result) -> tuple[list[int], list[int]]:
    """The rows and columns to show: those of the fault, or of a first click and the first pairs."""
    if reason := result.reason:
        cells = [end for route in routes_at_fault(reason) for end in (route.start, route.end)]
        cells += [] if isinstance(reason, Misaligned) else [reason.cell]
    else:
        cells = [end for route in routes(result.case)[:2] for end in (route.start, route.end)]
        cells += [next(result.clicks())] if result.answer else []
    return view_of(result.case, cells)


def view_of(board: Board, cells: list[Cell]) -> tuple[list[int], list[int]]:
    """The rows and columns to show, so that these cells are in view."""
    return (
        excerpt(board.height, (row for row, _ in cells), _MOST_SHOWN),
        excerpt(board.width, (column for _, column in cells), _MOST_SHOWN),
    )


def shown_cells(route: Route, rows: list[int], columns: list[int]) -> list[Cell]:
    """Those of a straight route's inner cells that are in view."""
    (top, left), (bottom, right) = route.start, route.end
    if route.horizontal:
        return [(top, column) for column in columns if left < column < right and top in rows]
    return [(row, left) for row in rows if top < row < bottom and left in columns]
