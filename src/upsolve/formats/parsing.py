"""Reads an input by a plan. Lines must end where the grammar says, but spaces are free.

Each node becomes a small function. A loop of plain fields is read in bulk, and is read again value
by value only to say where it goes wrong.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, NoReturn

from upsolve.core.errors import InputError
from upsolve.core.wording import quote
from upsolve.formats.expressions import FUNCTIONS
from upsolve.formats.grammar import (
    Call,
    Choice,
    Expr,
    Grammar,
    Int,
    Literal,
    Newline,
    Node,
    Nodes,
    Real,
    Repeat,
    Until,
    Word,
    has_lines,
    names_in,
    walk,
)
from upsolve.formats.plans import INTEGER, Kind, Plan, Scope, count_of, length_key, tags_of, taken
from upsolve.formats.tables import Column, Settled, Table

Step = Callable[[], None]

LARGE_BYTES = 100_000
_PATTERNS = {
    Int: (INTEGER, "a whole number"),
    Real: (re.compile(r"-?(?:0|[1-9][0-9]*)?\.?[0-9]+|-?[0-9]+\."), "a number"),
}
_TYPES: dict[type, Callable[[str], Any]] = {Int: int, Real: Decimal, Word: str}
_LINES_AT_ONCE = 1 << 14
_SPACE = r"[^\S\n]"
_FEWEST_ROWS, _WIDEST = 4, 30  # Other loops of lines are read value by value.


def parse(plan: Plan, data: bytes) -> Table:
    """The values of an input, whatever the rules say of them. A misfit is an InputError."""
    return parse_cases(plan, data)[0]


def parse_cases(plan: Plan, data: bytes) -> tuple[Table, list[int]]:
    """Also the line at which each case starts, from 0, and then the line after the last case."""
    if len(data) > LARGE_BYTES:
        counts = (node.count for node in walk(plan.grammar.nodes) if isinstance(node, Repeat))
        used = {name for count in counts for name in names_in(count)}
        columns, starts = _parse_large(_with_indices(plan.grammar.nodes, used), data)
        return Table(plan, columns), starts
    parser = _Parser(plan, data)
    return parser.table, parser.starts


@lru_cache(maxsize=1)
def _parse_large(nodes: Nodes, data: bytes) -> tuple[Settled, list[int]]:
    """Learning, splitting and cutting all ask for the same large test."""
    parser = _Parser(Plan(Grammar(nodes)), data)
    return Settled(parser.table.columns), parser.starts


def _with_indices(nodes: Nodes, used: set[str]) -> Nodes:
    """The same layout, in which only these loop indices have names."""
    return tuple(
        replace(node, body=_with_indices(node.body, used), index=node.index * (node.index in used))
        if isinstance(node, Repeat)
        else node
        for node in nodes
    )


def _pattern(nodes: Nodes) -> str | None:
    """A regular expression for the rest of a line, if it has only plain fields or tags."""
    match nodes:
        case (Newline(),):
            return rf"{_SPACE}*+\n"
        case (Choice(branches=branches),):
            rests = {rf"{re.escape(tag)}(?!\S)": _pattern(body) for tag, body in branches}
            if all(rests.values()) and Choice not in (type(n) for _, b in branches for n in b):
                return f"{_SPACE}*+(?:{'|'.join(f'{tag}{rest}' for tag, rest in rests.items())})"
        case (Int() | Real() | Word() as field, *others) if rest := _pattern(tuple(others)):
            if not isinstance(others[0], Choice):
                return f"{_SPACE}*+{_word(field)}{rest}"
    return None


def _word(field: Node) -> str:
    return (
        rf"(?:{_PATTERNS[type(field)][0].pattern})(?!\S)" if type(field) in _PATTERNS else r"\S++"
    )


class _Parser:
    def __init__(self, plan: Plan, data: bytes) -> None:
        self._plan = plan
        self._lines = data.decode(errors="surrogateescape").replace("\r\n", "\n").split("\n")
        self._end = len(self._lines)  # Only blank lines follow.
        while self._end and not self._lines[self._end - 1].strip():
            self._end -= 1
        self._spare = len(data) + 2  # This bounds the passes through loops that read nothing.
        self._go_to(0)
        self._columns: dict[str, Column] = {key: [] for key in plan.slots}
        self._instance = {plan.root: 0}  # Each open scope is at this instance,
        self._pass: dict[Scope, int] = {}  # and at this pass of its loop, or else it had this many.
        self.starts: list[int] = []
        self._sequence(plan.nodes, plan.root)()
        if self._line < self._end:
            self._fail("the end of the input")
        for key, slot in plan.slots.items():
            if slot.kind is Kind.INDEX:
                del self._columns[key]
            elif length_key(key) in plan.slots:
                self._columns[length_key(key)] = list(map(len, self._columns[key]))
        self.table = Table(plan, self._columns)
        self._lines.clear()

    def _go_to(self, line: int) -> None:
        self._line, self._at = line, 0
        self._words = self._lines[line].split() if line < self._end else []

    def _fail(self, wanted: str) -> NoReturn:
        found = "the end of the line" if self._line < self._end else "the end of the input"
        if self._at < len(self._words):
            found = quote(self._words[self._at])
        raise InputError(f"expected {wanted}, and found {found}", line=self._line + 1)

    def _sequence(self, nodes: Nodes, scope: Scope) -> Step:
        steps = [self._step(node, scope) for node in nodes]

        def read() -> None:
            for step in steps:
                step()

        return read

    def _step(self, node: Node, scope: Scope) -> Step:
        if isinstance(node, Newline):
            return self._newline
        if isinstance(node, Literal):
            return lambda: self._expect((node.text,))
        if isinstance(node, Repeat | Until):
            return self._loop(node, scope.children[count_of(node)])
        if isinstance(node, Choice):
            return self._choice(node, scope)
        column, name = self._columns[node.name], self._plan.slots[node.name].name
        if type(node) not in _TYPES:
            return lambda: column.append(self._rest_of_line())
        convert, (pattern, kind) = _TYPES[type(node)], _PATTERNS.get(type(node), (None, "a word"))

        def read() -> None:
            words, at = self._words, self._at
            if at >= len(words) or (pattern and not pattern.fullmatch(words[at])):
                self._fail(f"{kind} for {name}")
            column.append(convert(words[at]))
            self._at += 1

        return read

    def _newline(self) -> None:
        if self._at < len(self._words):
            if self._at:
                self._fail("the end of the line")
            return self._read_nothing()  # A blank line is often left out.
        if self._line >= self._end:
            self._read_nothing()
        return self._go_to(self._line + 1)

    def _read_nothing(self) -> None:
        self._spare -= 1
        if self._spare < 0:
            self._fail("more lines")

    def _expect(self, words: tuple[str, ...]) -> None:
        if not self._is_at(words):
            self._fail(quote(" ".join(words)))
        self._at += len(words)

    def _is_at(self, words: tuple[str, ...]) -> bool:
        return tuple(self._words[self._at : self._at + len(words)]) == words

    def _rest_of_line(self) -> str:
        if self._line >= len(self._lines):
            self._fail("a line of text")
        line, at, self._at = self._lines[self._line], self._at, len(self._words)
        return "".join(line.split(None, at)[at:]) if at else line

    def _choice(self, choice: Choice, scope: Scope) -> Step:
        column, branches = self._columns[choice.name], {}
        for tag, (text, body) in zip(tags_of(choice), choice.branches, strict=True):
            inner = scope.children[taken(choice, tag)]
            branches[text] = tag, inner, self._sequence(body, inner)
            self._instance[inner] = -1

        def read() -> None:
            if self._at >= len(self._words) or self._words[self._at] not in branches:
                self._fail(f"one of {', '.join(branches)}")
            tag, inner, body = branches[self._words[self._at]]
            column.append(tag)
            self._at += 1
            self._instance[inner] += 1
            body()

        return read

    def _loop(self, loop: Repeat | Until, scope: Scope) -> Step:
        body, is_block, passes = self._sequence(loop.body, scope), has_lines(loop.body), 0
        is_plain = not loop.cases and loop.body and all(type(n) in _TYPES for n in loop.body)
        row = None if loop.cases or not 1 <= len(loop.body) <= _WIDEST else _pattern(loop.body)
        wraps = isinstance(loop, Repeat) and loop.wrap

        def goes_on(done: int, count: int | None) -> bool:
            if loop.cases:
                self.starts.append(self._line)
            if count is not None or isinstance(loop, Repeat):
                return done != count
            if not loop.mark:
                return self._line < self._end if is_block else self._at < len(self._words)
            return not self._is_at(loop.mark) or (is_block and len(self._words) > len(loop.mark))

        def read() -> None:
            nonlocal passes
            count, done = self._count(loop.count) if isinstance(loop, Repeat) else None, 0
            if count and is_plain:
                done = self._items(loop.body, count)
            elif count and row and count >= _FEWEST_ROWS:
                done = self._rows(loop.body, row, scope, count)
            while goes_on(done, count):
                if wraps and done and self._at == len(self._words):
                    self._go_to(self._line + 1)
                self._instance[scope], self._pass[scope] = passes + done, done + 1
                before = self._line, self._at
                body()
                if before == (self._line, self._at):
                    self._read_nothing()
                done += 1
            passes, self._pass[scope] = passes + done, done
            if isinstance(loop, Until):
                self._columns[str(count_of(loop))].append(done)
                self._expect(loop.mark)
                if loop.mark and is_block:
                    self._newline()

        return read

    def _items(self, fields: Nodes, count: int) -> int:
        """Read a list in bulk, and say how many items that gave."""
        words = self._words[self._at : self._at + count * len(fields)]
        item = "".join(f"{_word(field)} " for field in fields)
        if len(words) < count * len(fields) or not re.fullmatch(
            f"(?:{item})*+", " ".join(words) + " "
        ):
            return 0
        self._store(fields, words)
        self._at += len(words)
        return count

    def _rows(self, body: Nodes, row: str, scope: Scope, count: int) -> int:
        """Read lines in bulk, and say how many that was."""
        first, last, choice = self._line, min(self._line + count, self._end), body[0]
        while self._line < last and not self._at:
            stop = min(last, self._line + _LINES_AT_ONCE)
            text = "\n".join(self._lines[self._line : stop]) + "\n"
            if not re.fullmatch(f"(?:{row})*+", text):
                break
            if isinstance(choice, Choice):
                tags = dict(zip(dict(choice.branches), tags_of(choice), strict=True))
                self._columns[choice.name] += map(tags.get, re.findall(r"(\S+).*", text))
                for word, branch in choice.branches:
                    rests = re.findall(rf"(?m)^{_SPACE}*+{re.escape(word)}(?!\S)(.*)", text)
                    self._store(branch[:-1], "".join(rests).split())
                    self._instance[scope.children[taken(choice, tags[word])]] += len(rests)
            else:
                self._store(body[:-1], text.split())
            self._go_to(stop)
        return self._line - first

    def _store(self, fields: Any, words: list[str]) -> None:
        for at, field in enumerate(fields):
            self._columns[field.name] += map(_TYPES[type(field)], words[at :: len(fields)])

    def _count(self, term: Expr) -> int:
        try:
            count = self._value(term)
        except ArithmeticError:
            count = -1
        if not isinstance(count, int) or count < 0:
            raise InputError("a count is below 0, or is no whole number", line=self._line + 1)
        return count

    def _value(self, term: Any) -> Any:
        if isinstance(term, Call):
            if term.op != "sum":
                return FUNCTIONS[term.op].apply(*map(self._value, term.args))
            column = self._columns[str(term.args[0])]
            return sum(column[len(column) - self._pass.get(self._plan.scope_of(term.args[0]), 0) :])
        if not isinstance(term, str):
            return term
        slot = self._plan.slots[term]
        if slot.kind is Kind.INDEX:
            return self._pass[slot.scope]
        if term.startswith("len("):
            return len(self._value(term[4:-1]))
        return self._columns[term][self._instance[slot.scope]]
