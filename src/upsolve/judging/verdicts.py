"""What judging a program comes to."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Self

from upsolve.core.notes import Note
from upsolve.diagnosis.differences import Difference
from upsolve.diagnosis.suspects import Suspect
from upsolve.formats.structures import Structure
from upsolve.problems.interface import Basis, Problem, Standing
from upsolve.problems.saving import save_standing, save_test
from upsolve.running.runs import Said


class Verdict(StrEnum):
    """A contest judge's word for how a program did."""

    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RTE = "RTE"
    CE = "CE"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong answer",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.OLE: "output limit exceeded",
    Verdict.RTE: "run-time error",
    Verdict.CE: "compile error",
}


@dataclass(frozen=True, kw_only=True)
class TestResult:
    """How a program did on one test."""

    name: str
    verdict: Verdict | None  # None if the program ended well, but there is no answer to check
    seconds: float
    memory_mb: float
    reason: str = ""
    stderr: str = ""
    output: str = ""  # only where there is no answer, so that the user can check it


@dataclass(frozen=True, kw_only=True)
class SetResult:
    """How a program did on one set. Time and memory are those of its worst file."""

    name: str
    verdict: Verdict | None  # None if the set was skipped, after a failure on an earlier one
    cases: int = 0
    seconds: float = 0.0
    memory_mb: float = 0.0
    points: float = 0
    max_points: float = 0
    reason: str = ""
    stderr: str = ""
    test: str = ""  # the one that failed, if it has a name
    unchecked: int = 0  # in a stress test, the files on which only a crash or a limit could show
    tests: tuple[TestResult, ...] = ()  # those that were run


@dataclass(frozen=True)
class Timing:
    """A row of a slow program's growth table. A run that was stopped needs more than this time."""

    size: int
    seconds: float
    finished: bool = True


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """The smallest failing input that was found, and what the program did with it."""

    input: str
    output: str
    expected: str
    reason: str
    stderr: str
    case: int | None  # the first with a wrong answer, from 0; None for other failures
    repeats: bool  # False if the program did not fail in the same way when run again
    note: str  # how the shrinking went, in words
    runs: int  # that the shrinking took
    validated: bool = False  # True if the input is official data, or passed the problem's rules
    has_answer: bool = True  # False if no reference answered it, so that `expected` is empty
    shrunk: bool = False  # False if it is one whole test
    test: str = ""  # the one that it is, or was shrunk from, if that has a name
    original: str | None = None  # the input that failed first, where this one may not tell it all
    original_expected: str | None = None
    original_standing: Standing = Standing(Basis.OFFICIAL)  # noqa: RUF009 - It is immutable.
    slow_case: str | None = None  # one case that is slow, when only the whole file is too slow
    advice: tuple[Note, ...] = ()  # sentences on the cause, each with evidence
    growth: tuple[Timing, ...] = ()  # of a slow program, by rising size
    forecast: str = ""  # what the growth says of the largest size, in words
    basis: Basis = Basis.OFFICIAL  # why the input should be legal
    assumptions: tuple[str, ...] = ()  # what its legality rests on, and rules not understood
    suspects: tuple[Suspect, ...] | None = None  # the likeliest first; None if none were sought
    suspects_note: str = ""  # what was tried in seeking them
    transcript: tuple[Said, ...] = ()  # of an interactive problem
    difference: Difference | None = None  # where a wrong answer parts from the right one
    structures: tuple[Structure, ...] = ()  # what the input describes, for drawing

    def save(self, folder: str | os.PathLike[str]) -> tuple[Path, ...]:
        """Write the ``.in`` and any ``.ans``. They are named by content, so no other is lost."""
        whole = None
        if self.original is not None:
            whole = save_test(Path(folder), "whole", self.original, self.original_expected)[0]
            save_standing(whole, self.original_standing, None)
        paths = save_test(
            Path(folder), "case", self.input, self.expected if self.has_answer else None
        )
        save_standing(paths[0], Standing(self.basis, self.assumptions), whole)
        return paths


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """The verdict on a program: that of its first failure, or AC."""

    puzzle: str
    program: str
    verdict: Verdict
    sets: tuple[SetResult, ...] = ()
    counterexample: Counterexample | None = None
    compiler_errors: str = ""
    seed: int | None = None  # of a stress test, or of secret tests
    covered: Mapping[str, tuple[float, float]] | None = None  # the least and greatest stress tried
    notes: tuple[Note, ...] = ()  # sentences on how the program was run, and under which limits
    problem: ClassVar[Problem | None] = None  # It serves reports, and is no part of the data.

    def with_problem(self, problem: Problem) -> Self:
        object.__setattr__(self, "problem", problem)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "problem": None}

    def _repr_html_(self) -> str:
        return str(import_module("upsolve.report.failures").notebook_html(self))

    @property
    def ok(self) -> bool:
        """Whether the program was accepted."""
        return self.verdict == Verdict.AC

    @property
    def points(self) -> float:
        return sum(result.points for result in self.sets)

    def as_json(self) -> dict[str, Any]:
        """What ``--json`` prints. Fields that do not apply are left out, and cases count from 1."""
        fields = {key: value for key, value in asdict(self).items() if value not in (None, "")}
        if example := fields.get("counterexample"):
            if example["case"] is not None:
                example["case"] += 1
            del example["structures"], example["original_standing"]
            if not example["forecast"]:
                del example["growth"], example["forecast"]
            for key in ("original", "original_expected", "slow_case", "suspects", "difference"):
                if example[key] is None:
                    del example[key]
            for key in ("suspects_note", "transcript"):
                if not example[key]:
                    del example[key]
        return {**fields, "points": self.points}
