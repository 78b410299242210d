"""The figures and the worked numbers that the statement and the editorial of gardener call for."""

from itertools import accumulate, pairwise, product
from string import ascii_lowercase

from upsolve.canvas.figure import Figure
from upsolve.canvas.panel import hue
from upsolve.canvas.sketch import beside
from upsolve.gardener.model import Cell, Garden, Result, entrance, pair_names
from upsolve.gardener.teaching import draw, explain, windows
from upsolve.gardener.teaching.layout import Layout
from upsolve.gardener.tracing import path, trace


def maze(result: Result, title: str) -> Figure:
    """A maze with its courtiers and paths, or the pairs that no maze can join."""
    (panel,) = draw.panels(result)
    panel.title = title
    return Figure([title, *explain.sketch(result)], [panel])


def flip(garden: Garden, before: list[str], after: list[str]) -> Figure:
    """Two solutions of one garden, side by side."""
    assert trace(before) == trace(after) == garden.partners
    one = maze(Result(garden, tuple(before)), "Before the flip")
    other = maze(Result(garden, tuple(after)), "After the flip")
    return Figure(beside(one.sketch, other.sketch), [*one.panels, *other.panels])


def turns(result: Result, courtier: int) -> int:
    """How many hedges a courtier meets. Here courtiers count from 1."""
    return len(path(result.answer or (), courtier - 1))


def triangles(result: Result) -> Figure:
    """A small maze with its cells cut into triangles, which are marked by their corridor."""
    window, hedges = windows.near(result.case), result.answer or ()
    layout = Layout(window, "The triangles", "Each colour is one connected component.")
    (grid,) = layout.grids
    marks = [[" "] * (4 * result.case.columns) for _ in range(4 * result.case.rows)]
    for number, corridor in enumerate(window.segments(hedges)):
        one, other = corridor.courtiers
        pen = layout.panel.part(f"corridor {pair_names([(one, other)])}", hue(number))
        for cell, towards in (*pairwise(corridor.places), *pairwise(corridor.places[::-1])):
            if cell in grid:
                down, right = (towards[0] - cell[0]) / 2, (towards[1] - cell[1]) / 2
                base = [grid.at(cell, down + way * right, right + way * down) for way in (1, -1)]
                pen.area([grid.at(cell), *base], "tint")
                pen.lines([[grid.at(cell), corner] for corner in base], "faint")
                letter = ascii_lowercase[number]
                pen.text(grid.at(cell, 0.62 * down, 0.62 * right), letter, "strong")
                marks[int(4 * cell[0] + 1 + 2 * down)][int(4 * cell[1] + 1 + 2 * right)] = letter
        for courtier in corridor.courtiers:
            layout.courtier(pen, courtier)
    for row, column in grid:
        drop = 1 if hedges[row][column] == "\\" else -1
        ends = [grid.at((row, column), way * drop / 2, way / 2) for way in (-1, 1)]
        layout.panel.line(*ends, ink="ink", width=2.5)
        for way in (-1, 0, 1):
            marks[4 * row + 1 + way * drop][4 * column + 1 + way] = hedges[row][column]
    sketch = ["the triangles of each cell, with one letter for each component", ""]
    return Figure([*sketch, *map(" ".join, marks)], [layout.panel])


def heights(result: Result) -> Figure:
    """A small maze with the height of each post, as the proof of the closed form defines it."""
    garden, hedges = result.case, result.answer or ()
    height = post_heights(garden)
    (panel,) = draw.panels(result)
    panel.title = "The heights"
    panel.note = (
        "Each ring is a post. A corridor keeps one height on its left, another on its right."
    )
    (grid,) = Layout(windows.near(garden), "", "").grids
    for (row, column), level in height.items():
        place = grid.left + column * grid.side, grid.top + row * grid.side
        panel.token(place, 9, level, "ink", hollow=True)
    sketch = ["the height of each post, with the hedges between"]
    for row in range(garden.rows + 1):
        sketch.append("".join(f"{height[row, j]:<4}" for j in range(garden.columns + 1)))
        sketch += ["  " + "   ".join(line) for line in hedges[row : row + 1]]
    return Figure(sketch, [panel])


def post_heights(garden: Garden) -> dict[Cell, int]:
    """H for each post: the largest h(a) - d(a, post) over the posts a of the border."""
    brackets = (1 if one < partner else -1 for one, partner in enumerate(garden.partners))
    border = {}
    for courtier, still_open in enumerate(accumulate(brackets)):
        row, column, down, right = entrance(garden.rows, garden.columns, courtier)
        # Going clockwise, this is the post that comes after the courtier.
        border[row + (down + right < 0), column + (down - right > 0)] = still_open
    return {
        (i, j): max(h - abs(i - y) - abs(j - x) for (y, x), h in border.items())
        for i, j in product(range(garden.rows + 1), range(garden.columns + 1))
    }


HELPERS = flip, heights, maze, triangles, turns
