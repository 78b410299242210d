"""A file's contents, however a caller has them."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

Contents = str | bytes | os.PathLike[str] | BinaryIO  # a string is text, never a file name


@contextmanager
def opened(contents: Contents) -> Iterator[BinaryIO]:
    if isinstance(contents, os.PathLike):
        with open(contents, "rb") as stream:
            yield stream
    elif isinstance(contents, str):
        yield io.BytesIO(contents.encode(errors="replace"))
    else:
        yield io.BytesIO(contents) if isinstance(contents, bytes) else contents


def name_of(stream: BinaryIO) -> str | None:
    name = getattr(stream, "name", None)
    return name if isinstance(name, str) else None
