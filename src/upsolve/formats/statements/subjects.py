"""Finds what a phrase is about, as *roles*: what each name in the phrase's rules stands for."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, groupby, pairwise, product

from upsolve.formats.grammar import (
    NEWLINE,
    Choice,
    Expr,
    Int,
    Quoted,
    Real,
    Repeat,
    Until,
    call,
    names_in,
    walk,
)
from upsolve.formats.statements.alphabets import letters_in
from upsolve.formats.statements.clauses import Clause
from upsolve.formats.statements.formulas import read_expression
from upsolve.formats.statements.vocabulary import VOCABULARY, pattern, says

Roles = Mapping[str, Expr]
_FEW_LETTERS = 10  # In an alphabet this small, each letter has a meaning of its own.


def _values(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """What an adjective describes, unless that is a noun of the story, as in "even steps"."""
    noun = pattern("$noun| order").match(clause.text, match.end())
    if noun or not match[0].isalpha() or says("predicate", clause.text[: match.start()]):
        named = _formulas(clause, match) or _totals(clause, match) or clause.subjects(*match.span())
        yield from ({"x": x} for x in named or clause.implied((noun or match).end()))


def _formulas(clause: Clause, match: re.Match[str]) -> list[Expr]:
    """The sums and lengths that come just before a phrase."""
    if not (formulas := says("formulas", clause.text[: match.start()])):
        return []
    clause.blank(*formulas.span())
    written = filter(None, map(read_expression, pattern("$formula").findall(formulas[0])))
    terms = [term for each in written if (term := clause.scope.term(each, clause.own))]
    clause.has_failed |= not terms
    return terms


def _totals(clause: Clause, match: re.Match[str]) -> list[Expr]:
    """The words "the sum of all numbers" mean that of the list that was described last."""
    scope, total = clause.scope, says("sum_of_all", clause.text[: match.start()])
    lists = [name for name in clause.recent() if scope.loops[name] and not scope.is_string(name)]
    if not total or len(lists) != 1:
        return []
    clause.blank(*total.span())
    return [scope.total(lists[0], over_cases=False)]


def _lengths(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    strings = clause.named() or filter(clause.scope.is_string, clause.scope.fields)
    lengths = [call("len", name) for name in strings]
    pairs = list(pairwise(lengths)) or [(call("prev", length), length) for length in lengths]
    return ({"u": a, "w": b} for a, b in pairs)


def _lists(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    loops = clause.scope.loops
    for name in [name for name in clause.named() if loops[name]] or clause.recent():
        if loops[name] and isinstance(loop := loops[name][-1], Repeat):
            yield {"x": name, "c": loop.count}


def _amounts(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """What a limit is on: a formula before it, a number, or the length of a string."""
    scope, before = clause.scope, clause.text[: match.start()]
    amounts = _formulas(clause, match) or _totals(clause, match)
    is_on_each = re.search(r"(integers|numbers), each (of (them|which) )?(is )?$", before)
    names = [] if is_on_each else clause.subjects(match.start(), match.start())
    is_length = "length" in pattern("(?s:.*)$number_noun").sub("", before[-60:]) + match[0]
    if not amounts and (match["unit"] or is_length):
        amounts = [
            call("len", name) for name in [*filter(scope.is_string, names)] or clause.strings()
        ]
        if re.search(r"(?i)\b(sum|total)\b", before):
            amounts = list(map(scope.total, amounts))
    elif not amounts:
        if says("on_totals", before) or pattern("$other_noun").match(clause.text, match.end()):
            return
        implied = clause.implied(match.start())
        pool = scope.fields if says("on_everything", before) else implied
        names = names or [name for name in pool if not scope.limit_of(name)] or implied
        amounts = [call("len", name) if scope.is_string(name) else name for name in names]
        if re.search("absolute|magnitude", clause.text):
            amounts = [call("abs", each) for each in amounts]
    yield from ({"x": amount} for amount in amounts)


def _marks(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """How often a string or a grid has each letter that is mentioned."""
    for name in clause.strings():
        yield from ({"x": _count(clause, name, letter)} for letter in letters_in(clause, name))


def _count(clause: Clause, name: str, letter: str) -> Expr:
    count = call("count", name, Quoted(letter))
    return call("sum", count) if clause.scope.loops[name] else count


def _few_letters(clause: Clause, name: str) -> list[str]:
    seen = sorted(set("".join(clause.scope.values(name))))
    is_closed = len(seen) <= _FEW_LETTERS and not says("whole_alphabet", clause.scope.text)
    return seen if is_closed else []


def _any_marks(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """How often each letter occurs. In "one land cell", it is the letter that stands for land."""
    noun = "".join(re.findall(r"[a-z]{4,}", clause.text[match.end() :])[:1])
    for name in clause.strings():
        letters = _few_letters(clause, name)
        glosses = (rf"""[`"']{re.escape(c)}[`"']+[^`"'\n]{{0,30}}\b{noun}""" for c in letters)
        meant = [
            c
            for c, gloss in zip(letters, glosses, strict=True)
            if re.search(gloss, clause.scope.text)
        ]
        yield from ({"x": _count(clause, name, letter)} for letter in meant or letters)


def _letter_sets(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """A string, with each set of letters that a part of it may be said to have."""
    kinds = VOCABULARY["alphabets"].items()
    named = [members for words, members in kinds if re.search(words, clause.text, re.I)]
    named += ["1-9"] if re.search(r"zero|\b0\b", clause.text) else []
    for name in clause.strings():
        letters = letters_in(clause, name) or _few_letters(clause, name)
        for each in [*named, *letters, "".join(letters_in(clause, name))]:
            if each:
                yield {"x": name, "q": Quoted(each)}


def _diagonals(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    for roles in _letter_sets(clause, match):
        match clause.scope.loops[str(roles["x"])]:
            case [Repeat(index=index)]:
                yield {**roles, "i": index}


def _cells(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """A grid, a row and a column of it, and each letter that may be there."""
    scope = clause.scope
    grids = filter(scope.is_string, scope.fields)
    for grid, (row, column) in product(grids, pairwise(scope.fields)):
        is_column = scope.fields.keys() & scope.limit_of(column) and 0 not in scope.values(column)
        match scope.loops[grid]:
            case [Repeat(count)] if is_column and count in scope.limit_of(row):
                for letter in _few_letters(clause, grid):
                    yield {"x": grid, "u": row, "w": column, "q": Quoted(letter)}


def _anagrams(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """A string's length, and its number of each letter, with those of the word that is quoted."""
    word = pattern("$quotation").findall(clause.text, match.end())[0]
    for name in clause.strings():
        yield {"x": call("len", name), "y": len(word)}
        yield from (
            {"x": call("count", name, Quoted(c)), "y": word.count(c)} for c in sorted({*word})
        )


def _rows(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """Runs of neighbouring numbers. Long ones, named ones and those that end a line come first."""
    scope, named, runs = clause.scope, clause.named(), list[list[str]]()
    loops = (loop for each in scope.loops.values() for loop in each if isinstance(loop, Repeat))
    counts = {scope.cases, *(name for loop in loops for name in names_in(loop.count))}
    numbers = [n for n, node in scope.fields.items() if isinstance(node, Int | Real)]
    for _, group in groupby((n for n in numbers if n not in counts or n in named), scope.loops.get):
        row = list(group)
        runs += (row[at : at + n] for n in (6, 4, 3, 2) for at in range(len(row) - n + 1))
    nodes = [node for node in walk(scope.nodes) if not isinstance(node, Repeat | Until)]
    last = {getattr(node, "name", "") for node, after in pairwise(nodes) if after == NEWLINE}

    def rank(run: list[str]) -> tuple[int, ...]:
        return -len(run), -len({*named} & {*run}), not scope.loops[run[0]], run[-1] not in last

    runs.sort(key=rank)
    return (dict(zip("uvwzyt", run, strict=False)) for run in runs[:40])


def _items(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """What differs: the rows of a loop, the values of one row, or those of a list."""
    loops, before = clause.scope.loops, clause.text[: match.start()]
    named = clause.subjects(*match.span())
    names = named or clause.implied(len(clause.text))
    lists = [name for name in names if loops[name]]
    is_row = pattern("$noun").match(clause.text, match.end())  # as in "k distinct integers"
    if not lists or pattern(r"(?:\b(?:two|three)|$name and $name are) $").search(before):
        names = names[:2] if before.endswith("two ") else names
        names = names if named or clause.own or says("on_everything", before) else []
        yield from ({"u": a, "w": b} for a, b in combinations(names[:5], 2))
    elif says("on_rows", clause.text) and len(lists) > 1:
        yield from ({"u": a, "v": b} for a, b in pairwise(lists) if loops[a] == loops[b])
    elif (
        named or len(lists) == 1 or says("on_all", before) or (is_row and _are_rows(clause, lists))
    ):
        is_row = is_row or says("one_row", clause.sentence)
        if not named and all(map(clause.scope.is_string, lists)):  # Later lists refer to the first.
            lists = [name for name in lists if loops[name] == loops[lists[0]]]
        if lists[1:] and not is_row:  # It may well mean that no value is in two of the lists.
            yield {"x": call("all", *lists)}
            apart = (pair for pair in combinations(lists, 2) if loops[pair[0]] != loops[pair[1]])
            yield from ({"x": b, "y": a} for a, b in apart if named)
        yield from ({"x": n if is_row or not loops[n][1:] else call("all", n)} for n in lists)
    else:  # It is most likely the first value of each row, which names something.
        clause.scope.assume(call("distinct", lists[0]))


def _are_rows(clause: Clause, lists: list[str]) -> bool:
    """Whether each is a loop of its own, and not a column."""
    return all(len(clause.scope.loops[name][-1].body) == 1 for name in lists)


def _types(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """The type of each query. In plain rows, it is the first value of the last loop."""
    fields, loops = clause.scope.fields, clause.scope.loops
    tags = [name for name, node in fields.items() if isinstance(node, Choice)]
    firsts = [name for name in fields if loops[name] and loops[name][-1].body[0] == fields[name]]
    return ({"x": name} for name in tags or [n for n in clause.named() if loops[n]] or firsts[-1:])


def _points(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    loops = clause.scope.loops
    return ({"u": a, "v": b} for a, b in pairwise(loops) if loops[a] and loops[a] == loops[b])


def _graphs(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """What may be a graph, with its edges or its parents. Ends that n limits are the likeliest."""
    scope = clause.scope
    numbers = [name for name, node in scope.fields.items() if isinstance(node, Int)]
    sizes = [name for name in numbers if not scope.loops[name] and name != scope.cases]
    parents: list[Roles] = [{"u": name} for name in numbers if len(scope.loops[name]) == 1]
    graphs = [{"n": n, **ends} for ends in [*_points(clause, match), *parents] for n in sizes]
    yield from sorted(graphs, key=lambda g: g["n"] not in scope.limit_of(g.get("v", g["u"])))[:12]


SUBJECTS: dict[str, Callable[[Clause, re.Match[str]], Iterator[Roles]]] = {
    "value": _values,
    "string": lambda clause, _: ({"x": name} for name in clause.strings()),
    "lengths": _lengths,
    "list": _lists,
    "amount": _amounts,
    "mark": _marks,
    "letter": _any_marks,
    "letters": _letter_sets,
    "diagonal": _diagonals,
    "cells": _cells,
    "numbers": lambda clause, _: ({"x": name} for name in clause.named() or clause.recent()),
    "anagram": _anagrams,
    "row": _rows,
    "items": _items,
    "type": _types,
    "points": _points,
    "graph": _graphs,
}
