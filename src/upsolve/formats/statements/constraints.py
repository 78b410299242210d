"""Read the constraints of a statement, and list those that were not understood.

Each formula or phrase that gives a rule is blanked out of its sentence. A sentence that states a
constraint counts as understood only if nothing but harmless words is left.
"""

import re
from collections.abc import Sequence
from itertools import product, zip_longest

from upsolve.formats.grammar import Call, Choice, Unread, call, names_in
from upsolve.formats.statements.alphabets import read_alphabets
from upsolve.formats.statements.clauses import Clause
from upsolve.formats.statements.formulas import Chain, chains, read_expression
from upsolve.formats.statements.page import LONGEST_SENTENCE
from upsolve.formats.statements.phrases import guess_stock, limit_in, read_phrases
from upsolve.formats.statements.scope import Scope
from upsolve.formats.statements.vocabulary import VOCABULARY, pattern, rewrite, says

_HARMLESS = frozenset([*VOCABULARY["harmless"].split(), "i", "j"])
_OPPOSITES = {"=": "!=", "!=": "=", "<": "<=", "<=": "<"}


def read_constraints(
    scope: Scope, described: list[str], limits: list[str], story: list[str]
) -> list[Unread]:
    """Add rules to the scope, from the sentences of the input, the constraints and the story."""
    promised = [sentence for sentence in story if says("story_promise", sentence)]
    sources = [*enumerate(described), *((None, sentence) for sentence in limits + promised)]
    clauses = [Clause(s, place, scope) for place, s in sources if not says("no_constraint", s)]
    for read, clause in product((_read_formulas, read_phrases), clauses):
        read(clause)
    read_alphabets(scope, clauses)
    # The story may say what the input is, among much else.
    told = [Clause(rewrite("story", s), None, scope) for s in story if says("story_input", s)]
    for clause in told:
        read_phrases(clause, "story")
    read_alphabets(scope, [clause for clause in told if says("story_letters", clause.text)])
    unread = [clause for clause in clauses if not _is_understood(clause)]
    for clause in unread:
        read_phrases(clause, "guess")
        guess_stock(clause)
    return [unread_of(clause.sentence, clause.named()) for clause in unread]


def unread_of(sentence: str, names: Sequence[str] = ()) -> Unread:
    """A sentence that was not understood, with what can be told of it all the same."""
    text = rewrite("wording", sentence[:LONGEST_SENTENCE])  # This drops what is only permitted.
    topics = (ops for words, ops in VOCABULARY["topics"].items() if re.search(words, text))
    values = map(read_expression, pattern("$value").findall(text))
    largest = max((abs(value) for value in values if isinstance(value, int)), default=0)
    largest = max(largest, 10**9) if re.search(r"(32|64)[- ]bit", text) else largest
    return Unread(sentence, tuple(names), tuple(map(tuple, topics)), largest)


def _read_formulas(clause: Clause) -> None:
    scope, text = clause.scope, clause.text
    found, premise = list(chains(text)), None
    for chain, after in zip_longest(found, found[1:]):
        meanings = [scope.conditions(each, clause.own) for each in chain.comparisons]
        if all(meaning == [] for meaning in meanings):
            clause.blank(chain.start, chain.end)
        elif (tally := says("tally", text[: chain.start])) and _read_tally(clause, tally, meanings):
            clause.blank(tally.start(), chain.end)
        elif says("condition", text[: chain.start]) or text[chain.end :].startswith(" implies"):
            # If it stays unread, what follows from it is taken to hold always.
            premise = None if premise else _premise(clause, chain, meanings)
        elif (
            premise and all(meanings) and not says("alternative", text[premise[0].end : chain.end])
        ):
            conditions = (each for meaning in meanings for each in meaning or ())
            if scope.accept(*(call("or", premise[1], each) for each in conditions)):
                clause.blank(premise[0].start, premise[0].end)
                clause.blank(chain.start, chain.end)
        elif after and re.fullmatch(r",? or ", text[chain.end : after.start]):
            others = [scope.conditions(each, clause.own) for each in after.comparisons]
            ways = [[meaning[0] for meaning in way if meaning] for way in (meanings, others)]
            either = call("or", *(way[0] if len(way) == 1 else call("and", *way) for way in ways))
            if all(meanings + others) and scope.accept(either):
                clause.blank(chain.start, after.end)
        elif not text[: chain.start].endswith(" or ") and not _is_definition(clause, chain):
            accepted = [
                scope.accept(each)
                or (says("off_diagonal", text) and scope.accept(scope.off_diagonal(each)))
                for meaning in meanings
                for each in meaning or ()
            ]
            if None not in meanings and all(accepted):
                clause.blank(chain.start, chain.end)


def _read_tally(clause: Clause, tally: re.Match[str], meanings: list[list[Call] | None]) -> bool:
    """A formula that holds for some items only, as after "there is exactly one i such that"."""
    kind, count = (tally[1] or "at least").lower(), limit_in(clause, tally[2] or "1")
    parts = [meaning[0] for meaning in meanings if meaning]
    if count is None or len(parts) < len(meanings):
        return False
    items = call("how_many", call("and", *parts) if parts[1:] else parts[0])
    sides = (count, items) if kind == "at least" else (items, count)
    return clause.scope.accept(call("<=" if kind.startswith("at") else "=", *sides))


def _premise(
    clause: Clause, chain: Chain, meanings: list[list[Call] | None]
) -> tuple[Chain, Call] | None:
    """A condition such as "if t = 1", with its opposite. A typed query has fields of its own."""
    match meanings:
        case [[Call("=" | "!=" | "<" | "<=" as op, (left, right)) as condition]]:
            fields = map(clause.scope.fields.get, names_in(condition))
            if not any(isinstance(field, Choice) for field in fields):
                sides = (right, left) if "<" in op else (left, right)
                return chain, call(_OPPOSITES[op], *sides)
    return None


def _is_definition(clause: Clause, chain: Chain) -> bool:
    """Whether it is an equation that only explains a value, as in "t = 1 means a query"."""
    is_aside = clause.text.count("(", 0, chain.start) > clause.text.count(")", 0, chain.start)
    symbols = (symbol for each in chain.comparisons for symbol in names_in(each))
    is_on_an_end = any(symbol.endswith(("_1", "_n", "_N")) for symbol in symbols)
    is_stated = clause.place is None or is_aside or is_on_an_end or says("promise", clause.text)
    is_formula = any(len({*names_in(each)}) > 2 for each in chain.comparisons)
    return not (is_stated or is_formula) and all(each.op == "=" for each in chain.comparisons)


def _is_understood(clause: Clause) -> bool:
    names, text, said = clause.scope.names, clause.text, clause.sentence
    strict, lenient = clause.unread, ""  # Each word of the first must be harmless.
    is_description = clause.own or says("description", said) or not says("generality", said)
    if clause.place is not None and is_description:
        # A description is lenient, but for its promise and its brackets with bounds.
        start = promise.start() if (promise := says("promise", text)) else len(text)
        spans = [m.span() for m in pattern("$aside").finditer(text) if any(chains(m[0]))]
        strict = " ".join(clause.unread[a:b] for a, b in [*spans, (start, len(text))])
        lenient = clause.unread[:start]
    words = pattern(r"$query_types|($symbol|[≤≥≠<>=∈`\"]|\w+)").findall(strict)
    return not (clause.has_failed or says("restriction", lenient)) and all(
        word.lower() in _HARMLESS or (names.find(word) and not names.is_one_item(word))
        for word in filter(None, words)
    )
