"""The three standard streams, for every command."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO


def make_usable() -> None:
    """Stand in for a closed stream, and escape what the output's encoding cannot spell."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 - it lives as long as we do
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@contextmanager
def open_input(path: str) -> Iterator[tuple[BinaryIO, str]]:
    """A file, or standard input for ``-``, with its name for messages."""
    if path == "-":
        yield sys.stdin.buffer, "<stdin>"
    else:
        with open(path, "rb") as stream:
            yield stream, path


def complain(message: str) -> None:
    """Write one line to standard error."""
    sys.stderr.write(f"upsolve: {message}\n")
