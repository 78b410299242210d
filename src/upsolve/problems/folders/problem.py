"""A problem made of a folder's contents and the user's tools. Either may be all there is."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial

from upsolve.core.contest import MEMORY_LIMIT_MB
from upsolve.core.errors import InputError, unknown_name
from upsolve.core.files import write_whole
from upsolve.core.labels import count_cases, count_labels
from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.wording import printable, series
from upsolve.problems.cutting.source import Source
from upsolve.problems.cutting.space import space_of
from upsolve.problems.folders.contents import (
    Contents,
    Rules,
    TestFiles,
    TestSet,
    size,
)
from upsolve.problems.folders.jury import Jury, Known
from upsolve.problems.folders.layouts import as_unix_text, read
from upsolve.problems.folders.timing import DEFAULT_SECONDS, DerivedLimit
from upsolve.problems.generators import GeneratedTests, Generator
from upsolve.problems.interface import CaseSpace, Checked, Group, Problem, RandomTests, Result, Test
from upsolve.problems.tools import ToolError, Tools
from upsolve.running.programs import Launch
from upsolve.running.runs import MB, OUTPUT_LIMIT, Limits, Run, Stop
from upsolve.running.system.runner import Runner

_SEEDS_TO_SPEAK = 20  # An answer may be empty, but hardly this many times in a row.


class FolderProblem(Problem):
    def __init__(self, name: str, contents: Contents, tools: Tools, runner: Runner) -> None:
        self.name, self.title = name, contents.title or name
        self._contents = contents
        self._answers = runner.new_folder()
        self._notes = [*contents.notes]
        self.scoring = contents.scoring
        self.input_file, self.output_file = contents.input_file, contents.output_file
        self._tools = tools
        self._unanswerable: set[str] = set()
        files = {test.name: test for test_set in contents.sets for test in test_set.tests}
        self.files = sorted(files.values(), key=lambda test: size(test.input))
        self.jury = Jury(contents, tools, runner, self._notes)
        self.include = self.jury.programs.include
        self.generator = None if tools.gen is None else Generator(tools.gen, runner)
        self._is_prepared = False
        self._lacks_time = not contents.sets or not all(s.seconds for s in contents.sets)
        self._derived = None
        rule = contents.time_rule
        if rule and rule.bounds and not any(s.seconds for s in contents.sets):
            self._derived = DerivedLimit(rule, contents, self.jury.programs, self.stored)

    def prepare(self) -> None:
        if not self._is_prepared:
            self.jury.try_out([Known(self.stored(f), f.rules) for f in self.files if f.answer])
        self._is_prepared = True

    @property
    def notes(self) -> Sequence[Note]:
        return list(dict.fromkeys(self._notes))

    def assumed_limits(self, time: bool, memory: bool) -> list[Note]:
        assumed = {}
        if time and self._lacks_time:
            assumed["time"] = f"{self._derived.seconds if self._derived else DEFAULT_SECONDS:g} s"
        if memory and self._contents.memory_mb is None:
            assumed["memory"] = f"{MEMORY_LIMIT_MB} MB"
        if not assumed:
            return []
        kinds, values = series(assumed, "or"), series(assumed.values())
        note = f"The problem gives no {kinds} limit, so upsolve uses {values}."
        notes = [note, self._derived.reason] if self._derived and "time" in assumed else [note]
        return [Note(Topic.LIMITS, note) for note in notes]

    def groups(self) -> list[Group]:
        return [
            Group(printable(s.name), [*map(self.stored, s.tests)], self._limits(s), s.points)
            for s in self._contents.sets
        ]

    def derive_time_limit(self, announce: Callable[[], object]) -> float | None:
        return self._derived.derive(announce) if self._derived else None

    def random_tests(self, set: str) -> RandomTests:
        if self.generator is None:
            raise InputError(
                f"{printable(self.name)} has no generator of random tests: give one with --gen, "
                "or use `upsolve judge` to run its own tests"
            )
        if not self.jury.can_answer:
            warnings = " ".join(note for note in self._notes if note.severity == Severity.WARNING)
            cause = "a stress test needs a right solution to answer its inputs: give --reference"
            raise InputError(f"{cause}. {warnings}" if warnings else cause)
        test_set = self._set_named(set)
        rules = test_set.tests[0].rules if test_set.tests else Rules()
        _ = self.jury.validators  # They are built now, so that the workers share them.
        self._notes += self.generator.warnings
        self._derived = None  # The accepted solutions say nothing of a generator's inputs.
        limits = self._limits(test_set)
        if self._contents.output_mb is None:
            limits = limits._replace(output=8 * OUTPUT_LIMIT)
        return GeneratedTests(self.generator, limits, partial(self._generated, rules))

    def stored(self, files: TestFiles, candidate: bool = False) -> Test:
        """A test that reads its files each time, so memory does not grow with their number."""
        root = self._contents.root
        input = partial(read, files.input, root)
        answer: Callable[[], bytes | None] = partial(read, files.answer, root)
        if not files.answer:
            answer = partial(self._missing_answer, files)
        return _Test(self, files.rules, input, answer, files.name, True, candidate=candidate)

    def _missing_answer(self, files: TestFiles) -> bytes | None:
        """The reference's answer, which is kept on disk, or None if there is none to be had."""
        if not self.jury.checker.needs_answer:
            return b""
        path = self._answers / hashlib.sha256(os.fsencode(files.name)).hexdigest()
        if files.name in self._unanswerable or not self.jury.can_answer:
            return None
        if not path.exists():
            input, is_found = (
                read(files.input, self._contents.root),
                "references" in self._tools.found,
            )
            try:
                answer = self.jury.answer(input, printable(files.name), is_found, files.rules)
            except ToolError as error:
                if not is_found:
                    raise
                self._unanswerable.add(files.name)
                self._notes.append(Note(Topic.TOOLS, f"No answer is known, since {error}."))
                return None
            write_whole(path, answer)
        return path.read_bytes()

    def _generated(self, rules: Rules, input: bytes, answer: bytes | None, name: str) -> Test:
        assert self.generator
        input = as_unix_text(input)
        if answer is None:
            place = f"the input that {self.generator.title} prints for {name}"
            if objection := self.jury.objection(input, place, rules):
                raise ToolError(objection)
            answer = self.jury.answer(input, place, rules=rules)
        validated = bool(self.jury.validators)
        return _Test(
            self, rules, lambda: input, lambda: answer, name, validated, answered_here=True
        )

    @cached_property
    def reference_is_silent(self) -> bool:
        """Whether it has printed nothing for any input, as when a ``print`` was forgotten."""
        if not self.generator or self.jury.known:
            return False
        inputs = map(self.generator.input, range(1, _SEEDS_TO_SPEAK + 1))
        return not any(self.jury.answer(as_unix_text(i), "a new input").strip() for i in inputs)

    def _set_named(self, name: str) -> TestSet:
        sets = {test_set.name: test_set for test_set in self._contents.sets}
        if name not in sets and name != "large" and sets:
            raise unknown_name("set", name, sets)
        return sets.get(name) or (self._contents.sets or [TestSet("", ())])[-1]

    def _limits(self, test_set: TestSet) -> Limits:
        contents = self._contents
        longest = max((size(test.answer) for test in test_set.tests), default=0)
        return Limits(
            seconds=test_set.seconds
            or (self._derived.seconds if self._derived else DEFAULT_SECONDS),
            memory=int((contents.memory_mb or MEMORY_LIMIT_MB) * MB),
            output=int(
                contents.output_mb * MB if contents.output_mb else OUTPUT_LIMIT + 2 * longest
            ),
        )


