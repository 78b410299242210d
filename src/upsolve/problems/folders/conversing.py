"""Joins a program to an interactor, and after a deadlock finds out who has not flushed."""

import re
import shutil
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import PurePath

from upsolve.core.text import read_text
from upsolve.problems.folders.checkers import place_of
from upsolve.problems.interface import Test
from upsolve.problems.tools import TOOL_LIMITS, Tool, ToolError
from upsolve.running.programs import Launch, Program
from upsolve.running.runs import Conversation, Limits, Request, Sender, Stop

_FLUSH = re.compile(r"(?i:flush)|setv?buf|unitbuf|\bendl\b|\bsync ?= ?true|Writer\(.*, ?true\)")
_WRITER = re.compile(r"\b(?:Print|Buffered|Stream|New|Buf)Writer|BufferedOutputStream")
# Without a writer of their own, programs in these languages hold no whole line back.
_UNBUFFERED = ("java", "kotlin", "scala", "csharp", "go", "rust", "javascript", "php", "d")


def converse(
    launch: Launch,
    interactor: Tool,
    arguments: Sequence[str | PurePath],
    files: Mapping[str, bytes | None],
    passing: Collection[int],
    test: Test,
    limits: Limits = TOOL_LIMITS,
    ends_line: bool = False,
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
    ours = launch.request()
    join = partial(program.runner.converse, passing=passing, ends_line=ends_line)
    talk = join(ours, theirs)
    if Sender.INTERACTOR in talk.spoke_late:
        if tool.build.language not in ("python", "pypy", "python2") and _never_flushes(tool, talk):
            raise ToolError(
                f"{interactor.title} does not flush its output, so it and the program wait for "
                f"each other on {place_of(test)}"
            )
        talk = join(ours, theirs := _unbuffered(theirs))
    if talk.program.stop == Stop.EXITED and talk.program.status:
        program.build.require_modules(talk.program.stderr)
    if talk.program.stop != Stop.DEADLOCK:
        return talk
    unflushed = _unflushed(talk, program, tool, partial(join, _unbuffered(ours), theirs))
    return talk._replace(program=talk.program._replace(unflushed=unflushed))


def _unflushed(
    talk: Conversation, program: Program, tool: Program, unbuffered: Callable[[], Conversation]
) -> Sender | None:
    """The side that seems to have caused a deadlock by holding back its output."""
    run = talk.program
    # A side may also speak because its input has ended. One that crashes on that has not.
    if Sender.PROGRAM in talk.spoke_late and (
        (run.status > 0 and not run.is_mid_line)
        or _never_flushes(program, talk)
        or len(unbuffered().program.spoken) > len(run.spoken)
    ):
        return Sender.PROGRAM
    senders = [line.sender for line in run.spoken]
    if Sender.PROGRAM not in senders:
        # A writer's buffer is lost if the program crashes at the end of its input.
        is_held = _WRITER.search(_code(program)) and _never_flushes(program, talk)
        return Sender.PROGRAM if is_held else None
    is_late = Sender.INTERACTOR in talk.spoke_late and senders[-1] == Sender.PROGRAM
    return Sender.INTERACTOR if is_late and _WRITER.search(_code(tool)) else None


def _unbuffered(request: Request) -> Request:
    """The same run, with no buffer in Python, or in C's stdio where there is stdbuf."""
    command = [*([path, "-o0"] if (path := shutil.which("stdbuf")) else ()), *request.command]
    environment = {**request.environment, "PYTHONUNBUFFERED": "1"}
    changed = request._replace(command=command, environment=environment, warm=False)
    return request if request.call else changed


def _code(program: Program) -> str:
    """Its source, without what only looks like a flush: a deferred one, or a redefined endl."""
    code = "".join(read_text(path, "replace") for path in program.build.sources)
    if re.search(r"#\s*define\s+endl\b", code):
        code = code.replace("endl", "")
    return re.sub(r"\bdefer [\w.]+", "", code)


def _never_flushes(program: Program, talk: Conversation) -> bool:
    """Whether its source shows a buffer and no flush, and no line break is missing instead."""
    code = _code(program)
    has_buffer = program.build.language not in _UNBUFFERED or _WRITER.search(code)
    is_tied = "cout" in code and "tie" not in code
    may_flush = talk.program.is_mid_line or is_tied or _FLUSH.search(code)
    return bool(code and has_buffer and not may_flush)
