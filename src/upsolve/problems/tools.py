"""The programs that stand on the judge's side: reference, validator, checker and generator.

Each may be a file, a command or a Python function. A function runs in a process of its own, so it
is held to limits like any other program.
"""

import os
import re
import shlex
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.wording import printable, quote
from upsolve.running.building import CompileError, is_source
from upsolve.running.programs import Executable, Program, name_of, prepare
from upsolve.running.runner import MB, Limits, Run, Runner
from upsolve.running.setup import Setup

TOOL_LIMITS = Limits(seconds=10, memory=2048 * MB, output=256 * MB)
# Python would leave a __pycache__ beside a tool that imports its neighbour.
TOOL_SETUP = Setup(memory_mb=2048, environment={"PYTHONDONTWRITEBYTECODE": "1"})


@dataclass(frozen=True, kw_only=True)
class Tools:
    """What the user brings to a problem. Each takes the place of the problem's own."""

    reference: Program | None = None
    validator: Program | None = None
    checker: Program | None = None
    generator: Program | None = None
    tolerance: float | None = None

    def __post_init__(self) -> None:
        if self.tolerance is not None and not 0 <= self.tolerance < inf:
            raise InputError(f"the tolerance must be a number of at least 0, not {self.tolerance}")


class ToolError(InputError):
    """A failure of a program on the judge's side. The user's program is not to blame."""


@dataclass(frozen=True)
class Tool:
    """A program on the judge's side that is ready to run."""

    title: str  # This is how messages name it, such as "the reference brute.py".
    executable: Executable
    arguments: Sequence[str] = ()  # These come before the arguments of each run.
    is_function: bool = False

    @staticmethod
    def of(
        role: str,
        program: Program,
        runner: Runner,
        call: Callable[[Callable[..., Any], str], Any] | None = None,
    ) -> "Tool":
        """Build a tool of the user's. ``call`` hands the input to it, if it is a function."""
        title = f"the {role} {printable(name_of(program))}"
        try:
            if callable(program):
                function = (lambda text: call(program, text)) if call else program
                return Tool(title, prepare(function, runner, TOOL_SETUP), is_function=True)
            words = _words(program)
            cut = 1 if words and is_source(Path(words[0])) and Path(words[0]).is_file() else None
            executable = prepare(words[:cut], runner, TOOL_SETUP)
            if role != "reference":  # Only a solution takes named files for its input and output.
                executable = replace(executable, private=None)
            return Tool(title, executable, words[cut:] if cut else ())
        except CompileError as error:
            raise ToolError(f"{title} does not compile: {first_error(str(error))}") from None
        except InputError as error:
            raise ToolError(f"{title} cannot run: {error}") from None

    def run(self, input: bytes, arguments: Sequence[str] = (), limits: Limits = TOOL_LIMITS) -> Run:
        try:
            return self.executable.run(input, limits, [*self.arguments, *arguments])
        except InputError as error:
            raise ToolError(f"{self.title} does not start: {error}") from None

    def output(
        self, input: bytes, place: str, arguments: Sequence[str] = (), limits: Limits = TOOL_LIMITS
    ) -> bytes:
        """What a run prints. It must end well; ``place`` names the input if it does not."""
        run = self.run(input, arguments, limits)
        if run.status != 0 or stopped(run, limits):
            raise self.failure(run, place, limits)
        return run.output

    def failure(self, run: Run, place: str, limits: Limits = TOOL_LIMITS) -> ToolError:
        cause = stopped(run, limits) or f"it exited with status {run.status}"
        words = f" ({last_words(run)})" if run.stderr.strip() else ""
        return ToolError(f"{self.title} failed on {place}: {cause}{words}")


@dataclass(frozen=True)
class Validator:
    """Reads an input, and passes it by its exit status."""

    tool: Tool
    passing: Sequence[int] = (0, 42)

    @staticmethod
    def of(program: Program, runner: Runner) -> "Validator":
        return Validator(Tool.of("validator", program, runner, objection_of))

    def objection(self, input: bytes, place: str, arguments: Sequence[str] = ()) -> str | None:
        """A sentence on why the input does not pass, or None if it passes."""
        if self.tool.is_function:
            words = self.tool.output(input, place).decode(errors="backslashreplace").strip()
            return f"{self.tool.title} rejects {place}: {printable(words)}" if words else None
        run = self.tool.run(input, arguments)
        if stopped(run, TOOL_LIMITS):
            return str(self.tool.failure(run, place))
        if run.status in self.passing:
            return None
        words = f" ({last_words(run)})" if last_words(run) else ""
        return f"{self.tool.title} rejects {place}: it exited with status {run.status}{words}"


def objection_of(function: Callable[..., Any], *texts: str) -> str:
    """Why a function that validates or checks rejects its arguments, or nothing if it passes."""
    try:
        verdict = function(*texts)
    except AssertionError as error:
        return str(error).strip() or "an assertion failed"
    return "" if verdict else f"it returned {verdict!r}"


def stopped(run: Run, limits: Limits) -> str | None:
    """Why a run did not end by itself, if it did not."""
    if len(run.output) > limits.output:
        return f"it printed more than {limits.output // MB} MB"
    if run.memory > limits.memory:
        return f"it used more than {limits.memory // MB} MB of memory"
    if timed_out(run, limits):
        return f"it did not finish in {limits.seconds:g} s"
    if run.status < 0:
        return f"it was killed by signal {-run.status}, {signal.strsignal(-run.status)}"
    return None


def timed_out(run: Run, limits: Limits) -> bool:
    return run.seconds > limits.seconds or run.wall_seconds > limits.wall_seconds


def last_words(run: Run) -> str:
    """The line that best says why a tool stopped."""
    text = run.stderr.strip() or run.output[-4096:].decode(errors="backslashreplace").strip()
    # Java, Go and Node.js follow the cause with a stack trace.
    lines = [line for line in text.splitlines() if line.strip()]
    causes = [line for line in lines if re.match(r"\S*(?:Error|Exception)\b|panic", line)]
    return printable((causes or lines or [""])[-1].strip()[:300])


def first_error(messages: str) -> str:
    """The line of a compiler's messages that names the first error."""
    lines = messages.strip().splitlines() or [""]
    errors = [line for line in lines if re.search(r"error\b", line, re.IGNORECASE)]
    number = re.match(r'\s*File ".*", (line \d+)', lines[0])  # Python gives it a line of its own.
    return printable((errors or lines)[0].strip()[-300:]) + (f", {number[1]}" if number else "")


def _words(program: Any) -> list[str]:
    """A list's words, a path, or a string that is cut as a shell would cut it."""
    if not isinstance(program, str | os.PathLike):
        return [os.fspath(word) for word in program]
    text = os.fspath(program)
    if not isinstance(program, str) or os.path.exists(text):
        return [text]
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"cannot read {quote(text)}: {str(error).lower()}") from None
