"""The ways to decide whether an output is right. Each raises ToolError if it cannot tell.

A program that checks is first tried on plainly wrong outputs, since one that passes anything would
make every verdict AC.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from upsolve.core.notes import Note, Topic
from upsolve.core.wording import printable, quote
from upsolve.problems.folders.contents import Rules
from upsolve.problems.interface import Checked, Fault, Result, Test
from upsolve.problems.tools import Tool, ToolError, error_summary, objection_of, points_given
from upsolve.running.programs import Launch
from upsolve.running.runs import Run, Stop

_MOST_COMPARED = 1 << 16  # A longer answer is not searched for signs of another right one.
_TESTLIB_FAIL = 3
_FILES = "input", "output", "answer"
JUNK = b"upsolve tries this wrong output\n"
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
# A garbled output can cause a ValueError in a checker, but none of these.
_OWN_BUGS = ("NameError", "ImportError", "ReferenceError")


class Checker(ABC):
    is_interactive = False
    needs_answer = True

    @abstractmethod
    def check(self, test: Test, output: bytes, rules: Rules) -> Checked: ...

    def run(self, test: Test, rules: Rules, launch: Launch) -> Result:
        run = launch.run(test.input)
        return Result(run, self.check(test, run.output, rules) if run.ok else None)

    def doubts(self, test: Test, output: bytes, rules: Rules) -> Iterable[str]:
        """Sentences on why an output that was rejected may yet be right."""
        return ()


class Comparer(Checker):
    """Compares the output with the answer. A tolerance replaces the problem's own."""

    def __init__(self, tolerance: float | None) -> None:
        self._tolerance = tolerance

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        comparison = rules.comparison
        if self._tolerance is not None:
            comparison = comparison.within(self._tolerance)
        return comparison.check(output, test.answer)

    def doubts(self, test: Test, output: bytes, rules: Rules) -> Iterable[str]:
        comparison, answer = rules.comparison, test.answer
        if self._tolerance is None and comparison.absolute is comparison.relative is None:
            for power in range(-12, -1):
                if comparison.within(10.0**power).check(output, answer):
                    yield (
                        f"It would pass {place_of(test)} with --tolerance 1e{power}. If the "
                        "statement allows an error, give that, or put it in upsolve.toml."
                    )
                    return
        if len(answer) <= _MOST_COMPARED and _may_be_another_answer(output, answer):
            yield (
                "The output is compared word by word. If the problem has several right answers, "
                "this may be one of them: give a --checker that can tell."
            )


class OfficialOnly(Comparer):
    """For a problem whose own judge cannot run. Only the official output is known to be right."""

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        strict = replace(rules, comparison=Rules().comparison)
        if checked := super().check(test, output, strict):
            return checked
        raise ToolError(
            f"the output on {place_of(test)} differs from the official one ({checked}), but may "
            "still be right: this problem has a judge of its own that upsolve cannot run, so give "
            "one with --checker"
        )


class Undecided(Comparer):
    """For tests with answers, beside an interactor that may belong to another problem."""

    def __init__(self, tolerance: float | None, interactor: str) -> None:
        super().__init__(tolerance)
        self._interactor = interactor

    def run(self, test: Test, rules: Rules, launch: Launch) -> Result:
        if (result := super().run(test, rules, launch)).checked:
            return result
        raise ToolError(
            f"the program fails {place_of(test)} as an ordinary test, but {self._interactor} lies "
            "beside it; say whether the problem is interactive, with --interactive or "
            "--no-interactive"
        )


