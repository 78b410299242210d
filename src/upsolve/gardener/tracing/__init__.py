"""Who is joined to whom in any maze, and by which cells."""

from collections.abc import Iterable

from upsolve.core.errors import InputError, LimitError, unknown_name
from upsolve.core.numerals import as_integer
from upsolve.core.tables import table_rows
from upsolve.core.wording import plural, quote
from upsolve.gardener.model import HEDGES, Cell, Maze, require_shape
from upsolve.gardener.tracing import beam, triangles

TRACERS = ("auto", "beam", "triangles", "tiles")
_MOST_CELLS = {"beam": 10**7, "triangles": 10**6}
_TILES_FROM = 250_000  # With fewer cells, the beam finishes sooner than NumPy can be imported.


def trace(maze: Iterable[str], method: str = "auto") -> tuple[int, ...]:
    r"""Whom each courtier reaches in a maze, which is given as its rows. O(RC).

    ``beam`` follows each path (R*C <= 10^7), ``triangles`` finds connected components
    (R*C <= 10^6), and ``tiles`` uses NumPy. ``auto`` picks the beam or the tiles by size.

    >>> trace(["//", "\\/"])
    (7, 2, 1, 4, 3, 6, 5, 0)
    """
    if method not in TRACERS:
        raise unknown_name("tracing method", method, TRACERS)
    rows = _as_maze(maze)
    if (most := _MOST_CELLS.get(method)) and len(rows) * len(rows[0]) > most:
        raise LimitError(f"the {method} method needs R*C <= {most}; use the method tiles")
    return trace_valid(rows, method)


def trace_valid(maze: Maze, method: str = "auto") -> tuple[int, ...]:
    """``trace`` for a maze that is known to be well formed."""
    if method == "triangles":
        return tuple(triangles.trace(maze))
    if method == "beam" or (method == "auto" and len(maze) * len(maze[0]) < _TILES_FROM):
        return tuple(beam.trace(maze))
    from upsolve.gardener.tracing import tiles

    return tuple(tiles.trace(maze))


def path(maze: Iterable[str], courtier: int) -> tuple[Cell, ...]:
    r"""The (row, column) cells on a courtier's path, in order. A path may pass a cell twice.

    It takes a step for each cell of the path, after one bulk pass to validate the maze.

    >>> path(["//", "\\/"], 1)
    ((0, 1), (0, 0), (1, 0), (1, 1), (0, 1))
    """
    rows = _as_maze(maze)
    courtier = as_integer(courtier, "a courtier")
    courtiers = 2 * (len(rows) + len(rows[0]))
    if not 0 <= courtier < courtiers:
        raise InputError(f"courtiers are numbered 0 to {courtiers - 1}, not {courtier}")
    return tuple(beam.shine(rows, courtier))[:-1]


def _as_maze(maze: Iterable[str]) -> Maze:
    if isinstance(maze, str) or not isinstance(maze, Iterable):
        raise InputError(f"a maze must be a sequence of rows, not {type(maze).__name__}")
    rows = tuple(table_rows(maze))
    if not rows or not all(isinstance(row, str) for row in rows):
        raise InputError("a maze must have at least one row, and each must be a string")
    require_shape(len(rows), len(rows[0]))
    require_rows(rows, len(rows[0]))
    return rows


def require_rows(maze: Maze, columns: int) -> None:
    """Raise InputError unless every row is ``columns`` hedges."""
    for number, row in enumerate(maze, 1):
        if not row.isascii() or row.encode().translate(None, b"/\\"):
            rest = row.lstrip(HEDGES)
            raise InputError(
                f"row {number} has {quote(rest[0])} in column {len(row) - len(rest) + 1}, "
                "but a hedge is / or \\"
            )
        if len(row) != columns:
            raise InputError(f"row {number} has {plural(len(row), 'hedge')}, not {columns}")
