"""The one record of the user's choices. Its fields are the commands' flags and the keywords."""

import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import Field, dataclass
from typing import Any, Self

from upsolve.core.contest import MEMORY_LIMIT_MB
from upsolve.core.errors import InputError
from upsolve.core.notes import Progress, Stage
from upsolve.core.numerals import as_integer, as_seconds
from upsolve.core.wording import quote
from upsolve.problems.tools import EVERY, Tools, option
from upsolve.running.runs import MB, Limits
from upsolve.running.setup import Setup

_MOST_SECONDS = 1_000_000
_MOST_MB = 1 << 24
NUMBERS: dict[str, type] = {"seed": int, "memory_limit": int} | dict.fromkeys(
    ("tolerance", "seconds", "time_limit", "shrink_seconds", "locate_seconds"), float
)


def flag_name(field: Field[Any]) -> str:
    """An option's name as a flag, and as a key of upsolve.toml."""
    return str(field.metadata["flag"] or field.name.replace("_", "-"))


@dataclass(frozen=True, kw_only=True)
class Options(Tools):
    """The options of ``judge``, ``stress`` and ``grade``. None leaves the problem's own choice."""

    set: str | None = option(
        None, "NAME", "Keep to this set, such as sample, small or large.", EVERY
    )
    seed: int | None = option(None, "S", "The seed of the random or secret tests.", EVERY)
    seconds: float = option(10.0, "S", "How long to go on starting runs (default 10).", "stress")
    data: str | os.PathLike[str] | None = option(None, "DIR", "Use the tests in this folder.")
    time_limit: float | None = option(
        None, "S", "CPU seconds a file (default: the problem's).", EVERY
    )
    memory_limit: int | None = option(
        None, "MB", f"Resident memory (default: the problem's, or {MEMORY_LIMIT_MB}).", EVERY
    )
    language: str | None = option(None, "L", "The program's language, if its name hides it.")
    flags: str | Sequence[str] = option((), '"..."', "Options for the program's compiler.", EVERY)
    input_file: str | None = option(None, "NAME", "A file that the program reads from.", EVERY)
    output_file: str | None = option(None, "NAME", "A file that the program writes to.", EVERY)
    sanitize: bool = option(False, "", "Build C and C++ with the sanitizers.")
    shrink: bool = option(True, "", "Shrink a failure, or show the whole failing test.")
    shrink_seconds: float = option(10.0, "S", "How long shrinking may take (default 10).")
    locate: bool = option(False, "", "Look for the faulty line, by trying small changes.")
    locate_seconds: float = option(20.0, "S", "How long --locate may take (default 20).")
    early: bool = option(True, "", "Stop once a time-out is certain, or wait out every limit.")
    unconfined: bool = option(False, "", "Run the students' programs with your rights.", "grade")
    progress: Callable[[Progress], None] | None = None
    chosen: frozenset[str] = frozenset()  # These beat upsolve.toml even at their default values.

    @classmethod
    def of(cls, **keywords: Any) -> Self:
        chosen = frozenset(name for name, value in keywords.items() if value is not None)
        return cls(**keywords, chosen=chosen)

    def has_chosen(self, name: str) -> bool:
        if name == "references" and self.reference is not None:
            return True
        return name in self.chosen or getattr(self, name) != getattr(Options, name)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.time_limit is not None and as_seconds(self.time_limit) > _MOST_SECONDS:
            raise InputError(f"the time limit must be above 0 and at most {_MOST_SECONDS} seconds")
        if self.memory_limit is not None and not 1 <= self.memory_limit <= _MOST_MB:
            raise InputError(f"the memory limit must be from 1 to {_MOST_MB} MB")
        if not self.shrink_seconds >= 0:
            raise InputError("the time for shrinking cannot be negative")
        if not self.locate_seconds > 0:
            raise InputError("the time for locating a fault must be above 0 seconds")
        if not self.seconds > 0:
            cause = f"the time for a stress test must be above 0 seconds, not {self.seconds}"
            raise InputError(cause)
        if self.seed is not None:
            object.__setattr__(self, "seed", as_integer(self.seed, "the seed"))
        if isinstance(self.flags, str):
            try:
                object.__setattr__(self, "flags", shlex.split(self.flags))
            except ValueError as error:
                raise InputError(f"cannot read the flags {quote(self.flags)}: {error}") from None

    def limits(self, own: Limits) -> Limits:
        memory = self.memory_limit * MB if self.memory_limit else own.memory
        return own._replace(seconds=float(self.time_limit or own.seconds), memory=int(memory))

    def setup(self, limits: Limits) -> Setup:
        """``limits`` are the problem's widest, which a virtual machine is told before it starts."""
        return Setup(
            language=self.language,
            flags=self.flags,
            sanitize=self.sanitize,
            memory_mb=self.limits(limits).memory // MB,
            input_file=self.input_file,
            output_file=self.output_file,
            libraries=self.libraries,
            companions=self.companions,
        )

    def tell(self, stage: Stage, subject: str = "", done: int = 0, total: int = 0) -> None:
        if self.progress:
            self.progress(Progress(stage, subject, done, total))
