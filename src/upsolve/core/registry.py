"""The one place that names the puzzles, and the way that generic code reaches their parts."""

from importlib import import_module
from typing import Any

from upsolve.core.errors import unknown_name

PUZZLES = ("pipes", "showdown", "committee", "gardener", "factory")


def load_part(name: str, part: str, record: str) -> Any:
    """The record in one part of a puzzle. Parts load separately, so a command starts quickly."""
    if name not in PUZZLES:
        raise unknown_name("puzzle", name, PUZZLES)
    return getattr(import_module(f"upsolve.{name}.{part}"), record)
