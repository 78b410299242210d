"""One open problem, on which any number of programs are judged."""

import os
import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from upsolve.core.errors import InputError, unknown_name
from upsolve.core.notes import Note, Severity, Stage, Topic
from upsolve.core.registry import PUZZLES
from upsolve.core.wording import printable
from upsolve.judging.attempts import Submission
from upsolve.judging.options import Options
from upsolve.judging.trial import Trial
from upsolve.judging.verdicts import Judgement, Verdict
from upsolve.problems.interface import Group, Problem, sets_named
from upsolve.problems.opening import ProblemName, open_problem, started_puzzle
from upsolve.problems.packages import is_package
from upsolve.running.building import CompileError
from upsolve.running.programs import Given, Program
from upsolve.running.runs import Limits, Sandbox
from upsolve.running.system.runner import Runner

_DENIED = re.compile("(?i)permission denied|operation not permitted")
_ANSWERS = "add an .ans or .out file, or give --reference"


def judge(problem: ProblemName | None, program: Given, **options: Any) -> Judgement:
    """Run a program on a problem's tests, and shrink its first failure.

    ``problem`` is a puzzle's name, a folder or zip that holds a problem, or None for the program's
    own folder. ``program`` is a source file, an executable, a list of a command's words, or a
    function from the input to the output. It runs with your rights, and needs POSIX. The keywords
    are the fields of ``Options``, and beat those of the folder's ``upsolve.toml``.

    >>> judgement = judge("showdown", ["echo", "Case #1: PR"])
    >>> print(judgement.verdict, judgement.points, judgement.ok)
    WA 0 False
    """
    problem = own_problem(program) if problem is None else problem
    with Session(problem, Options.of(**options), file_of(program)) as session:
        return session.judge(program)


def stress(problem: ProblemName | None, program: Given, **options: Any) -> Judgement:
    """Like ``judge``, on random cases within the limits of ``set``, after any files in ``data``.

    No run starts after ``seconds``, but one that has started may finish. The same seed gives the
    same files in the same order, however many cores there are.

    >>> judgement = stress("showdown", ["echo", "Case #1: PR"], seed=1)
    >>> print(judgement.verdict, judgement.seed)
    WA 1
    """
    chosen, path = Options.of(**options), file_of(program)
    has_settings = path and path.with_name("upsolve.toml").is_file()
    if problem is None and (has_settings or chosen.gen is None or not chosen.all_references):
        problem = own_problem(program)
    with Session(problem, chosen, path) as session:
        return session.stress(program)


def file_of(program: Given) -> Path | None:
    is_file = isinstance(program, str | os.PathLike) and os.path.isfile(program)
    return Path(program) if is_file else None  # type: ignore[arg-type]


def own_problem(program: Given) -> ProblemName:
    """A file's folder, or else the current one."""
    if isinstance(program, str | os.PathLike) and not os.path.isfile(program):
        name = printable(os.fspath(program))
        is_problem = program in PUZZLES or os.path.isdir(program)
        raise InputError(
            f"give a program after {name}" if is_problem else f"there is no file {name}"
        )
    return path.parent if (path := file_of(program)) else Path()


class Unchecked(InputError):
    """The program ran well, but no test has an answer. ``judgement`` has what it printed."""

    judgement: Judgement


