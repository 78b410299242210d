"""Who answers, validates and checks a problem's inputs: the user's tools, or else its own.

A tool of the user's is built and tried before any verdict, and is an error if it is broken. One of
the package's is built when it is first needed, and is passed over with a note if it is broken.
"""

import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.wording import printable
from upsolve.problems.folders.checkers import (
    Checker,
    Comparer,
    OfficialOnly,
    OutputValidators,
    UsersChecker,
)
from upsolve.problems.folders.contents import Contents, Rules
from upsolve.problems.folders.programs import PackagePrograms, checktestdata_script
from upsolve.problems.interface import Test
from upsolve.problems.tools import TOOL_LIMITS, Tool, ToolError, Tools, Validator
from upsolve.running.system.runner import Runner

_TRIAL_SECONDS = 0.3  # A reference is tried on the shortest tests for this long.
_QUICK_SECONDS = 1.0  # A reference has this long for a candidate, and more if it is slow.
_MARGIN = 4
_TINY_BYTES = 100


class Known(NamedTuple):
    """An official test, on which a tool can be tried."""

    test: Test
    rules: Rules


class Jury:
    def __init__(self, contents: Contents, tools: Tools, runner: Runner, notes: list[Note]) -> None:
        self.known: Sequence[Known] = ()  # These are set by ``try_out``, the shortest first.
        self.programs = PackagePrograms(contents, runner)
        self._contents, self._tools, self._runner, self._notes = contents, tools, runner, notes
        self._slowest = 0.0
        self.checker = self._choose_checker()
        self._users_reference = self._users_validator = None
        if tools.reference is not None:
            self._users_reference = Tool.of("reference", tools.reference, runner)
        if tools.validator is not None:
            self._users_validator = Validator.of(tools.validator, runner)

    def try_out(self, known: Sequence[Known]) -> None:
        """Build the user's tools, and try the reference and validator on the official tests."""
        self.known = known
        checker = self.checker.tool if isinstance(self.checker, UsersChecker) else None
        validator = self._users_validator.tool if self._users_validator else None
        for tool in filter(None, (checker, self._users_reference, validator)):
            tool.built()
        if self._users_validator and (objection := self._on_shortest(self._users_validator, "")):
            raise ToolError(objection)
        if self._users_reference:
            self._try_reference(self._users_reference)

    @cached_property
    def reference(self) -> Tool | None:
        if self._users_reference:
            return self._users_reference
        for path in self.programs.solutions():
            try:
                return self._working_solution(path)
            except ToolError as error:
                self._pass_over(error)
        return None

    @cached_property
    def validators(self) -> dict[str, Validator]:
        """The validators that work, by name."""
        if self._users_validator:
            return {"": self._users_validator}
        working = {}
        for path in self._contents.input_validators:
            try:
                working[path.name] = self._working_validator(path)
            except ToolError as error:
                self._pass_over(error)
        return working

    def objection(self, input: bytes, place: str, rules: Rules) -> str | None:
        """Why the first validator that rejects the input does so, or None."""
        for name, validator in self.validators.items():
            if objection := validator.objection(input, place, _arguments(rules, name)):
                return objection
        return None

    def answer(self, input: bytes, place: str, quickly: bool = False) -> bytes:
        """The reference's output. ``quickly`` is for an input that may well be invalid."""
        assert self.reference
        seconds = _QUICK_SECONDS + _MARGIN * self._slowest if quickly else TOOL_LIMITS.seconds
        return self.reference.output(input, place, limits=TOOL_LIMITS._replace(seconds=seconds))

    def _choose_checker(self) -> Checker:
        tools, contents = self._tools, self._contents
        checker: Checker
        if tools.checker is not None:
            checker = UsersChecker(tools.checker, self._runner, self._notes)
        elif contents.output_validators:
            checker = OutputValidators(contents.output_validators, self.programs)
        else:
            return (OfficialOnly if contents.has_foreign_judge else Comparer)(tools.tolerance)
        if tools.tolerance is not None:
            text = "The tolerance is not used, since a program checks the outputs."
            self._notes.append(Note(Topic.TOOLS, text))
        return checker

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
            validator = Validator(tool, (0, 42) if checktestdata_script(path) else (42,))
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
        for index, (test, rules) in enumerate(self.known):
            if index and time.monotonic() > deadline:
                return
            run, place = tool.run(test.input, limits=limits), printable(test.name)
            if run.timed_out:
                if index or len(test.input) > _TINY_BYTES:
                    return
                run = tool.run(test.input)  # It is slow, or else it hangs.
            if not run.ok:
                if index == 0:
                    raise tool.failure(run, place)
                return
            self._slowest = max(self._slowest, run.seconds)
            try:
                checked = self.checker.check(test, run.output, rules)
            except ToolError:
                return  # The checker's own failure is reported when a verdict depends on it.
            if not checked:
                raise ToolError(f"{tool.title} is itself wrong on {place}: {checked}")

    def _pass_over(self, error: ToolError) -> None:
        self._notes.append(
            Note(Topic.TOOLS, f"Warning: {error}. It is not used.", Severity.WARNING)
        )


def _arguments(rules: Rules, validator: str) -> Sequence[str]:
    """A package's arguments are for its own programs. Checktestdata takes none."""
    return rules.arguments_for(validator) if validator and not validator.endswith(".ctd") else ()
