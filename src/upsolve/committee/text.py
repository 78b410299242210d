"""The contest format: ``N K`` and N probabilities in, ``Case #x: chance`` out."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

from upsolve.committee import decimals
from upsolve.committee.chances import MANY, Packer
from upsolve.committee.model import Department, Result, check_sizes
from upsolve.core.puzzle import JsonNumber
from upsolve.core.reader import Reader

_PIECE = 1 << 16  # Characters are split this many at a time; 10^7 words would take 600 MB.
_FEW_CHARACTERS = 2000  # Up to here, plain Python is quicker than a call to NumPy.
_SHORT_WORD = 16  # A float keeps every digit of a word with at most this many characters.
# The shape of a text has "0" for a digit or point, "e" for an exponent or sign, and "?" for a byte
# that is in no number. It shows quickly whether `float` could misread any word.
_SHAPES = dict.fromkeys(b"0123456789.", "0") | dict.fromkeys(b"eE+-", "e") | {9: " ", 32: " "}
_SHAPE = "".join(_SHAPES.get(byte, "?") for byte in range(256)).encode()


def read_case(reader: Reader, members: int, seats: int) -> Department:
    check_sizes(members, seats)
    packer = Packer()
    reader.numbers(members, f"{members} probabilities", partial(_read_line, packer, members))
    return Department(packer.chances(), seats)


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
    words, shape = piece.split(), piece.encode().translate(_SHAPE)
    try:
        values = [] if b"?" in shape else list(map(float, words))
    except ValueError:
        values = []
    if not values:
        for word in words:  # Reading one word at a time names the bad word.
            packer.append(word)
        return
    start = len(packer.yes)
    packer.yes.fromlist(values)
    if b"e" in shape or b"0" * (_SHORT_WORD + 1) in shape or max(values) > 1:
        for member, (word, yes) in enumerate(zip(words, values, strict=True), start):
            rounded = yes >= decimals.NEAR_ONE and len(word) > _SHORT_WORD and word != repr(yes)
            if rounded or not decimals.SMALLEST <= yes <= 1:
                packer.reread(member, word)


def write_case(case: Department) -> str:
    return f"{len(case.chances)} {case.seats}\n{' '.join(case.chances.words())}\n"


def write_result(number: int, result: Result) -> Iterable[bytes]:
    return [f"Case #{number}: {result.chance}\n".encode()]


def write_json(result: Result) -> tuple[object, dict[str, Any]]:
    return JsonNumber(result.chance), {
        "members": [member + 1 for member in result.members],
        "log10": result.log10 if result.chance else None,
        "split": result.split,
    }
