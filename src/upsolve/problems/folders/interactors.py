"""Interactive problems: a program talks to an interactor, which reads the hidden input."""

import re
import shutil
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any

from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.text import read_text
from upsolve.problems.folders.checkers import JUNK, Checker, OfficialOnly, place_of, rejection
from upsolve.problems.folders.contents import Rules
from upsolve.problems.interface import Checked, Result, Test
from upsolve.problems.tools import TOOL_LIMITS, Tool, ToolError, error_summary, points_given
from upsolve.running.programs import Launch, Program
from upsolve.running.runs import Conversation, Limits, Request, Sender, Stop
from upsolve.running.system.runner import Runner

HOW_TO_WRITE_ONE = """\
this problem is interactive, and has no interactor. Write one as interactor.py in its folder, or \
give one with --interactor. It gets the hidden input's path, talks on standard input and output, \
and exits with 0 to accept:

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
# What a program says can cause a ValueError or an IndexError in an interactor, but none of these.
_OWN_BUG = re.compile(
    r"(Name|UnboundLocal|Attribute|Type|Syntax|Import|ModuleNotFound|FileNotFound|ZeroDivision"
    r"|Recursion|Memory|NotImplemented|Reference)Error\b"
)
_SILENCE = "ends without giving an answer"
_PROBES = {
    "prints nonsense": ["/bin/echo", JUNK.decode().strip()],
    _SILENCE: ["/bin/sh", "-c", ":"],
}
_FLUSH = re.compile(r"(?i:flush)|setv?buf|unitbuf|(?<!define )\bendl\b")


def converse(
    launch: Launch,
    interactor: Tool,
    arguments: Sequence[str | PurePath],
    files: Mapping[str, bytes | None],
    passing: Collection[int],
    test: Test,
    limits: Limits = TOOL_LIMITS,
) -> Conversation:
    """One conversation. ``passing`` are the exit statuses with which the interactor accepts."""
    program, tool = launch.program, interactor.built().program
    theirs = tool.request(
        b"",
        limits._replace(seconds=max(limits.seconds, 10 * launch.limits.seconds)),
        [*interactor.arguments, *arguments],
        files=files,
        environment={"PYTHONUNBUFFERED": "1"},
        warm=True,
    )
    ours, join = launch.request(), partial(program.runner.converse, passing=passing)
    talk = join(ours, theirs)
    if Sender.INTERACTOR in talk.spoke_late:
        if not (tool.build.language in ("python", "pypy", "python2") or _may_flush(tool, talk)):
            raise ToolError(
                f"{interactor.title} does not flush its output, so it and the program wait for "
                f"each other on {place_of(test)}"
            )
        talk = join(ours, theirs := _unbuffered(theirs))
    if talk.program.stop == Stop.EXITED and talk.program.status:
        program.build.require_modules(talk.program.stderr)
    # A program may also speak because its input has ended. One that crashes on that has not.
    if Sender.PROGRAM in talk.spoke_late and (
        (talk.program.status > 0 and not talk.program.is_mid_line)
        or not _may_flush(program, talk)
        or len(join(_unbuffered(ours), theirs).program.spoken) > len(talk.program.spoken)
    ):
        return talk._replace(program=talk.program._replace(withheld_output=True))
    return talk


def _unbuffered(request: Request) -> Request:
    """The same run, with no buffer in Python, or in C's stdio where there is stdbuf."""
    command = [*([path, "-o0"] if (path := shutil.which("stdbuf")) else ()), *request.command]
    environment = {**request.environment, "PYTHONUNBUFFERED": "1"}
    changed = request._replace(command=command, environment=environment, warm=False)
    return request if request.call else changed


def _may_flush(program: Program, talk: Conversation) -> bool:
    """Whether it may have flushed, and spoken late only as its input ended, or ended a line."""
    code = "".join(read_text(path, "replace") for path in program.build.sources)
    if re.search(r"#\s*define\s+endl\b", code):
        code = code.replace("endl", "")
    is_tied = "cout" in code and "tie" not in code
    return talk.program.is_mid_line or not code or is_tied or bool(_FLUSH.search(code))


class UsersInteractor(Checker):
    """A contestant's script or function, or one that is written with testlib.

    A script runs as INTERACTOR INPUT. testlib's runs as INTERACTOR INPUT LOG ANSWER, and a checker
    then reads the log as the program's output. Both exit with 0 to accept.
    """

    is_interactive, needs_answer = True, False

    def __init__(self, tool: Tool, checker: Checker | None, notes: list[Note]) -> None:
        self.tool, self._checker, self._notes = tool, checker, notes
        self._accepts_silence: bool | None = None  # It is None until the interactor is tried.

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
        talk, checked = self._run(test, rules, launch)
        if checked and talk.program.ok and talk.told_the_end and self._accepts_silence:
            raise self._untrusted(_SILENCE, test)
        return Result(talk.program, checked)

    def _try_out(self, test: Test, rules: Rules, runner: Runner) -> None:
        accepts_silence = False
        for deed, words in _PROBES.items():
            try:
                talk, checked = self._run(test, rules, Launch(Program(words, runner), TOOL_LIMITS))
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

    def _run(self, test: Test, rules: Rules, launch: Launch) -> tuple[Conversation, Checked | None]:
        files = {"input": test.input, "answer": test.answer}
        names = ("input", "log", "answer") if self._is_testlib else ("input",)
        passing = (0, _TESTLIB_POINTS) if self._is_testlib else (0,)
        talk = converse(launch, self.tool, [*map(PurePath, names)], files, passing, test)
        theirs = talk.interactor
        is_silent = not (talk.program.spoken or Sender.PROGRAM in talk.spoke_late)
        is_unread = theirs.read_input is not None and not theirs.read_files
        if theirs.stop == Stop.DEADLOCK and is_silent and is_unread:
            cause = "has not read the hidden input, which is the file in its argument"
            raise ToolError(f"{self.tool.title} waits on standard input, and {cause}")
        if talk.program_failed_first:
            return talk, None
        if theirs.stop != Stop.EXITED or theirs.status not in passing:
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
        if not has_ended or gave_up or _OWN_BUG.match(reason):
            raise failure
        if not talk.was_heard:
            raise ToolError(f"{failure}, before it had read anything from the program")
        if talk.told_the_end:
            lead = "the program ended while the interactor was waiting for more"
            return rejection(f"{lead}: {reason}" if reason else lead)
        if re.match(r"(Value|Index|Key)Error\b", reason):
            return rejection(f"the interactor crashed on it, or has a bug of its own: {reason}")
        return rejection(f"the interactor rejects it: {reason or run.ending}")


def call_on_hidden_input(function: Callable[..., Any]) -> None:
    """Only True accepts, since a function that returns a sentence means it as the reason."""
    verdict = function(read_text(Path(sys.argv[1]), "surrogateescape"))
    if isinstance(verdict, str) and verdict.strip():
        sys.exit(verdict)
    sys.exit(0 if verdict is True else f"it returned {verdict!r}")
