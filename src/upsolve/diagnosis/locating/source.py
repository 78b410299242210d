"""A parsed program, in terms that all four languages share."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import NamedTuple

# With this encoding each character stands for one byte, and both parsers count in bytes.
BYTES = "latin-1"
MOST_PARTS = 64  # The rest of a longer list is left as it is.
Scope = dict[str, str]  # It gives the type of each variable that can be used.
_NO_NEWLINE = "\n\\ No newline at end of file\n"
_NUMBER = r"(const )?((u?int(\d+_t)?|long|short|char|double|float|(un)?signed|size_t|__int\d+) ?)+"


class Kind(Enum):
    NAME, NUMBER, TEXT, CHARACTER, TRUTH = auto(), auto(), auto(), auto(), auto()
    BINARY, UNARY, ASSIGNMENT, STEP = auto(), auto(), auto(), auto()
    CALL, INDEX, FIELD, GROUP, OTHER = auto(), auto(), auto(), auto(), auto()


class Form(Enum):
    STATEMENT = auto()  # If it is empty, it is a place where one may be added.
    CONDITION = auto()
    VALUE = auto()
    EFFECT = auto()  # Its value is dropped, as in the last part of a `for`.
    CONSTANT = auto()  # The compiler must know it, so each change needs a build of its own.


class Family(StrEnum):
    """The kinds of change. The comments give an example of each."""

    BOUND = auto()  # < becomes <=
    COMPARISON = auto()  # < becomes >
    OPERATOR = auto()  # + becomes -, or min becomes max
    CONSTANT = auto()  # 5 becomes 6
    OFFSET = auto()  # n becomes n + 1
    VARIABLE = auto()  # i becomes j
    VALUE = auto()  # 5 becomes n, or n becomes 0
    WRAP = auto()  # x becomes abs(x)
    OPERAND = auto()  # a && b becomes a
    CLAUSE = auto()  # a becomes a && n != 0
    FORCE = auto()  # a becomes true
    WORD = auto()  # "N0" becomes "NO", which the answer has in its place
    FORMAT = auto()  # %f becomes %.10f
    DELETION = auto()
    JUMP = auto()  # break is added
    RESET = auto()  # sum = 0 is added
    WIDTH = auto()  # int becomes long long
    SIZE = auto()  # a[100] becomes a[1000]


class Expression(NamedTuple):
    kind: Kind
    start: int
    end: int
    parts: Sequence["Expression"] = ()
    type: str = ""  # It is empty if it is not known.
    operator: slice = slice(0)  # This is where its operator is, or its function's or field's name.


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Change(NamedTuple):
    family: Family
    edits: tuple[Edit, ...]  # The first is at the line that the change blames.
    site: int | None = None  # Without one, it needs a build of its own.


class Site(NamedTuple):
    form: Form
    start: int
    end: int
    probe: int  # A traced run reports this number if it gets here.
    expression: Expression
    scope: Scope


@dataclass
class Source:
    language: str  # It is c, cpp, java or python.
    code: str  # It is decoded as BYTES.
    sites: list[Site] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)  # The parser adds those of statements.
    fittings: list[Edit] = field(default_factory=list)  # A shared build needs these.

    def text(self, part: Expression | Site | Edit) -> str:
        return self.code[part.start : part.end]

    def line(self, offset: int) -> int:
        return self.code.count("\n", 0, offset) + 1

    def changed_line(self, edit: Edit) -> str:
        start, end = self.code.rfind("\n", 0, edit.start), f"{self.code}\n".find("\n", edit.end)
        text = readable(self.patched([edit], start + 1, end))
        if self.language == "python" and "\n" not in self.text(edit):  # It adds a statement.
            text = re.sub(r"\r?\n", "; ", text)
        return " ".join(text.split())

    def separator(self, offset: int) -> str:
        """What goes between the statement at this offset and a new one beside it."""
        before = self.code[self.code.rfind("\n", 0, offset) + 1 : offset]
        if before.strip():
            return "; " if self.language == "python" else " "
        return ("\r\n" if "\r\n" in self.code else "\n") + before

    def add(self, family: Family, start: int, end: int, text: str) -> None:
        """Add a change at the latest site."""
        self.changes.append(Change(family, (Edit(start, end, text),), len(self.sites) - 1))

    def patched(self, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
        pieces: list[str] = []
        for edit in sorted(edits):
            pieces += self.code[start : edit.start], edit.text
            start = edit.end
        return "".join(pieces) + self.code[start:end]

    def diff(self, change: Change, name: str) -> str:
        old, new = (re.findall(r".*\n|.+", readable(self.patched(e))) for e in ((), change.edits))
        lines = difflib.unified_diff(old, new, name, name, n=1)
        return "".join(line if line[-1] == "\n" else line + _NO_NEWLINE for line in lines)


def readable(code: str) -> str:
    return code.encode(BYTES).decode(errors="replace")


def is_number(type: str) -> bool:
    return bool(re.fullmatch(_NUMBER, type))
