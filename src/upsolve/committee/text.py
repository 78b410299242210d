"""The contest format: ``N K`` and N probabilities in, ``Case #x: chance`` out."""

import re
from array import array
from collections.abc import Iterable
from functools import partial
from typing import Any

from upsolve.committee import decimals
from upsolve.committee.chances import MANY, Chances, Packer, complements
from upsolve.committee.model import Department, Result, check_sizes, parsed_department
from upsolve.core.puzzle import JsonNumber
from upsolve.core.reader import Reader

_PIECE = 1 << 16  # Characters are split this many at a time; 10^7 words would take 600 MB.
_FEW_CHARACTERS = 2000  # Up to here, plain Python is quicker than a call to NumPy.
_SHORT_WORD = 16  # A float keeps every digit of a word with at most this many characters.
# The shape of a text has "0" for a digit or point, "e" for an exponent or sign, and "?" for a byte
# that is in no number. It shows quickly whether `float` could misread any word.
_SHAPES = dict.fromkeys(b"0123456789.", "0") | dict.fromkeys(b"eE+-", "e") | {9: " ", 32: " "}
_SHAPE = "".join(_SHAPES.get(byte, "?") for byte in range(256)).encode()
_LONG_WORD = "0" * (_SHORT_WORD + 1)


def read_case(reader: Reader, members: int, seats: int) -> Department:
    check_sizes(members, seats)
    what = f"{members} probabilities"
    line = reader.line(what)
    if len(line) <= _FEW_CHARACTERS:  # Most cases are one short line of short decimals.
        values, exact = _floats(line)
        if exact and len(values) == members:
            yes = array("d", values)
            return parsed_department(Chances(yes, complements(yes)), seats)
    reader.put_back(line)
    del line  # It may be 100 MB long.
    packer = Packer()
    reader.numbers(members, what, partial(_read_line, packer, members))
    return parsed_department(packer.chances(), seats)


def _read_line(packer: Packer, members: int, line: str) -> str:
    """Pack a line's chances. The reader only counts them, so return one character for each."""
    before = len(packer.yes)
    pieces = re.finditer(rf"(?s).{{1,{_PIECE}}}\S*", line) if len(line) > _PIECE else [[line]]
    for piece in (match[0] for match in pieces):
        if members >= MANY and len(piece) > _FEW_CHARACTERS:
            from upsolve.committee import bulk

            if floats := bulk.read_aligned(piece):
                packer.yes += floats
                continue
        _read_piece(packer, piece)
    return "|" * (len(packer.yes) - before)


def _read_piece(packer: Packer, piece: str) -> None:
    values, exact = _floats(piece)
    if not values:
        for word in piece.split():  # Reading one word at a time names the bad word.
            packer.append(word)
        return
    start = len(packer.yes)
    packer.yes.fromlist(values)
    if not exact:
        for member, (word, yes) in enumerate(zip(piece.split(), values, strict=True), start):
            rounded = yes >= decimals.NEAR_ONE and len(word) > _SHORT_WORD and word != repr(yes)
            if rounded or not decimals.SMALLEST <= yes <= 1:
                packer.reread(member, word)


def _floats(text: str) -> tuple[list[float], bool]:
    """The words as floats, and whether all are surely chances that have kept every digit.

    The list is empty if any word is not a number.
    """
    shape = text.encode().translate(_SHAPE).decode()
    try:
        values = [] if "?" in shape else [*map(float, text.split())]
    except ValueError:
        values = []
    return values, bool(values) and "e" not in shape and _LONG_WORD not in shape and max(
        values
    ) <= 1


def write_case(case: Department) -> str:
    return f"{len(case.chances)} {case.seats}\n{' '.join(case.chances.words())}\n"


def write_result(number: int, result: Result) -> Iterable[bytes]:
    return [f"Case #{number}: {result.chance!s}\n".encode()]


def write_json(result: Result) -> tuple[object, dict[str, Any]]:
    return JsonNumber(result.chance), {
        "members": [member + 1 for member in result.members],
        "log10": result.log10 if result.chance else None,
        "split": result.split,
    }
