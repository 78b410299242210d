"""Gives the fields of an inferred layout the names that a statement might give them."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain, count

from upsolve.formats import grammar
from upsolve.formats.grammar import Choice, Field, Int, Node, Nodes, Real, Repeat, Until
from upsolve.formats.inference.counts import renamed


def named(nodes: Nodes, used: set[str] | None = None) -> Nodes:
    """The nodes with short names. Each counted loop gets an index, unless ``used`` lacks it."""
    counts = defaultdict[str, str](str)
    for loop in (node for node in grammar.walk(nodes) if isinstance(node, Repeat)):
        counts |= dict.fromkeys(grammar.names_in(loop.count), "T" if loop.cases else "NMQKL")
    names: dict[str, str] = {}

    def fresh(old: str, letters: str) -> str:
        options = (f"{letter}{n}" for n in chain([""], count(2)) for letter in letters)
        names[old] = next(name for name in options if name not in names.values())
        return names[old]

    def visit(node: Node, letters: str) -> Node:
        if isinstance(node, Field):
            letters = letters if isinstance(node, Int | Real) else "SWRUV"
            return replace(node, name=fresh(node.name, counts[node.name] or letters))
        if isinstance(node, Choice):
            name = fresh(node.name, "t")
            bodies = [tuple(visit(n, letters) for n in body) for _, body in node.branches]
            return Choice(name, tuple(zip(dict(node.branches), bodies, strict=True)))
        if not isinstance(node, Repeat | Until):
            return node
        if isinstance(node, Repeat):
            index = fresh(node.index or f"#{len(names)}#", "ijk")
            index = index if used is None or index in used else ""
            node = replace(node, count=renamed(node.count, names), index=index)
        letters = letters if node.cases else "abcdefgh" if grammar.has_lines(node.body) else "ABCDE"
        return replace(node, body=tuple(visit(inner, letters) for inner in node.body))

    return tuple(visit(node, "XYZPFGH") for node in nodes)
