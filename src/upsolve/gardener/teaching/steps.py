"""The steps of each method that solves gardener."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from upsolve.canvas.excerpts import cropped
from upsolve.canvas.panel import Panel
from upsolve.canvas.steps import StepLog
from upsolve.canvas.tables import Row, Table
from upsolve.core.wording import plural
from upsolve.gardener.model import Crossing, Garden, Maze, Pair, Result
from upsolve.gardener.solving import PUZZLE, methods
from upsolve.gardener.teaching import draw, explain, windows
from upsolve.gardener.teaching.windows import BARE, Window
from upsolve.gardener.tracing import beam

_MOST_PAIRS = 20  # This shows every pair of a 10 x 10 garden.
_MOST_TRIES = 4
_MOST_COURTIERS = 16


class Snapshot(NamedTuple):
    """The hedges in a window at one moment, with the paths from the courtiers in ``reached``."""

    title: str
    window: Window
    hedges: Maze
    reached: Mapping[int, int]
    focus: int | None

    def sketch(self) -> Iterator[str]:
        yield from explain.maze_lines(self.window, self.hedges)
        if self.window.note:
            yield self.window.note

    def panel(self) -> Panel:
        return draw.maze(self.window, self.title, "", self.hedges, self.reached, self.focus)


def walk(garden: Garden, log: StepLog) -> Result:
    ring = len(garden.partners)
    ends = [-1] * ring

    def on_walk(courtier: int, end: int, hedges: Sequence[Sequence[str]]) -> None:
        ends[courtier], ends[end] = end, courtier
        partner = garden.partners[courtier]
        if end == partner and not log.admits("pair", most=_MOST_PAIRS):
            return
        window = windows.near(garden, courtier)
        rows = ["".join(hedges[r][c] or BARE for c in window.columns) for r in window.rows]
        walked = {one: ends[one] for one in window.courtiers() if ends[one] >= 0}
        pair = f"{courtier + 1}-{partner + 1}"
        log.add(
            f"pair {pair} is {(partner - courtier) % ring} apart round the edge",
            f"the walk from {courtier + 1} reaches {end + 1}"
            + (
                "" if end == partner else f", not {partner + 1}, so the method stops: no maze works"
            ),
            picture=Snapshot(f"After pair {pair}", window, rows, walked, courtier),
        )

    log.add(
        f"sort the {len(garden.pairs)} pairs by their distance round the edge, the nearest first",
        "walk in from one end of each, and plant every bare cell on the way so as to turn left",
        "the path then hugs the edge and the earlier paths",
    )
    result = methods.walk(garden, on_walk)
    if not result.reason:
        log.add("every pair is joined", "any cell that is still bare gets '/'")
    return result


def brute(garden: Garden, log: StepLog) -> Result:
    window, tries = windows.near(garden), 0

    def on_try(maze: Maze, apart: Pair | None) -> None:
        nonlocal tries
        tries += 1
        if apart is None or log.admits("maze", most=_MOST_TRIES):
            reached, words = dict(enumerate(beam.trace(maze))), f"maze {tries} joins every pair"
            if apart:
                one, other = apart
                words = f"maze {tries} takes {one + 1} to {reached[one] + 1}, not to {other + 1}"
            focus = apart[0] if apart else None
            log.add(words, picture=Snapshot(f"Maze {tries}", window, maze, reached, focus))

    result = methods.brute(garden, on_try)
    if result.reason:
        log.add(f"all {tries} mazes have failed, so the method stops")
    return result


def fast(garden: Garden, log: StepLog) -> Result:
    result = PUZZLE.solve(garden)
    words = "read the pairs clockwise as brackets, and give each courtier the depth of its pair"
    if isinstance(result.reason, Crossing):
        log.add(words, "the brackets do not match, so the method stops", result.reason.message)
        return result
    log.add(words, "the brackets match, so no two pairs cross", picture=_depths(garden))
    lines = plural(garden.rows + garden.columns - 2, "inner grid line")
    words = f"count the pairs that a grid line separates, for {lines}"
    if result.reason:
        log.add(words, result.reason.message, "the method stops here")
        return result
    log.add(words, "none is overfull, so a maze exists")
    window = windows.near(garden)
    reached = {one: int(garden.partners[one]) for one in window.courtiers()}
    log.add(
        "for the cell in row i and column j, look at the four courtiers in line with it",
        "take the largest of their depths, each less the number of cells between it and this one",
        "the hedge is '\\' if that plus i + j is odd, and '/' if it is even",
        picture=Snapshot("The hedges", window, window.hedges(result.maze or ()), reached, None),
    )
    return result


def _depths(garden: Garden) -> Table:
    partners = list(map(int, garden.partners[:_MOST_COURTIERS]))
    opens = [one < partner for one, partner in enumerate(partners)]
    levels = accumulate(1 if opening else -1 for opening in opens)
    rows = [
        Row([one + 1, partner + 1, "(" if opening else ")", level if opening else level + 1])
        for one, (partner, opening, level) in enumerate(zip(partners, opens, levels, strict=True))
    ]
    note = cropped(courtiers=(len(rows), len(garden.partners)))
    return Table("The depths", ["courtier", "partner", "bracket", "depth"], rows, note)
