"""Compares an output with an answer, as the package format's default output validator does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, islice, zip_longest
from math import inf, isfinite

from upsolve.core.errors import InputError
from upsolve.core.labels import count_cases, cut_at_labels
from upsolve.core.text import without_mark
from upsolve.core.wording import quote
from upsolve.problems.interface import Checked, Fault

_CHUNK_BYTES = 1 << 18
_SPACE = re.compile(rb"\s")
_TOKEN = re.compile(rb"\S+")
_TOKEN_OR_SPACE = re.compile(rb"\S+|\s+")
_REAL = re.compile(rb"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_WHOLE = re.compile(rb"[+-]?\d+")
_WORDS_OF_ANY_CASE = frozenset([b"case", b"yes", b"no"])
_TOLERANCES = {
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
    "float_tolerance": ("absolute", "relative"),
}


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The format's flags, and two choices for problems that the format does not cover."""

    case_sensitive: bool = False
    space_change_sensitive: bool = False
    absolute: float | None = None
    relative: float | None = None
    exact_integers: bool = False  # No tolerance then lets a whole number be off by one.
    yes_in_any_case: bool = False  # "yes", "no" and "Case" are exempt from ``case_sensitive``.

    @staticmethod
    def of(flags: Sequence[str]) -> "Comparison":
        """From the arguments of the default output validator."""
        switches, tolerances = {}, {}
        words = iter(flags)
        for flag in words:
            if flag in ("case_sensitive", "space_change_sensitive"):
                switches[flag] = True
            elif flag in _TOLERANCES:
                value = next(words, "")
                if not _REAL.fullmatch(value.encode()) or not 0 <= float(value) < inf:
                    raise InputError(f"{flag} needs a number of at least 0, not {quote(value)}")
                tolerances.update(dict.fromkeys(_TOLERANCES[flag], float(value)))
            else:
                raise InputError(f"the default output validator has no flag {quote(flag)}")
        return Comparison(**switches, **tolerances)  # type: ignore[arg-type]

    def within(self, tolerance: float) -> "Comparison":
        return replace(self, absolute=tolerance, relative=tolerance, exact_integers=True)

    def check(self, output: bytes, answer: bytes) -> Checked:
        """Check case by case if the answer labels its cases, and else as a whole."""
        length, output = len(output), without_mark(output)
        count = count_cases(answer) or 0
        if not (rejected := self._first_rejected(output, answer)):
            return Checked(count, ())
        found, expected = (self._offset(text, rejected[0]) for text in (output, answer))
        mismatch = found + length - len(output), expected
        if count and (faults := tuple(self._wrong_cases(output, answer))):
            return Checked(count, faults, mismatch=mismatch)
        return Checked(0, (Fault(0, self._reason(output, rejected, 1)),), mismatch=mismatch)

    def _wrong_cases(self, output: bytes, answer: bytes) -> Iterator[Fault]:
        rights = list(cut_at_labels(answer))
        claims = cut_at_labels(output)
        line = 1
        for index, right in enumerate(rights):
            claim = next(claims, b"") if index + 1 < len(rights) else b"".join(claims)
            if not claim.strip():
                yield Fault(index, "the output ends before this case's answer")
            elif rejected := self._first_rejected(claim, right):
                yield Fault(index, self._reason(claim, rejected, line))
            line += claim.count(b"\n")

    def _first_rejected(self, output: bytes, answer: bytes) -> tuple[int, bytes, bytes] | None:
        """The index of the first token that is wrong, that token, and the right one."""
        if output == answer:
            return None
        pairs = zip_longest(self._tokens(output), self._tokens(answer), fillvalue=b"")
        for index, (found, expected) in enumerate(pairs):
            if found != expected and not self._accepts(found, expected):
                return index, found, expected
        return None

    def _reason(self, output: bytes, rejected: tuple[int, bytes, bytes], first_line: int) -> str:
        index, found, expected = rejected
        if not found:
            where = "ends too soon" if output.strip() else "is empty"
            return f"the output {where}: expected {_show(expected)}"
        line = first_line + output.count(b"\n", 0, self._offset(output, index))
        return f"line {line}: {self._mismatch(found, expected)}"

    def _accepts(self, found: bytes, expected: bytes) -> bool:
        if found.lower() == expected.lower():
            exempt = self.yes_in_any_case and expected.lower() in _WORDS_OF_ANY_CASE
            if exempt or not self.case_sensitive:
                return True
        error, allowed = self._error(found, expected) or (inf, 0)
        if not (isfinite(error) and error <= allowed):
            return False
        if not (self.exact_integers and _WHOLE.fullmatch(expected)):
            return True
        if _WHOLE.fullmatch(found):  # Leading zeros count, since it may be a string of digits.
            return found.lstrip(b"+-") == expected.lstrip(b"+-") and error == 0
        if abs(float(expected)) < 2**50:
            return error < 0.5
        return abs(Decimal(found.decode()) - Decimal(expected.decode())) < 0.5

    def _error(self, found: bytes, expected: bytes) -> tuple[float, float] | None:
        """The error and the most that is allowed, if both are numbers and there is a tolerance."""
        is_exact = self.absolute is None and self.relative is None
        if is_exact or not (_REAL.fullmatch(expected) and _REAL.fullmatch(found)):
            return None
        right = float(expected)
        return abs(float(found) - right), max(self.absolute or 0, (self.relative or 0) * abs(right))

    def _mismatch(self, found: bytes, expected: bytes) -> str:
        if not expected:
            return f"the answer has ended, but the output goes on with {_show(found)}"
        if max(len(found), len(expected)) > 40:
            same = next(i for i, (a, b) in enumerate(zip_longest(found, expected)) if a != b)
            if same > 30:
                rest = f"{_show(expected[same:])}, found {_show(found[same:])}"
                return f"after {same} right characters of a word, expected {rest}"
        mismatch = f"expected {_show(expected)}, found {_show(found)}"
        if found.lower() == expected.lower():
            return f"{mismatch}; letter case matters here"
        error, allowed = self._error(found, expected) or (0, 0)
        if error > allowed and not (_WHOLE.fullmatch(expected) and _WHOLE.fullmatch(found)):
            return f"{mismatch}; that is off by {error:.3g}, and {allowed:.3g} is allowed"
        return mismatch

    def _tokens(self, text: bytes) -> Iterator[bytes]:
        if self.space_change_sensitive:
            return (match[0] for match in _TOKEN_OR_SPACE.finditer(text))
        return chain.from_iterable(chunk.split() for chunk in _chunks(text))

    def _offset(self, text: bytes, index: int) -> int:
        """Where the token with this index starts, or the end of a text that has too few."""
        pattern = _TOKEN_OR_SPACE if self.space_change_sensitive else _TOKEN
        token = next(islice(pattern.finditer(text), index, None), None)
        return token.start() if token else len(text)


def _chunks(text: bytes) -> Iterator[bytes]:
    """Pieces that end between tokens. A list of all tokens would take twenty times the memory."""
    start = 0
    while space := _SPACE.search(text, start + _CHUNK_BYTES):
        yield text[start : space.start()]
        start = space.start()
    yield text[start:]


def _show(token: bytes) -> str:
    return quote(token[:200].decode(errors="backslashreplace"))
