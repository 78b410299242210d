"""Read the constraints of a statement, and list those that were not understood.

Each formula or phrase that gives a rule is blanked out of its sentence. A sentence that states a
constraint counts as understood only if nothing but harmless words is left.
"""

import re
import string
from collections.abc import Iterable

from upsolve.formats.grammar import Call, Quoted, Unread, call
from upsolve.formats.statements.clauses import Clause
from upsolve.formats.statements.formulas import SYMBOL, Chain, chains
from upsolve.formats.statements.phrases import READERS, alphabet_of
from upsolve.formats.statements.scope import Scope
from upsolve.formats.statements.wording import reword

_LONGEST_SENTENCE = 700
_PROMISE = re.compile(r"(?i)guarantee|\bassum|it holds|it is known|\bensured|additional constraint")
_DESCRIPTION = re.compile(
    r"(?i)\b(lines?|follow\w*|format|input|denot|describ|descript|represent|mean|indicat|correspond|"
    r"numbered|number of|given|stands? for|test ?cases?|quer(y|ies))|—| - |[\u3400-\u9fff]"
)
_RESTRICTION = re.compile(
    r"(?i)[≤≥≠<>]|\b(at (most|least)|exceed\w*|no (two|three|more)|none|never|always|distinct|unique|"
    r"(more|less|greater|smaller) than|sorted|(in|de)creasing|permutation|must|exactly (one|once)|convex|clockwise)\b"
)
_NO_CONSTRAINT = re.compile(
    r"(?i)(time|memory) limit|\bsubtask|\bpoints\b.*\b(worth|tests?|awarded)|worth \d|\d ?% of|部分点|\d ?点|"
    r"no (additional|further) constraints|\bhacks?\b"
)
_PERMISSION = re.compile(
    r"(?i)\b(?:not necessarily|not guaranteed|possibly|(?:may|might|can) (?:also )?(?:be|contain|have|exist|coincide|appear|occur)\b(?! reached| assumed| shown| at (?:most|least)))[^;()]*"
)
_ON_LETTERS = re.compile(r"(?i)consist|contain|compos|character|letter|either|\bis\b|\bare\b|string|symbol|[`∈]")
_HARMLESS = frozenset(
    """a all also an and any are array as assume assumed at be both by can case cases character
    characters consist consisting consists constraint constraints contain containing contains
    coordinates decimal describe described digit digits directed do does each edge edges either element elements
    english every following follows for form format forms from given graph guaranteed has have here hold holds
    in inclusive input inputs integer integers is it its latin alphabet length letter letters line long
    lower lowercase upper uppercase may must note number numbers of one only or order other pairwise
    points polygon queries query real respectively s satisfies satisfy sequence string strings such test that
    the their them there these they this to type undirected valid value values vertices where which whole will with
    you absolute additional on always case counter clockwise counterclockwise roads grid cell square
    if then first second third binary mutually strictly composed made up""".split()
)


def read_constraints(
    scope: Scope, described: list[str], limits: list[str], legend: list[str]
) -> list[Unread]:
    """Add the rules to the scope. The sentences are those of the Input, Constraints and story."""
    told = [s for s in legend if _PROMISE.search(s)]
    sources = [*enumerate(described), *((None, s) for s in limits + told)]
    sources = [(place, s) for place, s in sources if not _NO_CONSTRAINT.search(s)]
    clauses = [Clause(_stated(reword(s[:_LONGEST_SENTENCE])), at, scope) for at, s in sources]
    for clause in clauses:
        _read_formulas(clause)
    for clause in clauses:
        _read_phrases(clause)
    _read_alphabets(clauses)
    for sentence in legend:  # The story may say what the input is, among much else.
        if re.search(r"(?i)\b(given|there (is|are)|has|have|consists?)\b|があ|与えら", sentence):
            clause = Clause(_stated(reword(sentence[:_LONGEST_SENTENCE])), None, scope)
            _read_phrases(clause, only=r"tree|graph|simple|connected|permutation|convex|loop|reach")
    return [
        Unread(sentence, tuple(clause.named()))
        for (_, sentence), clause in zip(sources, clauses, strict=True)
        if len(sentence) > _LONGEST_SENTENCE or not _is_understood(clause)
    ]


def constraints_among(described: Iterable[str], limits: Iterable[str]) -> list[Unread]:
    """The sentences that state constraints, for a statement whose layout is unknown."""
    stated = [s for s in described if _PROMISE.search(s) or _RESTRICTION.search(s)]
    return [Unread(s) for s in [*stated, *limits] if not _NO_CONSTRAINT.search(s)]


