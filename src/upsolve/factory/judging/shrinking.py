"""Tiny factories, and smaller variants of any factory.

A mistake in grouping depends on the components' shapes alone, and needs N of 5 to 12 to show. So
the first variants change the shapes and get new skills. A mistake in finding components depends on
the exact skills and their order, so the later variants edit the matrix and keep the rest of it.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, product

from upsolve.factory.judging.building import padded, tidy, totals
from upsolve.factory.model import (
    LONE_MACHINE,
    LONE_WORKER,
    Factory,
    Shape,
    component_shapes,
    components,
)
from upsolve.factory.skills import MAX_MATRIX

Shapes = tuple[Shape, ...]  # sorted

_TINY_SIZE = 8
_MOST_DOUBLE_CHANGES = 1500


def weight(case: Factory) -> tuple[int, ...]:
    """Compare by N, then skills, then how interleaved the components are, then tidiness."""
    parts = components(case)
    gaps = sum(side[-1] - side[0] + 1 - len(side) for part in parts for side in part if side)
    return case.size, case.skill_count, gaps, case != tidy(part.shape for part in parts)


def tiny() -> list[Factory]:
    """Matrices with N <= 3, every set of shapes with N = 4, and unbalanced sets to N = 8."""
    matrices = (rows for n in (1, 2, 3) for rows in product(product((0, 1), repeat=n), repeat=n))
    # With more than four skills, only one order of the workers is kept.
    cases = [Factory(m) for m in matrices if sum(map(sum, m)) <= 4 or list(m) == sorted(m)]
    for size in range(4, _TINY_SIZE + 1):
        sides = range(1, size + 1)
        kinds = [(p, q) for p in sides for q in sides if p != q or size == 4]
        cases += map(tidy, _multisets(kinds, size, size))
    for count in (4, 5, 6):  # the smallest groups of many components, none of them lone
        cases += [
            tidy([(count + 1, 1), *[(1, 2)] * count]),
            tidy([(1, count + 1), *[(2, 1)] * count]),
        ]
    return sorted(cases, key=weight)


def _multisets(kinds: Sequence[Shape], workers: int, machines: int) -> Iterator[Shapes]:
    """Every way to have so many workers and machines in these shapes and in lone ones."""
    yield (LONE_WORKER,) * workers + (LONE_MACHINE,) * machines
    for place, (p, q) in enumerate(kinds):
        if p <= workers and q <= machines:
            for rest in _multisets(kinds[place:], workers - p, machines - q):
                yield ((p, q), *rest)


def smaller(case: Factory) -> Iterator[Factory]:
    shapes = tuple(component_shapes(case))
    two_changes = (far for near in _reshaped(shapes) for far in _reshaped(near))
    variants = chain(
        map(tidy, _distinct(chain(_large_cuts(shapes), [shapes], _reshaped(shapes)))),
        _edited(case) if case.size <= MAX_MATRIX else (),
        map(tidy, islice(_distinct(two_changes), _MOST_DOUBLE_CHANGES)),
    )
    to_beat = weight(case)
    seen = set()
    for variant in variants:
        if variant not in seen and (variant.size < case.size or weight(variant) < to_beat):
            seen.add(variant)
            yield variant


def _distinct(variants: Iterable[Shapes]) -> Iterator[Shapes]:
    seen: set[Shapes] = {()}
    for shapes in variants:
        if shapes not in seen:
            seen.add(shapes)
            yield shapes


def _large_cuts(shapes: Shapes) -> Iterator[Shapes]:
    """Half of the components, or the unbalanced ones, or all of them at a smaller scale."""
    half = len(shapes) // 2
    yield from map(_balanced, (shapes[:half], shapes[half:], shapes[::2], shapes[1::2]))
    yield _balanced([((p + 1) // 2, (q + 1) // 2) for p, q in shapes])
    yield _balanced([(p, q) for p, q in shapes if p != q])
    yield _balanced([(p - 1, q - 1) if min(p, q) > 1 else (p, q) for p, q in shapes])


def _reshaped(shapes: Shapes) -> Iterator[Shapes]:
    """Drop, merge or trim one or two components, or move a member from one to another."""
    firsts = [i for i, shape in enumerate(shapes) if shape not in shapes[max(i - 1, 0) : i]]
    twins = [(i, i + 1) for i in firsts if shapes[i] in shapes[i + 1 : i + 2]]
    for i in firsts:
        (p, q), rest = shapes[i], shapes[:i] + shapes[i + 1 :]
        for change in ([], [(p - 1, q - 1)], [(p - 1, q)], [(p, q - 1)], [(q, p)]):
            yield _balanced([*rest, *change])
    for i, j in chain(twins, combinations(firsts, 2)):
        (p, q), (r, s) = shapes[i], shapes[j]
        rest = shapes[:i] + shapes[i + 1 : j] + shapes[j + 1 :]
        for change in (
            [],
            [(p + r - 1, q + s - 1)],
            [(p - 1, q), (r, s - 1)],
            [(p, q - 1), (r - 1, s)],
            [(p - 1, q - 1), (r - 1, s - 1)],
            [(p - 1, q), (r + 1, s)],
            [(p + 1, q), (r - 1, s)],
            [(p, q - 1), (r, s + 1)],
            [(p, q + 1), (r, s - 1)],
        ):
            yield _balanced([*rest, *change])


def _balanced(shapes: Iterable[Shape]) -> Shapes:
    """Make the sides equal: drop lone members from the longer, then add some to the shorter."""
    joined: list[Shape] = []
    lone_workers = lone_machines = 0
    for p, q in shapes:
        if p > 0 and q > 0:
            joined.append((p, q))
        else:
            lone_workers, lone_machines = lone_workers + max(p, 0), lone_machines + max(q, 0)
    workers, machines = totals(joined)
    size = max(workers, machines, min(workers + lone_workers, machines + lone_machines))
    return tuple(sorted(padded(joined, size)))


def _edited(case: Factory) -> Iterator[Factory]:
    """Keep one component, delete members, put the components in order, or forget a skill."""
    rows, everyone, parts = case.rows, range(case.size), components(case)
    yield from (_selected(rows, *part) for part in parts if min(part.shape) > 0)
    if half := case.size // 2:
        for workers, machines in product((everyone[:half], everyone[-half:]), repeat=2):
            yield _selected(rows, workers, machines)
        for shift, worker in product(everyone, everyone):
            machine = (worker + shift) % case.size
            yield _without(rows, worker, machine)
            if rows[worker][machine] == "1":
                yield _without(_bridged(rows, worker, machine), worker, machine)
    workers_in_order = [worker for part in parts for worker in part.workers]
    yield _selected(rows, workers_in_order, [m for part in parts for m in part.machines])
    pairs = list(case.pairs())
    for place in range(len(pairs)):
        yield Factory.from_pairs(case.size, pairs[:place] + pairs[place + 1 :])


def _selected(rows: Sequence[str], workers: Sequence[int], machines: Sequence[int]) -> Factory:
    """These workers and machines in this order, and lone ones to make the sides equal."""
    size = max(len(workers), len(machines))
    chosen = ["".join(map(rows[worker].__getitem__, machines)) for worker in workers]
    return Factory(row.ljust(size, "0") for row in chosen + [""] * (size - len(workers)))


def _without(rows: Sequence[str], worker: int, machine: int) -> Factory:
    return Factory(row[:machine] + row[machine + 1 :] for w, row in enumerate(rows) if w != worker)


def _bridged(rows: Sequence[str], worker: int, machine: int) -> list[str]:
    """Teach the worker's skills to all who know the machine, so that deleting both cuts no path."""
    return ["".join(map(max, row, rows[worker])) if row[machine] == "1" else row for row in rows]
