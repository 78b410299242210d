"""The ways to decide whether an output is right. Each raises ToolError if it cannot tell.

A program that checks is first tried on plainly wrong outputs, since one that passes anything would
make every verdict AC.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from upsolve.core.notes import Note, Topic
from upsolve.core.wording import printable, quote
from upsolve.problems.folders.contents import Rules
from upsolve.problems.folders.programs import PackagePrograms
from upsolve.problems.interface import Checked, Fault, Test
from upsolve.problems.tools import TOOL_LIMITS, Tool, ToolError, error_summary, objection_of
from upsolve.running.programs import Given
from upsolve.running.runs import FolderName, Run, Stop
from upsolve.running.system.runner import Runner

_ACCEPTED, _WRONG = 42, 43
_TESTLIB_FAIL, _TESTLIB_POINTS = 3, 7
_FILES = "input", "output", "answer"
_JUNK = b"upsolve tries this wrong output\n"
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
# A garbled output can cause a ValueError in a checker, but none of these.
_OWN_BUGS = ("NameError", "ImportError", "ReferenceError")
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
    """It follows the convention of oj and testlib, or else that of CMS.

    The first runs as CHECKER INPUT OUTPUT ANSWER and exits with 0, or with 7 and its points. The
    second runs as CHECKER INPUT ANSWER OUTPUT and prints a score from 0 to 1.
    """

    def __init__(self, given: Given, runner: Runner, notes: list[Note]) -> None:
        self.tool = Tool.of("checker", given, runner, _call_on_files)
        self._notes = notes
        self._is_tried = self._prints_score = False

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        if not self._is_tried:
            self._try_out(test)
        score, reason = self._score(test, output)
        if score is None and not reason:
            words, right = output.split(None, 1000), test.answer.split(None, 1000)
            if len(words) < len(right) and words == right[: len(words)]:  # It stops short.
                raise self._passes(output, test)
            return _checked(None)
        # A crash exits with status 1 just as a rejection does, and only the right answer shows
        # what full points are. An empty answer is a placeholder, for a checker that needs none.
        full = self._full_score(test) if test.answer.strip() or score is not None else None
        if score is not None and full is not None:
            reason = "" if score >= full else f"it gives {score:g} of {full:g} ({reason})"
        return _checked(reason and f"the checker rejects it: {reason}")

    def _try_out(self, test: Test) -> None:
        wrong, near = _wrong_outputs(test.answer), _changed(test.answer, by_one=True)
        right = self._run(test, test.answer)
        if not self.tool.is_function and _printed_score(right) == 1:
            self._prints_score = True
            scores = (_printed_score(self._run(test, output)) for output in (*wrong, near))
            self._prints_score = any(score is not None and score < 1 for score in scores)
        if self._prints_score:
            text = "The checker prints a score, so it is run as CMS would: INPUT ANSWER OUTPUT."
            self._notes.append(Note(Topic.TOOLS, text))
        full = self._full_score(test) if test.answer.strip() else None
        for output in wrong:
            try:
                score, reason = self._score(test, output)
            except ToolError:  # A crash on a wrong output gives no false verdict.
                continue
            if not reason if score is None else score >= (full or 1):
                raise self._passes(output, test)
        if full is None and not self.tool.is_function and test.answer.strip():
            # The near miss may be right too, but then the checker would not call it something else.
            other = self._run(test, near)
            if other.ok and other.output.split()[:1] != right.output.split()[:1]:
                raise self._passes(near, test)
        self._is_tried = True

    def _passes(self, output: bytes, test: Test) -> ToolError:
        return ToolError(
            f"{_passes_anything(self.tool, output, test)}; it must exit with a status other than "
            "0 to reject an output, or print a score from 0 to 1"
        )

    def _full_score(self, test: Test) -> float | None:
        score, reason = self._score(test, test.answer)
        if reason if score is None else score <= 0:
            cause = f"does not pass the right answer to {_place(test)}: {reason}"
            raise ToolError(f"{self.tool.title} {cause}")
        return score

    def _score(self, test: Test, output: bytes) -> tuple[float | None, str]:
        """The score, if it gives one, and its reason. With neither, the output is right."""
        run = self._run(test, output)
        gave_up = run.status == _TESTLIB_FAIL and run.stderr.startswith("FAIL")
        has_bug = run.status and (self.tool.is_function or error_summary(run).startswith(_OWN_BUGS))
        if run.stop != Stop.EXITED or gave_up or has_bug:
            raise self.tool.failure(run, _place(test))
        if self.tool.is_function:
            return None, _one_line(run.output)
        reason = error_summary(run) or run.ending
        points = re.search(rf"(?m)^points ({_NUMBER})", run.stderr)
        if points and run.status in (0, _TESTLIB_POINTS):
            return float(points[1]), reason
        if self._prints_score and run.ok:
            return _printed_score(run) or 0.0, reason
        return None, "" if run.ok else reason

    def _run(self, test: Test, output: bytes) -> Run:
        files = dict(zip(_FILES, (test.input, output, test.answer), strict=True))
        order = ("input", "answer", "output") if self._prints_score else _FILES
        return self.tool.run(b"", [*map(PurePath, order)], files=files)


class OutputValidators(Checker):
    """A package's own. Each runs as VALIDATOR INPUT ANSWER FEEDBACK_DIR, and reads the output."""

    def __init__(self, paths: Sequence[Path], programs: PackagePrograms) -> None:
        self._paths, self._programs = paths, programs
        self._is_tried = False

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        if not self._is_tried:
            self._try_out(test, rules)
        objections = (self._objection(path, test, output, rules) for path in self._paths)
        return _checked(next(filter(None, objections), None))

    def _try_out(self, test: Test, rules: Rules) -> None:
        """The format lets an answer file hold anything, so only wrong outputs are tried."""
        tool = next(self._ways(self._paths[0]))
        passed = {}
        wrong, near = _wrong_outputs(test.answer), _changed(test.answer, by_one=True)
        for output in (*wrong, wrong[-1].replace(b"-", b""), near, b""):
            with suppress(ToolError):  # A crash is neither a pass nor a rejection.
                passed[output] = not any(
                    self._objection(p, test, output, rules) for p in self._paths
                )
        if passed and all(passed.values()):
            raise ToolError(_passes_anything(tool, next(iter(passed)), test))
        self._is_tried = True

    def _ways(self, path: Path) -> Iterator[Tool]:
        return self._programs.tools("output validator", path)

    def _objection(self, path: Path, test: Test, output: bytes, rules: Rules) -> str | None:
        failures = []
        files = {"input": test.input, "answer": test.answer, "feedback": None}
        places = PurePath("input"), PurePath("answer"), FolderName("feedback")
        for tool in self._ways(path):
            run = tool.run(output, [*places, *rules.output_arguments], _VALIDATOR_LIMITS, files)
            if run.stop == Stop.EXITED and run.status == _ACCEPTED:
                return None
            if run.stop == Stop.EXITED and run.status == _WRONG:
                messages = (
                    run.files.get(f"feedback/{to}message.txt", b"") for to in ("judge", "team")
                )
                words = next(filter(None, map(_one_line, messages)), "") or error_summary(run)
                return "the output validator rejects it" + (f": {words}" if words else "")
            failures.append(tool.failure(run, _place(test)))
        raise ToolError(f"{failures[0]}; it must exit with {_ACCEPTED} or {_WRONG}")


