"""All that the judge knows of a problem.

A ``Problem`` has ``Group``s of ``Test``s. That is enough for a verdict. The rest is optional:

- A test may offer a ``CaseSpace``, in which its failure is shrunk. A file that holds one case is a
  space with ``most_cases = 1``. A problem that knows no answer for a new input offers only the
  cases that it has.
- A test may offer a ``Scale``, on which a slow program's growth is measured.
- A problem may offer ``RandomTests``, for a stress test.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from upsolve.core.errors import InputError, UpsolveError
from upsolve.core.notes import Note
from upsolve.core.wording import plural, printable
from upsolve.running.programs import Launch, Program
from upsolve.running.runs import Limits, Run

if TYPE_CHECKING:
    from upsolve.formats.tables import Table

Case = Any  # Only the problem knows what a case is. It must be hashable.
Cases = tuple[Case, ...]
_IN_GOOGLES_ARCHIVE = {"small": "subtask1", "large": "subtask2"}


class Basis(StrEnum):
    """Why an input should be legal, the surest reason first."""

    OFFICIAL = auto()  # It is one of the problem's tests.
    VALIDATOR = auto()  # A validator passed it.
    FORMAT = auto()  # It keeps to the user's format.txt.
    GENERATOR = auto()  # The user's generator printed it, or prints others like it.
    STATEMENT = auto()  # It keeps to what was understood of the statement.
    SAMPLES = auto()  # It keeps to what the samples have in common.


class Standing(NamedTuple):
    """Why an input should be legal, and in sentences, what that takes on trust."""

    basis: Basis
    assumptions: tuple[str, ...] = ()

    @property
    def is_sure(self) -> bool:
        """A statement's story may hide a rule, so what was read from it is not enough."""
        return not self.assumptions and self.basis not in (Basis.STATEMENT, Basis.SAMPLES)


class Dropped(UpsolveError):
    """No verdict can be had on an input that upsolve made up. The message says why."""


class Fault(NamedTuple):
    """A wrong answer. ``case`` indexes from 0."""

    case: int
    reason: str


@dataclass(frozen=True)
class Checked:
    """The outcome of checking an output. It is true if every answer is right."""

    cases: int  # This is 0 if the output was checked as a whole.
    faults: tuple[Fault, ...]
    score: float | None = None  # A package's validator or testlib's checker gave it this.
    multiplier: float | None = None  # It earns this share of the test's points.
    # A comparison rejected the words at these offsets of the output and of the answer, in bytes.
    mismatch: tuple[int, int] | None = field(default=None, compare=False, repr=False)

    def __bool__(self) -> bool:
        return not self.faults

    def __str__(self) -> str:
        if not self.faults:
            return f"{plural(self.cases, 'case')} right"
        if not self.cases:
            return self.faults[0].reason
        (case, reason), more = self.faults[0], len(self.faults) - 1
        rest = f" ({plural(more, 'more case is', 'more cases are')} wrong)" if more else ""
        return f"case {case + 1}: {reason}{rest}"


class Result(NamedTuple):
    """A run on a test. An interactor may reject a program that has not ended well."""

    run: Run
    checked: Checked | None  # It is None if the run failed first, or if nothing can check it.


class Test(ABC):
    """One input file. It can be run any number of times, and computes its answer at most once."""

    name: str = ""  # This is the file's name, if the user can open it.
    origin: str = ""  # It was cut from the test of this name, if that is not the one that failed.
    original: "Test | None" = None  # It is a doubtful input that was shrunk from this one.
    ranges: Mapping[str, tuple[Any, Any]] = MappingProxyType({})  # Each field lies in its range.

    @property
    @abstractmethod
    def input(self) -> bytes: ...

    @property
    @abstractmethod
    def answer(self) -> bytes:
        """A right output."""

    @abstractmethod
    def check(self, output: bytes) -> Checked: ...

    def run(
        self,
        program: Program,
        limits: Limits,
        *,
        environment: Mapping[str, str] = MappingProxyType({}),
        warm: bool = False,
    ) -> Result:
        """Run a program on it in whatever way the problem asks, and check what it does."""
        return self._run(Launch(program, limits, environment, warm))

    def _run(self, launch: Launch) -> Result:
        run = launch.run(self.input)
        return Result(run, self.check(run.output) if run.ok and self.is_checked else None)

    def doubt_about(self, run: Run) -> str | None:
        """Why a failure on a made-up input may be no fault of the program's, if there is a sign."""
        return None

    def doubts(self, output: bytes) -> Iterable[str]:
        """Sentences on why an output that was rejected may yet be right."""
        return ()

    @property
    def is_checked(self) -> bool:
        """False if it has no answer. A program can then fail only by a crash or a limit."""
        return True

    @property
    def has_answer(self) -> bool:
        """A checker may judge a test that has none."""
        return self.is_checked

    @property
    def is_interactive(self) -> bool:
        """If so, the program never sees the input, and only ``run`` can judge it."""
        return False

    @property
    def standing(self) -> Standing:
        return Standing(Basis.OFFICIAL)

    @property
    def case_count(self) -> int | None:
        """The number of cases, or None if the file is not known to be a list of cases."""
        return None

    def answered(self, output: bytes) -> int:
        """How many answers the output of an unfinished run has begun, right or wrong."""
        return 0

    def parsed(self) -> "Table | None":
        """A short input's values, if its grammar is known."""
        return None

    def space(self) -> "CaseSpace | None":
        return None

    def scale(self) -> "Scale | None":
        return None