def _stated(text: str) -> str:
    return _PERMISSION.sub("", text)


def _read_formulas(clause: Clause) -> None:
    found = list(chains(clause.whole))
    for chain, after in zip(found, [*found[1:], None], strict=False):
        before = clause.whole[: chain.start]
        if not clause.text[chain.start : chain.end].strip():
            continue
        if re.search(r"(?i)\b(if|when|unless)\b(?!.*(,|then))", before):
            # What follows from a condition is taken to hold always, which is narrower.
            clause.blank(chain.start, chain.end * _is_on_indices(clause, chain) or chain.start)
        elif after and re.fullmatch(r",? or ", clause.whole[chain.end : after.start]):
            both = [_conditions(clause, each) for each in (chain, after)]
            either = [each[0] if len(each) == 1 else call("and", *each) for each in both if each]
            if len(either) == 2 and clause.scope.accept(call("or", *either)):
                clause.blank(chain.start, after.end)
        elif not re.search(r"\bor $", before) and not _is_definition(clause, chain):
            meanings = [clause.scope.conditions(each, clause.place) for each in chain.comparisons]
            accepted = [clause.scope.accept(each) for found in meanings for each in found or ()]
            if None not in meanings and all(accepted):
                clause.blank(chain.start, chain.end)


def _is_on_indices(clause: Clause, chain: Chain) -> bool:
    return all(clause.scope.conditions(each, clause.place) == [] for each in chain.comparisons)


def _is_definition(clause: Clause, chain: Chain) -> bool:
    """Whether it is an equation that only explains a value, as in "t = 1 means a query"."""
    is_equation = all(each.op == "=" for each in chain.comparisons)
    is_aside = clause.whole.count("(", 0, chain.start) > clause.whole.count(")", 0, chain.start)
    return is_equation and clause.place is not None and not (is_aside or _PROMISE.search(clause.whole))


def _conditions(clause: Clause, chain: Chain) -> list[Call]:
    meanings = [clause.scope.conditions(each, clause.place) for each in chain.comparisons]
    return [found[0] for found in meanings if found] if all(meanings) else []


def _read_phrases(clause: Clause, only: str = "") -> None:
    for pattern, reader in READERS:
        for match in list(pattern.finditer(clause.text))[:4]:
            is_denied = re.search(r"\b(not|non)[ -](an? |be )?$", clause.whole[: match.start()])
            if re.search(only, match[0]) and not is_denied and reader(clause, match):
                clause.blank(*match.span())


def _read_alphabets(clauses: list[Clause]) -> None:
    """A string's alphabet may be spread over several sentences."""
    scope = clauses[0].scope if clauses else None
    for name in filter(scope.is_string, scope.fields) if scope else ():
        about = [c for c in clauses if _ON_LETTERS.search(c.whole) and name in c.strings()]
        about = [c for c in about if c.place is None or c.place >= c.scope.names.variables[name].place]
        letters = "".join(sorted({letter for c in about for letter in alphabet_of(c, name)}))
        for members in (string.ascii_lowercase, string.ascii_uppercase, string.digits):
            letters = letters.replace(members, f"{members[0]}-{members[-1]}")
        words = [word for c in about for word in re.findall(r"[`\"']+(\S+?)[`\"']+", c.whole)]
        options = [call("letters", name, Quoted(letters))] if letters else []
        if any(len(word) > 1 for word in words):
            options.insert(0, call("in", name, *map(Quoted, dict.fromkeys(words))))
        if about and any(map(about[0].scope.accept, options)):
            for clause in about:
                quoted = r"[`\"']+\S+?[`\"']+( \([\w ]+\))?|(?<!\S)\S( \([\w ]+\))?(?![^ ,])"
                clause.text = re.sub(quoted, lambda m: m[0] if m[0] in "≤≥≠<>=" else " " * len(m[0]), clause.text)
        else:
            for clause in about:
                clause.text += " unread" * bool(alphabet_of(clause, name))


def _is_understood(clause: Clause) -> bool:
    text = clause.text
    if clause.place is not None and not _PROMISE.search(clause.whole):
        is_declaration = any(each.place == clause.place for each in clause.scope.names.variables.values())
        if is_declaration or _DESCRIPTION.search(clause.whole) or clause.named():
            return not _RESTRICTION.search(text)
    words = re.findall(rf"{SYMBOL}|[≤≥≠<>=∈]|\w+", text)
    return all(
        word.lower() in _HARMLESS or word in "ij" or clause.scope.names.find(word) or (word.isdigit() and int(word) < 10)
        for word in words
    )
