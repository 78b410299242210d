"""A factory's plan in words and in ASCII."""

from collections import Counter
from collections.abc import Iterator

from upsolve.canvas.excerpts import cropped, excerpt
from upsolve.canvas.sketch import table
from upsolve.core.wording import plural, some
from upsolve.factory.model import Factory, Group, Result
from upsolve.factory.solving.safety import BadDay, bad_day

MOST_SHOWN = 25  # workers, and machines
_NAMED_CHOICES = 4


def subject(case: Factory) -> str:
    return f"{plural(case.size, 'worker')}, {plural(case.skill_count, 'skill')}"


def answer(result: Result) -> str:
    return plural(result.answer, "lesson")


def sentences(result: Result) -> Iterator[str]:
    if day := bad_day(result.case):
        yield f"before training, {why_stuck(result.case, day)}"
    yield "a factory is safe when it splits into square blocks in which everyone knows everything"
    sizes = group_sizes(result)
    blocks = some((f"{plural(n, 'block')} of {size} x {size}" for size, n in sizes), len(sizes))
    known = result.case.skill_count
    if result.answer:
        yield f"the cheapest way has {blocks}"
        yield (
            f"that makes {plural(known + result.answer, 'skill')}, "
            f"so with {known} known it takes {answer(result)}"
        )
    else:
        yield f"this one does already, into {blocks}"


def why_stuck(case: Factory, day: BadDay) -> str:
    """Why a bad day's first stuck worker has nothing to do."""
    stuck, idle = day.stuck[0], day.idle[0] + 1
    takers = [
        f"worker {w + 1} takes machine {m + 1}" for w, m in day.choices if case.knows(stuck, m)
    ]
    if not takers:
        return f"worker {stuck + 1} knows no machine, and machine {idle} can be left idle"
    return (
        f"if {some(takers, len(takers), _NAMED_CHOICES)}, "
        f"worker {stuck + 1} has none left to take, and machine {idle} can be left idle"
    )


def sketch(result: Result) -> Iterator[str]:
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
    if note := cropped(workers=(len(workers), result.case.size)):
        yield note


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
