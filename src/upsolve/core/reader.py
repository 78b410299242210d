"""Reads contest input as people save it. The layout may vary, but the content must be right.

Blank lines, indentation, line endings, a byte-order mark and a title on top do not matter. A list
of numbers may wrap over lines, but it must end where a line ends. That rule is what turns a
missing or extra number into a message instead of a misread of every later case.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence, Sized
from typing import BinaryIO, TypeVar

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import parse_integers, unexpected
from upsolve.core.text import without_mark
from upsolve.core.wording import plural, quote

CaseT = TypeVar("CaseT")
PartT = TypeVar("PartT", bound=Sized)

NO_COUNT = "the count line may be missing: a file starts with its number of cases"

_LONGEST_LINE = 400_000_000  # characters: room for the largest case of any puzzle on one line
_MOST_TITLE_LINES = 3


class Reader:
    """Reads the cases of a binary stream one at a time, and keeps the line and case number."""

    def __init__(
        self, stream: BinaryIO, source: str | None = None, warn: Callable[[str], None] | None = None
    ) -> None:
        self._stream = stream  # It is decoded line by line, so that `block` need not decode.
        self.source = source
        self._warn = warn
        self._unread: deque[str] = deque()  # lines that were looked at and put back
        self._crlf = False  # whether a line has ended in CR LF
        self._case_line: int | None = None
        self.line_number = 0
        self.case_number = 0
        self.case_count = 0
        self._opening = ""  # the start of the lines up to the count

    def cases(self, header: Sequence[str], read_case: Callable[..., CaseT]) -> Iterator[CaseT]:
        """Yield ``read_case(self, *values of the header)`` for each case in the file."""
        size = len(header)
        names = f"{plural(size, 'number')} ({' '.join(header)})"
        try:
            self._put_back_bytes(without_mark(self._stream.readline(_LONGEST_LINE)))
            counted = self._read_case_count(size)
            while self.case_number < self.case_count:
                self.case_number += 1
                if (line := self._next_line()) is None:
                    raise InputError(
                        f"too few cases: the file announces {self.case_count} "
                        f"but ends after {self.case_number - 1}"
                    )
                self._case_line = self.line_number
                try:
                    if len(values := parse_integers(line)) != size:
                        self.put_back(line)
                        values = self.integers(size, names)
                except InputError as error:
                    if size == self.case_number == 1:  # The header may have been read as the count.
                        error.cause += f"; {NO_COUNT}"
                    raise
                yield read_case(self, *values)
            self._require_end(counted)
        except InputError as error:
            error.line = error.line or max(self.line_number, 1)
            self.locate(error)
            raise

    def line(self, what: str) -> str:
        """The next line that is not blank, stripped."""
        if (line := self._next_line()) is None:
            raise InputError(f"the file ends where {what} should be")
        return line

    def put_back(self, line: str) -> None:
        """Undo the reading of the last line."""
        self._unread.appendleft(line)
        self.line_number -= 1

    def block(self, height: int, width: int, filler: bytearray) -> bytearray | None:
        """Read ``height`` lines of ``width`` bytes at once, with ``filler`` for each line's end.

        If the next lines end elsewhere, this returns None and leaves them for ``line``. It looks
        only at their ends. A caller who finds anything odd inside them can ``put_back_block``.
        """
        if self._unread:
            return None
        crlf, stride = self._crlf, width + 1 + self._crlf
        block = bytearray(height * stride)
        size = self._stream.readinto(block)  # type: ignore[attr-defined]
        if block[stride - 1 :: stride] == b"\n" * height and (
            not crlf or block[width::stride] == b"\r" * height
        ):
            if crlf:
                del block[width::stride]
            block[width :: width + 1] = filler * height
            self.line_number += height
            return block
        del block[size:]
        if not block.endswith(b"\n"):
            block += self._stream.readline(_LONGEST_LINE)
        self._put_back_bytes(block)
        return None

    def put_back_block(self, block: bytearray, width: int) -> None:
        """Undo the reading of the last block."""
        height = len(block) // (width + 1)
        block[width :: width + 1] = b"\n" * height
        self._put_back_bytes(block)
        self.line_number -= height

    def numbers(self, count: int, what: str, parse: Callable[[str], PartT]) -> list[PartT]:
        """Exactly ``count`` numbers, as one ``parse(line)`` for each line that they take."""
        return self._wrapped(parse(self.line(what)), count, what, parse)

    def integers(self, count: int, what: str) -> list[int]:
        """Exactly ``count`` whole numbers."""
        if len(first := parse_integers(self.line(what))) == count:
            return first
        parts = self._wrapped(first, count, what, parse_integers)
        return [number for part in parts for number in part]

    def warn(self, cause: str) -> None:
        """Report something odd about the current case that does not stop its solving."""
        if self._warn:
            self._warn(str(self.locate(InputError(cause))))

    def locate(self, error: InputError) -> InputError:
        """Give an error the current case's place, and return it."""
        error.source = self.source
        error.line = error.line or self._case_line
        error.case = self.case_number or None
        return error

    @property
    def seems_csv(self) -> bool:
        """After an error: whether the file may be a spreadsheet's table, and no contest input."""
        named = (self.source or "").lower().endswith((".csv", ".tsv"))
        return named or (not self.case_number and any(mark in self._opening for mark in ",;\t"))

    def _next_line(self) -> str | None:
        while True:
            if self._unread:
                line = self._unread.popleft()
            elif not (line := self._stream.readline(_LONGEST_LINE).decode("utf-8", "replace")):
                return None
            elif "\r" in line:
                self._crlf = line.endswith("\r\n")
                if not self._crlf or line.index("\r") < len(line) - 2:  # CR alone ends a line too.
                    self._put_back_bytes(line.encode())
                    continue
            self.line_number += 1
            if len(line) >= _LONGEST_LINE:
                raise LimitError(f"a line must have fewer than {_LONGEST_LINE} characters")
            if line := line.strip():
                return line

    def _put_back_bytes(self, lines: bytes | bytearray) -> None:
        self._unread += [line.decode("utf-8", "replace") for line in lines.splitlines(True)]

    def _wrapped(
        self, first: PartT, count: int, what: str, parse: Callable[[str], PartT]
    ) -> list[PartT]:
        """The ``first`` line of a list of numbers, and the lines over which the list goes on."""
        parts, found = [first], len(first)
        first_line = last_line = self.line_number
        while found < count:
            if (line := self._next_line()) is None:
                raise InputError(f"expected {what}, but the file ends after {found}")
            try:
                parts.append(parse(line))
            except InputError as error:
                error.cause += f" (or line {last_line} is short: it ends after {found} of {count})"
                raise
            if found + len(parts[-1]) > count:
                raise InputError(
                    f"expected {what}, found {found}, "
                    f"or {found + len(parts[-1])} with line {self.line_number}",
                    line=last_line,
                )
            found += len(parts[-1])
            last_line = self.line_number
        if found > count:
            raise InputError(f"expected {what}, found {found}", line=first_line)
        return parts

    def _read_case_count(self, header_size: int) -> bool:
        """Set ``case_count``. Return False for a lone pasted case, which has no count line."""
        line = self._skip_title()
        numbers = parse_integers(line)
        if len(numbers) == header_size > 1:
            self.put_back(line)
            self.case_count = 1
            return False
        if len(numbers) > 1:
            raise unexpected(line, "the number of cases alone on its line")
        if numbers[0] < 1:
            raise InputError(f"the number of cases must be at least 1, not {quote(line)}")
        self.case_count = numbers[0]
        return True

    def _skip_title(self) -> str:
        """The first line that is not a title such as ``Sample Input 1``."""
        titles: list[tuple[str, int]] = []
        while line := self._next_line():
            self._opening += line[:1000]
            if not _is_title(line):
                return line
            titles.append((line, self.line_number))
            if len(titles) > _MOST_TITLE_LINES:
                break
        if not titles:
            raise InputError("the file is empty; it should start with the number of cases")
        line, self.line_number = titles[0]
        raise unexpected(line, "the number of cases")

    def _require_end(self, counted: bool) -> None:
        if extra := self._next_line():
            claim = f"announces {self.case_count}" if counted else "has no count line, so holds 1"
            raise InputError(
                f"too many cases, or extra text after this one: the file {claim}, "
                f"but goes on with {quote(extra)}"
            )


def _is_title(line: str) -> bool:
    # "nan", "inf" and "x3" are mistyped counts. If they were skipped, every case would be misread.
    start = line[:100].lower()
    return (
        "\0" not in start
        and start[0] not in "0123456789+."
        and sum(map(str.isalpha, start)) > 1
        and start.split()[0].lstrip("-") not in ("nan", "inf", "infinity")
    )
