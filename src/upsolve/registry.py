"""The one place that names the puzzles, and the way generic code reaches their parts."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from upsolve.errors import unknown_name

if TYPE_CHECKING:
    from upsolve.contest import Contest
    from upsolve.exhibit import Exhibit
    from upsolve.puzzle import Puzzle

PUZZLES = ("pipes", "showdown", "committee", "gardener", "factory")


def load_part(name: str, module: str, attribute: str) -> object:
    """Import one part of a puzzle. Parts load apart, so a command pays only for its own."""
    if name not in PUZZLES:
        raise unknown_name("puzzle", name, PUZZLES)
    return getattr(import_module(f"upsolve.{name}.{module}"), attribute)


def load_puzzle(name: str) -> Puzzle[Any, Any]:
    """What it takes to read, solve and print the puzzle."""
    return cast("Puzzle[Any, Any]", load_part(name, "puzzle", "PUZZLE"))


def load_contest(name: str) -> Contest[Any]:
    """What it takes to generate, validate, check and shrink its cases."""
    return cast("Contest[Any]", load_part(name, "contest", "CONTEST"))


def load_exhibit(name: str) -> Exhibit[Any]:
    """What it takes to explain and draw its results."""
    return cast("Exhibit[Any]", load_part(name, "exhibit", "EXHIBIT"))
