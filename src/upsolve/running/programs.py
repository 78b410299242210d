"""From what a user names as their program to something that runs. No shell is involved."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.running.building import Build, CompileError, build, is_source
from upsolve.running.files.mentions import Mentions, in_executable, in_sources
from upsolve.running.files.private import PrivateFolder, Rating
from upsolve.running.functions import Function
from upsolve.running.languages.table import language_named
from upsolve.running.runner import Limits, Run, Runner
from upsolve.running.setup import Setup

# A program is a source file, an executable, a command's words, or a Python function.
Program = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Callable[..., Any]


@dataclass(frozen=True)
class Executable:
    """A program that is ready to run."""

    build: Build
    runner: Runner
    environment: Mapping[str, str] = field(default_factory=dict)  # It adds to the build's.
    function: Function | None = None
    private: PrivateFolder | None = None  # It is there if the program may open named files.

    @property
    def notes(self) -> Sequence[str]:
        """Sentences on what was found out about how the program wants to run."""
        return (*self.build.notes, *(self.private.notes if self.private else ()))

    def run(
        self,
        input: bytes,
        limits: Limits,
        arguments: Sequence[str] = (),
        rate: Rating | None = None,
    ) -> Run:
        """``rate`` picks the output, if the program writes in more than one place."""
        environment = {**self.build.environment, **self.environment}
        if self.function:
            return self.function.run(input, limits, arguments, environment)
        if self.private:
            return self.private.run(input, limits, arguments, environment, rate)
        command = [*self.build.command, *arguments]
        return self.runner.run(command, input, limits, environment=environment)


def name_of(program: Program) -> str:
    if callable(program):
        return str(getattr(program, "__name__", type(program).__name__))
    return " ".join(_words(program))


def prepare(program: Program, runner: Runner, setup: Setup) -> Executable:
    """Build the program if it needs that. A source that does not compile raises CompileError."""
    if callable(program):
        function = Function(program, name_of(program), runner)
        return Executable(Build([]), runner, setup.environment, function)
    return executable_of(_find(_words(program), runner, setup), runner, setup)


def executable_of(built: Build, runner: Runner, setup: Setup) -> Executable:
    """A program that opens named files gets a private folder. Any other runs in the current one."""
    command = list(built.command)
    sources = [source.absolute() for source in built.sources]
    if not sources:  # A command's relative paths must still hold in another folder.
        command = [os.path.abspath(word) if os.path.exists(word) else word for word in command]
        sources = [Path(word) for word in command if os.path.isfile(word) and is_source(Path(word))]
    if sources or len(command) > 1:
        mentions = in_sources(sources, setup.flags, _suffix(setup))
    else:
        mentions = in_executable(Path(command[0]))
    if not (mentions.opens_files or setup.input_file or setup.output_file):
        return Executable(built, runner, setup.environment)
    if mentions.uses_home:
        raise InputError(
            "the program opens files in your home folder, which cannot be led into a private "
            "one; have it open relative names, or use standard input and output"
        )
    environment = {**mentions.environment, **_search_paths(sources, mentions)}
    if mentions.edited:
        sources = sources or [Path(command[0])]
        command, sources = _edited(built, command, sources, mentions, runner, setup)
    scripts = [source for source in sources if mentions.uses_own_place and str(source) in command]
    private = PrivateFolder(command, scripts[0] if scripts else None, mentions, runner, setup)
    return Executable(built, runner, {**environment, **setup.environment}, private=private)


def _suffix(setup: Setup) -> str:
    """The usual suffix of the main source's language, where its own name may not show that."""
    return "".join(language_named(setup.language).extensions[:1]) if setup.language else ""


def _search_paths(sources: Sequence[Path], mentions: Mentions) -> dict[str, str]:
    """Variables that let a program find its own modules from another folder."""
    places = [source.parent for source in sources[:1]]
    folders = [place / name for place in (Path.cwd(), *places) for name in mentions.imports]
    if mentions.uses_own_place or mentions.edited:
        folders += places
    paths = {"PYTHONPATH": folders}
    if not sources:
        paths = {"PYTHONPATH": [Path.cwd()], "CLASSPATH": [Path.cwd()]}
    environment = {}
    for name, added in paths.items():
        own = filter(None, os.environ.get(name, "").split(os.pathsep))
        if entries := [*map(str, added), *map(os.path.abspath, own)]:
            environment[name] = os.pathsep.join(entries)
    return environment


def _edited(
    built: Build,
    command: list[str],
    sources: list[Path],
    mentions: Mentions,
    runner: Runner,
    setup: Setup,
) -> tuple[list[str], list[Path]]:
    """The command and sources of a copy of the program in which absolute paths are relative."""
    refusal = InputError(
        f"the program opens {printable(next(iter(mentions.moved)))}, which cannot be led into a "
        "private folder; have it open a relative name, or use standard input and output"
    )
    home, folder = sources[0].parent, runner.new_folder()
    if any(path.parent != home for path in mentions.edited):
        raise refusal
    for entry in home.iterdir():
        if entry in mentions.edited:
            (folder / entry.name).write_bytes(
                mentions.edited[entry].encode(errors="surrogateescape")
            )
            (folder / entry.name).chmod(0o700)
        elif entry in sources:  # Python would follow a link back to the unedited modules.
            shutil.copy(entry, folder)
        elif entry.is_dir() or is_source(entry) or entry.suffix in (".h", ".hpp", ".inc"):
            (folder / entry.name).symlink_to(entry)
    copies = [folder / source.name if source.parent == home else source for source in sources]
    if not built.sources:
        renamed = dict(zip(map(str, sources), map(str, copies), strict=True))
        return [renamed.get(word, word) for word in command], copies
    try:
        return list(build(copies, runner, setup).command), copies
    except CompileError:
        raise refusal from None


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
