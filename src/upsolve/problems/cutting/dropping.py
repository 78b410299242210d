"""Drops runs of items from a case, the longest runs first, and mends whatever refers to them.

Cells of the dropped items go, and counts fall to match. An index that named a dropped item can be
mended in several ways. Each is offered, and the habits pick out those that suit the problem.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations

from upsolve.problems.cutting.cells import Cell, Table
from upsolve.problems.cutting.habits import Habits
from upsolve.problems.cutting.layout import Axis
from upsolve.problems.cutting.traits import Graph, both_ways, graphs, labels, spread

Move = tuple[tuple[float, ...], Callable[[], Iterable[bytes]]]  # A rank, and ways to make the move.
Labels = dict[int, int]  # The item that each cell names. A cell that is left out loses its row.
_SHORT = 12  # In an axis this short, a pair of items is dropped at every offset.


def drops(table: Table, habits: Habits, counted_only: bool) -> Iterator[Move]:
    """Every drop, in order of rank: outer axes first, and then long runs first."""
    axes = sizes(table, habits, counted_only)
    for depth in sorted({depth for depth, _ in axes.values()}):
        level = [(axis, size) for axis, (other, size) in axes.items() if other == depth]
        for number, (axis, size) in enumerate(level):
            for kept in (kept for kept in (4, 32, 256, 2048) if 4 * kept < size):
                rank = (0, depth, -float("inf"), number, kept)
                yield rank, partial(without, table, habits, axis, range(kept, size))
        for power in reversed(range(max(size for _, size in level).bit_length())):
            run = 1 << power
            for number, (axis, size) in enumerate(level):
                for start in _starts(size, run, may_be_empty=axis in table.numbers):
                    gone = range(start, min(size, start + run))
                    yield (
                        (0, depth, -run, number, -start),
                        partial(without, table, habits, axis, gone),
                    )


def drops_of_two(table: Table, habits: Habits, counted_only: bool) -> Iterator[Move]:
    """Two items apart, such as matching brackets. There are many, so only short axes are tried."""
    for number, (axis, (_, size)) in enumerate(sizes(table, habits, counted_only).items()):
        for first, second in combinations(range(size if 3 < size <= _SHORT else 0), 2):
            gone = range(first, second + 1, second - first)
            yield (7, number, first, second), partial(without, table, habits, axis, gone)


def sizes(table: Table, habits: Habits, counted_only: bool) -> dict[Axis, tuple[int, int]]:
    """The depth and size of each axis, including a graph's vertices, which have no cells."""
    counts = (table.cells[i] for field in sorted(habits.sizes) for i in table.fields.get(field, ()))
    axes = {count.at: (len(count.place), int(count.text)) for count in counts} | table.axes
    return {axis: each for axis, each in axes.items() if axis in table.numbers or not counted_only}


def _starts(size: int, run: int, may_be_empty: bool) -> Iterable[int]:
    """Where runs start, from the end, so that a drop does not move the runs still to be tried."""
    if 3 * run > 2 * size:
        return [0] if may_be_empty and run == size == 1 else []
    return reversed(range(0, size - (run > 1), 1 if run == 2 and size <= _SHORT else run))


def without(table: Table, habits: Habits, axis: Axis, gone: range) -> Iterator[bytes]:
    """The case without these items, once for each way to mend the indices."""
    items = {(axis, item) for item in gone}
    if axis not in table.numbers:
        yield _print(table, table.cells, items, {})
        return
    count = table.cells[table.numbers[axis]]
    named = labels(table, habits.indices, count)
    linked = (
        [graph for graph in graphs(table, habits.indices) if graph.axis == axis] if named else []
    )
    cells = _with_free_edges(table.cells, linked, habits)
    twins = {
        index: b"%d" % (int(count.text) - len(gone))
        for field in habits.twins(count.field)
        for index in table.fields.get(field, ())
        if cells[index].place == count.place
    }
    named = {index: item for index, item in named.items() if items.isdisjoint(cells[index].place)}
    for mended in _mendings(named, gone, int(count.text), cells, axis, linked, habits):
        places = [cells[index].place for index in named.keys() - mended.keys()]
        if count.place in places:
            continue  # A number that is in no list cannot be dropped.
        lost = {place[-1] for place in places}
        changes = {
            index: b"%d" % (item + habits.indices[cells[index].field].base)
            for index, item in mended.items()
        }
        yield _print(table, cells, items | lost, twins | changes)


def _mendings(
    named: Labels,
    gone: range,
    size: int,
    cells: Sequence[Cell],
    axis: Axis,
    linked: Sequence[Graph],
    habits: Habits,
) -> Iterator[Labels]:
    def merged(heirs: dict[int, int]) -> Labels:
        """Each dropped item becomes its heir, or else the last item left before it."""
        moved = {index: closed_up(heirs.get(item, item)) for index, item in named.items()}
        return _tidy(moved, linked, habits)

    def closed_up(item: int) -> int:
        return max(0, item - bisect_right(gone, item))

    if not named:
        yield {}
        return
    # Contracting edges keeps a tree a tree, and a connected graph connected.
    for graph in linked:
        if habits.never("is disconnected", graph.field) or (
            not graph.ends and habits.never("has a cycle", graph.field)
        ):
            links = both_ways(graph.links) if graph.ends else graph.links
            yield merged(spread((item for item in range(size) if item not in gone), links))
    # Ranking what is left keeps a permutation, and the order of values that are merely small.
    if any(axis in dict(cells[index].place) for index in named):
        ranks = {item: rank for rank, item in enumerate(sorted(set(named.values())))}
        yield named
        yield {index: ranks[item] for index, item in named.items()}
    yield merged({})
    yield {index: closed_up(item) for index, item in named.items() if item not in gone}


def _tidy(named: Labels, linked: Iterable[Graph], habits: Habits) -> Labels:
    """Turn or remove the edges that a merge has made unlike all the known ones."""
    for graph in linked:
        seen = set()
        for first, second in (ends for ends in graph.ends if set(ends) <= named.keys()):
            a, b = named[first], named[second]
            if habits.never("points back" if a > b else "points forward", graph.field):
                a, b = named[first], named[second] = b, a
            if (
                (a == b and habits.never("has a loop", graph.field))
                or ((a, b) in seen and habits.never("repeats an arc", graph.field))
                or ((b, a) in seen and habits.never("repeats an edge", graph.field))
            ):
                del named[first]
            seen.add((a, b))
    return named


def _with_free_edges(cells: list[Cell], linked: Iterable[Graph], habits: Habits) -> list[Cell]:
    """A tree's edges are counted by N, but belong to no vertex. Give them an axis of their own."""
    for graph in linked:
        if graph.ends and habits.never("is disconnected", graph.field):
            slot, free = graph.field.slot, (-1 - graph.field.slot, -1)
            cells = [
                cell._replace(place=(*cell.place[:-1], (free, cell.place[-1][1])))
                if cell.field.slot == slot and cell.place and cell.place[-1][0] == graph.axis
                else cell
                for cell in cells
            ]
    return cells


def _print(
    table: Table, cells: Sequence[Cell], items: set[tuple[Axis, int]], changes: dict[int, bytes]
) -> bytes:
    for axis, lost in Counter(axis for axis, _ in items).items():
        if (index := table.numbers.get(axis)) is not None:
            changes[index] = b"%d" % (int(cells[index].text) - lost)
    dropped = {index: b"" for index, cell in enumerate(cells) if not items.isdisjoint(cell.place)}
    return table.text(changes | dropped)
