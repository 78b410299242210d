"""The programs that stand on the judge's side: reference, validator, checker and generator.

Each may be a file, a command or a Python function. A function runs in a process of its own, so it
is held to limits like any other program.
"""

import os
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from types import MappingProxyType
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.running.building import CompileError, is_source
from upsolve.running.programs import Given, Program, absolute_if_file, name_of
from upsolve.running.runs import MB, Limits, Run, Stop
from upsolve.running.setup import Setup
from upsolve.running.system.runner import Runner

TOOL_LIMITS = Limits(seconds=10, memory=2048 * MB, output=256 * MB)
_CAUSE = re.compile(r"\S*(?:Error|Exception)\b|panic|.+:\d+:in .+ \([\w:]+\)$")
EVERY = "judge stress grade"


def option(
    default: Any, metavar: str, help: str, commands: str = "judge stress", flag: str = ""
) -> Any:
    """A field that is also a flag of these commands, and a key of upsolve.toml.

    A switch has no ``metavar``. The flag is named for the field, unless ``flag`` names it.
    """
    facts = {"metavar": metavar, "help": help, "for": commands.split(), "flag": flag}
    return field(default=default, metadata=facts)


@dataclass(frozen=True, kw_only=True)
class Tools:
    """What the user brings to a problem. Each takes the place of the problem's own."""

    gen: Given | None = option(
        None, "PROGRAM", "A generator. Its last argument is the seed.", "stress grade gen format"
    )
    reference: Given | None = None
    references: Sequence[Given] = option(
        (),
        "PROGRAM",
        "A right solution. Give two to check each other.",
        f"{EVERY} gen",
        "reference",
    )
    validator: Given | None = option(
        None, "PROGRAM", "Reads an input; exits 0 or 42 if valid.", f"{EVERY} gen validate"
    )
    checker: Given | None = option(
        None, "PROGRAM", "Gets INPUT OUTPUT ANSWER; exits 0 if right.", EVERY
    )
    interactor: Given | None = option(
        None, "PROGRAM", "Gets INPUT, talks to the program; exits 0 if right.", EVERY
    )
    interactive: bool | None = option(None, "", "Say whether the problem is interactive.", EVERY)
    tolerance: float | None = option(None, "EPS", "The error allowed in real numbers.", EVERY)
    include: Sequence[str | os.PathLike[str]] = option(
        (), "DIR", "Look here for headers, modules and classes.", EVERY
    )
    sources: Sequence[str | os.PathLike[str]] = option(
        (), "FILE", "Build this with the program, as with a grader.", EVERY, "with"
    )
    found: frozenset[str] = frozenset()  # These fields hold files that were found by their names.

    @property
    def all_references(self) -> list[Given]:
        return [*([] if self.reference is None else [self.reference]), *self.references]

    @property
    def libraries(self) -> list[Path]:
        return [Path(folder).absolute() for folder in self.include]

    @property
    def companions(self) -> list[Path]:
        return [Path(file).absolute() for file in self.sources]

    def __post_init__(self) -> None:
        for name in "references", "include", "sources":
            if isinstance(one := getattr(self, name), str | os.PathLike) or callable(one):
                object.__setattr__(self, name, (one,))
        if self.tolerance is not None and not 0 <= self.tolerance < 1:
            meant = f"; was {1 / self.tolerance:g} meant?" if 10 <= self.tolerance < 1e20 else ""
            raise InputError(
                f"the tolerance must be at least 0 and below 1, not {self.tolerance:g}"
                + meant.replace("e-0", "e-")
            )


class ToolError(InputError):
    """A failure of a program on the judge's side. The user's program is not to blame."""


