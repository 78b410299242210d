"""One ``Program`` for a source, an executable, a command or a function. No shell is involved."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePath
from types import MappingProxyType
from typing import Any, NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.notes import Note
from upsolve.core.wording import printable
from upsolve.running.building import Build, build, is_source, missing_interpreter
from upsolve.running.functions import Function, with_returned_output
from upsolve.running.mentions import Mentions, in_executable, in_sources, with_helpers
from upsolve.running.named_files import NamedFiles, Plan
from upsolve.running.runs import Limits, Request, Run, Stop
from upsolve.running.setup import Setup
from upsolve.running.system.runner import Runner

# This is how a caller gives a program: a file's path, a command's words, or a Python function.
Given = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Callable[..., Any]

_UTF8_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"


class Program:
    """It is built when it is first needed, so making one runs nothing.

    A command runs in the current folder, as typed. Everything else runs in a private one.
    """

    def __init__(self, given: Given, runner: Runner, setup: Setup | None = None) -> None:
        self.given, self.runner, self.setup = given, runner, setup or Setup()
        self.name = name_of(given)
        self._function = Function(given, self.name) if callable(given) else None

    def changed(self, **changes: Any) -> "Program":
        """The same program under another setup, with what is settled about its files."""
        other = Program(self.given, self.runner, replace(self.setup, **changes))
        other.named_files = self.named_files
        return other

    @cached_property
    def build(self) -> Build:
        """Raise CompileError if the source is at fault, and InputError if anything else is."""
        if callable(self.given):
            return Build([self.name], sandbox=None)
        if not (words := _words(self.given)):
            raise InputError("there is no program to run")
        path, setup = Path(words[0]).absolute(), self.setup  # This cannot pass for an option.
        if len(words) == 1 and path.is_file() and (setup.language or is_source(path)):
            return build(path, self.runner, setup)
        found = str(path) if len(words) == 1 and path.is_file() else shutil.which(words[0])
        if not found or not os.access(found, os.X_OK):
            raise InputError(_why_not_found(words, path))
        if interpreter := missing_interpreter(Path(found)):
            name = printable(words[0])
            raise InputError(f"the first line of {name} needs {interpreter}, which cannot be found")
        arguments = words[1:] if self._is_command else map(absolute_if_file, words[1:])
        return Build([os.path.abspath(found), *arguments], sandbox=setup.sandbox)

    @property
    def sources(self) -> Sequence[Path]:
        """Its source files, or the words of its command that may be such."""
        return self.build.sources or [Path(w) for w in self.build.command[1:] if os.path.isfile(w)]

    @property
    def notes(self) -> Sequence[Note]:
        """What was found out about how it wants to be built and run."""
        return (*self.build.notes, *self.named_files.notes)

    def request(
        self,
        input: bytes,
        limits: Limits,
        arguments: Sequence[str | PurePath] = (),
        *,
        files: Mapping[str, bytes | None] = MappingProxyType({}),
        environment: Mapping[str, str] = MappingProxyType({}),
        warm: bool = False,
    ) -> Request:
        """A run with ``files`` in its private folder. ``warm`` allows a kept interpreter."""
        command: list[str | PurePath] = [*self.build.command, *arguments]
        own: dict[str, bytes | Path | None] = {}
        if script := self._script_to_copy:
            command[command.index(str(script))] = PurePath(script.name)
            own = {p.name: p for p in with_helpers([script]) if p.parent == script.parent}
        folder = self.setup.folder or (Path.cwd() if self._is_command else None)
        is_plain_python = self.build.language == "python" and [*self.build.command[1:-1]] == ["-B"]
        return Request(
            command,
            limits,
            input,
            {**self._environment, **environment},
            {**own, **files},
            folder=folder,
            sandbox=self.build.sandbox,
            call=self._function,
            warm=warm and is_plain_python and not (own or self.build.sandbox),
        )

    def run(
        self, input: bytes, limits: Limits, arguments: Sequence[str | PurePath] = (), **more: Any
    ) -> Run:
        """One run, on whichever files the program uses. The keywords are those of ``request``."""
        plain = self.request(input, limits, arguments, **more)

        def attempt(plan: Plan, limits: Limits) -> Run:
            request = plain._replace(
                command=[*plain.command, *plan.arguments],
                limits=limits,
                files={**plan.files(input), **plain.files},
                output_file=plan.output,
            )
            run = self.runner.run(request)
            if plain.warm and (run.stop == Stop.SIGNALLED or "RecursionError" in run.stderr):
                run = self.runner.run(request._replace(warm=False))  # That has more stack.
            return with_returned_output(run) if self._function else run

        if self._is_command or self.setup.folder:
            run = attempt(Plan(), limits)
        else:
            run = self.named_files.run(attempt, limits, has_input=bool(input.strip()))
        if run.stop == Stop.EXITED and run.status:
            self.build.require_modules(run.stderr)
        return run

    @cached_property
    def named_files(self) -> NamedFiles:
        if self._mentions.uses_home and self.setup.is_solution:
            raise InputError(
                "the program opens files in your home folder, which cannot be led into a private "
                "one; have it open relative names, or use standard input and output"
            )
        places = [Path.cwd(), *(source.parent for source in self.build.sources[:1])]
        return NamedFiles(self._mentions, self.setup, [] if self.setup.sandbox else places)

    @cached_property
    def _is_command(self) -> bool:
        """Whether it runs as typed. Named files could overwrite the user's, so they forbid that."""
        given, setup = self.given, self.setup
        if callable(given) or setup.input_file or setup.output_file:
            return False
        words = _words(given)
        if len(words) == 1 and os.path.isfile(words[0]):
            is_file = isinstance(given, str | os.PathLike)
            return not (is_file or setup.language or is_source(Path(words[0])))
        return True

    @cached_property
    def _mentions(self) -> Mentions:
        built = self.build
        if self._function or self._is_command or self.setup.strict or self.setup.folder:
            return Mentions()
        if built.files or len(built.command) > 1:
            return in_sources(built.files or [path for path in self.sources if is_source(path)])
        return in_executable(Path(built.command[0]))

    @cached_property
    def _script_to_copy(self) -> Path | None:
        """A script that opens files beside itself runs from a copy in the private folder."""
        scripts = (path for path in self.build.files[:1] if str(path) in self.build.command)
        return next(scripts, None) if self._mentions.uses_own_place else None

    @cached_property
    def _environment(self) -> dict[str, str]:
        """What it needs to write UTF-8, and to find its own modules from another folder."""
        if self._is_command or self._function:
            return {}
        # A contest's judge buffers Python's output, so a missing flush must show here too.
        environment = {"LC_ALL": _UTF8_LOCALE, "PYTHONUNBUFFERED": "", **self.build.environment}
        if self._mentions.uses_output_path:
            environment["OUTPUT_PATH"] = "output.txt"
        beside = [source.parent for source in self.build.sources[:1]]
        folders = [p / name for p in (Path.cwd(), *beside) for name in self._mentions.imports]
        folders += beside if self._script_to_copy or self.build.files != self.build.sources else []
        paths = {"PYTHONPATH": folders or [Path.cwd()] * (not beside), "CLASSPATH": [Path.cwd()]}
        for name, added in () if self.setup.sandbox else paths.items():
            given = environment.get(name, ""), os.environ.get(name, "")
            own = filter(None, os.pathsep.join(given).split(os.pathsep))
            if entries := [*map(str, added), *map(os.path.abspath, own)]:
                environment[name] = os.pathsep.join(entries)
        return environment


