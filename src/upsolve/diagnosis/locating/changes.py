"""The small changes that are tried in expressions. Most real one-line fixes are among them."""

import re
from collections.abc import Iterator, Mapping

from upsolve.diagnosis.locating.source import (
    Change,
    Edit,
    Expression,
    Family,
    Form,
    Kind,
    Site,
    Source,
    is_number,
)

_COMPARISONS = "<", "<=", ">", ">=", "==", "!="
_ARITHMETIC = "+", "-", "*", "/", "%"
_LOGIC = "&&", "||", "and", "or"
_PAIRS = """&&,|| and,or ++,-- min,max fmin,fmax first,second lower_bound,upper_bound floor,ceil
    front,back bisect_left,bisect_right any,all <<,>> &,| |,^ +=,-= +=,= +=,*= //,/"""
_SWAPS = [tuple(pair.split(",")[::way]) for pair in _PAIRS.split() for way in (1, -1)]
_FORMATS = (
    (r"%\.?\d*(l?f)", r"%.10\1"),
    (r":\.\df", ":.10f"),
    (r"%d", "%02d"),
    (r"%(l|I64)?d", "%lld"),
    (r"(?<!\\n)(?=.$)", r"\\n"),
    (r"(?<! )(?=.$)", " "),
)
# A change here could lead a program to another file or command.
_REACHES_OUT = (
    r"\b(system|\w*open|remove|unlink|rename|\w*File\w*|exec\w*|kill|shutil|subprocess)\b"
)
_MOST_VARIABLES = 12
_MOST_LITERALS = 4

_Found = Iterator[tuple[Family, Edit]]


def all_changes(source: Source, words: Mapping[str, str]) -> list[Change]:
    """``words`` maps a wrong word of an output to the word that the answer has in its place."""
    changes, proposer = list(source.changes), _Proposer(source, words)
    for index, site in enumerate(source.sites):
        for family, edit in proposer.at(site):
            if site.form is not Form.CONSTANT:
                changes.append(Change(family, (edit,), index))
            elif family in (Family.CONSTANT, Family.WORD):
                changes.append(Change(family, (edit,)))
    unsafe = {
        i for i, site in enumerate(source.sites) if re.search(_REACHES_OUT, source.text(site))
    }
    distinct = {
        change.edits: change
        for change in reversed(changes)
        if change.site not in unsafe and change.edits[0].text != source.text(change.edits[0])
    }
    return list(distinct.values())[::-1]


def _walk(node: Expression, parent: Expression) -> Iterator[tuple[Expression, Expression]]:
    yield node, parent
    for part in node.parts:
        yield from _walk(part, node)