class UsersChecker(Checker):
    """It follows the convention of oj and testlib, or else that of CMS.

    The first runs as CHECKER INPUT OUTPUT ANSWER and exits with 0, or with 7 and its points. The
    second runs as CHECKER INPUT ANSWER OUTPUT and prints a score from 0 to 1.
    """

    def __init__(self, tool: Tool, notes: list[Note], reads_log: bool = False) -> None:
        """A checker that ``reads_log`` of an interactor is tried together with the interactor."""
        self.tool, self._notes = tool, notes
        self._is_tried, self._reads_log, self._prints_score = reads_log, reads_log, False

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        if not self._is_tried:
            self._try_out(test)
        score, reason = self._score(test, output)
        if score is None and not reason:
            words, right = output.split(None, 1000), test.answer.split(None, 1000)
            stops_short = len(words) < len(right) and words == right[: len(words)]
            if stops_short and not self._reads_log:
                raise self._passes(output, test)
            return Checked(0, ())
        # A crash exits with status 1 just as a rejection does, and only the right answer shows
        # what full points are. An empty answer is a placeholder, for a checker that needs none.
        is_known = test.answer.strip() or (score is not None and not self._reads_log)
        full = self._full_score(test) if is_known else None
        if score is None:
            return rejection(f"the checker rejects it: {reason}")
        if score >= full if full else score > 0:
            return Checked(0, (), score)
        out_of = f" of {full:g}" if full else ""
        checked = rejection(f"the checker rejects it: it gives {score:g}{out_of} ({reason})")
        return replace(checked, score=score)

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
            f"{passes_anything(self.tool, output, test)}; it must exit with a status other than "
            "0 to reject an output, or print a score from 0 to 1"
        )

    def _full_score(self, test: Test) -> float | None:
        score, reason = self._score(test, test.answer)
        if reason if score is None else score <= 0:
            cause = f"does not pass the right answer to {place_of(test)}: {reason}"
            raise ToolError(f"{self.tool.title} {cause}")
        return score

    def _score(self, test: Test, output: bytes) -> tuple[float | None, str]:
        """The score, if it gives one, and its reason. With neither, the output is right."""
        run = self._run(test, output)
        gave_up = run.status == _TESTLIB_FAIL and run.stderr.startswith("FAIL")
        has_bug = run.status and (self.tool.is_function or error_summary(run).startswith(_OWN_BUGS))
        if run.stop != Stop.EXITED or gave_up or has_bug:
            raise self.tool.failure(run, place_of(test))
        if self.tool.is_function:
            return None, one_line(run.output)
        reason = error_summary(run) or run.ending
        if (points := points_given(run)) is not None:
            return points, reason
        if self._prints_score and run.ok:
            return _printed_score(run) or 0.0, reason
        return None, "" if run.ok else reason

    def _run(self, test: Test, output: bytes) -> Run:
        files = dict(zip(_FILES, (test.input, output, test.answer), strict=True))
        order = ("input", "answer", "output") if self._prints_score else _FILES
        return self.tool.run(b"", [*map(PurePath, order)], files=files)


def trial_outputs(answer: bytes) -> list[bytes]:
    """Outputs of which a checker should reject at least one."""
    wrong = _wrong_outputs(answer)
    return [*wrong, wrong[-1].replace(b"-", b""), _changed(answer, by_one=True)]


def _wrong_outputs(answer: bytes) -> list[bytes]:
    """Plainly wrong ones. Any word may be right, so the answer's shape serves only with numbers."""
    has_numbers = re.search(rb"(?<!\S)-?[\d.]+(?!\S)", answer)
    return [JUNK, _changed(answer, by_one=False)] if has_numbers else [JUNK]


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


def passes_anything(tool: Tool, output: bytes, test: Test) -> str:
    shown = quote(output[:100].decode(errors="replace").strip())
    return f"{tool.title} cannot be trusted: it passes the wrong output {shown} on {place_of(test)}"


def _may_be_another_answer(output: bytes, answer: bytes) -> bool:
    """Whether it is the answer in another order, or differs only in lines that look like witnesses.

    >>> [_may_be_another_answer(output, b"YES\\n1 4\\n") for output in (b"YES\\n2 3", b"NO")]
    [True, False]
    """
    ours, theirs = ([*filter(None, map(bytes.split, t.splitlines()))] for t in (output, answer))
    if sorted(output.split()) == sorted(answer.split()):
        return True
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    return len(ours) == len(theirs) and all(
        len(a) == len(b) > 1 or (len(a) == len(b) and len(a[0]) == len(b[0]) > 3 and a[0].isalpha())
        for a, b in differing
    )


def rejection(reason: str) -> Checked:
    return Checked(0, (Fault(0, reason),))


def place_of(test: Test) -> str:
    return printable(test.name) or "a new input"


def one_line(message: bytes) -> str:
    return printable(" ".join(message[:400].decode(errors="backslashreplace").split()))


def call_on_files(checker: Callable[..., Any], _: str) -> str:
    texts = (Path(name).read_bytes().decode(errors="surrogateescape") for name in _FILES)
    return objection_of(checker, *texts)
