"""The steps of each method that solves factory."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from upsolve.canvas.excerpts import cropped
from upsolve.canvas.panel import Panel, hue, text_width
from upsolve.canvas.sketch import columns
from upsolve.canvas.steps import StepLog
from upsolve.canvas.tables import Row, Table
from upsolve.core.wording import plural, some
from upsolve.factory.model import Factory, Pair, Result, Shape, component_shapes
from upsolve.factory.solving import PUZZLE, methods
from upsolve.factory.solving.safety import BadDay, bad_day
from upsolve.factory.teaching import draw, explain

_MOST_SHAPES = 15
_MOST_SUBSETS = 12
_MOST_GROUPS = 8


class Shapes(NamedTuple):
    """Components as rectangles, with workers down and machines across."""

    title: str
    counts: Mapping[Shape, int]

    @property
    def shown(self) -> list[tuple[Shape, int]]:
        return sorted(self.counts.items(), key=lambda item: (-sum(item[0]), item))[:_MOST_SHAPES]

    @property
    def note(self) -> str:
        return cropped(shapes=(len(self.shown), len(self.counts)))

    def sketch(self) -> Iterator[str]:
        rows = [(*shape, count) for shape, count in self.shown]
        yield from columns([("workers", "machines", "components"), *rows])
        if self.note:
            yield self.note

    def panel(self) -> Panel:
        key = "Workers go down and machines across. A bar is a lone worker or machine."
        panel = Panel(self.title, f"{key} {self.note}")
        labels = [_named({shape: count}) for shape, count in self.shown]
        width = max(*map(text_width, labels), 60) + 8
        across = int(panel.width // width)
        unit = min(52 / max(max(shape) for shape, _ in self.shown), 16)
        pitch = unit * max(p for (p, _), _ in self.shown) + 36
        for place, (((p, q), _), label) in enumerate(zip(self.shown, labels, strict=True)):
            x, y = (place % across + 0.5) * width, (place // across + 1) * pitch - 28
            pen = panel.part(label, hue(2 if p == q else 0 if p > q else 1))
            wide, high = max(q * unit, 3), max(p * unit, 3)
            pen.box((x - wide / 2, y - high), wide, high, "tint" if p and q else "solid")
            pen.box((x - wide / 2, y - high), wide, high, "outline")
            pen.text((x, y + 12), label)
        return panel


class Day(NamedTuple):
    """A day that goes badly."""

    case: Factory
    day: BadDay

    def sketch(self) -> list[str]:
        rows = [(worker + 1, machine + 1) for worker, machine in self.day.choices]
        return columns([("worker", "takes"), *rows, *((w + 1, "none") for w in self.day.stuck)])

    def panel(self) -> Panel:
        return draw.day_panel(self.case, self.day, "A bad day")


def subsets(case: Factory, log: StepLog) -> Result:
    rows: list[Row] = []
    balanced = 0

    def on_balanced(members: Callable[[], Counter[Shape]], workers: int, cost: int) -> None:
        nonlocal balanced
        balanced += 1
        if workers == case.size:
            rows.append(Row(["all", workers, cost], "best"))
        elif len(rows) < _MOST_SUBSETS:
            rows.append(Row([_named(members(), most=3), workers, cost]))

    _split(case, log)
    result = methods.subsets(case, on_balanced)
    note = cropped(subsets=(len(rows), balanced))
    log.add(
        f"go through the {methods.subset_count(case)} subsets of the components, adding one "
        "component at a time to an open group",
        f"in {balanced} of them workers and machines are equal and above 0, so the group can close",
        "closing a group of r workers costs r^2 skills, and the table keeps the least total",
        picture=Table("The balanced subsets", ["components", "workers", "cost"], rows, note),
    )
    _groups(result, log)
    return result


def brute(case: Factory, log: StepLog) -> Result:
    tried: Counter[int] = Counter()
    firsts: dict[int, Sequence[Pair]] = {}
    last: Sequence[Pair] = ()

    def on_try(lessons: Sequence[Pair]) -> None:
        nonlocal last
        tried[len(last := lessons)] += 1
        firsts.setdefault(len(lessons), lessons)

    result = methods.brute(case, on_try)
    for count in range(result.answer):
        taught = case.taught(firsts[count])
        day = bad_day(taught)
        assert day, "the method found a bad day for this set of lessons"
        sets = f"{plural(tried[count], 'set')} of {plural(count, 'lesson')}"
        log.add(
            f"try {sets}, and find a bad day after each" if count else "try it with no lesson",
            f"the first teaches {_lessons(firsts[count])}" if count else "",
            explain.why_stuck(taught, day),
            picture=Day(taught, day),
        )
    found = f"set {tried[len(last)]} of those with {plural(len(last), 'lesson')}"
    log.add(
        f"{found} teaches {_lessons(last)}" if last else "try it with no lesson",
        "every order of arrival and every choice now leaves each machine with a worker, so stop",
    )
    return result


def searching(method: str, how: str) -> Callable[[Factory, StepLog, float], Result]:
    """The narrator for one of the methods that search for a grouping until it is proven best."""

    def narrate(case: Factory, log: StepLog, seconds: float) -> Result:
        counts = _split(case, log)
        rest = sum(count for (p, q), count in counts.items() if p != q)
        log.add(
            "a balanced component is best left as a group of its own",
            f"that leaves {plural(rest, 'component')} to group",
            "set aside the groups that some best plan is sure to have" if rest else "",
            f"for any components that remain, {how}" if rest else "",
        )
        result = PUZZLE.solve(case, method, seconds)
        _groups(result, log)
        return result

    return narrate


def _split(case: Factory, log: StepLog) -> Counter[Shape]:
    counts = Counter(component_shapes(case))
    log.add(
        f"the skills connect the workers and machines into {plural(counts.total(), 'component')}",
        "only a component's shape matters, which is (workers, machines)",
        picture=Shapes("The shapes", counts),
    )
    return counts


def _groups(result: Result, log: StepLog) -> None:
    """Narrate the groups of a best plan, the largest first, and then its total."""
    alike = Counter(tuple(sorted(group)) for group in result.grouping)
    for size, group in sorted(((sum(p for p, _ in g), g) for g in alike), reverse=True):
        if log.admits("kind of group", "kinds of group", most=_MOST_GROUPS):
            counts, times = Counter(group), alike[group]
            log.add(
                f"the best plan has {plural(times, 'group')} made of {_named(counts)}",
                f"{'it' if times == 1 else 'each'} has {plural(size, 'worker')}, "
                f"so it ends with {plural(size**2, 'skill')}",
                picture=Shapes(f"A group of {size}", counts),
            )
    known = result.case.skill_count
    log.add(
        f"the groups end with {plural(known + result.answer, 'skill')} in all",
        f"take away the {known} known already, which leaves {explain.answer(result)}",
    )


def _named(counts: Mapping[Shape, int], most: int = 6) -> str:
    names = (f"{f'{n}x' if n > 1 else ''}({p},{q})" for (p, q), n in sorted(counts.items()))
    return some(names, len(counts), most, noun="shape")


def _lessons(lessons: Sequence[Pair]) -> str:
    names = (f"machine {machine + 1} to worker {worker + 1}" for worker, machine in lessons)
    return some(names, len(lessons), noun="lesson")