class Session:
    """A problem whose tests are read, and whose tools are built, once for all programs.

    >>> with Session("showdown", Options(set="sample", shrink=False)) as session:
    ...     [str(session.judge(program).verdict) for program in (["true"], ["false"])]
    ['WA', 'RTE']
    """

    def __init__(
        self,
        problem: ProblemName | Problem | None,
        options: Options | None = None,
        program: Path | None = None,
    ) -> None:
        """``program`` is never taken for a tool, and picks its own tests in a shared folder."""
        self._given, self.options, self._path = problem, options or Options(), program
        self._notes: list[Note] = []

    def __enter__(self) -> Self:
        given = self._given
        with ExitStack() as stack:
            self.runner = stack.enter_context(Runner())
            if not isinstance(given, Problem):
                if given is not None and given not in PUZZLES and os.path.isdir(given):
                    if puzzle := started_puzzle(Path(given)):
                        given = puzzle
                    else:
                        self._read_folder(Path(given))
                options = self.options
                data = None if options.data is None else Path(options.data)
                given = open_problem(given, options, self.runner, data, options.seed, self._path)
            self.problem, self._close = given, stack.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def _read_folder(self, folder: Path) -> None:
        """A package may come from anywhere, so only its own programs run, and those confined."""
        from upsolve.judging import settings  # Judging a puzzle does without it.

        self.options = settings.with_file(self.options, folder, is_package(folder))
        if not is_package(folder):
            self.options, self._notes = settings.with_found_tools(self.options, folder, self._path)

    @property
    def notes(self) -> Sequence[Note]:
        """What was found in the problem's folder, and what came of trying its tools."""
        return (*self._notes, *self.problem.notes)

    @cached_property
    def groups(self) -> Sequence[Group]:
        """All the problem's groups, or those that have ``set`` as their name or as a part of it."""
        groups, wanted = self.problem.groups(), self.options.set
        if not groups:
            place = printable(os.path.abspath(self.problem.name))
            example = "a hidden input in 1.in" if self.options.interactor else "1.in with 1.ans"
            cause = (
                f"{place} has no tests, such as {example}. "
                "If they are in another folder, name it before the program."
            )
            raise InputError(" ".join([cause, *self.problem.notes]))
        if wanted is None:
            return groups
        if names := sets_named(wanted, (group.name for group in groups)):
            return [group for group in groups if group.name in names]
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
        self.problem.prepare()
        chosen = groups or self.groups
        widest = max((group.limits for group in chosen), key=lambda limits: limits.memory)
        options, changes = self.options, {"strict": strict, "sandbox": sandbox}
        if strict:  # The folder's settings for the coach's own program are not for a class.
            self.require_answers()
            options = replace(options, language=None, sanitize=False, locate=False)
        built = self._program(program, options, widest, **changes)
        judgement = self._examine(built, options, lambda t: t.run_groups(chosen), chosen, diagnose)
        rows = [row for result in judgement.sets for row in result.tests]
        if rows and not any(row.verdict for row in rows):
            error = Unchecked(f"there is no verdict, since no test has an answer; {_ANSWERS}")
            error.judgement = judgement
            raise error
        if self.options.seed is None or self.problem.has_secret_tests:
            return judgement
        unused = Note(Topic.PROBLEM, "The seed is not used, since these tests are fixed.")
        return replace(judgement, notes=(*judgement.notes, unused)).with_problem(self.problem)

    def settle_time_limit(self) -> float | None:
        """Derive the time limit and give it to ``groups``, unless one is stated or chosen."""
        if self.options.time_limit is not None:
            return None
        if seconds := self.problem.derive_time_limit(partial(self.options.tell, Stage.TIMING)):
            self.groups = [
                replace(g, limits=g.limits._replace(seconds=seconds)) for g in self.groups
            ]
        return seconds

    def require_answers(self) -> None:
        self.problem.prepare()
        for test in (test for group in self.groups for test in group.tests if not test.is_checked):
            raise InputError(f"{printable(test.name)} has no answer; {_ANSWERS}")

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

        built = self._program(program, options, tests.limits)
        groups = self.problem.groups() if options.locate else ()
        return self._examine(built, replace(options, seed=seed), examine, groups)

    def _program(self, given: Given, options: Options, limits: Limits, **changes: Any) -> Program:
        setup = replace(
            options.setup(limits),
            include=self.problem.include,
            input_file=options.input_file or self.problem.input_file,
            output_file=options.output_file or self.problem.output_file,
            **changes,
        )
        return Program(given, self.runner, setup)

    def _examine(
        self,
        program: Program,
        options: Options,
        test: Callable[[Trial], None],
        groups: Sequence[Group],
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
                notes=(*assumed, *self.notes, *notes),
                **fields,
            ).with_problem(problem)

        options.tell(Stage.COMPILING)
        try:
            _ = program.build
        except CompileError as error:
            return judgement(Verdict.CE, error.notes, compiler_errors=str(error))
        trial = Trial(Submission(program), options, self.problem.scoring, self.settle_time_limit)
        test(trial)
        verdict, example = Verdict.AC, None
        if trial.failure:
            verdict = trial.failure.verdict
            example = trial.counterexample(trial.failure) if diagnose else None
        if example and trial.shown and trial.failure and options.locate:
            from upsolve.judging.locating import locate  # It loads the parsers.

            options.tell(Stage.LOCATING)
            failures = [trial.shown, trial.failure]
            suspects, note = locate(trial.submission, failures, self.problem, groups, options)
            example = replace(example, suspects=suspects, suspects_note=note)
        notes = [*program.notes, *trial.notes]
        if program.setup.strict and trial.failure and verdict == Verdict.WA:  # The coach must know.
            doubts = trial.failure.test.doubts(trial.failure.run.output)
            notes += (Note(Topic.OUTPUT, text, Severity.WARNING) for text in doubts)
        if program.setup.sandbox and trial.failure and _DENIED.search(trial.failure.run.stderr):
            notes.append(Note(Topic.FILES, "The program tried something that confinement forbids."))
        sets, covered = tuple(trial.results), trial.covered or None
        return judgement(verdict, notes, sets=sets, counterexample=example, covered=covered)
