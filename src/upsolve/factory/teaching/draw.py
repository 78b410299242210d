"""The skills in their square blocks with the lessons marked, and a bad day before training."""

from collections.abc import Iterator, Sequence
from itertools import product

from upsolve.canvas.charts import MOST_BARS, Bar, bars
from upsolve.canvas.excerpts import cropped, excerpt
from upsolve.canvas.grid import Grid
from upsolve.canvas.panel import TALL, Panel, Pen, Point, hue, text_width
from upsolve.core.wording import plural
from upsolve.factory.model import Factory, Result
from upsolve.factory.solving.safety import BadDay, bad_day
from upsolve.factory.teaching.explain import (
    MOST_SHOWN,
    group_sizes,
    reordered,
    shown_blocks,
    ways_table,
)


def panels(result: Result) -> Iterator[Panel]:
    if day := bad_day(result.case):
        yield day_panel(result.case, day, "A bad day, before training")
    yield blocks_panel(result)
    if ways := ways_table(result):
        yield ways.panel()
    if result.case.size > MOST_SHOWN:
        sizes = group_sizes(result)
        rows = [Bar(f"{size} x {size}", count, hue(0)) for size, count in sizes[:MOST_BARS]]
        yield bars(Panel("Blocks of each size", cropped(sizes=(len(rows), len(sizes)))), rows)


def compare(result: Result, claim: Sequence[str]) -> Iterator[Panel]:
    """A bad day, and one plan's lessons in the order of the input. A count cannot be drawn."""
    case, first = result.case, next(result.lessons(), (0, 0))
    if day := bad_day(case):
        yield day_panel(case, day, "A bad day, before training")
    workers, machines = (excerpt(case.size, [place], MOST_SHOWN) for place in first)
    note = (
        "Workers go down and machines across. A filled mark is a known skill, and a ring a lesson."
    )
    panel = Panel("The skills", f"{note} {cropped(workers=(len(workers), case.size))}")
    grid = Grid.numbered(panel, workers, machines)
    grid.rule(panel)
    taught = {
        w: set(group.machines) for group in result.groups for w in workers if w in group.workers
    }
    for worker, machine in grid:
        if case.knows(worker, machine):
            panel.box(
                grid.at((worker, machine), -0.25, -0.25), grid.side / 2, grid.side / 2, ink=hue(0)
            )
        elif machine in taught[worker]:
            panel.disc(grid.at((worker, machine)), 0.27 * grid.side, "ring", "ink")
    yield panel


def blocks_panel(result: Result) -> Panel:
    blocks = shown_blocks(result)
    workers = [worker for block in blocks for worker in block.workers]
    machines = [machine for block in blocks for machine in block.machines]
    note = "Workers go down and machines across. A square is a known skill, and a ring a lesson."
    notes = note, reordered(blocks), cropped(workers=(len(workers), result.case.size))
    panel = Panel("The blocks", " ".join(filter(None, notes)))
    grid = Grid.numbered(panel, workers, machines)
    grid.rule(panel)
    for number, block in enumerate(blocks):
        cells = list(product(*block))
        lessons = [cell for cell in cells if not result.case.knows(*cell)]
        name = f"{plural(len(block.workers), 'worker')} with {plural(len(lessons), 'lesson')}"
        name += " in view" if len(workers) < result.case.size else ""
        pen, side = panel.part(f"block of {name}", hue(number)), len(block.workers) * grid.side
        pen.box(grid.at(cells[0], -0.5, -0.5), side, side, "tint")
        pen.box(grid.at(cells[0], -0.5, -0.5), side, side, "outline")
        for cell in cells:
            if result.case.knows(*cell):
                pen.box(grid.at(cell, -0.25, -0.25), grid.side / 2, grid.side / 2)
            else:
                pen.disc(grid.at(cell), 0.27 * grid.side, "ring", "ink")
    return panel


def day_panel(case: Factory, day: BadDay, title: str) -> Panel:
    """Each worker faces the machine that they take. Stuck workers come last, facing idle ones."""
    stuck = day.stuck[0]
    # If there is no room for all, keep those who take the first stuck worker's machines.
    stuck_rows = list(zip(day.stuck, day.idle, strict=True))
    del stuck_rows[max(MOST_SHOWN - len(day.choices), 3) :]
    choices = sorted(day.choices, key=lambda choice: not case.knows(stuck, choice[1]))
    kept = set(choices[: MOST_SHOWN - len(stuck_rows)])
    rows = [choice for choice in day.choices if choice in kept] + stuck_rows
    note = "Workers arrive from the top. A thick line is a choice, and a dashed one is too late."
    panel = Panel(title, f"{note} {cropped(workers=(len(rows), case.size))}")
    pitch = min((TALL - 20) / len(rows), 56)
    left, right = 84, panel.width - 84
    ys = [20 + (place + 0.5) * pitch for place in range(len(rows))]
    panel.text((left, 8), "worker", "muted")
    panel.text((right, 8), "machine", "muted")
    ends = {machine: (right, y) for (_, machine), y in zip(rows, ys, strict=True)}
    skills = {
        worker: [((left, y), end) for machine, end in ends.items() if case.knows(worker, machine)]
        for (worker, _), y in zip(rows, ys, strict=True)
    }
    panel.lines(
        (line for w, m in rows if (w, m) in kept for line in skills[w]), "faint", pitch / 50
    )
    for (worker, machine), y in zip(rows, ys, strict=True):
        fails = (worker, machine) not in kept
        label = (
            f"is stuck; machine {machine + 1} is idle" if fails else f"takes machine {machine + 1}"
        )
        pen = panel.part(f"worker {worker + 1} {label}", "bad" if fails else hue(0))
        if fails:
            pen.lines(skills[worker], width=min(pitch / 12, 2), dashed=True)
            pen.text((left - 42, y), "stuck", "strong", min(pitch * 0.8, 11), "end")
            pen.text((right + 42, y), "idle", "strong", min(pitch * 0.8, 11), "start")
        else:
            pen.line((left, y), (right, y), width=min(pitch / 8, 3))
        _name(pen, (left, y), worker + 1, pitch, -1, fails)
        _name(pen, (right, y), machine + 1, pitch, 1, fails)
    return panel


def _name(pen: Pen, at: Point, number: int, pitch: float, outward: int, hollow: bool) -> None:
    """A number just outside the end of its lines: on a token if there is room."""
    (x, y), radius = at, min(0.42 * pitch, 15)
    if radius > 9 and number < 1000:
        pen.token((x + outward * radius, y), radius, number, hollow=hollow)
    else:
        size = min(0.8 * pitch, 10)
        pen.disc(at, 2.5)
        pen.text((x + outward * (6 + text_width(number, size) / 2), y), number, size=size)
