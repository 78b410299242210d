"""Text as users save it: UTF-8, with or without a byte-order mark."""

from codecs import BOM_UTF8
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # ``solve`` does without it.
    from pathlib import Path

ENCODING = "utf-8-sig"


def decode(data: bytes, errors: str = "replace") -> str:
    return data.decode(ENCODING, errors)


def read_text(path: "Path", errors: str = "replace") -> str:
    return path.read_text(ENCODING, errors)


def without_mark(data: bytes) -> bytes:
    """The start of a file, for a reader that works on bytes."""
    return data.removeprefix(BOM_UTF8)


def unmarked(text: str) -> str:
    """Text that a caller has decoded as plain UTF-8, which leaves the mark in."""
    return text.removeprefix("\ufeff")
