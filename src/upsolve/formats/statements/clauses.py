"""A sentence that is being read for constraints, and the fields that its words refer to."""

import re
from dataclasses import dataclass, field

from upsolve.formats.statements.scope import Scope
from upsolve.formats.statements.wording import NAME

_NOUN = r"(?:[\w-]+,? ){0,3}?(?:integer|number|string|word|letter|character|value|element)s?\b"


@dataclass
class Clause:
    text: str  # What has been understood is blanked out of it.
    place: int | None  # This is its number, if it is in the description of the input.
    scope: Scope
    whole: str = field(init=False)

    def __post_init__(self) -> None:
        self.whole = self.text

    def blank(self, start: int, end: int) -> None:
        self.text = self.text[:start] + " " * (end - start) + self.text[end:]

    def named(self, start: int = 0, end: int | None = None) -> list[str]:
        """The fields that a stretch of the sentence names."""
        symbols = re.findall(rf"(?<![`'\"])(?!(?:a|A|I) (?!and|or|is|are|con|has)[a-z])(?:{NAME}|\b[a-zA-Z]{{2,}}\b)", self.whole[start:end])
        found = (name for symbol in symbols for name in self.scope.meanings(symbol, self.place))
        return list(dict.fromkeys(found))

    def recent(self) -> list[str]:
        """The fields of the line that was described last. Among the constraints, all fields."""
        places = {name: self.scope.names.variables[name].place for name in self.scope.fields}
        if self.place is None:
            return list(places)
        latest = max((place for place in places.values() if place <= self.place), default=0)
        return [name for name, place in places.items() if place == latest]

    def subjects(self, start: int, end: int) -> list[str]:
        """The fields that some words describe: those of their noun, or the last ones named."""
        if noun := re.match(rf",? {_NOUN}", self.whole[end:]):
            run = re.match(rf"(?:[ ,:]*(?:and )?{NAME})*", self.whole[end + noun.end() :])
            named = self.named(end + noun.end(), end + noun.end() + (run.end() if run else 0))
            return named or self._unnamed()
        before = re.sub(r"\([^()]*[≤<][^()]*\)", lambda m: " " * len(m[0]), self.whole[:start])
        runs = re.finditer(rf"{NAME}(?:(?:,? and |, ?| ){NAME})*", before)
        for run in reversed(list(runs)):
            is_count = re.match(rf" {_NOUN}(?<=s)| lines", before[run.end() :])
            if not is_count and (named := self.named(*run.span())):
                return named
        return self._unnamed()

    def _unnamed(self) -> list[str]:
        recent = self.recent()
        if re.search(r"\b(string|word|name|letter|character)s?\b", self.whole):
            return self.strings()
        return [name for name in recent if self.scope.loops[name]] or recent

    def strings(self) -> list[str]:
        """The strings that the sentence is about."""
        for names in (self.named(), self.recent(), self.scope.fields):
            if strings := [name for name in names if self.scope.is_string(name)]:
                return strings
        return []