class _Proposer:
    def __init__(self, source: Source, words: Mapping[str, str]) -> None:
        self.source, self.words, self.language = source, words, source.language
        self.nodes = [
            n for s in source.sites if s.expression for n, _ in _walk(s.expression, s.expression)
        ]
        divisors = (source.text(n.parts[1]) for n in self.nodes if self.operator(n) in ("%", "%="))
        self.moduli = sorted({d for d in divisors if re.fullmatch(r"(?i)\d{4,}|mod\w*|m|p", d)})

    def operator(self, node: Expression) -> str:
        return self.source.code[node.operator]

    def literals(self, like: Expression) -> list[str]:
        """The program's nearest other literals of this kind."""
        alike = [node for node in self.nodes if (node.kind, node.type) == (like.kind, like.type)]
        alike.sort(key=lambda node: abs(node.start - like.start))
        return list(dict.fromkeys(map(self.source.text, alike)))[1 : _MOST_LITERALS + 1]

    def variables(self, site: Site, type: str, is_target: bool = False) -> list[str]:
        """The variables that may stand for one of this type, the most nearly mentioned first."""
        type, code = type.removeprefix("const "), self.source.code

        def fits(other: str) -> bool:
            other = other if is_target else other.removeprefix("const ")
            is_lenient = self.language == "c" and not re.search("const|double|float", other)
            return other == type or (is_lenient and is_number(other) and is_number(type))

        def distance(name: str) -> int:
            mentions = re.finditer(rf"\b{re.escape(name)}\b", code)
            return min((abs(each.start() - site.start) for each in mentions), default=len(code))

        names = [name for name, other in site.scope.items() if type and fits(other)]
        return sorted(names, key=distance)[:_MOST_VARIABLES] if names[_MOST_VARIABLES:] else names

    def at(self, site: Site) -> _Found:
        if not site.expression:
            return
        outside = Expression(Kind.OTHER, site.start, site.end)
        for node, parent in _walk(site.expression, outside):
            yield from self.operators(node, site)
            for family, text in (
                *self.leaves(node, parent, site),
                *self.numbers(node, parent, site),
            ):
                yield family, Edit(node.start, node.end, text)
        if site.form is Form.CONDITION:
            for family, text in self.conditions(site.expression, site):
                yield family, Edit(site.start, site.end, text)

    def conditions(self, node: Expression, site: Site) -> Iterator[tuple[Family, str]]:
        text = self.source.text(node)
        spellings = {
            "python": ("True", "False", "and", "or", "not "),
            "c": ("1", "0", "&&", "||", "!"),
        }
        true, false, both, either, no = spellings.get(
            self.language, ("true", "false", "&&", "||", "!")
        )
        yield from ((Family.FORCE, true), (Family.FORCE, false))
        yield Family.COMPARISON, f"{no}({text})"
        tight = f"({text})" if self.operator(node) in (either, "=") else text
        for name in self.variables(site, "int"):
            yield Family.CLAUSE, f"{tight} {both} {name} != 0"
            yield Family.CLAUSE, f"{tight} {both} {name} != 1"
            yield Family.CLAUSE, f"{text} {either} {name} == 0"

    def operators(self, node: Expression, site: Site) -> _Found:
        old, text = self.operator(node), self.source.text
        numbers = [is_number(part.type) or self.language in ("c", "python") for part in node.parts]
        is_binary = node.kind is Kind.BINARY and len(node.parts) == 2
        others = [
            new for was, new in _SWAPS if was == old and (new != "//" or self.language == "python")
        ]
        if node.kind in (Kind.BINARY, Kind.ASSIGNMENT) and old not in _LOGIC and not all(numbers):
            others = []  # It may be a stream or a string.
        if node.kind is Kind.UNARY:
            others = [""] if old in ("!", "-") else []
        elif is_binary and old in _COMPARISONS:
            others = [*_COMPARISONS] if any(numbers) else ["==", "!="] if "=" in old else ["<", ">"]
        elif is_binary and old in (*_ARITHMETIC, "//") and all(numbers):
            others += [
                "//" if new == "/" and self.language == "python" else new for new in _ARITHMETIC
            ]
        elif old == "=" and site.form is Form.CONDITION and all(numbers):
            others = ["=="]
        for new in others:
            family = Family.COMPARISON if new in _COMPARISONS else Family.OPERATOR
            is_bound = {old, new} in ({"<", "<="}, {">", ">="}, {"=", "=="})
            yield (
                Family.BOUND if is_bound else family,
                Edit(node.operator.start, node.operator.stop, new),
            )
        if is_binary and (old in _LOGIC or is_number(node.type)):
            for part in node.parts:
                if old in _LOGIC or part.type == node.type or self.language == "c":
                    yield Family.OPERAND, Edit(node.start, node.end, text(part))
        if node.kind is Kind.CALL or (is_binary and old in ("-", "/", "//", "%")):
            for a, b in zip(node.parts, node.parts[1:], strict=False):
                if a.type and a.type == b.type and old not in ("min", "max", "swap"):
                    between = self.source.code[a.end : b.start]
                    yield Family.VARIABLE, Edit(a.start, b.end, text(b) + between + text(a))
        if is_binary and node.type == "int" and self.language != "python":
            start, one = node.start, "1L" if self.language == "java" else "1LL"
            if old in ("*", "+") and node.parts[0].kind is not Kind.BINARY:
                yield Family.WIDTH, Edit(start, start, f"{one} * ")
            elif old == "/" and re.search("double|float|ceil", self.source.code):
                yield Family.WRAP, Edit(start, start, "1.0 * ")

    def is_target(self, node: Expression, parent: Expression) -> bool:
        if parent.kind is Kind.ASSIGNMENT:
            return node is parent.parts[0]
        takes_place = self.operator(parent) in ("&", ">>", "swap") and not is_number(parent.type)
        return parent.kind is Kind.STEP or takes_place

    def leaves(
        self, node: Expression, parent: Expression, site: Site
    ) -> Iterator[tuple[Family, str]]:
        text = self.source.text(node)
        if node.kind is Kind.NAME:
            names = self.variables(site, node.type, self.is_target(node, parent))
            yield from ((Family.VARIABLE, name) for name in names)
        elif node.kind is Kind.TRUTH:
            other = "false" if text.lower() == "true" else "true"
            yield Family.CONSTANT, other.title() if text.istitle() else other
        elif node.kind in (Kind.TEXT, Kind.CHARACTER):
            for wrong, right in self.words.items():
                if node.kind is Kind.TEXT or len(right) == 1:
                    yield Family.WORD, re.sub(rf"(?<![\w%\\]){re.escape(wrong)}(?!\w)", right, text)
            for pattern, new in _FORMATS if node.kind is Kind.TEXT else ():
                yield Family.FORMAT, re.sub(pattern, new, text)
            yield from ((Family.VALUE, new) for new in self.literals(node) if "%" not in new + text)
        elif node.kind is Kind.NUMBER:
            if whole := re.fullmatch(r"(0|[1-9]\d{0,17})([lLuU]*)", text):
                n, most = int(whole[1]), 1 << (63 if whole[2] or self.language != "java" else 31)
                near = [n + 1, n - 1, *([n * 10, n // 10, n * 2] if n > 9 else [n + 2, 0, 1])]
                new = [
                    each
                    for each in near
                    if each < most and (each >= 0 or not self.is_tight(node, parent))
                ]
                yield from ((Family.CONSTANT, f"{each}{whole[2]}") for each in new)
                if self.words.get(text, "").isdecimal() and int(self.words[text]) < 1 << 31:
                    yield Family.WORD, self.words[text] + whole[2]
            elif power := re.fullmatch(r"(\d+[eE]-?)(\d+)", text):
                yield from (
                    (Family.CONSTANT, f"{power[1]}{int(power[2]) + more}") for more in (1, 9)
                )
            others = *self.literals(node), *self.variables(site, node.type)
            yield from ((Family.VALUE, other) for other in others)

    def is_tight(self, node: Expression, parent: Expression) -> bool:
        """Whether a sum in this node's place would need brackets."""
        is_loose = self.operator(parent) in (*_COMPARISONS, *_LOGIC) or not is_number(parent.type)
        return parent.kind is Kind.UNARY or (parent.kind is Kind.BINARY and not is_loose)

    def numbers(
        self, node: Expression, parent: Expression, site: Site
    ) -> Iterator[tuple[Family, str]]:
        is_dropped = node.kind in (Kind.ASSIGNMENT, Kind.STEP, Kind.NUMBER, Kind.GROUP)
        is_statement = site.form is Form.STATEMENT and node.start == site.start
        if is_dropped or not is_number(node.type) or self.is_target(node, parent):
            return
        if is_statement or (self.operator(parent) in ("+", "-") and node.kind is not Kind.NAME):
            return
        text, own = self.source.text(node), self.operator(node)
        is_binary, is_tight = node.kind is Kind.BINARY, self.is_tight(node, parent)
        whole = f"({text})" if is_binary else text
        if self.operator(parent) not in ("+", "-"):  # There the whole sum gets the offset.
            term = text if own in (*_ARITHMETIC, "//") else whole
            for new in f"{term} + 1", f"{term} - 1":
                yield Family.OFFSET, f"({new})" if is_tight else new
        if node.kind is Kind.NAME and node.type == "int":
            yield from ((Family.VALUE, "0"), (Family.VALUE, "1"))
        if not is_tight and parent.kind is not Kind.INDEX:
            half = "//" if self.language == "python" else "/"
            yield from ((Family.WRAP, f"{whole} {more}") for more in (f"{half} 2", "* 2"))
            if self.operator(parent) not in _COMPARISONS and "int" in node.type.replace(
                "long", "int"
            ):
                yield from ((Family.WRAP, f"{whole} % {modulus}") for modulus in self.moduli)
        if own == "-" and is_binary:
            yield Family.WRAP, f"{'Math.' * (self.language == 'java')}abs({text})"
