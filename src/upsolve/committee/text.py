"""The contest format: ``N K`` and N probabilities in, ``Case #x: chance`` out."""

import re
from array import array
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from upsolve.committee import decimals
from upsolve.committee.chances import MANY, Packer
from upsolve.committee.model import Department, Result, check_sizes
from upsolve.core.puzzle import JsonNumber
from upsolve.core.reader import Reader

HEADER = ("N", "K")

_PIECE = 1 << 16  # characters split at once: as strings, 10^7 words would take 600 MB
_FEW_CHARACTERS = 2000  # too few to repay a call to NumPy
_SHORT_WORD = 16  # characters: a float keeps every digit of such a word
# What a float might misread shows in the shape of the text. "?" is a byte of no number.
_SHAPES = dict.fromkeys(b"0123456789.", "0") | dict.fromkeys(b"eE+-", "e") | {9: " ", 32: " "}
_SHAPE = "".join(_SHAPES.get(byte, "?") for byte in range(256)).encode()


def read_case(reader: Reader, members: int, seats: int) -> Department:
    check_sizes(members, seats)
    packer = Packer()
    read_line = partial(_read_line, packer, members >= MANY)
    reader.numbers(members, f"{members} probabilities", read_line)
    return Department(packer.chances(), seats)


def _read_line(packer: Packer, many: bool, line: str) -> str:
    """Pack a line's chances. The reader needs only their number, so it gets tally marks."""
    before = len(packer)
    for piece in _pieces(line) if len(line) > _PIECE else [line]:
        if many and len(piece) > _FEW_CHARACTERS:
            from upsolve.committee import bulk

            if floats := bulk.read_aligned(piece):
                packer.extend(floats)
                continue
        _read_piece(packer, piece)
    return "|" * (len(packer) - before)


def _pieces(line: str) -> Iterator[str]:
    start, space = 0, re.compile(r"\s")
    while start < len(line):
        gap = space.search(line, start + _PIECE)
        stop = gap.start() if gap else len(line)
        yield line[start:stop]
        start = stop


def _read_piece(packer: Packer, piece: str) -> None:
    words, shape = piece.split(), piece.encode().translate(_SHAPE)
    try:
        values = [] if b"?" in shape else list(map(float, words))
    except ValueError:
        values = []
    if not values:
        for word in words:  # the slow way finds the word to blame
            packer.append(word)
        return
    start = len(packer)
    packer.extend(array("d", values))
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
        "log10": result.log10 if result.chance.fraction else None,
        "split": result.split,
    }
