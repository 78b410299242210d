"""What is found to draw in a parsed input."""

import pytest

from upsolve.formats.grammar import Source
from upsolve.formats.notation import read_notation
from upsolve.formats.parsing import parse
from upsolve.formats.plans import Plan
from upsolve.formats.recognition import structures_of
from upsolve.formats.structures import Kind, Structure

EDGES = "N M; M times:;  u v w"
TREE = "N; N - 1 times:;  u v"


def found(layout, rules, data, source=Source.FORMAT):
    """Semicolons stand for the ends of lines."""
    layout, rules = (f" {text}".replace(";", "\n") for text in (layout, rules))
    grammar = read_notation(f"Input\n{layout}\nConstraints\n{rules}\n", source=source)
    return structures_of(parse(Plan(grammar), data.replace(";", "\n").encode() + b"\n"))


def test_a_tree_has_its_weights_and_values_and_its_queries_are_no_graph():
    layout = "N Q; A[N]; N - 1 times:;  u v w; Q times:;  a b"
    rules = "0 <= u, v, a, b < N; tree(N, u, v)"
    (tree,) = found(layout, rules, "3 1;7 8 9;0 1 5;2 1 6;0 2")
    assert (tree.kind, tree.nodes, tree.values) == (Kind.TREE, ("0", "1", "2"), ("7", "8", "9"))
    assert (tree.edges, tree.is_directed) == ((("0", "1", "5"), ("2", "1", "6")), False)


@pytest.mark.parametrize(
    ("count", "parents", "root", "edges"),
    [("N - 1", "1 2", "1", ["12", "23"]), ("N", "2 0 2", "2", ["21", "23"])],
)
def test_a_list_of_parents_is_a_rooted_tree(count, parents, root, edges):
    (tree,) = found(f"N; p[{count}]", "tree(N, p)", f"3;{parents}")
    assert (tree.kind, tree.root, [*map("".join, tree.edges)]) == (Kind.TREE, root, edges)


def test_a_guess_that_this_input_breaks_is_not_drawn_as_true():
    (graph,) = found(TREE, "tree(N, u, v)", "4;1 2;2 3;3 1", Source.SAMPLES)
    assert (graph.kind, graph.nodes) == (Kind.GRAPH, ("1", "2", "3", "4"))
    assert found(TREE, "tree(N, u, v)", "2;1 9") == ()
    assert found("N; P[N]", "permutation(P)", "2;1 1") == ()


@pytest.mark.parametrize(
    ("rule", "source", "is_directed"),
    [
        ("acyclic(N, u, v)", Source.FORMAT, True),
        ("simple(N, u, v); u < v", Source.STATEMENT, False),
        ("simple(N, u, v)", Source.SAMPLES, None),
        ("w > 0", Source.FORMAT, None),
    ],
)
def test_a_graph_s_direction_is_known_only_if_it_was_stated(rule, source, is_directed):
    (graph,) = found(EDGES, f"1 <= u, v <= N; {rule}", "3 1;1 2 9", source)
    assert (graph.edges, graph.is_directed) == ((("1", "2", "9"),), is_directed)


def test_a_vast_graph_with_few_edges_keeps_the_nodes_that_have_one():
    (graph,) = found(EDGES, "1 <= u, v <= N", f"{10**30} 1;5 77 1")
    assert (graph.size, graph.nodes) == (10**30, ("5", "77"))


def test_grids_of_letters_and_of_numbers():
    (letters,) = found("N M; N times:;  S:word", "len(S) = M", "2 2;#.;.S")
    (numbers,) = found("N M; N times:;  g[M]", "g >= 0", "2 3;1 2 3;4 5 60")
    assert letters.rows == (("#", "."), (".", "S"))
    assert numbers.rows == (("1", "2", "3"), ("4", "5", "60"))


@pytest.mark.parametrize(
    ("row", "rules", "kind"),
    [
        ("x y", "N > 0", Kind.POINTS),
        ("a b", "distinct(a, b)", Kind.POINTS),
        ("a b", "convex(a, b)", Kind.POLYGON),
        ("l r", "1 <= l <= r <= N", Kind.INTERVALS),
        ("w v", "w > 0", None),
    ],
)
def test_what_pairs_of_numbers_are(row, rules, kind):
    structures = found(f"N; N times:;  {row}", rules, "3;1 1;2 2;1 3")
    assert [each.kind for each in structures] == [kind] * bool(kind)


def test_each_case_has_its_own_structure():
    first, second = found("T; T cases:;  N;  P[N]", "permutation(P)", "2;1;1;3;2 3 1")
    assert (first.case, first.values, second.case, second.values) == (0, ("1",), 1, ("2", "3", "1"))


def test_a_large_structure_has_only_its_size():
    data = "500" + "".join(f";{node} {node + 1}" for node in range(1, 500))
    assert found(TREE, "tree(N, u, v)", data) == (Structure(kind=Kind.TREE, size=500, name="u v"),)
