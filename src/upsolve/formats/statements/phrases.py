"""Constraints that are stated in words, such as "distinct", "at most 100" or "form a tree".

The vocabulary gives each phrase's rules. Here they get their subjects, as *roles*: what each name
in a rule stands for.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import combinations, pairwise
from typing import Any

from upsolve.formats.grammar import Call, Choice, Expr, Int, Quoted, Repeat, call, names_in
from upsolve.formats.notation import read_rules
from upsolve.formats.statements.alphabets import letters_in
from upsolve.formats.statements.clauses import Clause
from upsolve.formats.statements.formulas import read_expression
from upsolve.formats.statements.layouts import renamed
from upsolve.formats.statements.vocabulary import NUMBER_WORDS, VOCABULARY, expand, pattern, says

Roles = Mapping[str, Expr]


def read_phrases(clause: Clause, is_story: bool = False) -> None:
    for phrase in VOCABULARY["phrases"]:
        if is_story and not phrase.get("story"):
            continue
        words = pattern(rf"(?<![\w-])(?i:{expand(phrase['says'])})")
        for match in list(words.finditer(clause.unread))[:4]:
            if not says("denial", clause.text[: match.start()]) and _read(phrase, clause, match):
                clause.blank(*match.span("read" if match.groupdict().get("read") else 0))


def _read(phrase: dict[str, Any], clause: Clause, match: re.Match[str]) -> bool:
    """Make rules of a phrase, and say whether that gave any."""
    scope, given = clause.scope, {k: v for k, v in match.groupdict().items() if v}
    meanings = phrase.get("directed" if scope.is_directed else "means", phrase["means"])
    listed = ", ".join(re.findall(r"-?\d{1,20}", given.get("list", "")))
    limits: dict[str, Expr] = {}
    for role in given.keys() & {"a", "b"}:
        text = given[role].lower()
        limit = NUMBER_WORDS.index(text) if text in NUMBER_WORDS else read_expression(given[role])
        if limit is None or (term := scope.term(limit, clause.own)) is None:
            return False
        limits[role] = term
    found = False
    for subject in _SUBJECTS[phrase["of"]](clause, match):
        roles = {**limits, **subject}
        ends = [roles[end] for end in "uv" if "n" in roles and "v" in roles]
        for rules in (_rules(meaning.replace("list", listed)) for meaning in meanings):
            needed = {name for rule in rules for name in names_in(rule)}
            if needed <= roles.keys() and ("v" in needed or "v" not in roles):
                conditions = [renamed(rule, roles.__getitem__) for rule in rules]
                if scope.accept(*scope.as_vertices(roles.get("n", 0), ends), *conditions):
                    found = True
                    break
        if found and "v" in roles:
            break
    return found


@cache
def _rules(meaning: str) -> list[Call]:
    return [rule.condition for rule in read_rules(meaning)]


def _values(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """What an adjective describes, unless that is a noun of the story, as in "even steps"."""
    noun = pattern("$noun| order").match(clause.text, match.end())
    if noun or not match[0].isalpha() or says("predicate", clause.text[: match.start()]):
        named = _formulas(clause, match) or clause.subjects(*match.span())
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
    amounts, names = _formulas(clause, match), clause.subjects(match.start(), match.start())
    if not amounts and (match["unit"] or "length" in before[-60:] + match[0]):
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
        for letter in letters_in(clause, name):
            count = call("count", name, Quoted(letter))
            yield {"x": call("sum", count) if clause.scope.loops[name] else count}


def _items(clause: Clause, match: re.Match[str]) -> Iterator[Roles]:
    """What differs: the rows of a loop, the values of one row, or those of a list."""
    loops, before = clause.scope.loops, clause.text[: match.start()]
    named = clause.subjects(*match.span())
    names = named or clause.implied(len(clause.text))
    lists = [name for name in names if loops[name]]
    if not lists or pattern(r"(?:\b(?:two|three)|$name and $name are) $").search(before):
        names = names[:2] if before.endswith("two ") else names
        names = names if named or clause.own or says("on_everything", before) else []
        yield from ({"u": a, "w": b} for a, b in combinations(names[:5], 2))
    elif says("on_rows", clause.text) and len(lists) > 1:
        yield from ({"u": a, "v": b} for a, b in pairwise(lists) if loops[a] == loops[b])
    elif named or len(lists) == 1 or says("on_all", before):
        is_row = pattern("$noun").match(clause.text, match.end())  # as in "k distinct integers"
        is_row = is_row or says("one_row", clause.sentence)
        if lists[1:] and not is_row:  # It may well mean that no value is in two of the lists.
            yield {"x": call("all", *lists)}
        yield from ({"x": n if is_row or not loops[n][1:] else call("all", n)} for n in lists)
    else:  # It is most likely the first value of each row, which names something.
        clause.scope.guesses.append(call("distinct", lists[0]))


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


_SUBJECTS: dict[str, Callable[[Clause, re.Match[str]], Iterator[Roles]]] = {
    "value": _values,
    "string": lambda clause, _: ({"x": name} for name in clause.strings()),
    "lengths": _lengths,
    "list": _lists,
    "amount": _amounts,
    "mark": _marks,
    "items": _items,
    "type": _types,
    "points": _points,
    "graph": _graphs,
}
