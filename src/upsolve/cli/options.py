"""What the subcommands share: arguments, exit codes, and the two output streams."""

import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, BinaryIO, TypeVar

import click

from upsolve.registry import PUZZLES

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Exit(IntEnum):
    REJECTED = 1
    BAD_INPUT = 2
    UNPROVEN = 3
    INTERRUPTED = 130  # this and the next are what a shell reports for the signal
    CLOSED_PIPE = 141


def seconds(text: str) -> float:
    """An option's value as a finite, positive time."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise ValueError(f"{text!r} is not a number of seconds above 0")
    return value


PUZZLE_NAMES = f"PUZZLE is one of {', '.join(PUZZLES)}."
FILE = click.Path(allow_dash=True)

puzzle_argument = click.argument("name", metavar="PUZZLE", type=click.Choice(PUZZLES))
file_argument = click.argument("file", default="-", type=FILE)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, with more detail.")


def set_option(default: str, meaning: str) -> Callable[[_Function], _Function]:
    text = f"{meaning} (default {default})."
    return click.option("--set", "set_name", default=default, metavar="small|large", help=text)


@contextmanager
def open_input(path: str) -> Iterator[tuple[BinaryIO, str]]:
    """A file, or standard input for ``-``, with its name for messages."""
    with click.open_file(path, "rb") as stream:
        yield stream, "<stdin>" if path == "-" else path  # type: ignore[misc]


def styled(text: str, **style: Any) -> str:
    """Text for ``click.echo``, which drops the style unless it writes to a terminal."""
    return text if os.environ.get("NO_COLOR") else click.style(text, **style)


def outcome(word: str, good: bool) -> str:
    return styled(word, fg="green" if good else "red", bold=True)


def complain(message: str) -> None:
    """Write one line to standard error."""
    print(f"upsolve: {message}", file=sys.stderr)
