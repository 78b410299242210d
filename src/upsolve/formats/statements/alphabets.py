"""The letters of a string, or the words that it may be. Several sentences may give them."""

import re

from upsolve.formats.expressions import alphabet
from upsolve.formats.grammar import Quoted, Text, call
from upsolve.formats.statements.clauses import Clause, blanks
from upsolve.formats.statements.scope import Scope
from upsolve.formats.statements.vocabulary import VOCABULARY, pattern, says


def read_alphabets(scope: Scope, clauses: list[Clause]) -> None:
    strings = [name for name in scope.fields if scope.is_string(name) and not scope.is_spelt(name)]
    for clause in [clause for name in strings for clause in _read(name, scope, clauses)]:
        clause.unread = pattern("$alphabet").sub(blanks, clause.unread)


def _read(name: str, scope: Scope, clauses: list[Clause]) -> list[Clause]:
    """Make a rule of a string's alphabet, and return the sentences that gave it."""
    declared = scope.names.variables[name].place
    about = [
        clause
        for clause in clauses
        if says("on_letters", clause.text)
        if not any(map(scope.names.is_one_item, pattern("$symbol").findall(clause.text)))
        if name in clause.strings() and (clause.place is None or clause.place >= declared)
    ]
    words = [word for clause in about for word in pattern("$quotation").findall(clause.text)]
    lists = [run for clause in about for run in pattern("$listed_words").findall(clause.text)]
    words += (word for run in lists for word in re.split(",? (?:or|and) |, ", run))
    letters = "".join(sorted({letter for clause in about for letter in _allowed(clause, name)}))
    for span in ("a-z", "A-Z", "0-9"):
        letters = letters.replace(alphabet(span), span)
    is_word = any(len(word) > 1 and "-" not in word for word in words)
    is_read = is_word and scope.accept(call("in", name, *map(Quoted, dict.fromkeys(words))))
    if letters and not is_read:
        ways = [letters, f" {letters}"] if isinstance(scope.fields[name], Text) else [letters]
        is_read = any(scope.accept(call("letters", name, Quoted(way))) for way in ways)
    about = [clause for clause in about if is_word or _allowed(clause, name)]
    for clause in about:
        clause.has_failed |= not is_read and not is_word
    if is_read and not is_word and all(says("one_letter", clause.text) for clause in about):
        scope.accept(call("=", call("len", name), 1))
    return about if is_read else []


def letters_in(clause: Clause, name: str) -> list[str]:
    """The single letters that a sentence quotes, or lists among those that the samples have."""
    seen = set("".join(clause.scope.values(name)))
    found = [word for word in pattern("$quotation").findall(clause.text) if len(word) == 1]
    for run in pattern("$letters").findall(pattern("$article").sub(blanks, clause.unread)):
        letters = pattern("$letter").findall(re.sub(r" \([\w ]+\)", "", run))
        if seen & set(letters) and not all(map(clause.scope.names.find, letters)):
            found += letters
    return found


def _allowed(clause: Clause, name: str) -> set[str]:
    spans = (f"{a}-{b}" for a, b in pattern("$letter_span").findall(clause.unread) if a < b)
    letters = {c for span in spans if alphabet(span) != span for c in alphabet(span)}
    letters |= set(letters_in(clause, name))
    for words, members in VOCABULARY["alphabets"].items():
        if re.search(words, clause.text, re.I) and len(letters & set(alphabet(members))) < 2:
            letters |= set(alphabet(members))
    return letters
