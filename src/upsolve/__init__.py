"""Exact solvers for five contest puzzles, with witnesses, explanations and a judge.

>>> from upsolve import showdown
>>> showdown.solve(showdown.Tournament(rounds=2, rock=1, paper=1, scissors=2)).answer
'PSRS'
"""

from importlib import import_module
from types import ModuleType

from upsolve.core.errors import InputError, LimitError, Unproven, UpsolveError
from upsolve.core.registry import PUZZLES

__version__ = "0.3.0"
__all__ = ["PUZZLES", "InputError", "LimitError", "Unproven", "UpsolveError", "__version__"]


def __getattr__(name: str) -> ModuleType:
    # Subpackages load on first use, so that solving one puzzle pays for nothing else.
    if name in (*PUZZLES, "judging", "report", "export"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