class _Test(Test):
    """A ``candidate`` is tried while shrinking. If no verdict on it can be had, it passes."""

    def __init__(
        self,
        problem: FolderProblem,
        rules: Rules,
        input: Callable[[], bytes],
        answer: Callable[[], bytes | None],
        name: str,
        validated: bool,
        *,
        case_count: int | None = None,
        candidate: bool = False,
        answered_here: bool = False,
    ) -> None:
        self.name = name
        self._problem, self._rules, self._input, self._answer = problem, rules, input, answer
        self._validated, self._case_count = validated, case_count
        self._candidate, self._answered_here = candidate, answered_here

    @property
    def input(self) -> bytes:
        return self._input()

    @property
    def answer(self) -> bytes:
        return self._answer() or b""

    @cached_property
    def is_checked(self) -> bool:
        return self._answer() is not None

    @property
    def is_interactive(self) -> bool:
        return self._problem.jury.checker.is_interactive

    @property
    def validated(self) -> bool:
        return self._validated

    @cached_property
    def case_count(self) -> int | None:
        return self._case_count or count_cases(self.answer)

    def answered(self, output: bytes) -> int:
        return count_labels(output)

    def check(self, output: bytes) -> Checked:
        checker = self._problem.jury.checker
        try:
            return self._confirmed(checker.check(self, output, self._rules))
        except ToolError:
            if not self._candidate:
                raise
            return Checked(0, ())

    def _run(self, launch: Launch) -> Result:
        if not self.is_checked:
            return super()._run(launch)
        try:
            run, checked = self._problem.jury.checker.run(self, self._rules, launch)
            return Result(run, None if checked is None else self._confirmed(checked))
        except ToolError:
            if not self._candidate:
                raise
            return Result(Run(Stop.EXITED, 0, launch.limits, 0, 0, 0, b"", ""), Checked(0, ()))

    def doubts(self, output: bytes) -> Iterable[str]:
        return self._problem.jury.checker.doubts(self, output, self._rules)

    def _confirmed(self, checked: Checked) -> Checked:
        if not checked and self._answered_here and not self.is_interactive:
            self._require_right_answer()
        return checked

    def space(self) -> CaseSpace:
        return space_of(self, _Source(self._problem, self._rules))

    def _require_right_answer(self) -> None:
        jury = self._problem.jury
        title = jury.reference.title if jury.reference else "the reference"
        if not self.answer.strip() and self._problem.reference_is_silent:
            raise ToolError(
                f"{title} prints nothing for {self.name}, or for seeds 1 to {_SEEDS_TO_SPEAK}"
            )
        if not (checked := jury.checker.check(self, self.answer, self._rules)):
            raise ToolError(f"{title} is itself wrong on {self.name}: {checked}")


