"""What the subcommands share: arguments, options and colour."""

import math
import os
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from upsolve.core.errors import unknown_name
from upsolve.core.puzzle import DEFAULT_TIME_LIMIT
from upsolve.core.registry import PUZZLES

_Function = TypeVar("_Function", bound=Callable[..., Any])


def seconds(text: str) -> float:
    """An option's value as a finite, positive time."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise click.BadParameter(f"{text!r} is not a number of seconds above 0")
    return value


class OneOf(click.Choice[str]):
    """A choice that refuses an unknown name in one line, where click would print the usage too."""

    def __init__(self, kind: str, names: Iterable[str]) -> None:
        super().__init__(names)
        self.kind = kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if value not in self.choices:
            raise unknown_name(self.kind, value, self.choices)
        return str(value)


PUZZLE = OneOf("puzzle", PUZZLES)
PUZZLE_NAMES = f"PUZZLE is one of {', '.join(PUZZLES)}."
PROBLEM_NAMES = f"PROBLEM is a folder or zip, or one of {', '.join(PUZZLES)}."
FILE = click.Path(allow_dash=True, readable=False)  # opening it gives the better message

puzzle_argument = click.argument("name", metavar="PUZZLE", type=PUZZLE)
file_argument = click.argument("file", default="-", type=FILE)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, with more detail.")
time_limit_option = click.option(
    "--time-limit",
    type=seconds,
    default=DEFAULT_TIME_LIMIT,
    metavar="S",
    help=f"Seconds for each case that needs a search (default {DEFAULT_TIME_LIMIT:g}).",
)


def set_option(default: str | None, in_words: str) -> Callable[[_Function], _Function]:
    text = f"The set whose limits apply, such as small or large (default {in_words})."
    return click.option("--set", "set_name", default=default, metavar="NAME", help=text)


def styled(text: str, **style: Any) -> str:
    """Text for ``click.echo``, which drops the style unless it writes to a terminal."""
    return text if os.environ.get("NO_COLOR") else click.style(text, **style)


def green_or_red(word: str, good: bool) -> str:
    return styled(word, fg="green" if good else "red", bold=True)