def _wrong_outputs(answer: bytes) -> list[bytes]:
    """Plainly wrong ones. Any word may be right, so the answer's shape serves only with numbers."""
    has_numbers = re.search(rb"(?<!\S)-?[\d.]+(?!\S)", answer)
    return [_JUNK, _changed(answer, by_one=False)] if has_numbers else [_JUNK]


def _changed(answer: bytes, by_one: bool) -> bytes:
    r"""An output in the shape of the answer, which a checker can read without a crash.

    >>> _changed(b"Case #1: YES 3", by_one=False), _changed(b"3 0.5", by_one=True)
    (b'Case #1: zqxj -918273645546372819', b'4 1.5')
    """

    def wrong(word: re.Match[bytes]) -> bytes:
        if word[1] or not re.fullmatch(_NUMBER.encode(), word[0]):
            return word[1] or b"zqxj"
        near = re.sub(rb"\d{1,18}", lambda digits: b"%d" % (int(digits[0]) + 1), word[0], count=1)
        return near if by_one else b"-918273645546372819"

    return re.sub(rb"(Case #\d+:)|\S+", wrong, answer)


def _printed_score(run: Run) -> float | None:
    text = run.output[:100].decode(errors="replace").strip().partition("\n")[0].strip()
    return float(text) if run.ok and re.fullmatch(_NUMBER, text) and 0 <= float(text) <= 1 else None


def _passes_anything(tool: Tool, output: bytes, test: Test) -> str:
    shown = quote(output[:100].decode(errors="replace").strip())
    return f"{tool.title} cannot be trusted: it passes the wrong output {shown} on {_place(test)}"


def _checked(reason: str | None) -> Checked:
    return Checked(0, (Fault(0, reason),) if reason else ())


def _place(test: Test) -> str:
    return printable(test.name) or "a new input"


def _one_line(message: bytes) -> str:
    return printable(" ".join(message[:400].decode(errors="backslashreplace").split()))


def _call_on_files(checker: Callable[..., Any], _: str) -> str:
    texts = (Path(name).read_bytes().decode(errors="surrogateescape") for name in _FILES)
    return objection_of(checker, *texts)
