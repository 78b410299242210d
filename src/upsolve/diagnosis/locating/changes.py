"""The small changes that are tried in expressions. Most real one-line fixes are among them."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from upsolve.diagnosis.locating.source import (
    MOST_PARTS,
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
_ARITHMETIC = "+", "-", "*", "/", "%", "//"
_BOUNDS = {"<", "<="}, {">", ">="}, {"=", "=="}
_LOGIC = "&&", "||", "and", "or"
_ORDERED = "-", "/", "//", "%", "&&", "and"
_PAIRS = """&&,|| and,or ++,-- min,max fmin,fmax first,second lower_bound,upper_bound floor,ceil
    front,back bisect_left,bisect_right any,all <<,>> &,| |,^ +=,-= +=,= +=,*="""
_SWAPS = [tuple(pair.split(",")[::way]) for pair in _PAIRS.split() for way in (1, -1)]
_FORMATS = {r"%\.?\d*(l?f)": r"%.10\1", r":\.\df": ":.10f", "%d": "%02d", "%(l|I64)?d": "%lld"}
_FORMATS |= {r"(?<!\\n)(?=.$)": r"\\n", r"(?<! )(?=.$)": " "}  # These add a separator.
_OPENS_FILE = r"\b(\w*open|\w*File\w*)\b"  # A change here could lead a program to another file.
_OF_CONSTANTS = Family.CONSTANT, Family.WORD
_WORDS = {"python": "True False and or not", "c": "1 0 && || !"}
_MOST_VARIABLES, _MOST_LITERALS = 12, 4

_Texts = Iterator[tuple[Family, str]]


def all_changes(source: Source, words: Mapping[str, str]) -> list[Change]:
    """``words`` maps a wrong word of an output to the word that the answer has in its place."""
    changes, proposer = {c.edits: c for c in source.changes}, _Proposer(source, words)
    for index, site in enumerate(source.sites):
        is_shared = site.form is not Form.CONSTANT
        for family, edit in proposer.at(site):
            if edit.text != source.text(edit) and (is_shared or family in _OF_CONSTANTS):
                changes.setdefault((edit,), Change(family, (edit,), index if is_shared else None))
    unsafe = {at for at, s in enumerate(source.sites) if re.search(_OPENS_FILE, source.text(s))}
    return [change for change in changes.values() if change.site not in unsafe]


def _walk(node: Expression, parent: Expression) -> Iterator[tuple[Expression, Expression]]:
    yield node, parent
    for part in node.parts[:MOST_PARTS]:
        yield from _walk(part, node)


class _Proposer:
    def __init__(self, source: Source, words: Mapping[str, str]) -> None:
        self.source, self.words, self.language = source, words, source.language
        self.nodes = [n for s in source.sites for n, _ in _walk(s.expression, s.expression)]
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

    def at(self, site: Site) -> Iterator[tuple[Family, Edit]]:
        for node, parent in _walk(site.expression, Expression(Kind.OTHER, site.start, site.end)):
            for family, text in self.operators(node, site):
                yield family, Edit(node.operator.start, node.operator.stop, text)
            rules = [self.operands, self.leaves, self.numbers]
            for rule in rules + [self.conditions] * (node is site.expression):
                for family, text in rule(node, parent, site):
                    yield family, Edit(node.start, node.end, text)

    def is_target(self, node: Expression, parent: Expression) -> bool:
        if parent.kind is Kind.ASSIGNMENT:
            return node is parent.parts[0]
        takes_place = self.operator(parent) in ("&", ">>", "swap") and not is_number(parent.type)
        return parent.kind is Kind.STEP or takes_place

    def operators(self, node: Expression, site: Site) -> _Texts:
        old, is_python = self.operator(node), self.language == "python"
        numbers = [is_number(part.type) or is_python or self.language == "c" for part in node.parts]
        others = [new for was, new in _SWAPS if was == old]
        if node.kind is Kind.UNARY:
            others = [""] if old in ("!", "-") else []
        elif old in _COMPARISONS:
            others = [*_COMPARISONS] if any(numbers) else ["==", "!="] if "=" in old else ["<", ">"]
        elif node.kind in (Kind.BINARY, Kind.ASSIGNMENT) and old not in _LOGIC and not all(numbers):
            others = []  # It may be a stream or a string.
        elif old in _ARITHMETIC:
            others = [*_ARITHMETIC[: None if is_python else -1]]
        elif old == "=" and site.form is Form.CONDITION:
            others = ["=="]
        for new in others:
            family = Family.COMPARISON if new in _COMPARISONS else Family.OPERATOR
            yield Family.BOUND if {old, new} in _BOUNDS else family, new

    def operands(self, node: Expression, parent: Expression, site: Site) -> _Texts:
        own, text, code = self.operator(node), self.source.text, self.source.code
        if node.kind is Kind.BINARY and (own in _LOGIC or is_number(node.type)):
            for part in node.parts:
                if own in _LOGIC or part.type == node.type or self.language == "c":
                    yield Family.OPERAND, text(part)
        if (node.kind is Kind.CALL and own not in ("min", "max")) or own in _ORDERED:
            for a, b in pairwise(node.parts):
                if own in _LOGIC or (a.type and a.type == b.type):
                    swapped = Edit(a.start, a.end, text(b)), Edit(b.start, b.end, text(a))
                    yield Family.VARIABLE, self.source.patched(swapped, node.start, node.end)
        if node.kind is Kind.BINARY and node.type == "int" and self.language != "python":
            if own in ("*", "+") and node.parts[0].kind is not Kind.BINARY:
                yield Family.WIDTH, f"{'1L' if self.language == 'java' else '1LL'} * {text(node)}"
            elif own == "/" and re.search("double|float|ceil", code):
                yield Family.WRAP, f"1.0 * {text(node)}"

    def leaves(self, node: Expression, parent: Expression, site: Site) -> _Texts:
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
            for pattern, new in _FORMATS.items() if node.kind is Kind.TEXT else ():
                yield Family.FORMAT, re.sub(pattern, new, text)
            yield from ((Family.VALUE, new) for new in self.literals(node) if "%" not in new + text)
        elif node.kind is Kind.NUMBER:
            # In a number such as 1e9, it is the exponent that changes.
            if parts := re.fullmatch(r"(\d+[eE]-?)?(0|[1-9]\d{0,17})([lLuU]*)", text):
                head, n, tail = parts[1] or "", int(parts[2]), parts[3]
                for near in n + 1, n - 1, n * 2, *((n * 10, n // 10) if n > 9 else (0, 2)):
                    if near >= 0 or not (head or self.operator(parent) == "-"):
                        yield Family.CONSTANT, f"{head}{near}{tail}"
            if re.fullmatch(r"0|[1-9]\d{0,8}", self.words.get(text, "")):
                yield Family.WORD, self.words[text]
            others = *self.literals(node), *self.variables(site, node.type)
            yield from ((Family.VALUE, other) for other in others)

    def numbers(self, node: Expression, parent: Expression, site: Site) -> _Texts:
        text, own, outer = self.source.text(node), self.operator(node), self.operator(parent)
        is_dropped = site.form is Form.STATEMENT and node.start == site.start
        if is_dropped or node.kind in (Kind.ASSIGNMENT, Kind.STEP, Kind.NUMBER, Kind.GROUP):
            return
        if not is_number(node.type) or self.is_target(node, parent):
            return
        is_factor = parent.kind is Kind.UNARY or (parent.kind is Kind.BINARY and parent.type)
        whole = f"({text})" if node.kind is Kind.BINARY else text
        if outer not in ("+", "-"):  # There the whole sum gets the offset.
            for new in (f"{text if own in _ARITHMETIC else whole} {sign} 1" for sign in "+-"):
                yield Family.OFFSET, f"({new})" if is_factor else new
        if node.kind is Kind.NAME and node.type == "int":
            yield from ((Family.VALUE, "0"), (Family.VALUE, "1"))
        if not is_factor and parent.kind is not Kind.INDEX:
            is_whole = outer not in _COMPARISONS and not re.search("double|float", node.type)
            half = "// 2" if self.language == "python" else "/ 2"
            for more in half, "* 2", *(f"% {modulus}" for modulus in self.moduli if is_whole):
                yield Family.WRAP, f"{whole} {more}"
        if own == "-" and node.kind is Kind.BINARY:
            yield Family.WRAP, f"{'Math.' * (self.language == 'java')}abs({text})"

    def conditions(self, node: Expression, parent: Expression, site: Site) -> _Texts:
        if site.form is Form.CONDITION:
            true, false, both, either, no = _WORDS.get(self.language, "true false && || !").split()
            text = self.source.text(node)
            yield from ((Family.FORCE, true), (Family.FORCE, false))
            yield Family.COMPARISON, f"{no}({text})"
            tight = f"({text})" if self.operator(node) in (either, "=") else text
            for name in self.variables(site, "int"):
                yield from ((Family.CLAUSE, f"{tight} {both} {name} != {n}") for n in (0, 1))
                yield Family.CLAUSE, f"{text} {either} {name} == 0"
