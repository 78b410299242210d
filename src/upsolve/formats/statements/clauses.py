"""A sentence that is being read for constraints, and the fields that its words refer to."""

import re
from itertools import filterfalse

from upsolve.formats.grammar import Choice
from upsolve.formats.statements.page import LONGEST_SENTENCE
from upsolve.formats.statements.scope import Scope, fields_of
from upsolve.formats.statements.vocabulary import pattern, rewrite, says


def blanks(match: re.Match[str]) -> str:
    return " " * len(match[0])


class Clause:
    def __init__(self, sentence: str, place: int | None, scope: Scope) -> None:
        """``place`` is the sentence's number, if it is in the description of the input."""
        self.sentence, self.place, self.scope = sentence, place, scope
        self.text = rewrite("wording", sentence[:LONGEST_SENTENCE]).strip()
        self.unread = self.text  # What has been understood is blanked out of it.
        self.has_failed = len(sentence) > LONGEST_SENTENCE
        self._symbols = pattern("$article|$quotation").sub(blanks, self.text)
        # Its own fields are those that it declares, or those of the types of query that it names.
        self.own = [name for name in scope.fields if scope.names.variables[name].place == place]
        tags = re.findall(r"\d", " ".join(pattern("$query_types").findall(self.text)))
        for choice in (node for node in scope.fields.values() if isinstance(node, Choice)):
            bodies = (body for tag, body in choice.branches if tag in tags)
            self.own += (node.name for body in bodies for node, _ in fields_of(body))

    def blank(self, start: int, end: int) -> None:
        self.unread = self.unread[:start] + " " * (end - start) + self.unread[end:]

    def named(self, start: int = 0, end: int | None = None) -> list[str]:
        """The fields that a stretch of the sentence names."""
        symbols = pattern("$symbol").findall(self._symbols[start:end])
        return list(dict.fromkeys(n for s in symbols for n in self.scope.meanings(s, self.own)))

    def recent(self) -> list[str]:
        """The fields of the line that was described last. Among the constraints, all fields."""
        places = {name: self.scope.names.variables[name].place for name in self.scope.fields}
        latest = max((at for at in places.values() if at <= (self.place or 0)), default=0)
        return [name for name, at in places.items() if self.place is None or at == latest]

    def subjects(self, start: int, end: int) -> list[str]:
        """The fields that some words describe by name: after their noun, or else before them."""
        if noun := pattern("$noun$listed_names").match(self._symbols, end):
            return self.named(end, noun.end())
        follows_count = pattern("$name(?: ?[-+] ?1)? $adjectives$").search(self._symbols, 0, start)
        if follows_count and pattern("$noun").match(self.text, end):
            return []  # In "k distinct integers", k only counts them.
        before = pattern("$no_subject").sub(blanks, self._symbols[:start])
        for run in reversed(list(pattern("$name(?:(?:,? and |, ?| )$name)*").finditer(before))):
            is_count = pattern(" $adjectives(?!is|has|con)[a-z]+s\\b").match(self.text, run.end())
            if not is_count and (named := self.named(*run.span())):
                return named
        return []

    def implied(self, end: int) -> list[str]:
        """The fields that the sentence is about where it names none, going by its last noun."""
        is_wide = says("on_lists", self.text) and not self.own
        names = [*self.scope.fields] if is_wide else self.recent()
        if noun := pattern("$last_noun").match(self.text, 0, end):
            names = self.strings() if noun[1] else list(filterfalse(self.scope.is_string, names))
        return [name for name in names if self.scope.loops[name]] or names

    def _called(self) -> list[str]:
        """The fields that a sentence on "each name" means: those that were declared as names."""
        if not (noun := says("thing", self.text)) or says("line", self.text):
            return []
        scope, word = self.scope, noun[1].lower()
        places = {at for at, said in enumerate(scope.described) if word in said.lower()}
        return [name for name in scope.fields if scope.names.variables[name].place in places]

    def strings(self) -> list[str]:
        """The strings that the sentence is about."""
        subject = pattern("$subject").match(self.text)
        if named := subject and self.named(*subject.span()):
            return list(filter(self.scope.is_string, named))
        recent = [] if says("on_all_strings", self.text) else self.recent()
        nearest = (self.named(), self._called(), recent, self.scope.fields)
        return next(filter(None, (list(filter(self.scope.is_string, n)) for n in nearest)), [])
