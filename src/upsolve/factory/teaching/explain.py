"""A factory's plan in words and in ASCII."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain
from operator import and_
from textwrap import wrap

from upsolve.canvas.excerpts import cropped, excerpt
from upsolve.canvas.sketch import WIDTH, table
from upsolve.canvas.tables import Row, Table
from upsolve.core.wording import plural, series
from upsolve.factory.model import Factory, Group, Result, component_shapes
from upsolve.factory.solving.safety import BadDay, bad_day
from upsolve.factory.teaching.ways import MOST_WAYS, Sizes, cheapest_ways, skills

MOST_SHOWN = 25  # workers, and machines
_NAMED_CHOICES = 4
_NAMED_KINDS = 8


def subject(case: Factory) -> str:
    return f"{plural(case.size, 'worker')}, {plural(case.skill_count, 'skill')}"


def answer(result: Result) -> str:
    return plural(result.answer, "lesson")


def sentences(result: Result) -> Iterator[str]:
    if day := bad_day(result.case):
        yield f"before training, {why_stuck(result.case, day)}"
    yield "a block is r workers and r machines, where each worker knows just those machines"
    yield "a factory is safe exactly when it is made of separate blocks"
    blocks, known = _blocks(group_sizes(result)), result.case.skill_count
    if not result.answer:
        yield f"this one is already, of {blocks}"
        return
    yield from _why_cheapest(result)
    yield f"the cheapest way has {blocks}"
    yield (
        f"that makes {plural(known + result.answer, 'skill')}, "
        f"so with {known} known it takes {answer(result)}"
    )


def _why_cheapest(result: Result) -> Iterator[str]:
    shapes = Counter(component_shapes(result.case))
    kinds = sorted(shapes.items(), key=lambda item: (-sum(item[0]), item))
    tally = _tally([(f"{count} of {p} x {q}", count) for (p, q), count in kinds], "component")
    yield "a component is a set of workers and machines that skills connect"
    yield "no skill is ever lost, so a component must end up inside one block"
    yield f"this factory has {plural(shapes.total(), 'component')}, as workers x machines: {tally}"
    if shapes.total() == 1:
        return
    yield "a block has r x r skills, so two blocks always cost less than one that holds both"
    ways = _ways(result)
    if all(p == q for p, q in shapes):
        yield "each component is square, so it is best left as a block of its own"
    elif len(ways) == 1:
        yield "that leaves only one choice of sizes for the blocks"
    elif ways:
        choices = len(ways) if len(ways) < MOST_WAYS else f"at least {MOST_WAYS}"
        yield f"that leaves {choices} choices of sizes for the blocks, which the table compares"
    else:
        yield "the ways to join them are too many to list, and a search rules out any cheaper one"


def _blocks(sizes: Sequence[tuple[int, int]]) -> str:
    return _tally([(f"{plural(n, 'block')} of {size} x {size}", n) for size, n in sizes], "block")


def _tally(kinds: Sequence[tuple[str, int]], noun: str) -> str:
    """The first few kinds, and then the number of things, not of kinds, in all the others."""
    rest = sum(count for _, count in kinds[_NAMED_KINDS:])
    others = [plural(rest, f"smaller {noun}")] if rest else []
    return series([*(words for words, _ in kinds[:_NAMED_KINDS]), *others])


def _ways(result: Result) -> list[Sizes]:
    return cheapest_ways(tuple(component_shapes(result.case))) if result.answer else []


def ways_table(result: Result) -> Table | None:
    """The plan's blocks beside the other sizes that they could have, if there is a choice."""
    if len(ways := _ways(result)) < 2:
        return None
    own = tuple(size for size, count in group_sizes(result) for _ in range(count))
    ways = sorted({own, *ways}, key=lambda way: (skills(way), way != own, way))[:MOST_WAYS]
    # Blocks that every way has would only crowd the table.
    shared = reduce(and_, map(Counter, ways))
    rows = [
        Row(
            [_sides(Counter(way) - shared), skills(way), skills(way) - result.case.skill_count],
            "drawn" if way == own else "",
        )
        for way in ways
    ]
    note = f"Each also has {_blocks(sorted(shared.items(), reverse=True))}. " if shared else ""
    note += "Any other way takes at least as many as the last." if len(ways) == MOST_WAYS else ""
    return Table("The ways to make blocks", ["blocks' sides", "skills", "lessons"], rows, note)


def _sides(sizes: Counter[int]) -> str:
    runs = ([f"{n} of {size}"] if n > 3 else [str(size)] * n for size, n in sizes.items())
    return ",".join(chain(*runs))


def why_stuck(case: Factory, day: BadDay) -> str:
    """Why a bad day's first stuck worker has nothing to do."""
    stuck, idle = day.stuck[0], day.idle[0] + 1
    takers = [
        f"worker {w + 1} takes machine {m + 1}" for w, m in day.choices if case.knows(stuck, m)
    ]
    if not takers:
        return f"worker {stuck + 1} knows no machine, and machine {idle} can be left idle"
    if (others := len(takers) - _NAMED_CHOICES) > 1:
        takers[_NAMED_CHOICES:] = [
            f"{others} more workers take the rest that worker {stuck + 1} knows"
        ]
    return (
        f"if {series(takers)}, "
        f"worker {stuck + 1} has none left to take, and machine {idle} can be left idle"
    )


def sketch(result: Result) -> Iterator[str]:
    if ways := ways_table(result):
        yield from (*ways._replace(note="").sketch(), *wrap(ways.note, WIDTH), "")
    yield from matrix_lines(result)


def matrix_lines(result: Result) -> Iterator[str]:
    blocks = shown_blocks(result)
    machines = [machine for block in blocks for machine in block.machines]
    workers, cells = [], []
    for block in blocks:
        for worker in block.workers:
            marks = {m: "#" if result.case.knows(worker, m) else "+" for m in block.machines}
            workers.append(worker + 1)
            cells.append([marks.get(machine, ".") for machine in machines])
    yield "workers down, machines across (# is known, + is a lesson)"
    yield from table(cells, [machine + 1 for machine in machines], workers)
    yield from filter(None, [reordered(blocks), cropped(workers=(len(workers), result.case.size))])


def reordered(blocks: Sequence[Group]) -> str:
    """A sentence if the blocks put the workers or the machines out of order, or else nothing."""
    sides = (list(chain(*side)) for side in zip(*blocks, strict=True))
    names = [
        name for name, side in zip(("rows", "columns"), sides, strict=True) if side != sorted(side)
    ]
    return f"The {series(names)} are reordered to keep each block together." if names else ""


def group_sizes(result: Result) -> list[tuple[int, int]]:
    """Each size of group, the largest first, with how many there are."""
    return sorted(Counter(len(group.workers) for group in result.groups).items(), reverse=True)


def shown_blocks(result: Result) -> list[Group]:
    """The groups that fit in a picture. Those with a lesson come first, and then the largest."""
    first_lesson = {g: next(result.case.skills.missing(*g), None) for g in result.groups}
    blocks, room = [], MOST_SHOWN
    for group in sorted(result.groups, key=lambda g: (not first_lesson[g], -len(g.workers))):
        if len(group.workers) > room:  # Show only the part around its first lesson.
            worker, machine = first_lesson[group] or (group.workers[0], group.machines[0])
            group = Group(_near(group.workers, worker, room), _near(group.machines, machine, room))
        blocks.append(group)
        if not (room := room - len(group.workers)):
            break
    return blocks


def _near(members: tuple[int, ...], member: int, most: int) -> tuple[int, ...]:
    return tuple(members[place] for place in excerpt(len(members), [members.index(member)], most))
