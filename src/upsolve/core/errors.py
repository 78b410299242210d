"""The errors that upsolve raises. An impossible case is no error, but a result with a reason."""

from collections.abc import Iterable
from typing import Any

from upsolve.core.wording import printable, quote


class UpsolveError(Exception):
    """A failure that its message explains to the user."""


class InputError(UpsolveError, ValueError):
    """Malformed input. The reader fills in its place: ``source``, ``line`` and ``case``."""

    def __init__(self, cause: str, *, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.source: str | None = None
        self.line = line
        self.case: int | None = None

    def __str__(self) -> str:
        place = [printable(self.source)] if self.source else []
        if self.line:
            place.append(f"line {self.line}")
        if self.case:
            place.append(f"case {self.case}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class LimitError(InputError):
    """Well-formed input that is past a stated limit."""


class InternalError(UpsolveError):
    """A failure of upsolve itself, for which neither the input nor the program is to blame."""


class Unproven(UpsolveError):
    """The search ran out of time, or of room, before it had proven an optimum.

    ``best`` is the best result found. The true answer lies in ``lower_bound .. best.answer``.
    """

    def __init__(self, best: Any, lower_bound: int, out_of_time: bool = True) -> None:
        super().__init__(best, lower_bound, out_of_time)
        self.best = best
        self.lower_bound = lower_bound
        self.out_of_time = out_of_time

    def __str__(self) -> str:
        cause = "time ran out" if self.out_of_time else "this method ran out of room, not of time"
        return (
            f"unproven: {cause}; the best found is {self.best.answer} "
            f"and the lower bound is {self.lower_bound}"
        )


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """The error for a mistyped puzzle, method, family or the like."""
    return InputError(f"there is no {kind} {quote(str(name))}; choose from {', '.join(valid)}")
