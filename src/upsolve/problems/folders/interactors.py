"""Interactive problems: a program talks to an interactor, which reads the hidden input."""

import re
import sys
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.text import read_text
from upsolve.problems.folders.checkers import JUNK, Checker, OfficialOnly, place_of, rejection
from upsolve.problems.folders.contents import Rules
from upsolve.problems.folders.conversing import converse
from upsolve.problems.interface import Checked, Result, Test
from upsolve.problems.tools import TOOL_LIMITS, Tool, ToolError, error_summary, points_given
from upsolve.running.programs import Launch, Program
from upsolve.running.runs import Conversation, Sender, Stop
from upsolve.running.system.runner import Runner

HOW_TO_WRITE_ONE = """\
this problem is interactive, and has no interactor. If it is not, give --no-interactive. \
Otherwise write one as interactor.py in its folder, or give one with --interactor. It gets the \
hidden input's path, talks on standard input and output, and exits with 0 to accept:

    import sys
    n, secret = map(int, open(sys.argv[1]).read().split())
    print(n)
    for _ in range(21):
        kind, guess = input().split()
        if kind == "!":
            sys.exit(0 if int(guess) == secret else f"the number was {secret}")
        print("<" if secret < int(guess) else ">=")
    sys.exit("too many queries")"""

_TESTLIB_FAIL, _TESTLIB_POINTS, _ABORTED = 3, 7, -6
# These crashes are taken for an interactor's own bugs. One on a missing value is not, if that is
# how the interactor fails on nonsense or on silence.
_OWN_BUG = re.compile(
    r"(?:^|[.(])(?:Name|UnboundLocal|Reference|Attribute|NoMethod|Type|ClassCast|NullPointer|Syntax"
    r"|Import|ModuleNotFound|FileNotFound|IsADirectory|Permission|ZeroDivision|Arithmetic|Recursion"
    r"|StackOverflow|(?:OutOf)?Memory|NotImplemented)(?:Error|Exception)\b|\(Errno::|nil pointer"
)
_MISSING_VALUE = re.compile(r"NoneType|NullPointer|\bnil\b|\bnull\b|of undefined")
_MISREADING = re.compile(r"(?:Value|Index|Key)Error\b|OutOfBounds|out of range")
_SILENCE = "ends without giving an answer"
_PROBES = {
    "prints nonsense": ["/bin/echo", JUNK.decode().strip()],
    _SILENCE: ["/bin/sh", "-c", ":"],
}


