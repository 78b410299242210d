"""Gives the fields of an inferred layout the names that a statement might give them."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain, count

from upsolve.formats.grammar import (
    Choice,
    Field,
    Int,
    Node,
    Nodes,
    Real,
    Repeat,
    Until,
    has_lines,
    names_in,
    walk,
)
from upsolve.formats.inference.counts import renamed


def named(nodes: Nodes) -> Nodes:
    """The nodes with short names, and an index for every counted loop."""
    counts = defaultdict[str, str](str)
    for loop in (node for node in walk(nodes) if isinstance(node, Repeat)):
        counts |= dict.fromkeys(names_in(loop.count), "T" if loop.cases else "NMQKL")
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
            node = replace(node, count=renamed(node.count, names), index=index)
        letters = letters if node.cases else "abcdefgh" if has_lines(node.body) else "ABCDE"
        return replace(node, body=tuple(visit(inner, letters) for inner in node.body))

    return tuple(visit(node, "XYZPFGH") for node in nodes)


def without_idle_indices(nodes: Nodes, used: set[str]) -> Nodes:
    def visit(node: Node) -> Node:
        if isinstance(node, Choice):
            branches = ((tag, without_idle_indices(body, used)) for tag, body in node.branches)
            return replace(node, branches=tuple(branches))
        if isinstance(node, Repeat) and node.index not in used:
            node = replace(node, index="")
        if isinstance(node, Repeat | Until):
            return replace(node, body=without_idle_indices(node.body, used))
        return node

    return tuple(map(visit, nodes))
