"""What the judge has to tell besides a verdict: notes, advice and progress."""

from enum import StrEnum, auto
from typing import NamedTuple, Self


class Topic(StrEnum):
    BUILD = auto()  # How the program was built.
    FILES = auto()  # Which files it read and wrote.
    LIMITS = auto()  # A limit that the problem does not state.
    PROBLEM = auto()  # How the problem was read.
    TOOLS = auto()  # A reference, validator, checker or generator.
    CRASH = auto()  # Where and why the program crashed.
    COMPILER = auto()  # A compiler's warning that may explain a failure.
    OUTPUT = auto()  # What the program printed, or failed to.


class Severity(StrEnum):
    INFO = auto()
    WARNING = auto()


class Note(str):
    """A sentence for the user. Code goes by its topic and severity, and never by its words."""

    topic: Topic
    severity: Severity

    def __new__(cls, topic: Topic, text: str, severity: Severity = Severity.INFO) -> Self:
        note = super().__new__(cls, text)
        note.topic, note.severity = topic, severity
        return note

    def __getnewargs__(self) -> tuple[Topic, str]:  # type: ignore[override]
        return self.topic, str(self)


class Stage(StrEnum):
    PREPARING = auto()
    COMPILING = auto()
    RUNNING = auto()
    TIMING = auto()  # The accepted solutions are timed, to find the time limit.
    MEASURING = auto()  # A slow program's growth is measured.
    STRESSING = auto()
    SHRINKING = auto()
    DIAGNOSING = auto()
    LOCATING = auto()
    GRADING = auto()


class Progress(NamedTuple):
    """What the judge is busy with. ``done`` and ``total`` count tests, cases or programs."""

    stage: Stage
    subject: str = ""
    done: int = 0
    total: int = 0
