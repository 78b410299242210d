"""Give the fields of a layout their types, from the samples, and their names, from the statement."""

import re
from collections.abc import Sequence
from dataclasses import replace

from upsolve.formats.grammar import Choice, Field, Int, Nodes, Real, Repeat, Word, names_in, walk
from upsolve.formats.plans import INTEGER
from upsolve.formats.statements.formulas import split_symbol
from upsolve.formats.statements.layouts import renamed, rewrite
from upsolve.formats.statements.names import Names
from upsolve.formats.statements.scope import Scope, fields_of


def with_types(nodes: Nodes, names: Names, inputs: Sequence[bytes], text: str) -> Nodes:
    """A word becomes a number if it always is one, unless the statement calls it a string."""
    scope = Scope(nodes, names, inputs)

    def typed(field: Field) -> Field:
        variable, loops = names.variables[field.name], scope.loops[field.name]
        if loops and isinstance(loops[-1], Repeat) and loops[-1].body == (field,):
            variable.length = None  # It turned out to be a list.
        name = rf"\b{re.escape(variable.symbol)}(?:_\w|_{{\w}})?"
        said = rf"(string|文字列|length of|[1-9] ?≤ ?\|) ?{name}\b(?! [a-z]{{4}})|{name} ?(is an? (\w+ )?string|の長さ|[はが][^。\n]*文字列)"
        is_string = variable.is_string or variable.length is not None or re.search(said, text)
        values = scope.values(field.name)
        if not isinstance(field, Word) or is_string:
            return field
        if all(map(INTEGER.fullmatch, values)):
            return Int(field.name)
        if all(re.fullmatch(r"-?(0|[1-9]\d{0,40})(\.\d{1,40})?", value, re.A) for value in values):
            return Real(field.name, max(len(value.partition(".")[2]) for value in values))
        return field

    return rewrite(nodes, typed)


def with_names(nodes: Nodes, names: Names, symbols: list[str]) -> tuple[Nodes, Names]:
    """The layout under its final names, with an index for each loop.

    A field that has no symbol takes the next one that the statement bounds and never declares.
    """
    fields = list(fields_of(nodes))
    kept = Names({node.name: names.variables[node.name] for node, _ in fields})
    spare = [symbol for symbol in symbols if symbol not in ("i", "j") and not kept.count(symbol)]
    final, new = Names(), dict[str, str]()
    for node, loops in fields:
        variable = kept.variables[node.name]
        spare = [symbol for symbol in spare if not final.find(symbol)]
        fitting = [symbol for symbol in spare if ("_" in symbol) == bool(loops)] or spare * bool(loops)
        if not variable.symbol and fitting and isinstance(node, Int | Real):
            variable = replace(variable, symbol=split_symbol(fitting[0])[0])
        new[node.name] = final.declare(variable.symbol).name
        length = variable.length and renamed(variable.length, lambda name: new.get(name, name))
        final.variables[new[node.name]] = replace(variable, name=new[node.name], length=length)
    indices = [index for index in ("i", "j", "k", "ii", "jj", "kk") if index not in final.variables]
    return _indexed(rewrite(nodes, lambda field: field, lambda n: new.get(n, f"{n}'")), indices), final


def _indexed(nodes: Nodes, indices: list[str], old: dict[str, str] | None = None) -> Nodes:
    def index(node: Repeat) -> Repeat:
        name = "" if node.cases or not indices else indices[0]
        inner = {**(old or {}), node.index: name}
        count = renamed(node.count, lambda each: inner.get(each, each))
        return replace(node, count=count, index=name, body=_indexed(node.body, indices[bool(name) :], inner))

    return tuple(index(node) if isinstance(node, Repeat) else node for node in nodes)


def without_idle_indices(nodes: Nodes, used: set[str]) -> Nodes:
    counts = (node.count for node in walk(nodes) if isinstance(node, Repeat))
    used = used | {name for count in counts for name in names_in(count)}
    used |= {node.name for node in walk(nodes) if isinstance(node, Field | Choice)}
    return rewrite(nodes, lambda field: field, lambda name: name * (name in used))