class Launch(NamedTuple):
    """A program, and how it is to be run on whatever input."""

    program: Program
    limits: Limits
    environment: Mapping[str, str] = MappingProxyType({})
    warm: bool = False
    arguments: Sequence[str] = ()

    def run(self, input: bytes) -> Run:
        return self.program.run(
            input, self.limits, self.arguments, environment=self.environment, warm=self.warm
        )

    def request(self) -> Request:
        """A run that is to be joined to an interactor."""
        return self.program.request(
            b"", self.limits, self.arguments, environment=self.environment, warm=self.warm
        )


def name_of(given: Given) -> str:
    if callable(given):
        return str(getattr(given, "__name__", type(given).__name__))
    return " ".join(_words(given))


def absolute_if_file(word: str) -> str:
    """An argument that still names the same file from a private folder."""
    return os.path.abspath(word) if "." in word and os.path.exists(word) else word


def _words(given: Any) -> list[str]:
    return [
        os.fspath(part) for part in ([given] if isinstance(given, str | os.PathLike) else given)
    ]


def _why_not_found(words: Sequence[str], path: Path) -> str:
    name = printable(words[0])
    if path.is_file() and len(words) == 1:
        return (
            f"{name} is not executable, and its name shows no language; "
            "choose one with --language, or give a command after --"
        )
    if path.is_file() and is_source(path):
        return f"a source file must be given alone, not with {printable(words[1])}"
    if path.exists():
        return f"{name} is not an executable file"
    hint = "; to give a command, put it after -- with no quotes" if " " in name else ""
    return f"there is no file or command named {name}{hint}"
