"""Failures to show, made with no program run."""

from itertools import combinations
from random import Random

from upsolve.diagnosis.differences import find_difference
from upsolve.formats.structures import Cells, Edge, Graph, Intervals, Kind, Permutation, Points
from upsolve.judging import Checked, Counterexample, Fault
from upsolve.problems.folders.comparison import Comparison

COMPARE = Comparison().check
REJECTED = Checked(0, (Fault(0, "the checker rejects it"),))


def example(output="4\n", expected="3\n", check=COMPARE, **fields):
    """`check` takes the output and the answer."""
    data = [text.encode(errors="surrogateescape") for text in (output, expected)]
    checked = check(*data)
    found = {
        "input": "1 2\n",
        "output": data[0].decode(errors="backslashreplace"),
        "expected": expected,
        "reason": str(checked),
        "stderr": "",
        "note": "Shrunk.",
        "case": checked.faults[0].case if checked.faults else None,
        "validated": True,
        "difference": find_difference(*data, checked),
    }
    return Counterexample(**found | fields, repeats=True, runs=1)


def graph(count, rows, kind=Kind.GRAPH, **fields):
    nodes = tuple(map(str, range(1, count + 1)))
    edges = tuple(Edge(*map(str, row)) for row in rows)
    return Graph(kind=kind, size=count, nodes=nodes, edges=edges, **fields)


def random_tree(count, seed, **fields):
    rng = Random(seed)
    rows = [(rng.randint(1, n - 1), n, rng.randint(1, 99)) for n in range(2, count + 1)]
    return graph(count, rows, Kind.TREE, **fields)


def random_graph(count, edges, seed, **fields):
    rng = Random(seed)
    pairs = rng.sample(list(combinations(range(1, count + 1), 2)), edges)
    return graph(count, [(*rng.sample(pair, 2), rng.randint(1, 99)) for pair in pairs], **fields)


def cells(*rows):
    return Cells(kind=Kind.GRID, size=len(rows) * len(rows[0]), rows=tuple(map(tuple, rows)))


def points(text, kind=Kind.POINTS):
    pairs = tuple(tuple(pair.split()) for pair in text.split(","))
    return Points(kind=kind, size=len(pairs), points=pairs)


def intervals(text):
    rows = tuple(Edge(*row.split()) for row in text.split(","))
    return Intervals(kind=Kind.INTERVALS, size=len(rows), intervals=rows)


def permutation(values):
    return Permutation(kind=Kind.PERMUTATION, size=len(values), values=tuple(map(str, values)))


def structures():
    """Each kind, in its usual form and at its awkward edges. All of these can be drawn."""
    rng = Random(1)
    return [
        random_tree(9, 1),
        graph(1, [], Kind.TREE),
        graph(20, [(1, n) for n in range(2, 21)], Kind.TREE),
        graph(4, [(1, 2), (2, 3), (2, 4)], Kind.TREE, root="2", values=("5", "-7", "1000000", "0")),
        random_graph(6, 8, 1, is_directed=True),
        random_graph(12, 18, 2),
        graph(6, [(1, 2, 5), (2, 1, 7), (1, 2, 9), (3, 3, 4), (2, 3, 10**9)], is_directed=True),
        graph(5, combinations(range(1, 6), 2)),
        cells("S.#.", ".##.", "...T"),
        cells(*("".join(rng.choices("#..", k=26)) for _ in range(20))),
        cells(["1", "-20", "300"], ["4", "5", "100000"]),
        points("0 0, 3 1, 3 1, -2 4, 1.5 -0.25"),
        points("7 7"),
        points("0 0, 1000000000 0, 1000000000 999999999, 5 700000000", Kind.POLYGON),
        intervals("1 4, 2 2, 3 9, -1 3"),
        intervals("1 1000000000 7, 5 6 12, 6 70 3"),
        permutation([3, 1, 2, 4, 6, 5]),
        permutation(rng.sample(range(20), 20)),
    ]
