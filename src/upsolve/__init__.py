"""Exact solvers for five contest puzzles, with witnesses, explanations and a judge.

>>> from upsolve import showdown
>>> showdown.solve(showdown.Tournament(rounds=2, rock=1, paper=1, scissors=2)).answer
'PSRS'

The public API is what this package and its direct subpackages list in ``__all__``.
"""

import os
from importlib import import_module
from types import ModuleType

from upsolve.core.errors import InputError, LimitError, Unproven, UpsolveError
from upsolve.core.registry import PUZZLES

__version__ = "0.2.0"
__all__ = ["PUZZLES", "InputError", "LimitError", "Unproven", "UpsolveError", "__version__"]

# `upsolve grade` sets this for the students' programs, which could otherwise just call `solve`.
GRADING_VARIABLE = "UPSOLVE_GRADING"
if os.environ.get(GRADING_VARIABLE):
    raise ImportError("a program that is being graded may not use upsolve")


def __getattr__(name: str) -> ModuleType:
    # Subpackages load on first use, so that solving one puzzle pays for nothing else.
    if name in (*PUZZLES, "judging", "report", "export"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