class _Source(Source):
    """New inputs keep to the rules of the test that failed."""

    def __init__(self, problem: FolderProblem, rules: Rules) -> None:
        self._problem, self._jury, self._rules = problem, problem.jury, rules

    @property
    def can_answer(self) -> bool:
        return self._jury.can_answer

    @property
    def can_validate(self) -> bool:
        return bool(self._jury.validators)

    def official_tests(self) -> Sequence[Test]:
        files, talks = self._problem.files, self._jury.checker.is_interactive
        return [
            self._problem.stored(test, candidate=True) for test in files if test.answer or talks
        ]

    def generated(self, number: int) -> bytes | None:
        generator = self._problem.generator
        try:
            return as_unix_text(generator.input(number)) if generator else None
        except ToolError:
            return None

    def official(self, input: bytes, answer: bytes, case_count: int) -> Test:
        return self._candidate(input, answer, True, case_count)

    def new(self, input: bytes, case_count: int | None = None) -> Test | None:
        place = "a new input"
        try:
            if not self.can_answer or self._jury.objection(input, place, self._rules):
                return None
            answer = self._jury.answer(input, place, quickly=True, rules=self._rules)
        except ToolError:
            return None
        return self._candidate(input, answer, self.can_validate, case_count)

    def _candidate(self, input: bytes, answer: bytes, validated: bool, count: int | None) -> Test:
        return _Test(
            self._problem,
            self._rules,
            lambda: input,
            lambda: answer,
            "",
            validated,
            case_count=count,
            candidate=True,
            answered_here=True,
        )
