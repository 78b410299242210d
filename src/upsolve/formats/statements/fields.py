"""Give a layout's fields their types, from the samples, and their names, from the statement."""

import re
from collections.abc import Sequence
from dataclasses import replace

from upsolve.formats.grammar import Choice, Field, Int, Nodes, Real, Repeat, Word
from upsolve.formats.plans import INTEGER
from upsolve.formats.statements.formulas import split_symbol
from upsolve.formats.statements.layouts import renamed, rewritten
from upsolve.formats.statements.names import Names
from upsolve.formats.statements.scope import Scope, fields_of
from upsolve.formats.statements.vocabulary import number_of, pattern, says

_STEMS = {Word: "stw", Choice: ["type"]}  # These name the fields that the statement does not.
_REAL = re.compile(r"-?(0|[1-9][0-9]{0,4000})(\.[0-9]{1,40})?")


def with_types(nodes: Nodes, names: Names, inputs: Sequence[bytes], text: str) -> Nodes:
    """A word becomes a number if it always is one, unless the statement calls it a string."""
    scope = Scope(nodes, names, inputs)
    strings, on_decimals = _strings(text), [s for s in text.split("\n") if says("decimals", s)]

    def typed(field: Field) -> Field:
        variable, loops = names.variables[field.name], scope.loops[field.name]
        if loops and loops[-1].body == (field,) and not variable.is_string:
            variable.length = None  # It turned out to be a list.
        values = scope.values(field.name)
        is_string = variable.length is not None or variable.symbol in strings
        # A noun with no symbol may have been matched to the wrong value.
        is_string |= variable.is_string and bool(variable.symbol or says("digit_strings", text))
        if not isinstance(field, Word) or is_string or not all(map(_REAL.fullmatch, values)):
            return field
        if all(map(INTEGER.fullmatch, values)) and not variable.is_real:
            return Int(field.name)
        shown = [len(value.partition(".")[2]) for value in values] or [1]
        own = (s for s in on_decimals if re.search(rf"\b{re.escape(variable.symbol)}(\b|_)", s))
        stated = says("decimals", next(own, "\n".join(on_decimals)))
        most = number_of(stated[1]) if stated else max(1, *shown)
        return Real(field.name, most, min(most, *shown))

    return rewritten(nodes, typed)


def _strings(text: str) -> set[str]:
    """The symbols that a text calls strings."""
    return {split_symbol("".join(found))[0] for found in pattern("$string").findall(text)}


def with_names(
    nodes: Nodes, names: Names, symbols: list[str], described: list[str], text: str
) -> tuple[Nodes, Names]:
    """The layout under its final names, with an index for each loop.

    A field that has no symbol takes the next one that the statement bounds and never declares.
    """
    fields = {node.name: (node, loops) for node, loops in fields_of(nodes)}
    kept = Names({name: names.variables[name] for name in fields})
    spare = dict.fromkeys((s for s in symbols if s not in ("i", "j") and not kept.count(s)), 0)
    mentions = [
        (symbol, place)
        for place, sentence in enumerate(described)
        for word in pattern("$symbol").findall(pattern("$article").sub("", sentence))
        for symbol in spare
        if split_symbol(word)[0] == split_symbol(symbol)[0]
    ]
    spare = dict(mentions) | spare | dict(mentions[::-1])  # Each is at its first mention.
    lengths = {"".join(found) for found in pattern("$length").findall(text)}
    strings, final, new = _strings(text), Names(compared=set(symbols)), dict[str, str]()
    for node, loops in fields.values():
        variable = kept.variables[node.name]
        spare = {symbol: place for symbol, place in spare.items() if not final.find(symbol)}
        for symbol, place in spare.items() if not variable.symbol else ():
            base, subscript = split_symbol(symbol)
            is_alike = isinstance(node, Word if base in strings else Int | Real)
            if is_alike and (loops or not re.match("[ij]", subscript)):
                place = variable.place if variable.place or variable.is_string else place
                variable = replace(variable, symbol=base, place=place)
                break
        stems = (
            s for s in _STEMS.get(type(node), "xyzuvw") if s not in (*symbols, *final.variables)
        )
        name = final.declare(variable.symbol, stem=next(stems, "x")).name
        length = variable.length and renamed(variable.length, lambda old: new.get(old, old))
        new[node.name], final.variables[name] = name, replace(variable, name=name, length=length)
        if isinstance(node, Word):
            free = [s for s in spare if s in lengths and s not in final.lengths]
            final.lengths |= dict.fromkeys(free[:1], name)
    indices = [index for index in ("i", "j", "k", "ii", "jj", "kk") if index not in final.variables]
    return _indexed(rewritten(nodes, rename=lambda old: new.get(old, f"{old}_")), indices), final


def _indexed(nodes: Nodes, indices: list[str]) -> Nodes:
    def indexed(loop: Repeat) -> Repeat:
        index = "" if loop.cases and not loop.index else next(iter(indices), loop.index)
        body = rewritten(loop.body, rename=lambda name: index if name == loop.index else name)
        return replace(loop, index=index, body=_indexed(body, indices[bool(index) :]))

    return tuple(indexed(node) if isinstance(node, Repeat) else node for node in nodes)
