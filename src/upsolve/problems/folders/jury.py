"""Who answers, validates and checks a problem's inputs: the user's tools, or else its own.

A tool that the user names is built and tried before any verdict, and is an error if it is broken.
One of the package's, or one that was found by its name, is built when it is first needed, and is
passed over with a warning if it is broken or fails the tests.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.wording import printable
from upsolve.problems.folders.checkers import (
    Checker,
    Comparer,
    OfficialOnly,
    Undecided,
    UsersChecker,
    call_on_files,
    place_of,
)
from upsolve.problems.folders.contents import Contents, Rules
from upsolve.problems.folders.interactors import (
    HOW_TO_WRITE_ONE,
    UsersInteractor,
    call_on_hidden_input,
)
from upsolve.problems.folders.output_validators import OutputValidators
from upsolve.problems.folders.programs import PackagePrograms, checktestdata_script
from upsolve.problems.interface import Checked, Result, Test
from upsolve.problems.tools import TOOL_LIMITS, Tool, ToolError, Tools, Validator
from upsolve.running.building import is_source
from upsolve.running.programs import Given, Launch, name_of
from upsolve.running.runs import Limits
from upsolve.running.system.runner import Runner

_TRIAL_SECONDS = 0.3  # A reference is tried on the shortest tests for this long.
_QUICK_SECONDS = 1.0  # A reference has this long for a candidate, and more if it is slow.
_BYTES_A_SECOND = 500_000
_MARGIN = 4
_TINY_BYTES, _LARGE_BYTES = 100, 100_000
_MOST_SAMPLES, _SAMPLE_BYTES = 5, 1000  # So many short tests are tried, however long that takes.


class Known(NamedTuple):
    """An official test, on which a tool can be tried."""

    test: Test
    rules: Rules


class Disagreement(ToolError):
    """Two references give answers to one input that cannot both be right."""


class TooSlow(ToolError):
    """A reference has run out of time."""


class Jury:
    def __init__(self, contents: Contents, tools: Tools, runner: Runner, notes: list[Note]) -> None:
        self.known: Sequence[Known] = ()  # These are set by ``try_out``, the shortest first.
        self.programs = PackagePrograms(contents, runner)
        self._contents, self._tools, self._runner, self._notes = contents, tools, runner, notes
        self._timings: list[tuple[int, float]] = []  # A reference took so long for so many bytes.
        self.is_silent: Callable[[], bool] = lambda: False  # The reference never prints anything.

    def try_out(self, known: Sequence[Known]) -> None:
        """Build the tools that the user has named, and try them on the official tests."""
        self.known, tools = known, self._tools
        if isinstance(self.checker, UsersChecker | UsersInteractor):
            self.checker.tool.built()
        if tools.validator is not None and "validator" not in tools.found:
            _ = self.validators
        if tools.all_references and "references" not in tools.found:
            _ = self.references

    @cached_property
    def checker(self) -> Checker:
        tools, contents = self._tools, self._contents
        checker = self._interactor() or self._checking_program(reads_log=False)
        if checker is None:
            if "interactor" in tools.found and tools.interactive is None:
                return Undecided(tools.tolerance, printable(name_of(tools.interactor or "")))
            return (OfficialOnly if contents.has_foreign_judge else Comparer)(tools.tolerance)
        if tools.tolerance is not None:
            text = "The tolerance is not used, since a program checks the outputs."
            self._notes.append(Note(Topic.TOOLS, text))
        return checker

    @cached_property
    def references(self) -> list[Tool]:
        """The user's that work, or else the first of the package's solutions that does."""
        working = []
        for given in self._tools.all_references:
            with self._doubting("references" in self._tools.found):
                self._try_reference(tool := self._users("reference", given).built())
                working.append(tool)
        for path in () if working else self.programs.solutions():
            with self._doubting():
                return [self._working_solution(path)]
        return working

    @property
    def reference(self) -> Tool | None:
        return next(iter(self.references), None)

    def reference_texts(self) -> list[str]:
        """The reference's source code, where it is at hand."""
        paths = self.reference.program.sources if self.reference else ()
        return [path.read_text("utf-8", "replace") for path in paths if is_source(path)]

    @property
    def can_answer(self) -> bool:
        """Whether a program can be judged on a new input."""
        return not self.checker.needs_answer or self.reference is not None

    @cached_property
    def checks_alone(self) -> bool:
        """Whether there is a checking program, and it passes a right output with no answer."""
        if isinstance(self.checker, Comparer):
            return False
        for test, rules in self.known[:_MOST_SAMPLES]:
            self.checker.check(test, test.answer, rules)  # It is first tried with a real answer.
            try:
                if not self.checker.check(_Bare(test.name, test.input, b""), test.answer, rules):
                    return False
            except ToolError:
                return False
        return True

    def require_no_need_of_answer(self, test: Test, output: bytes, rules: Rules) -> None:
        """The checker must not have rejected the output merely because the answer is missing."""
        try:
            passes = self.checker.check(_Bare(test.name, test.input, output), output, rules)
        except ToolError:
            return
        if passes:
            raise ToolError("the checker needs the right answer to judge by: give --reference")

    def require_right_answer(self, test: Test, rules: Rules) -> None:
        title, place = self.reference.title if self.reference else "the reference", place_of(test)
        if not test.answer.strip() and self.is_silent():
            raise ToolError(f"{title} prints nothing for {place}, or for any other input tried")
        if not (checked := self.checker.check(test, test.answer, rules)):
            raise ToolError(f"{title} is itself wrong on {place}: {checked}")

    def misbehaves_on(self, input: bytes) -> bool:
        """An illegal input often takes a reference past an array's end, where it need not crash."""
        return (tool := self._sanitized_reference) is not None and _is_stopped(tool, input)

    @cached_property
    def _sanitized_reference(self) -> Tool | None:
        """It is used only if it runs cleanly on the samples."""
        if not (tool := self.reference) or tool.program.build.language not in ("c", "cpp"):
            return None
        tool = replace(tool, program=tool.program.changed(sanitize=True))
        samples = (test.input for test, _ in self.known[:_MOST_SAMPLES])
        try:
            is_clean = not any(_is_stopped(tool, i) for i in samples if len(i) <= _SAMPLE_BYTES)
        except ToolError:
            return None
        return tool if is_clean and self.known else None

    @cached_property
    def validators(self) -> dict[str, Validator]:
        """The validators that work, by name."""
        tools, working = self._tools, {}
        if tools.validator is not None:
            with self._doubting("validator" in tools.found):
                validator = Validator.of(tools.validator, self._runner, tools)
                validator.tool.built()
                if objection := self._on_shortest(validator, ""):
                    raise ToolError(objection)
                return {"": validator}
        for path in self._contents.input_validators:
            with self._doubting():
                working[path.name] = self._working_validator(path)
        return working

    def objection(self, input: bytes, place: str, rules: Rules) -> str | None:
        """Why the first validator that rejects the input does so, or None."""
        for name, validator in self.validators.items():
            if objection := validator.objection(input, place, _arguments(rules, name)):
                return objection
        return None

    def answer(
        self, input: bytes, place: str, quickly: bool = False, rules: Rules | None = None
    ) -> bytes:
        """The references' output. ``quickly`` is for an input that may well be invalid.

        ToolError says that a reference fails on the input, or that two disagree on it.
        """
        assert self.can_answer
        seconds = self._quick_seconds(len(input)) if quickly else TOOL_LIMITS.seconds
        limits, rules = TOOL_LIMITS._replace(seconds=seconds), rules or Rules()
        if self.checker.is_interactive:
            answer = b""
            for tool in self.references:
                run, checked = self._run(tool, Known(_Bare(place, input, answer), rules), limits)
                if checked is None:
                    raise tool.failure(run, place)
                if not checked:
                    raise ToolError(f"{tool.title} is itself wrong on {place}: {checked}")
                answer = answer or run.output
            return answer

        def output(tool: Tool) -> bytes:
            if (run := tool.run(input, limits=limits)).ok:
                return run.output
            raise (TooSlow if run.timed_out else ToolError)(str(tool.failure(run, place)))

        first, *others = self.references
        test = _Bare(place, input, output(first))
        for tool in others:
            if not self.checker.check(test, output(tool), rules):
                raise Disagreement(f"{first.title} and {tool.title} disagree on {place}")
        return test.answer

    def _quick_seconds(self, size: int) -> float:
        """A reference may hang on an illegal input, so it gets only the time that it needs."""
        alike = (took for known, took in self._timings if known <= max(_SAMPLE_BYTES, 10 * size))
        seconds = _QUICK_SECONDS / (4 if self._timings and size <= _SAMPLE_BYTES else 1)
        if any(known > max(_LARGE_BYTES, size) for known, _ in self._timings):
            seconds = _QUICK_SECONDS / 10  # It has answered a larger test, so it is no brute force.
        return seconds + _MARGIN * max(alike, default=0) + min(size / _BYTES_A_SECOND, _MARGIN)

    def _users(self, role: str, given: Given, call: Callable[..., Any] | None = None) -> Tool:
        return Tool.of(role, given, self._runner, call, self._tools)

    def _interactor(self) -> Checker | None:
        tools, contents = self._tools, self._contents
        is_marked = contents.is_interactive if tools.interactive is None else tools.interactive
        is_doubtful = "interactor" in tools.found and (
            tools.interactive is False or any(test.answer.strip() for test, _ in self.known)
        )
        if tools.interactor is not None and (is_marked or not is_doubtful):
            tool = self._users("interactor", tools.interactor, call_on_hidden_input)
        elif contents.interactor:
            tool = next(self.programs.tools("interactor", contents.interactor))
        elif contents.is_interactive and contents.output_validators:
            return OutputValidators(contents, self.programs)
        elif is_marked:
            raise InputError(HOW_TO_WRITE_ONE)
        else:
            return None
        checker = None if contents.output_validators else self._checking_program(reads_log=True)
        return UsersInteractor(tool, checker, self._notes)

    def _checking_program(self, reads_log: bool) -> Checker | None:
        tools, contents = self._tools, self._contents
        if tools.checker is not None:
            with self._doubting(is_found := "checker" in tools.found):
                tool = self._users("checker", tools.checker, call_on_files).built()
                checker = UsersChecker(tool, self._notes, reads_log)
                for test, rules in self.known[:_MOST_SAMPLES] if is_found and not reads_log else ():
                    checker.check(test, test.answer, rules)  # It raises if it rejects the answer.
                return checker
        if contents.checker:
            tool = next(self.programs.tools("checker", contents.checker))
            return UsersChecker(tool, self._notes, reads_log)
        return OutputValidators(contents, self.programs) if contents.output_validators else None

    def _working_solution(self, path: Path) -> Tool:
        failures = []
        for tool in self.programs.tools("solution", path):
            try:
                self._try_reference(tool)
            except ToolError as error:
                failures.append(error)
            else:
                return tool
        raise failures[0]

    def _working_validator(self, path: Path) -> Validator:
        objections = []
        for tool in self.programs.tools("input validator", path):
            exits_with_0 = checktestdata_script(path) or self._contents.checker
            validator = Validator(tool, (0, 42) if exits_with_0 else (42,))
            if not (objection := self._on_shortest(validator, path.name)):
                return validator
            objections.append(objection)
        raise ToolError(objections[0])

    def _on_shortest(self, validator: Validator, name: str) -> str | None:
        for test, rules in self.known[:1]:
            # An editor may have dropped the last line's end, which a strict validator insists on.
            input = test.input.removesuffix(b"\n") + b"\n"
            return validator.objection(input, printable(test.name), _arguments(rules, name))
        return None

    def _try_reference(self, tool: Tool) -> None:
        """A brute force may be too slow for a long test, or refuse it. It must never be wrong."""
        deadline = time.monotonic() + _TRIAL_SECONDS
        limits = TOOL_LIMITS._replace(seconds=_QUICK_SECONDS)
        for index, known in enumerate(self.known):
            is_small = len(known.test.input) <= _SAMPLE_BYTES and index < _MOST_SAMPLES
            if index and not is_small and time.monotonic() > deadline:
                return
            try:
                run, checked = self._run(tool, known, limits)
                if run.timed_out and not index and len(known.test.input) <= _TINY_BYTES:
                    run, checked = self._run(tool, known, TOOL_LIMITS)  # It is slow, or it hangs.
                elif run.timed_out:
                    return
            except ToolError:
                return  # The checker's own failure is reported when a verdict depends on it.
            place = printable(known.test.name)
            if checked is not None and not checked:
                raise ToolError(f"{tool.title} is itself wrong on {place}: {checked}")
            if not run.ok:
                if index == 0:
                    raise tool.failure(run, place)
                return
            self._timings.append((len(known.test.input), run.seconds))

    def _run(self, tool: Tool, known: Known, limits: Limits) -> Result:
        launch = Launch(tool.built().program, limits, warm=True, arguments=tool.arguments)
        return self.checker.run(known.test, known.rules, launch)

    @contextmanager
    def _doubting(self, is_doubtful: bool = True) -> Iterator[None]:
        """Pass over a tool that fails in this block, unless the user has asked for it."""
        try:
            yield
        except ToolError as error:
            if not is_doubtful:
                raise
            text = f"Warning: {error}. It is not used."
            self._notes.append(Note(Topic.TOOLS, text, Severity.WARNING))


class _Bare(Test):
    """An input and an answer, for a checker to read."""

    def __init__(self, name: str, input: bytes, answer: bytes) -> None:
        self.name, self._input, self._answer = name, input, answer

    @property
    def input(self) -> bytes:
        return self._input

    @property
    def answer(self) -> bytes:
        return self._answer

    def check(self, output: bytes) -> Checked:
        return Rules().comparison.check(output, self._answer)


def _is_stopped(sanitized: Tool, input: bytes) -> bool:
    run = sanitized.run(input, limits=TOOL_LIMITS._replace(seconds=_QUICK_SECONDS))
    return bool(run.status) and not run.timed_out and "stack-overflow" not in run.long_stderr


def _arguments(rules: Rules, validator: str) -> Sequence[str]:
    """A package's arguments are for its own programs. Checktestdata takes none."""
    return rules.arguments_for(validator) if validator and not validator.endswith(".ctd") else ()
