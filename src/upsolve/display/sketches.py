"""A failing input's trees and grids in ASCII, for the terminal."""

from collections import defaultdict
from collections.abc import Iterator

from upsolve.canvas import sketch
from upsolve.core.wording import printable
from upsolve.display import sentences
from upsolve.formats.structures import Cells, Graph, Kind, Structure
from upsolve.judging import Counterexample

_FEWEST_PARTS = 3  # With fewer nodes or cells than this, the input says it all.


def sketches(example: Counterexample) -> Iterator[tuple[str, list[str]]]:
    """A title and lines for each tree or grid. One that is too large gets a sentence."""
    for structure in sentences.shown_structures(example):
        if structure.kind in (Kind.TREE, Kind.GRID) and structure.size >= _FEWEST_PARTS:
            lines = [printable(line) for line in _sketch(structure)]
            if not lines or max(map(len, lines)) > sketch.WIDTH:
                lines = [sentences.too_large(structure)]
            yield sentences.title(structure).lower(), lines


def _sketch(structure: Structure) -> list[str]:
    if isinstance(structure, Graph):
        return _tree(structure)
    if isinstance(structure, Cells):
        rows = [[printable(cell) for cell in row] for row in structure.rows]
        top, left = range(1, len(rows[0]) + 1), range(1, len(rows) + 1)
        if all(len(cell) == 1 for row in rows for cell in row):
            return sketch.table(rows, top, left)
        return sketch.columns([["", *top], *([f"{n}:", *rows[n - 1]] for n in left)])
    return []


def _tree(tree: Graph) -> list[str]:
    neighbours = defaultdict(list)
    for start, end, label in tree.edges:
        neighbours[start].append((end, label))
        neighbours[end].append((start, label))
    values = dict(zip(tree.nodes, tree.values, strict=False))

    def below(node: str, parent: str | None, branch: str, indent: str) -> Iterator[str]:
        yield branch + node + (f": {values[node]}" if values else "")
        children = [(child, label) for child, label in neighbours[node] if child != parent]
        for number, (child, label) in enumerate(children, 1):
            is_last = number == len(children)
            edge = f"{'`' if is_last else '|'}-{f'({label})' if label else ''}- "
            trunk = ("" if is_last else "|").ljust(len(edge))
            yield from below(child, node, indent + edge, indent + trunk)

    return list(below(tree.root or tree.nodes[0], None, "", ""))