class CaseSpace(ABC):
    """A test's cases, the simpler cases that could replace them, and the way back to a test."""

    cases: Cases
    most_cases: int = 1  # This many may share a file.
    note: str = ""  # It says why the input could not be cut any further, where that is known.

    @abstractmethod
    def test(self, cases: Cases) -> Test | None:
        """A file of these cases. It is None, or Dropped is raised, if it cannot be judged."""

    @abstractmethod
    def length(self, case: Case) -> int:
        """The case's size in bytes."""

    def weight(self, case: Case) -> tuple[int, ...]:
        """How hard the case is to work by hand. Shrinking only ever moves to a lower weight."""
        return (self.length(case),)

    def tiny(self) -> Iterable[Case]:
        """Cases that do not depend on the failing one, the lightest first."""
        return ()

    def smaller(self, case: Case) -> Iterable[Case]:
        """Lighter variants of a case, the boldest cuts first."""
        return ()

    def fresh(self, rng: Random) -> Iterable[Sequence[Case]]:
        """Batches of random cases. Each batch has larger cases than the one before."""
        return ()

    def verify_split(self, run: Callable[[Test], bytes | None]) -> "CaseSpace":
        """The space to search. One whose cuts are a guess tries them out, and may give way.

        ``run`` gives the program's output, or None if it did not end well.
        """
        return self


class Scale(ABC):
    """Cases of any size, up to the largest that a test's set allows. Equal scales are alike."""

    means: str  # This says what a case's size is, such as "N".
    sizes: range
    kinds: int  # There are this many kinds of case.
    most_cases: int  # This many may share a file.
    reached: bool  # This is true if the test has every kind of case at the largest size.

    @abstractmethod
    def cases(self, size: int) -> Cases:
        """One case of each kind."""

    @abstractmethod
    def test(self, cases: Cases) -> Test: ...


@dataclass(frozen=True)
class Group:
    """Tests that share limits, and earn their points only if all of them pass."""

    name: str
    tests: Sequence[Test]
    limits: Limits
    points: float = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "tests", tuple(self.tests))
        if not self.tests:
            raise InputError(f"the set {printable(self.name)} has no test")


def sets_named(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that have this as a step of their path, perhaps behind a number.

    >>> sets_named("small", ["sample", "secret/1-small"]), sets_named("large", ["subtask2"])
    (['secret/1-small'], ['subtask2'])
    """
    names = list(names)
    ways = (wanted, _IN_GOOGLES_ARCHIVE.get(wanted, wanted))
    steps = (re.compile(f"(^|/)([0-9]+[-_])?{re.escape(way)}(/|$)") for way in ways)
    return next(filter(None, (list(filter(step.search, names)) for step in steps)), [])


class Outcome(NamedTuple):
    """How a program did on one test. The verdict is one such as "AC" or "TLE"."""

    verdict: str
    score: float | None = None
    multiplier: float | None = None


class Scoring(ABC):
    """A package's own rules for points. Outcomes go by the names of the tests that have run."""

    @abstractmethod
    def needs(self, test: str, outcomes: Mapping[str, Outcome]) -> bool:
        """Whether running this test, which is the next in order, could still change the points."""

    @abstractmethod
    def points(self, outcomes: Mapping[str, Outcome]) -> Mapping[str, float]:
        """What each set has earned, by its name. They add up to the program's points."""


class RandomTests(ABC):
    """An endless supply of tests."""

    limits: Limits
    on_stress: Callable[[], None] | None = None  # It is called if they are to give the verdict.

    @abstractmethod
    def test(self, seed: int, number: int) -> Test | None:
        """None if the number gives nothing new. Making or running the test may raise Dropped."""

    @abstractmethod
    def restore(self, input: bytes, answer: bytes | None, standing: Standing) -> Test:
        """A test that ``test`` made in another process."""

    def assumed(self, number: int) -> Sequence[str]:
        """The rules that the tests up to this one have all kept, though nothing states them."""
        return ()


class Problem(ABC):
    name: str
    title: str
    scoring: Scoring | None = None  # Without it, a group earns its points if all its tests pass.
    has_secret_tests = False  # If it is true, a seed gives other tests.
    input_file: str | None = None  # The problem has programs read this file,
    output_file: str | None = None  # and write that one.
    include: Path | None = None  # It has a folder for each language, of files to add to a program.

    def prepare(self) -> None:  # noqa: B027 - Only a problem with tools has anything to do.
        """Build the user's tools and try them out, if that has not been done."""

    @property
    def notes(self) -> Sequence[Note]:
        """Sentences for the user, such as a warning. Judging may add to them."""
        return ()

    def assumed_limits(self, time: bool, memory: bool) -> Sequence[Note]:
        """Sentences on those of these two limits that the problem does not give."""
        return ()

    @abstractmethod
    def groups(self) -> Sequence[Group]:
        """The fixed tests, in the order in which they run. The caller keeps them if it needs to."""

    def derive_time_limit(self, announce: Callable[[], object]) -> float | None:
        """The time limit of every group, if it is measured. ``announce`` is called before that.

        Until then, ``groups`` gives the least that the limit can be.
        """
        return None

    def random_tests(self, set: str) -> RandomTests:
        """Random tests within the limits of the named set."""
        raise InputError(f"{printable(self.name)} has no generator of random tests")
