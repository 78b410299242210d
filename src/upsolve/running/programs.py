"""From what a user names as their program to something that runs. No shell is involved."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.running.building import Build, build, is_source
from upsolve.running.functions import Function
from upsolve.running.runner import Limits, Run, Runner
from upsolve.running.setup import Setup

# A program is a source file, an executable, a command's words, or a Python function.
Program = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Callable[..., Any]


@dataclass(frozen=True)
class Executable:
    """A program that is ready to run."""

    build: Build
    runner: Runner
    environment: Mapping[str, str] = field(default_factory=dict)
    function: Function | None = None

    @property
    def notes(self) -> Sequence[str]:
        """Sentences on what was found out about how the program wants to run."""
        return self.build.notes

    def run(self, input: bytes, limits: Limits, arguments: Sequence[str] = ()) -> Run:
        if self.function:
            return self.function.run(input, limits, arguments, self.environment)
        command = [*self.build.command, *arguments]
        return self.runner.run(command, input, limits, environment=self.environment)


def name_of(program: Program) -> str:
    if callable(program):
        return str(getattr(program, "__name__", type(program).__name__))
    return " ".join(_words(program))


def prepare(program: Program, runner: Runner, setup: Setup) -> Executable:
    """Build the program if it needs that. A source that does not compile raises CompileError."""
    if callable(program):
        function = Function(program, name_of(program), runner)
        return Executable(Build([]), runner, setup.environment, function)
    found = _find(_words(program), runner, setup)
    return Executable(found, runner, {**found.environment, **setup.environment})


def _words(program: Any) -> list[str]:
    parts = [program] if isinstance(program, str | os.PathLike) else program
    return [os.fspath(part) for part in parts]


def _find(words: Sequence[str], runner: Runner, setup: Setup) -> Build:
    if not words:
        raise InputError("there is no program to run")
    path = Path(words[0]).absolute()  # An absolute path cannot pass for an option.
    if len(words) == 1 and path.is_file():
        if setup.language or is_source(path):
            return build([path], runner, setup)
        if not os.access(path, os.X_OK):
            raise InputError(
                f"{printable(words[0])} is not executable, and its name shows no language; "
                "choose one with --language, or give a command after --"
            )
        return Build([str(path)])
    if found := shutil.which(words[0]):
        return Build([os.path.abspath(found), *words[1:]])
    if path.is_file() and is_source(path):
        raise InputError(f"a source file must be given alone, not with {printable(words[1])}")
    if path.exists():
        raise InputError(f"{printable(words[0])} is not an executable file")
    hint = "; to give a command, put it after -- with no quotes" if " " in words[0] else ""
    raise InputError(f"there is no file or command named {printable(words[0])}{hint}")