class UsersInteractor(Checker):
    """A contestant's script or function, or one that is written with testlib.

    A script runs as INTERACTOR INPUT. testlib's runs as INTERACTOR INPUT LOG ANSWER, and a checker
    then reads the log as the program's output. Both exit with 0 to accept.
    """

    is_interactive, needs_answer = True, False

    def __init__(self, tool: Tool, checker: Checker | None, notes: list[Note]) -> None:
        self.tool, self._checker, self._notes = tool, checker, notes
        self._accepts_silence: bool | None = None  # It is None until the interactor is tried.
        self._refusals: set[str] = set()  # It fails so on a line that is garbled or missing.

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        """``output`` is what the interactor has logged."""
        if self._checker and self._is_testlib:
            return self._checker.check(test, output, rules)
        if output.strip() and test.answer.strip():
            return OfficialOnly(None).check(test, output, rules)
        if output.strip():
            text = "Warning: the interactor writes a log for a checker, and there is no checker."
            self._notes.append(Note(Topic.TOOLS, text, Severity.WARNING))
        return Checked(0, ())

    def run(self, test: Test, rules: Rules, launch: Launch) -> Result:
        if self._accepts_silence is None:
            self._try_out(test, rules, launch.program.runner)
        talk, checked = self._judge(self._converse(test, launch), test, rules)
        if checked and talk.program.ok and talk.told_the_end and self._accepts_silence:
            # It may only have been waiting for the end of the program's last line.
            again, rechecked = self._judge(
                self._converse(test, launch, ends_line=True), test, rules
            )
            if again.told_the_end or not rechecked:
                raise self._untrusted(_SILENCE, test)
        return Result(talk.program, checked)

    def _try_out(self, test: Test, rules: Rules, runner: Runner) -> None:
        accepts_silence = False
        for deed, words in _PROBES.items():
            try:
                talk = self._converse(test, Launch(Program(words, runner), TOOL_LIMITS))
                self._refusals.add(error_summary(talk.interactor))
                _, checked = self._judge(talk, test, rules)
            except ToolError:  # A crash on nonsense gives no false verdict.
                continue
            if checked and checked.score != 0 and not talk.told_the_end:
                raise self._untrusted(deed, test)
            accepts_silence |= bool(checked and checked.score != 0)
        self._accepts_silence = accepts_silence

    def _untrusted(self, deed: str, test: Test) -> ToolError:
        return ToolError(
            f"{self.tool.title} cannot be trusted: it accepts a program that {deed} on "
            f"{place_of(test)}; it must exit with a status other than 0 to reject"
        )

    @cached_property
    def _is_testlib(self) -> bool:
        if self.tool.is_function:
            return False
        build = self.tool.built().program.build
        paths = build.sources or [Path(build.command[0])]
        return any(b"registerInteraction" in path.read_bytes() for path in paths)

    @property
    def _passing(self) -> Collection[int]:
        return (0, _TESTLIB_POINTS) if self._is_testlib else (0,)

    def _converse(self, test: Test, launch: Launch, ends_line: bool = False) -> Conversation:
        files = {"input": test.input, "answer": test.answer}
        names = ("input", "log", "answer") if self._is_testlib else ("input",)
        paths = [*map(PurePath, names)]
        return converse(launch, self.tool, paths, files, self._passing, test, ends_line=ends_line)

    def _judge(
        self, talk: Conversation, test: Test, rules: Rules
    ) -> tuple[Conversation, Checked | None]:
        theirs = talk.interactor
        is_silent = not (talk.program.spoken or Sender.PROGRAM in talk.spoke_late)
        is_unread = theirs.read_input is not None and not theirs.read_files
        if theirs.stop == Stop.DEADLOCK and is_silent and is_unread:
            cause = "has not read the hidden input, which is the file in its argument"
            raise ToolError(f"{self.tool.title} waits on standard input, and {cause}")
        if talk.program_failed_first:
            return talk, None
        if theirs.stop != Stop.EXITED or theirs.status not in self._passing:
            return talk, self._rejection(talk, test)
        talk = talk._replace(program=talk.program._replace(output=theirs.files.get("log", b"")))
        if not talk.program.ok:
            return talk, None
        if (points := points_given(theirs)) is not None:
            fault = rejection(f"the interactor gives no points: {error_summary(theirs)}")
            return talk, Checked(0, () if points > 0 else fault.faults, score=points)
        return talk, self.check(test, talk.program.output, rules)

    def _rejection(self, talk: Conversation, test: Test) -> Checked:
        run, reason = talk.interactor, error_summary(talk.interactor)
        has_ended = run.stop == Stop.EXITED or (run.stop, run.status) == (Stop.SIGNALLED, _ABORTED)
        gave_up = self._is_testlib and run.status == _TESTLIB_FAIL
        failure = self.tool.failure(run, place_of(test))
        is_refusal = reason in self._refusals and _MISSING_VALUE.search(reason)
        if not has_ended or gave_up or (_OWN_BUG.search(reason) and not is_refusal):
            raise failure
        if not talk.was_heard:
            raise ToolError(f"{failure}, before it had read anything from the program")
        if talk.told_the_end and not talk.program.is_mid_line:
            lead = "the program ended while the interactor was waiting for more"
            return rejection(f"{lead}: {reason}" if reason else lead)
        if _MISREADING.search(reason) or is_refusal:
            return rejection(f"the interactor crashed on it, or has a bug of its own: {reason}")
        return rejection(f"the interactor rejects it: {reason or run.ending}")


def call_on_hidden_input(function: Callable[..., Any]) -> None:
    """Only True accepts, since a function that returns a sentence means it as the reason."""
    verdict = function(read_text(Path(sys.argv[1]), "surrogateescape"))
    if isinstance(verdict, str) and verdict.strip():
        sys.exit(verdict)
    sys.exit(0 if verdict is True else f"it returned {verdict!r}")
