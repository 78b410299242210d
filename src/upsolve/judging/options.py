"""The one record of the user's choices. Its fields are the commands' flags and the keywords."""

import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from upsolve.core.contest import MEMORY_LIMIT_MB
from upsolve.core.errors import InputError
from upsolve.core.notes import Progress, Stage
from upsolve.core.numerals import as_integer, as_seconds
from upsolve.core.wording import quote
from upsolve.problems.tools import Tools, option
from upsolve.running.runs import MB, Limits
from upsolve.running.setup import Setup

_MOST_SECONDS = 1_000_000
_MOST_MB = 1 << 24
_ALL = "judge stress grade"


@dataclass(frozen=True, kw_only=True)
class Options(Tools):
    """The options of ``judge``, ``stress`` and ``grade``. None leaves the problem's own choice."""

    set: str | None = option(
        None, "NAME", "Keep to this set, such as sample, small or large.", _ALL
    )
    seed: int | None = option(None, "S", "The seed of the random or secret tests.", _ALL)
    seconds: float = option(10.0, "S", "How long to go on starting runs (default 10).", "stress")
    data: str | os.PathLike[str] | None = option(None, "DIR", "Use the tests in this folder.")
    time_limit: float | None = option(
        None, "S", "CPU seconds a file (default: the problem's).", _ALL
    )
    memory_limit: int | None = option(
        None, "MB", f"Resident memory (default: the problem's, or {MEMORY_LIMIT_MB}).", _ALL
    )
    language: str | None = option(None, "L", "The program's language, if its name hides it.")
    flags: str | Sequence[str] = option((), '"..."', "Options for the program's compiler.")
    input_file: str | None = option(None, "NAME", "A file that the program reads from.", _ALL)
    output_file: str | None = option(None, "NAME", "A file that the program writes to.", _ALL)
    sanitize: bool = option(False, "", "Build C and C++ with the sanitizers.")
    shrink: bool = option(True, "", "Shrink a failure, or show the whole failing test.")
    shrink_seconds: float = option(10.0, "S", "How long shrinking may take (default 10).")
    early: bool = option(True, "", "Stop once a time-out is certain, or wait out every limit.")
    unconfined: bool = option(False, "", "Run the students' programs with your rights.", "grade")
    progress: Callable[[Progress], None] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.time_limit is not None and as_seconds(self.time_limit) > _MOST_SECONDS:
            raise InputError(f"the time limit must be above 0 and at most {_MOST_SECONDS} seconds")
        if self.memory_limit is not None and not 1 <= self.memory_limit <= _MOST_MB:
            raise InputError(f"the memory limit must be from 1 to {_MOST_MB} MB")
        if not self.shrink_seconds >= 0:
            raise InputError("the time for shrinking cannot be negative")
        if not self.seconds > 0:
            raise InputError(
                f"the time for a stress test must be above 0 seconds, not {self.seconds}"
            )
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
        )

    def tell(self, stage: Stage, subject: str = "", done: int = 0, total: int = 0) -> None:
        if self.progress:
            self.progress(Progress(stage, subject, done, total))