@dataclass(frozen=True)
class Tool:
    """A program on the judge's side. Its failures are ToolErrors that name it."""

    title: str  # This is how messages name it, such as "the reference brute.py".
    program: Program
    arguments: Sequence[str] = ()  # These come before the arguments of each run.

    @staticmethod
    def of(
        role: str,
        given: Given,
        runner: Runner,
        call: Callable[..., Any] | None = None,
        tools: Tools | None = None,
    ) -> "Tool":
        """A tool of the user's. ``call`` gets it and then the input, if it is a function."""
        title = f"the {role} {printable(name_of(given))}"
        is_solution = role == "reference"
        setup = Setup(
            memory_mb=TOOL_LIMITS.memory // MB,
            is_solution=is_solution,
            libraries=tools.libraries if tools else (),
            companions=tools.companions if tools and is_solution else (),
        )
        if callable(given):
            function = partial(call, given) if call else given
            return Tool(title, Program(function, runner, setup))
        words = _words(given, title)
        is_file = bool(words) and os.path.isfile(words[0])
        if is_file and (
            is_source(Path(words[0])) or (len(words) == 1 and not isinstance(given, list))
        ):
            return Tool(
                title, Program(words[0], runner, setup), [*map(absolute_if_file, words[1:])]
            )
        return Tool(title, Program(words, runner, setup))

    @property
    def is_function(self) -> bool:
        return callable(self.program.given)

    def built(self) -> "Tool":
        try:
            _ = self.program.build
        except CompileError as error:
            raise ToolError(f"{self.title} does not compile: {first_error(str(error))}") from None
        except InputError as error:
            raise ToolError(f"{self.title} cannot run: {error}") from None
        return self

    def run(
        self,
        input: bytes,
        arguments: Sequence[str | PurePath] = (),
        limits: Limits = TOOL_LIMITS,
        files: Mapping[str, bytes | None] = MappingProxyType({}),
        warm: bool = True,
    ) -> Run:
        program, arguments = self.built().program, [*self.arguments, *arguments]
        try:
            return program.run(input, limits, arguments, files=files, warm=warm)
        except InputError as error:
            raise ToolError(f"{self.title} cannot run: {error}") from None

    def output(
        self, input: bytes, place: str, arguments: Sequence[str] = (), limits: Limits = TOOL_LIMITS
    ) -> bytes:
        """What a run prints. It must end well; ``place`` names the input if it does not."""
        if not (run := self.run(input, arguments, limits)).ok:
            raise self.failure(run, place)
        return run.output

    def failure(self, run: Run, place: str) -> ToolError:
        words = f" ({error_summary(run)})" if run.stderr.strip() else ""
        return ToolError(f"{self.title} failed on {place}: {run.ending}{words}")


@dataclass(frozen=True)
class Validator:
    """Reads an input, and passes it by its exit status."""

    tool: Tool
    passing: Sequence[int] = (0, 42)

    @staticmethod
    def of(given: Given, runner: Runner, tools: Tools | None = None) -> "Validator":
        return Validator(Tool.of("validator", given, runner, objection_of, tools))

    def objection(self, input: bytes, place: str, arguments: Sequence[str] = ()) -> str | None:
        """A sentence on why the input does not pass, or None if it passes."""
        if self.tool.is_function:
            words = self.tool.output(input, place).decode(errors="backslashreplace").strip()
            return f"{self.tool.title} rejects {place}: {printable(words)}" if words else None
        run = self.tool.run(input, arguments)
        if run.stop != Stop.EXITED:
            return str(self.tool.failure(run, place))
        if run.status in self.passing:
            return None
        words = f" ({error_summary(run)})" if error_summary(run) else ""
        return f"{self.tool.title} rejects {place}: {run.ending}{words}"


def objection_of(function: Callable[..., Any], *texts: str) -> str:
    """Why a function that validates or checks rejects its arguments, or nothing if it passes."""
    try:
        verdict = function(*texts)
    except AssertionError as error:
        return str(error).strip() or "an assertion failed"
    is_partial = isinstance(verdict, float) and verdict < 1
    return "" if verdict and not is_partial else f"it returned {verdict!r}"


def points_given(run: Run) -> float | None:
    """The points that a checker or an interactor has given with testlib's ``quitp``."""
    points = re.search(r"(?m)^points ([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)", run.stderr)
    return float(points[1]) if points and run.status in (0, 7) else None


def error_summary(run: Run) -> str:
    """The line that best says why a tool stopped."""
    text = run.stderr.strip() or run.output[-4096:].decode(errors="backslashreplace").strip()
    # Java, Go, Ruby and Node.js follow the cause with a stack trace.
    lines = [line for line in text.splitlines() if line.strip()]
    causes = [line for line in lines if _CAUSE.match(line)]
    line = re.sub(r"^.+:\d+:in .+?': ", "", (causes or lines or [""])[-1])  # Ruby's has a place.
    return printable(line.strip()[:300])


def first_error(messages: str) -> str:
    """The line of a compiler's messages that names the first error."""
    lines = messages.strip().splitlines() or [""]
    errors = [line for line in lines if re.search(r"error\b", line, re.IGNORECASE)]
    number = re.match(r'\s*File ".*", (line \d+)', lines[0])  # Python gives it a line of its own.
    return printable((errors or lines)[0].strip()[-300:]) + (f", {number[1]}" if number else "")


def _words(program: Any, title: str) -> list[str]:
    """A list's words, a path, or a string that is cut as a shell would cut it."""
    if not isinstance(program, str | os.PathLike):
        return [os.fspath(word) for word in program]
    text = os.fspath(program)
    if not isinstance(program, str) or os.path.exists(text):
        return [text]
    try:
        return shlex.split(text)
    except ValueError as error:
        raise ToolError(f"{title} cannot be read: {str(error).lower()}") from None
