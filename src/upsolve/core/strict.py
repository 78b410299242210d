"""The contest's exact file format: ASCII, single spaces, LF after every line, nothing else.

Exported input validators are this file and one puzzle's ``limits.py``, joined. So both use the
standard library alone, and run on Python 3.9.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

_LONGEST_LINE = 1 << 20  # bytes: far past any line within a contest's limits


class ContestSet(NamedTuple):
    """One of a contest's test sets."""

    name: str
    cases: int  # the most that a file may hold
    size: int  # the largest case, in the puzzle's own measure
    points: int
    seconds: float


class Violation(Exception):
    """A rule that a file breaks."""

    def __init__(self, rule: str, line: int, case: int) -> None:
        super().__init__(rule, line, case)
        self.rule = rule
        self.line = line
        self.case = case  # 0 outside any case

    def __str__(self) -> str:
        return f"line {self.line}{f', case {self.case}' if self.case else ''}: {self.rule}"


class StrictFile:
    """Reads a file line by line, and raises Violation at the first rule broken."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._line = 0
        self._case = 0

    def validate(self, limits: ContestSet, validate_case: Callable[[StrictFile, int], None]) -> int:
        """Read the whole file, and return its number of cases."""
        (count,) = self.integers(1, "T")
        self.within("T", count, 1, limits.cases)
        while self._case < count:
            self._case += 1
            validate_case(self, limits.size)
        self._line, self._case = self._line + 1, 0
        self.require(not self._stream.read(1), f"the file must end after case {count}")
        return count

    def require(self, holds: object, rule: str) -> None:
        if not holds:
            raise Violation(rule, self._line, self._case)

    def within(self, name: str, value: int, least: int, most: int) -> None:
        self.require(least <= value <= most, f"{name} must be from {least} to {most}, not {value}")

    def line(self, what: str) -> str:
        """The next line, without its LF."""
        raw = self._stream.readline(_LONGEST_LINE)
        self._line += 1
        self.require(raw, f"the file ends where {what} should be")
        self.require(len(raw) < _LONGEST_LINE, f"the line is far too long for {what}")
        self.require(not raw.startswith(b"\xef\xbb\xbf"), "a byte-order mark is not allowed")
        self.require(b"\r" not in raw, "lines must end with LF alone, with no carriage return")
        self.require(b"\t" not in raw, "tabs are not allowed")
        self.require(raw.endswith(b"\n"), "the last line must end with a newline")
        self.require(re.fullmatch(rb"[ -~]*\n", raw), "only printable ASCII is allowed")
        line = raw[:-1].decode()
        self.require(line, "blank lines are not allowed")
        self.require(line == line.strip(), "a line must not start or end with a space")
        return line

    def words(self, count: int, what: str) -> list[str]:
        """A line of exactly ``count`` words."""
        words = self.line(what).split(" ")
        self.require(all(words), "values must be one space apart")
        values = "value" if count == 1 else "values"
        self.require(len(words) == count, f"expected {count} {values} ({what}), not {len(words)}")
        return words

    def integers(self, count: int, what: str) -> list[int]:
        """A line of exactly ``count`` whole numbers, with no sign and no leading zero."""
        words = self.words(count, what)
        for word in words:
            self.require(
                re.fullmatch("0|[1-9][0-9]{0,17}", word),
                f"'{word[:40]}' must be a whole number of at most 18 digits, "
                "with no sign or leading zero",
            )
        return [int(word) for word in words]
