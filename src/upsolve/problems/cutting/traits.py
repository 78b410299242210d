"""Properties that a problem may demand of its input: sorted, distinct, a tree, and so on.

``traits`` measures all of them on one case. Each is a name and a value, where True means that the
case lacks the property. A trait that has one other value in every known case is taken for a rule.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any, NamedTuple

from upsolve.problems.cutting.cells import Cell, Field, Table
from upsolve.problems.cutting.layout import Axis, Place

Trait = tuple[tuple[str, Field], Hashable]
Link = tuple[int, int]


class Index(NamedTuple):
    """A field whose values name the items of these counts, starting from ``base``."""

    counts: frozenset[Field]
    base: int


class Graph(NamedTuple):
    """Rows that name two items of an axis, or items that each name another, as parents do."""

    field: Field
    axis: Axis
    size: int
    links: list[Link]
    ends: list[tuple[int, int]]  # These are the cells of each row. Parents have none.


def traits(table: Table, indices: Mapping[Field, Index]) -> Iterator[Trait]:
    letters = [cell for cell in table.cells if cell.field.letters]
    for (field, _), cells in _grouped(table.words + letters, 1).items():
        yield from _of_list(field, cells)
    for (field, _), cells in _grouped(table.words + letters, 2).items():
        yield from _of_grid(field, cells)
    rows = defaultdict(list)
    for cell in table.words:
        rows[cell.field.slot, cell.at[0]].append(cell.text)
    for slot in {slot for slot, _ in rows}:
        texts = [tuple(words) for (other, _), words in rows.items() if other == slot]
        yield ("repeats a row", Field(slot, 0)), _repeats(texts)
    for graph in graphs(table, indices):
        yield from _of_graph(graph)


def graphs(table: Table, indices: Mapping[Field, Index]) -> Iterator[Graph]:
    counts = {count for index in indices.values() for count in index.counts}
    for count in (table.cells[i] for field in sorted(counts) for i in table.fields.get(field, ())):
        rows: dict[tuple[Field, Place], list[Link]] = defaultdict(list)
        for i, label in labels(table, indices, count).items():
            cell = table.cells[i]
            rows[cell.field._replace(column=0), cell.place].append((i, label))
        found: dict[Field, Graph] = {}
        for (field, place), named in rows.items():
            graph = found.setdefault(field, Graph(field, count.at, int(count.text), [], []))
            if len(named) > 1:
                graph.links.append((named[0][1], named[1][1]))
                graph.ends.append((named[0][0], named[1][0]))
            elif count.at in dict(place):
                graph.links.append((dict(place)[count.at], named[0][1]))
        yield from found.values()


def labels(table: Table, indices: Mapping[Field, Index], count: Cell) -> dict[int, int]:
    """The cells that name an item of this count, each with that item, from 0."""
    return {
        i: cell.value - index.base
        for field, index in indices.items()
        if count.field in index.counts
        for i in table.fields.get(field, ())
        if (cell := table.cells[i]).place[: len(count.place)] == count.place
        if isinstance(cell.value, int) and cell.value >= index.base
    }


def spread(sources: Iterable[int], links: Iterable[Link]) -> dict[int, int]:
    """The nearest source of each item that can reach one along the links."""
    before = defaultdict(list)
    for start, end in links:
        before[end].append(start)
    nearest = {source: source for source in sources}
    queue = list(nearest)
    for item in queue:
        for other in before[item]:
            if other not in nearest:
                nearest[other] = nearest[item]
                queue.append(other)
    return nearest


def both_ways(links: Sequence[Link]) -> list[Link]:
    return [*links, *((end, start) for start, end in links)]


def _grouped(cells: Iterable[Cell], depth: int) -> dict[tuple[Field, Place], list[Cell]]:
    """The cells of each list (at depth 1) or grid (at depth 2)."""
    groups = defaultdict(list)
    for cell in cells:
        if len(cell.place) >= depth:
            groups[cell.field, cell.place[:-depth]].append(cell)
    return groups


def _of_list(field: Field, cells: Sequence[Cell]) -> Iterator[Trait]:
    numeric = all(cell.value is not None for cell in cells)
    values: list[Any] = [cell.value if numeric else cell.text for cell in cells]
    yield ("rises", field), any(a < b for a, b in pairwise(values))
    yield ("falls", field), any(a > b for a, b in pairwise(values))
    yield ("repeats", field), _repeats(values)
    if field.letters:
        yield ("is unbalanced", field), not _is_balanced(b"".join(values))
        yield ("starts with", field), re.sub(rb"[^\w+-]", b".", values[0]).translate(_KINDS)
    elif numeric:
        yield ("starts with", field), values[0] if values[0] in (-1, 0) else True


_KINDS = bytes.maketrans(
    b"-123456789" + bytes(range(65, 91)) + bytes(range(97, 123)), b"+" + b"0" * 9 + b"a" * 52
)


def _of_grid(field: Field, cells: Sequence[Cell]) -> Iterator[Trait]:
    grid = {(cell.place[-2][1], cell.place[-1][1]): cell.text for cell in cells}
    bottom, right = max(grid)
    border = {
        text for (row, column), text in grid.items() if row in (0, bottom) or column in (0, right)
    }
    yield ("repeats in the grid", field), _repeats(list(grid.values()))
    yield ("is asymmetric", field), any(grid.get(at[::-1]) != text for at, text in grid.items())
    yield ("has in the first corner", field), cells[0].text.rjust(2)
    yield ("has in the last corner", field), cells[-1].text.rjust(2)
    yield ("has on the border", field), len(border) > 1 or min(border)
    diagonal = {text for (row, column), text in grid.items() if row == column}
    yield ("has on the diagonal", field), len(diagonal) != 1 or min(diagonal)
    beside = {text for (row, column), text in grid.items() if row != column}
    yield ("repeats the diagonal", field), not diagonal.isdisjoint(beside)


def _of_graph(graph: Graph) -> Iterator[Trait]:
    field, links = graph.field, graph.links
    yield ("has a loop", field), any(start == end for start, end in links)
    yield ("repeats an arc", field), _repeats(links)
    yield ("repeats an edge", field), _repeats([frozenset(link) for link in links])
    yield ("points forward", field), any(start < end for start, end in links)
    yield ("points back", field), any(start > end for start, end in links)
    yield ("is disconnected", field), len(spread([0], both_ways(links))) < graph.size
    yield ("has a cycle", field), _has_cycle(links)


def _repeats(values: Sequence[Hashable]) -> bool:
    return len(set(values)) < len(values)


def _has_cycle(links: Iterable[Link]) -> bool:
    order: TopologicalSorter[int] = TopologicalSorter()
    for link in links:
        order.add(*link)
    try:
        order.prepare()
    except CycleError:
        return True
    return False


def _is_balanced(text: bytes) -> bool:
    expected = []
    for letter in text:
        if letter in b"([{":
            expected.append(b")]}"[b"([{".index(letter)])
        elif letter in b")]}" and (not expected or expected.pop() != letter):
            return False
    return not expected
