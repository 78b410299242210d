"""A garden's result in words and in ASCII."""

from collections.abc import Iterator, Sequence
from math import prod
from string import ascii_lowercase

from upsolve.canvas.excerpts import cropped
from upsolve.canvas.sketch import columns, table
from upsolve.core.wording import plural
from upsolve.gardener.model import Cell, Garden, Maze, Obstacle, OverfullLine, Result, pair_names
from upsolve.gardener.teaching import windows
from upsolve.gardener.teaching.windows import Window

_SPELLED_SIDE = 100  # This covers every garden of the contest.
_SPELLED_CELLS = 2500
_SKETCHED_PATHS = 26  # one for each letter


def subject(garden: Garden) -> str:
    return f"{garden.rows} x {garden.columns} garden, {len(garden.pairs)} pairs"


def answer(result: Result) -> str:
    return "a maze joins every pair"


def spelled(result: Result) -> Sequence[str]:
    sides = result.case.rows, result.case.columns
    if max(sides) > _SPELLED_SIDE or prod(sides) > _SPELLED_CELLS:
        return ["It is too large to list here. `upsolve solve gardener` prints it."]
    return result.answer or ()


def sentences(result: Result) -> Iterator[str]:
    if result.reason:
        yield result.reason.message
        if isinstance(result.reason, OverfullLine):
            yield "only one path can pass through each side of a cell"
        else:
            yield "hedges keep paths apart, so no maze can do that"
        return
    garden, window = result.case, windows.near(result.case)
    yield "no two pairs cross, and every grid line has room for the pairs that it separates"
    yield f"hedges turn a path as mirrors turn light, and these join {pair_names(garden.pairs)}"
    if not window.note:
        longest = max(window.segments(result.answer or ()), key=lambda path: len(path.places))
        one, other = longest.courtiers
        turns = plural(len(longest.places) - 2, "turn")
        yield f"no path is longer than {pair_names([(one, other)])}, which makes {turns}"


def sketch(result: Result) -> Iterator[str]:
    if obstacle := result.reason:
        yield from (*_collision(obstacle), "")
        window = windows.round_obstacle(result.case, obstacle)
        lettered = zip(obstacle.pairs, ascii_lowercase, strict=False)
        tags = {courtier: letter for pair, letter in lettered for courtier in pair}
        cells = [[_mark(obstacle, (r, c)) for c in window.columns] for r in window.rows]
        yield from _numbered(window, cells, tags)
        yield "The two ends of a pair at fault have the same letter."
        if isinstance(obstacle, OverfullLine):
            yield "The line runs between the cells marked . and those marked o."
    else:
        window = windows.near(result.case)
        yield from maze_lines(window, window.hedges(result.maze or ()))
    if window.note:
        yield window.note


def _collision(obstacle: Obstacle) -> Iterator[str]:
    """The paths at fault, pulled straight."""
    if isinstance(obstacle, OverfullLine):
        pairs = obstacle.pairs[:_SKETCHED_PATHS]
        yield f"the paths over the line (:), which has room for {obstacle.room}"
        yield from columns([(one + 1, "----:----", other + 1) for one, other in pairs])
        if note := cropped(paths=(len(pairs), len(obstacle.pairs))):
            yield note
        return
    a, b, c, d = sorted(courtier + 1 for pair in obstacle.pairs for courtier in pair)
    margin = " " * len(f"{a} ----")
    yield "the two paths, with their ends in clockwise order"
    yield from (f"{margin}{b}", f"{margin}|", f"{a} ----X---- {c}", f"{margin}|", f"{margin}{d}")


def maze_lines(window: Window, hedges: Maze) -> Iterator[str]:
    """A window's own hedges, with the courtiers round them."""
    for number, strip in enumerate(window.strips()):
        if number:
            yield "(continued)"
        top, left = strip.rows[0] - window.rows[0], strip.columns[0] - window.columns[0]
        rows = hedges[top : top + len(strip.rows)]
        yield from _numbered(strip, [row[left : left + len(strip.columns)] for row in rows], {})


def _numbered(window: Window, cells: Sequence[Sequence[str]], tags: dict[int, str]) -> list[str]:
    def label(courtier: int | None) -> str:
        return "" if courtier is None else f"{courtier + 1}{tags.get(courtier, '')}"

    return table(cells, *(list(map(label, side)) for side in window.sides()))


def _mark(obstacle: Obstacle, cell: Cell) -> str:
    """A cell is "o" if it lies past an overfull line, and "." otherwise."""
    if not isinstance(obstacle, OverfullLine):
        return "."
    row, column = cell
    return "." if (column if obstacle.direction == "vertical" else row) < obstacle.line else "o"
