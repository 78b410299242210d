"""The contract for judging: a puzzle's test sets, test families, checker and smaller cases."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Generic

from upsolve.core.errors import unknown_name
from upsolve.core.puzzle import CaseT, Puzzle
from upsolve.core.registry import load_part
from upsolve.core.strict import ContestSet, StrictFile
from upsolve.core.wording import quote

MEMORY_LIMIT_MB = 1024


class WrongAnswer(Exception):
    """Raised by a checker, with the reason in the puzzle's own terms."""


@dataclass(frozen=True)
class Family(Generic[CaseT]):
    """A generator aimed at one kind of mistake. Its function's name and docstring describe it."""

    make: Callable[[Random, int], CaseT]  # takes the size

    @property
    def name(self) -> str:
        return self.make.__name__.replace("_", "-")

    @property
    def aim(self) -> str:
        return (self.make.__doc__ or "").partition("\n")[0]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Contest(Generic[CaseT]):
    """Everything that generic code needs to judge a program on one puzzle."""

    puzzle: Puzzle[CaseT, Any]
    sets: tuple[ContestSet, ...]  # from the smallest limits to the largest
    validate_case: Callable[[StrictFile, int], None]  # takes a set's size

    size_means: str  # such as "N"
    sizes: range  # those that every family can make
    families: tuple[Family[CaseT], ...]
    spoiling_families: tuple[str, ...] = ()  # Their very names hint at the solution.
    extra_families: tuple[Family[CaseT], ...] = ()  # used only when asked for by name
    sample_plan: tuple[tuple[str, int], ...]  # a family and a size for each case of the sample

    # A labelled answer is what follows "Case #x:" (perhaps nothing), then the lines below it.
    # Without labels an answer is one line. Lines are stripped, and blank ones are gone.
    labelled: bool = True
    # The checker takes a case, its answer's lines, and a function that returns the case's result.
    # It raises WrongAnswer.
    check: Callable[[CaseT, Sequence[str], Callable[[], Any]], None]

    # For exported packages, which cannot call `check`.
    answer_pattern: str = ".+"  # matches what `solve` prints after a label, less the last newline
    tolerance: float | None = None

    tiny: Callable[[], Iterable[CaseT]]  # cases to work by hand, the simplest first
    smaller: Callable[[CaseT], Iterable[CaseT]]  # lighter variants, the boldest cuts first
    weight: Callable[[CaseT], tuple[int, ...]]  # how hard a case is to work by hand

    def __reduce__(self) -> tuple[Callable[[str], object], tuple[str]]:
        return load_contest, (self.puzzle.name,)  # Its lambdas cannot be pickled.

    @property
    def sample(self) -> list[CaseT]:
        rng = Random(0)
        return [self.family(name).make(rng, size) for name, size in self.sample_plan]

    def set(self, name: str) -> ContestSet:
        for limits in self.sets:
            if limits.name == name:
                return limits
        raise unknown_name("set", name, (limits.name for limits in self.sets))

    def family(self, name: str) -> Family[CaseT]:
        families = self.families + self.extra_families
        for family in families:
            if family.name == name:
                return family
        raise unknown_name(f"{self.puzzle.name} family", name, (f.name for f in families))


def load_contest(name: str) -> Contest[Any]:
    """What it takes to generate, validate, check and shrink cases of the puzzle with this name."""
    contest: Contest[Any] = load_part(name, "judging", "CONTEST")
    return contest


def only_word(lines: Sequence[str]) -> str:
    """The single word of a one-line answer."""
    if not any(lines):
        raise WrongAnswer("there is no answer after its 'Case #x:'")
    if not lines[0]:
        raise WrongAnswer("the answer must be on the same line as its 'Case #x:'")
    if len(lines) > 1:
        raise WrongAnswer(f"the answer takes one line, but {quote(lines[1])} follows it")
    word, *more = lines[0].split(None, 1)
    if more:
        raise WrongAnswer(f"the answer is one word, but {quote(more[0])} follows it")
    return word


def in_capitals(word: str) -> str:
    """An answer with its letter case ignored, as Code Jam's judges and a package's default do."""
    return word.upper() if word.isascii() else word


def whole_number(word: str, what: str) -> int:
    """An answer that must be a plain whole number: no tolerance, point or leading zero."""
    if not re.fullmatch("0|-?[1-9][0-9]{0,99}", word):
        raise WrongAnswer(f"expected {what}, found {quote(word)}")
    return int(word)
