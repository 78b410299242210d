"""One open problem, on which any number of programs are judged."""

import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from upsolve.core.errors import InputError, unknown_name
from upsolve.core.notes import Note, Stage, Topic
from upsolve.core.wording import printable
from upsolve.judging.attempts import Submission
from upsolve.judging.options import Options
from upsolve.judging.trial import Trial
from upsolve.judging.verdicts import Judgement, Verdict
from upsolve.problems.interface import Group, Problem
from upsolve.problems.opening import ProblemName, open_problem
from upsolve.running.building import CompileError
from upsolve.running.programs import Given, Program
from upsolve.running.runs import Limits, Sandbox
from upsolve.running.system.runner import Runner

_DENIED = re.compile("(?i)permission denied|operation not permitted")
_IN_GOOGLES_ARCHIVE = {"small": "subtask1", "large": "subtask2"}


def judge(problem: ProblemName, program: Given, **options: Any) -> Judgement:
    """Run a program on a problem's tests, and shrink its first failure.

    ``problem`` is a puzzle's name, or a folder or zip that holds a problem. ``program`` is a source
    file, an executable, a list of a command's words, or a function from the input to the output.
    It runs with your rights, and needs POSIX. The keywords are the fields of ``Options``.

    >>> judgement = judge("showdown", ["echo", "Case #1: PR"])
    >>> print(judgement.verdict, judgement.points, judgement.ok)
    WA 0 False
    """
    with Session(problem, Options(**options)) as session:
        return session.judge(program)


def stress(problem: ProblemName | None, program: Given, **options: Any) -> Judgement:
    """Like ``judge``, on random cases within the limits of ``set``, after any files in ``data``.

    No run starts after ``seconds``, but one that has started may finish. The same seed gives the
    same files in the same order, however many cores there are.

    >>> judgement = stress("showdown", ["echo", "Case #1: PR"], seed=1)
    >>> print(judgement.verdict, judgement.seed)
    WA 1
    """
    with Session(problem, Options(**options)) as session:
        return session.stress(program)


class Session:
    """A problem whose tests are read, and whose tools are built, once for all programs.

    >>> with Session("showdown", Options(set="sample", shrink=False)) as session:
    ...     [str(session.judge(program).verdict) for program in (["true"], ["false"])]
    ['WA', 'RTE']
    """

    def __init__(
        self, problem: ProblemName | Problem | None, options: Options | None = None
    ) -> None:
        self._given, self.options = problem, options or Options()

    def __enter__(self) -> Self:
        given, options = self._given, self.options
        with ExitStack() as stack:
            self.runner = stack.enter_context(Runner())
            if not isinstance(given, Problem):
                data = None if options.data is None else Path(options.data)
                given = open_problem(given, options, self.runner, data, options.seed)
            self.problem, self._close = given, stack.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    @cached_property
    def groups(self) -> Sequence[Group]:
        """All the problem's groups, or those that have ``set`` as their name or as a part of it."""
        groups, wanted = self.problem.groups(), self.options.set
        if not groups:
            raise InputError(f"{printable(self.problem.name)} has no test")
        if wanted is None:
            return groups
        for name in (wanted, _IN_GOOGLES_ARCHIVE.get(wanted, wanted)):
            # It is a step of the group's path, perhaps behind a number as in 1-small.
            step = re.compile(f"(^|/)([0-9]+[-_])?{re.escape(name)}(/|$)")
            if chosen := [group for group in groups if step.search(group.name)]:
                return chosen
        raise unknown_name("set", wanted, (printable(group.name) for group in groups))

    def judge(
        self,
        program: Given,
        *,
        groups: Sequence[Group] | None = None,
        diagnose: bool = True,
        strict: bool = False,
        sandbox: Sandbox | None = None,
    ) -> Judgement:
        """Without ``diagnose``, a failure gets no counterexample. ``strict`` is for grading."""
        chosen = groups or self.groups
        self.problem.prepare()
        widest = max((group.limits for group in chosen), key=lambda limits: limits.memory)
        built = self._program(program, widest, strict=strict, sandbox=sandbox)
        judgement = self._examine(built, self.options, lambda t: t.run_groups(chosen), diagnose)
        if self.options.seed is None or self.problem.has_secret_tests:
            return judgement
        unused = Note(Topic.PROBLEM, "The seed is not used, since these tests are fixed.")
        return replace(judgement, notes=(*judgement.notes, unused)).with_problem(self.problem)

    def stress(self, program: Given) -> Judgement:
        from upsolve.judging.stressing import run_random  # `judge` need not load multiprocessing.

        options = self.options
        self.problem.prepare()
        tests = self.problem.random_tests(options.set or "large")
        first = () if options.data is None else self.problem.groups()
        seed = secrets.randbelow(10**9) if options.seed is None else options.seed

        def examine(trial: Trial) -> None:
            trial.run_groups(first)
            if not trial.failure:
                run_random(trial, tests, seed)

        return self._examine(
            self._program(program, tests.limits), replace(options, seed=seed), examine
        )

    def _program(self, given: Given, limits: Limits, **changes: Any) -> Program:
        setup = replace(self.options.setup(limits), include=self.problem.include, **changes)
        return Program(given, self.runner, setup)

    def _examine(
        self,
        program: Program,
        options: Options,
        test: Callable[[Trial], None],
        diagnose: bool = True,
    ) -> Judgement:
        """Build the program, test it, and diagnose its first failure."""

        def judgement(verdict: Verdict, notes: Sequence[Note], **fields: Any) -> Judgement:
            problem = self.problem
            assumed = problem.assumed_limits(
                options.time_limit is None, options.memory_limit is None
            )
            return Judgement(
                puzzle=problem.name,
                program=program.name,
                verdict=verdict,
                seed=options.seed,
                notes=(*assumed, *problem.notes, *notes),
                **fields,
            ).with_problem(problem)

        options.tell(Stage.COMPILING)
        try:
            _ = program.build
        except CompileError as error:
            return judgement(Verdict.CE, error.notes, compiler_errors=str(error))
        trial = Trial(Submission(program), options)
        test(trial)
        verdict, example = Verdict.AC, None
        if trial.failure:
            verdict = trial.failure.verdict
            example = trial.counterexample(trial.failure) if diagnose else None
        notes = [*program.notes]
        if program.setup.sandbox and trial.failure and _DENIED.search(trial.failure.run.stderr):
            notes.append(Note(Topic.FILES, "The program tried something that confinement forbids."))
        return judgement(verdict, notes, sets=tuple(trial.results), counterexample=example)
