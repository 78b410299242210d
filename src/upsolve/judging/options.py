"""The user's choices for one session of the judge."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from upsolve.core.contest import MEMORY_LIMIT_MB
from upsolve.core.errors import InputError
from upsolve.core.numerals import as_integer, as_seconds
from upsolve.core.wording import quote
from upsolve.running.runner import MB, Limits
from upsolve.running.setup import Setup


class _Default(int):
    """A number that can be told from the same number given on purpose."""


DEFAULT_SHRINK_SECONDS = 10.0
OWN_MEMORY_LIMIT = _Default(MEMORY_LIMIT_MB)  # A problem that states a limit keeps it.

_MOST_SECONDS = 1_000_000
_MOST_MB = 1 << 24


@dataclass(frozen=True, kw_only=True)
class Options:
    """A limit of None leaves the problem's own in place."""

    time_limit: float | None = None
    memory_limit: int | None = None
    early: bool = True  # A run or a set may be cut short once a time-out is certain.
    diagnose: bool = True  # Without it, a failure gets no counterexample.
    shrink: bool = True
    shrink_seconds: float = DEFAULT_SHRINK_SECONDS
    seed: int | None = None
    progress: Callable[[str], None] | None = None
    setup: Setup = field(default_factory=Setup)

    def __post_init__(self) -> None:
        if self.time_limit is not None and as_seconds(self.time_limit) > _MOST_SECONDS:
            raise InputError(f"the time limit must be above 0 and at most {_MOST_SECONDS} seconds")
        if self.memory_limit is not None and not 1 <= self.memory_limit <= _MOST_MB:
            raise InputError(f"the memory limit must be from 1 to {_MOST_MB} MB")
        if not self.shrink_seconds >= 0:
            raise InputError("the time for shrinking cannot be negative")
        if self.seed is not None:
            object.__setattr__(self, "seed", as_integer(self.seed, "the seed"))

    @staticmethod
    def of(memory_limit: int, flags: str | Sequence[str], **choices: Any) -> "Options":
        """From the keywords of ``judge`` and ``stress``."""
        keys = ("language", "sanitize", "input_file", "output_file")
        how = {key: choices.pop(key) for key in keys}
        memory = None if memory_limit is OWN_MEMORY_LIMIT else memory_limit
        options = Options(memory_limit=memory, **choices)
        try:
            words = shlex.split(flags) if isinstance(flags, str) else flags
        except ValueError as error:
            raise InputError(f"cannot read the flags {quote(str(flags))}: {error}") from None
        return replace(options, setup=Setup(flags=words, **how))

    def limits(self, own: Limits) -> Limits:
        memory = self.memory_limit * MB if self.memory_limit else own.memory
        return own._replace(seconds=float(self.time_limit or own.seconds), memory=int(memory))

    def tell(self, status: str) -> None:
        if self.progress:
            self.progress(status)
