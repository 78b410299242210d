"""The records that cross the boundary to the system: a request for a run, and what came of it."""

import signal
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path, PurePath, PurePosixPath
from types import MappingProxyType
from typing import NamedTuple

from upsolve.core.wording import quote

MB = 1 << 20
OUTPUT_LIMIT = 8 * MB

# It runs in a forked process in place of a command. It takes the words, and returns an exit status.
Call = Callable[[list[str]], int]


class FolderName(PurePosixPath):
    """A folder as a word of a command. It keeps its final slash, on which validators rely."""

    def __str__(self) -> str:
        return f"{super().__str__()}/"


class Limits(NamedTuple):
    seconds: float  # of CPU
    memory: int  # resident bytes
    output: int = OUTPUT_LIMIT

    @property
    def wall_seconds(self) -> float:
        """This stops a program that sleeps, or waits for something that never comes."""
        return 1.5 * self.seconds + 0.5


class Sandbox(NamedTuple):
    """What a confined process may reach, besides the system's programs and its private folder."""

    readable: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()  # These stay out of reach even inside a readable folder.

    def reading(self, *paths: Path | str) -> "Sandbox":
        return self._replace(readable=(*self.readable, *map(str, paths)))

    def writing(self, *paths: Path | str) -> "Sandbox":
        return self._replace(writable=(*self.writable, *map(str, paths)))


class Request(NamedTuple):
    """One run. It has a private folder, which holds nothing but ``files`` when it starts."""

    command: Sequence[str | PurePath]  # A word that is a path names a place in the private folder.
    limits: Limits
    input: bytes = b""
    environment: Mapping[str, str] = MappingProxyType({})  # It adds to the user's own.
    files: Mapping[str, bytes | Path | None] = MappingProxyType({})  # None makes a folder.
    output_file: str | None = None  # This file is the output, in place of what is printed.
    folder: Path | None = None  # It starts here, and not in the private folder.
    sandbox: Sandbox | None = None
    call: Call | None = None
    warm: bool = False  # The command is `PYTHON -B SCRIPT ...`, and a kept interpreter may run it.
    stderr_from_start: bool = False  # A long standard error keeps its start, and not its end.


class Stop(StrEnum):
    """Why a run ended. A limit that was passed counts even if the program then ended by itself."""

    EXITED = auto()
    SIGNALLED = auto()
    CPU = auto()
    WALL = auto()
    MEMORY = auto()
    OUTPUT = auto()
    DEADLOCK = auto()  # It and its partner were each waiting for the other.
    PARTNER = auto()  # Its partner had ended the conversation.


class Sender(StrEnum):
    PROGRAM = auto()
    INTERACTOR = auto()
    DEBUG = auto()  # The program wrote this to standard error.
    JUDGE = auto()  # This is a remark of upsolve's, such as that lines are left out.


@dataclass(frozen=True)
class Said:
    """One line of the conversation between a program and an interactor."""

    sender: Sender
    text: str


class Run(NamedTuple):
    stop: Stop
    status: int  # the exit code, or minus the signal
    limits: Limits
    seconds: float
    wall_seconds: float  # running or asleep, but not waiting for a core
    memory: int
    output: bytes  # cut one byte past the limit
    stderr: str  # one of its ends, if it is long
    long_stderr: str = ""  # more of it, to hold the whole trace of a crash
    read_input: bool | None = None  # None if the file system does not record reading
    read_files: Sequence[str] = ()  # These are among the request's files.
    files: Mapping[str, bytes] = {}
    was_warm: bool = False  # A kept interpreter may have run it.
    transcript: Sequence[Said] = ()  # of its conversation with an interactor
    is_mid_line: bool = False  # One side of that had not ended its last line.
    is_clogged: bool = False  # In a deadlock, both sides were writing.
    unflushed: Sender | None = None  # In a deadlock, this side seems to have held back its output.

    @property
    def ok(self) -> bool:
        return self.stop == Stop.EXITED and self.status == 0

    @property
    def timed_out(self) -> bool:
        return self.stop in (Stop.CPU, Stop.WALL)

    @property
    def spoken(self) -> list[Said]:
        return [line for line in self.transcript if line.sender not in (Sender.DEBUG, Sender.JUDGE)]

    @property
    def ending(self) -> str:
        """A clause that says how it ended."""
        match self.stop:
            case Stop.EXITED:
                return f"it exited with status {self.status}"
            case Stop.SIGNALLED:
                names, number = {each.value: each.name for each in signal.Signals}, -self.status
                name = names.get(number, f"signal {number}")
                return f"it was killed by {name} ({signal.strsignal(number)})"
            case Stop.CPU:
                return f"it used more than {self.limits.seconds:g} s of CPU time"
            case Stop.WALL:
                return f"it was asleep or waiting, and not done in {self.limits.wall_seconds:g} s"
            case Stop.MEMORY:
                return f"it used more than {self.limits.memory // MB} MB of memory"
            case Stop.OUTPUT:
                return f"it wrote more than {self.limits.output / MB:.0f} MB"
            case Stop.DEADLOCK if self.is_clogged:
                return "both sides are stuck in writing, as the program does not read the replies"
            case Stop.DEADLOCK:
                unended = "; a line break is missing" * self.is_mid_line
                return f"both sides are waiting for each other; {_last_words(self)}{unended}"
            case Stop.PARTNER:
                return "it was stopped, since the conversation was over"


class Conversation(NamedTuple):
    """What came of joining a program to an interactor."""

    program: Run
    interactor: Run
    was_heard: bool  # The interactor read something, or came to the end of its input.
    told_the_end: bool  # The program had gone, and the interactor was waiting for more.
    spoke_late: Collection[Sender]  # After a deadlock, these said more once their input had ended.

    @property
    def program_failed_first(self) -> bool:
        """If so, whatever the interactor did afterwards has no bearing on the verdict."""
        return self.program.stop == Stop.DEADLOCK or (self.told_the_end and not self.program.ok)


def _last_words(run: Run) -> str:
    for line in run.spoken[-1:]:
        return f"the {line.sender} spoke last, and said {quote(line.text)}"
    return "neither has said anything"
