"""Constraints that are stated in words, such as "distinct", "at most 100" or "form a tree".

The vocabulary gives each phrase's rules, and ``subjects.py`` finds the fields that they are about.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import combinations, product
from typing import Any

from upsolve.formats.grammar import Call, Choice, Expr, Quoted, call, names_in
from upsolve.formats.notation import read_rules
from upsolve.formats.plans import tags_of
from upsolve.formats.statements.clauses import Clause
from upsolve.formats.statements.formulas import read_expression
from upsolve.formats.statements.layouts import renamed
from upsolve.formats.statements.subjects import SUBJECTS
from upsolve.formats.statements.vocabulary import (
    NUMBER_WORDS,
    VOCABULARY,
    expand,
    number_of,
    pattern,
    says,
)

_PHRASES = [(each, rf"(?<![\w-])(?i:{expand(each['says'])})") for each in VOCABULARY["phrases"]]


def read_phrases(clause: Clause, kind: str = "") -> None:
    """Read the plain phrases, or else those that are marked as "story" or as "guess"."""
    for phrase, source in _PHRASES:
        if not (phrase.get(kind) if kind else not phrase.get("guess")):
            continue
        for match in list(pattern(source).finditer(clause.unread))[:4]:
            if kind == "guess":
                _read(phrase, clause, match)
            elif not says("denial", clause.text[: match.start()]) and _read(phrase, clause, match):
                clause.blank(*match.span("read" if match.groupdict().get("read") else 0))


def limit_in(clause: Clause, text: str) -> Expr | None:
    """The value of a number word or a formula."""
    limit = number_of(text.lower()) if text.lower() in NUMBER_WORDS else read_expression(text)
    return None if limit is None else clause.scope.term(limit, clause.own)


def _read(phrase: dict[str, Any], clause: Clause, match: re.Match[str]) -> bool:
    """Make rules of a phrase, and say whether that gave any."""
    scope, given = clause.scope, {k: v for k, v in match.groupdict().items() if v}
    if not pattern(phrase.get("given", "")).search(scope.text):
        return False
    is_directed = "directed" in phrase and says("directed", scope.text)
    listed = ", ".join(re.findall(r"-?\d{1,20}", given.get("list", "")))
    limits: dict[str, Expr] = {}
    for role in given.keys() & {"a", "b"}:
        if (term := limit_in(clause, given[role])) is None:
            return False
        limits[role] = term
    found, take = False, scope.assume if phrase.get("guess") else scope.accept
    for subject in SUBJECTS[phrase["of"]](clause, match):
        roles = {**limits, **subject}
        ends = [roles[end] for end in "uv" if "n" in roles and "v" in roles]
        for meaning in phrase["directed" if is_directed else "means"]:
            rules = _rules(meaning.replace("list", listed))
            needed = {name for rule in rules for name in names_in(rule)}
            if subject.keys() - {"n", "c"} <= needed <= roles.keys():
                conditions = [renamed(rule, roles.__getitem__) for rule in rules]
                if take(*scope.as_vertices(roles.get("n", 0), ends), *conditions):
                    found = True
                    break
        if found and roles.keys() & {"v", "n"}:
            break
    return found


def guess_stock(clause: Clause) -> None:
    """If some queries need a list that is not empty, they must not outnumber those that fill it."""
    scope = clause.scope
    choices = (node for node in scope.fields.values() if isinstance(node, Choice))
    for choice in choices if says("emptiness", clause.text) else ():
        tags = [Quoted(tag) if isinstance(tag, str) else tag for tag in tags_of(choice)]
        words = {*re.findall(r"\d|[^\W\d]+", clause.text)}
        branches = zip(tags, choice.branches, strict=True)
        needing = [tag for tag, (text, body) in branches if text in words or len(body) == 1][:4]
        others = [tag for tag in tags if tag not in needing]

        def tally(some: Sequence[Expr], name: str = choice.name) -> Expr:
            return call("so_far", call("in" if some[1:] else "=", name, *some)) if some else 0

        # The safest reading comes first: few queries add an item, and many take one.
        for adding, count in product((others[:1], others), range(len(needing), -1, -1)):
            for taking in combinations(needing, count) if adding else ():
                stock = tally(taking), tally(adding)
                looking = (tag for tag in needing if tag not in taking)
                rules = (call("or", call("!=", choice.name, t), call("<", *stock)) for t in looking)
                if scope.assume(call("<=", *stock), *rules):
                    return


@cache
def _rules(meaning: str) -> list[Call]:
    return [rule.condition for rule in read_rules(meaning)]
