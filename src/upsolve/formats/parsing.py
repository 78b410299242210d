"""Reads an input by a plan. Lines must end where the grammar says, but spaces are free.

Each node becomes a small function. A loop of plain fields is read in bulk, and is read again value
by value only to say where it goes wrong.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from itertools import chain
from typing import Any, NoReturn

from upsolve.core.errors import InputError
from upsolve.core.wording import quote
from upsolve.formats.expressions import FUNCTIONS
from upsolve.formats.grammar import (
    NEWLINE,
    Call,
    Choice,
    Expr,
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
)
from upsolve.formats.plans import INTEGER, Kind, Plan, Scope, count_of, length_key, tags_of, taken
from upsolve.formats.tables import Column, Table

Step = Callable[[], None]

_PATTERNS = {
    Int: (INTEGER, "a whole number"),
    Real: (re.compile(r"-?(?:0|[1-9][0-9]*)?\.?[0-9]+|-?[0-9]+\."), "a number"),
}
_TYPES: dict[type, Callable[[str], Any]] = {Int: int, Real: Decimal, Word: str}
_LINES_AT_ONCE = 1 << 14


def parse(plan: Plan, data: bytes) -> Table:
    """The values of an input, whatever the rules say of them. A misfit is an InputError."""
    return _Parser(plan, data).table


def parse_cases(plan: Plan, data: bytes) -> tuple[Table, list[int]]:
    """Also the line at which each case starts, from 0, and then the line after the last case."""
    parser = _Parser(plan, data)
    return parser.table, parser.starts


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
        fields = loop.body[: -1 if is_block else None]
        is_plain = not loop.cases and fields and all(type(node) in _TYPES for node in fields)
        is_plain = is_plain and (not is_block or loop.body[-1] == NEWLINE)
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
                done = (self._rows if is_block else self._items)(fields, count)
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
        if len(words) < count * len(fields) or not self._store(fields, words):
            return 0
        self._at += len(words)
        return count

    def _rows(self, fields: Nodes, count: int) -> int:
        """Read lines in bulk, and say how many that was."""
        first, last = self._line, min(self._line + count, self._end)
        while self._line < last and not self._at:
            stop = min(last, self._line + _LINES_AT_ONCE)
            rows = list(map(str.split, self._lines[self._line : stop]))
            if set(map(len, rows)) != {len(fields)} or not self._store(fields, [*chain(*rows)]):
                break
            self._go_to(stop)
        return self._line - first

    def _store(self, fields: Any, words: list[str]) -> bool:
        parts = [words[at :: len(fields)] for at in range(len(fields))]
        for field, part in zip(fields, parts, strict=True):
            if type(field) in _PATTERNS and not all(map(_PATTERNS[type(field)][0].fullmatch, part)):
                return False
        for field, part in zip(fields, parts, strict=True):
            self._columns[field.name] += map(_TYPES[type(field)], part)
        return True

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
