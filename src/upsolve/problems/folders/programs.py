"""A package's own validators and accepted solutions. Each is built from a copy, when needed."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.problems.folders.contents import Contents, as_unix_text, entries, folders_below
from upsolve.problems.folders.settings import with_constants
from upsolve.problems.tools import TOOL_LIMITS, TOOL_SETUP, Tool, ToolError, first_error
from upsolve.running.building import Build, CompileError, build, is_source
from upsolve.running.programs import Executable
from upsolve.running.runner import Runner

# A solution is run hundreds of times on tiny inputs, so the time to start counts most.
_QUICKEST_FIRST = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".rs", ".go", ".py")
_MAIN = re.compile(rb"\b[mM]ain\s*\(|__main__")
_BUILD_LIMITS = TOOL_LIMITS._replace(seconds=120)


class PackagePrograms:
    def __init__(self, contents: Contents, runner: Runner) -> None:
        self._contents = contents
        self._runner = runner
        self._built: dict[tuple[Path, str | None], Tool | str] = {}  # A string says what is wrong.

    def solutions(self) -> list[Path]:
        """The accepted solutions in a known language, the likeliest to be quick first."""

        def rank(path: Path) -> tuple[int, bool]:
            suffix = _sources(path)[0].suffix
            language = (*_QUICKEST_FIRST, suffix).index(suffix)
            compiled = language < _QUICKEST_FIRST.index(".rs")
            return 0 if compiled else language, bool(re.search("slow|brute|naive", path.name))

        return sorted(filter(_sources, self._contents.solutions), key=rank)

    def tools(self, role: str, path: Path) -> Iterator[Tool]:
        """The ways to run a program, the likeliest first. If there is none, ToolError says why."""
        tool = self._tool(role, path, None)
        yield tool
        # Python 2 cannot always be told from the source, so it is tried if Python 3 fails.
        if tool.executable.build.language == "python":
            with suppress(ToolError):
                yield self._tool(role, path, "python2")

    def _tool(self, role: str, path: Path, language: str | None) -> Tool:
        key, title = (path, language), f"the {role} {printable(self._contents.root.show(path))}"
        if key not in self._built:
            try:
                copy = self._copy(path)
                built = self._build(copy, language)
                command = _inside(copy if path.is_dir() else copy.parent, built.command)
                executable = Executable(built._replace(command=command), self._runner)
                self._built[key] = Tool(title, executable)
            except CompileError as error:
                cause = re.sub(r"^\S*/", "", first_error(str(error)))  # That is the copy's folder.
                self._built[key] = f"{title} does not compile: {cause}"
            except (InputError, OSError) as error:
                self._built[key] = f"{title} cannot run: {error}"
        if isinstance(tool := self._built[key], str):
            raise ToolError(tool)
        return tool

    def _copy(self, path: Path) -> Path:
        """A private copy of a program's folder, or of its one file with the headers beside it."""
        copy = self._runner.new_folder()
        if path.is_dir():
            base, files = path, [file for below in folders_below(path) for file in entries(below)]
        else:
            headers = [file for file in entries(path.parent) if file.suffix in (".h", ".hpp")]
            base, files = path.parent, [path, *headers]
        for file in filter(Path.is_file, files):
            place = copy / file.relative_to(base)
            place.parent.mkdir(parents=True, exist_ok=True)
            text = as_unix_text(file.read_bytes())
            place.write_bytes(with_constants(text, self._contents.constants))
            place.chmod(0o700)  # A zip from Windows has lost the permission to execute.
        return copy if path.is_dir() else copy / path.name

    def _build(self, program: Path, language: str | None) -> Build:
        if (program / "build").is_file() or (program / "run").is_file():
            return self._run_scripts(program)
        if scripts := [p for p in (program, *entries(program)) if p.suffix == ".ctd"]:
            return Build([sys.executable, "-m", "checktestdata", str(scripts[0])], "checktestdata")
        if not (sources := _sources(program)):
            raise InputError("its language is not one that upsolve knows")
        return build(sources, self._runner, replace(TOOL_SETUP, language=language))

    def _run_scripts(self, folder: Path) -> Build:
        if (folder / "build").is_file():
            script = _inside(folder, ["./build"])
            run = self._runner.run(script, b"", _BUILD_LIMITS, stderr_from_start=True)
            if run.status != 0:
                raise CompileError(
                    run.stderr or f"its build script exited with status {run.status}"
                )
        if not os.access(folder / "run", os.X_OK):
            raise InputError("its build script leaves no executable file named run")
        return Build(["./run"])


def _inside(folder: Path, command: Sequence[str]) -> list[str]:
    """The command, run in this folder. The shell also runs a script that has no #! line."""
    return ["/bin/sh", "-c", 'cd "$0" && exec "$@"', str(folder), *command]


def _sources(program: Path) -> list[Path]:
    """A program's source files, the main one first."""
    files = [file for folder in folders_below(program) for file in entries(folder)] or [program]
    sources = [file for file in files if file.is_file() and is_source(file)]
    if len(sources) > 1:
        sources.sort(
            key=lambda file: (
                file.stem.lower() not in ("main", "__main__"),
                not _MAIN.search(file.read_bytes()),
                file.stem not in (program.name, "validate", "validator"),
            )
        )
    return sources
