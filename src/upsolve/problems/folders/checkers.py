"""The ways to decide whether an output is right. Each raises ToolError if it cannot tell."""

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from upsolve.core.wording import printable
from upsolve.problems.folders.contents import Rules
from upsolve.problems.folders.programs import PackagePrograms
from upsolve.problems.interface import Checked, Fault, Test
from upsolve.problems.tools import (
    TOOL_LIMITS,
    Tool,
    ToolError,
    last_words,
    objection_of,
    stopped,
)
from upsolve.running.programs import Program
from upsolve.running.runner import Runner

_ACCEPTED, _WRONG = 42, 43
# A garbled output can cause a ValueError in a checker, but none of these.
_OWN_BUGS = ("NameError", "ImportError", "ModuleNotFoundError", "ReferenceError")
_VALIDATOR_LIMITS = TOOL_LIMITS._replace(seconds=60)  # This is the format's default.


class Checker(ABC):
    @abstractmethod
    def check(self, test: Test, output: bytes, rules: Rules) -> Checked: ...


class Comparer(Checker):
    """Compares the output with the answer. A tolerance replaces the problem's own."""

    def __init__(self, tolerance: float | None) -> None:
        self._tolerance = tolerance

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        comparison = rules.comparison
        if self._tolerance is not None:
            comparison = comparison.within(self._tolerance)
        return comparison.check(output, test.answer)


class OfficialOnly(Comparer):
    """For a problem whose own judge cannot run. Only the official output is known to be right."""

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        strict = replace(rules, comparison=Rules().comparison)
        if checked := super().check(test, output, strict):
            return checked
        raise ToolError(
            f"the output on {_place(test)} differs from the official one ({checked}), but may "
            "still be right: this problem has a judge of its own that upsolve cannot run, so give "
            "one with --checker"
        )


class UsersChecker(Checker):
    """Runs as CHECKER INPUT OUTPUT ANSWER, and passes an output with exit status 0."""

    def __init__(self, program: Program, runner: Runner) -> None:
        self._tool = Tool.of("checker", program, runner, _call_on_files)
        self._runner = runner

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        reason = self._objection(test, output)
        # A crash exits with status 1 just as a rejection does, so the checker is tried out first.
        if reason and (broken := self._objection(test, test.answer)):
            raise ToolError(
                f"{self._tool.title} does not pass the right answer to {_place(test)}: {broken}"
            )
        return _checked(reason and f"the checker rejects it: {reason}")

    def _objection(self, test: Test, output: bytes) -> str | None:
        with _files(self._runner, input=test.input, output=output, answer=test.answer) as paths:
            if self._tool.is_function:
                words = self._tool.output(os.fsencode("\n".join(paths)), _place(test))
                return _one_line(words) or None
            run = self._tool.run(b"", paths)
        # With status 3, a checker that uses testlib says that the judge's side is at fault.
        gave_up = run.status == 3 and run.stderr.startswith("FAIL")
        has_bug = run.status != 0 and last_words(run).startswith(_OWN_BUGS)
        if stopped(run, TOOL_LIMITS) or gave_up or has_bug:
            raise self._tool.failure(run, _place(test))
        if run.status == 0:
            return None
        return last_words(run) or f"it exited with status {run.status}"


class OutputValidators(Checker):
    """A package's own. Each runs as VALIDATOR INPUT ANSWER FEEDBACK_DIR, and reads the output."""

    def __init__(self, paths: Sequence[Path], programs: PackagePrograms, runner: Runner) -> None:
        self._paths, self._programs, self._runner = paths, programs, runner
        for path in paths:
            next(self._ways(path))  # No verdict can be given without it, so it is built at once.

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        for path in self._paths:
            if reason := self._objection(path, test, output, rules):
                return _checked(reason)
        return _checked(None)

    def _ways(self, path: Path) -> Iterator[Tool]:
        return self._programs.tools("output validator", path)

    def _objection(self, path: Path, test: Test, output: bytes, rules: Rules) -> str | None:
        failures = []
        for tool in self._ways(path):
            with _files(self._runner, input=test.input, answer=test.answer) as paths:
                feedback = Path(paths[0]).with_name("feedback")
                feedback.mkdir()
                arguments = [*paths, f"{feedback}/", *rules.output_arguments]
                run = tool.run(output, arguments, _VALIDATOR_LIMITS)
                if run.status == _ACCEPTED:
                    return None
                if run.status == _WRONG:
                    files = [feedback / "judgemessage.txt", feedback / "teammessage.txt"]
                    messages = [_one_line(file.read_bytes()) for file in files if file.is_file()]
                    words = next(filter(None, messages), "") or last_words(run)
                    return "the output validator rejects it" + (f": {words}" if words else "")
            failures.append(tool.failure(run, _place(test), _VALIDATOR_LIMITS))
        raise ToolError(f"{failures[0]}; it must exit with {_ACCEPTED} or {_WRONG}")


def _checked(reason: str | None) -> Checked:
    return Checked(0, (Fault(0, reason),) if reason else ())


def _place(test: Test) -> str:
    return printable(test.name) or "a new input"


def _one_line(message: bytes) -> str:
    return printable(" ".join(message[:400].decode(errors="backslashreplace").split()))


@contextmanager
def _files(runner: Runner, **contents: bytes) -> Iterator[list[str]]:
    """Copies, so that a checker cannot change the problem's own files."""
    folder = runner.new_folder()
    try:
        for name, data in contents.items():
            (folder / name).write_bytes(data)
        yield [str(folder / name) for name in contents]
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _call_on_files(checker: Callable[..., Any], paths: str) -> str:
    texts = (Path(path).read_bytes().decode(errors="surrogateescape") for path in paths.split("\n"))
    return objection_of(checker, *texts)
