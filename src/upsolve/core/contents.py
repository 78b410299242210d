"""Turns text, bytes, a path or an open file into a binary stream."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO, cast

Contents = str | bytes | os.PathLike[str] | BinaryIO | TextIO  # A str is text, not a path.


@contextmanager
def opened(contents: Contents) -> Iterator[BinaryIO]:
    if isinstance(contents, io.TextIOBase):
        contents = contents.read()
    if isinstance(contents, str):
        contents = contents.encode(errors="replace")
    if isinstance(contents, os.PathLike):
        with open(contents, "rb") as stream:
            yield stream
    else:
        yield io.BytesIO(contents) if isinstance(contents, bytes) else cast("BinaryIO", contents)


def name_of(stream: BinaryIO) -> str | None:
    name = getattr(stream, "name", None)
    return name if isinstance(name, str) else None
