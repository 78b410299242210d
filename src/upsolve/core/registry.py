"""The list of puzzles, and the loading of a puzzle's solving, judging or teaching by name."""

from importlib import import_module
from typing import Any

from upsolve.core.errors import unknown_name

PUZZLES = ("pipes", "showdown", "committee", "gardener", "factory")


def load_part(name: str, part: str, record: str) -> Any:
    """Import ``upsolve.NAME.PART.RECORD``. A command starts quickly by loading only its parts."""
    if name not in PUZZLES:
        raise unknown_name("puzzle", name, PUZZLES)
    return getattr(import_module(f"upsolve.{name}.{part}"), record)
