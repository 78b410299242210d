"""A package's own validators and accepted solutions. Each is built from a copy, when needed.

A package may come from anywhere, so its programs are confined wherever the system can do that.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.problems.folders.contents import Contents, entries, folders_below
from upsolve.problems.folders.layouts import as_unix_text
from upsolve.problems.packages.settings import with_constants
from upsolve.problems.tools import TOOL_LIMITS, Tool, ToolError, first_error
from upsolve.running.building import CompileError, is_source
from upsolve.running.languages.project import headers_of
from upsolve.running.languages.toolchain import installation
from upsolve.running.programs import Program
from upsolve.running.runs import MB, Sandbox
from upsolve.running.setup import Setup
from upsolve.running.system.runner import Runner, confinement_obstacle

# A solution is run hundreds of times on tiny inputs, so the time to start counts most.
_QUICKEST_FIRST = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".rs", ".go", ".py")
_MAIN = re.compile(rb"\b[mM]ain\s*\(|__main__")
_BUILD_LIMITS = TOOL_LIMITS._replace(seconds=120)


class PackagePrograms:
    def __init__(self, contents: Contents, runner: Runner) -> None:
        self._contents = contents
        self._runner = runner
        self._built: dict[tuple[Path, str | None], Tool | str] = {}  # A string says what is wrong.

    @cached_property
    def include(self) -> Path | None:
        """The files that are added to each program, with the package's constants filled in."""
        folder = self._contents.include
        return self._copy(folder) if folder and self._contents.constants else folder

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
        if tool.program.build.language == "python":
            with suppress(ToolError):
                yield self._tool(role, path, "python2")

    def _tool(self, role: str, path: Path, language: str | None) -> Tool:
        key, title = (path, language), f"the {role} {printable(self._contents.root.show(path))}"
        if key not in self._built:
            try:
                program = self._program(self._copy(path), language, role == "solution")
                _ = program.build
                self._built[key] = Tool(title, program)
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
        sources = [source.absolute() for source in _sources(path)]
        # A header such as testlib.h may lie elsewhere in the package.
        places = headers_of(sources, self._contents.root.path.absolute()) if sources else {}
        places |= {str(file.relative_to(base)): file for file in files if file.is_file()}
        for name, file in places.items():
            place = copy / name
            place.parent.mkdir(parents=True, exist_ok=True)
            text = as_unix_text(file.read_bytes())
            place.write_bytes(with_constants(text, self._contents.constants))
            place.chmod(0o700)  # A zip from Windows has lost the permission to execute.
        return copy if path.is_dir() else copy / path.name

    def _program(self, copy: Path, language: str | None, is_solution: bool) -> Program:
        folder = copy if copy.is_dir() else copy.parent
        sandbox = None if confinement_obstacle() else Sandbox(writable=(str(folder),))
        setup = Setup(memory_mb=TOOL_LIMITS.memory // MB, folder=folder, sandbox=sandbox)
        script = checktestdata_script(copy)
        if not (script or (copy / "build").is_file() or (copy / "run").is_file()):
            if not (sources := _sources(copy)):
                raise InputError("its language is not one that upsolve knows")
            setup = replace(setup, language=language, companions=sources[1:])
            if is_solution:
                setup = self._for_solution(setup)
            return Program(sources[0], self._runner, setup)
        # A script may call on any toolchain.
        commands = [sys.executable, *(f"{p}/sh" for p in os.get_exec_path() if os.path.isabs(p))]
        folders = [folder for command in commands for folder in installation(command)]
        folders += [Path(path) for path in sys.path if path.endswith("-packages")]
        setup = replace(setup, sandbox=sandbox and sandbox.reading(*folders))
        if script:
            return Program([sys.executable, "-m", "checktestdata", script], self._runner, setup)
        # The shell also runs a script that has no #! line.
        build, run = (["/bin/sh", "-c", 'exec "$0" "$@"', f"./{name}"] for name in ("build", "run"))
        if (copy / "build").is_file():
            if not (built := Program(build, self._runner, setup).run(b"", _BUILD_LIMITS)).ok:
                raise CompileError(built.stderr or f"its build script failed: {built.ending}")
            for made in (path for path in copy.rglob("*") if not path.is_symlink()):
                made.chmod(0o700)  # A confined script cannot change a file's mode.
        if not (copy / "run").is_file():
            raise InputError("its build script leaves no executable file named run")
        return Program(run, self._runner, setup)

    def _for_solution(self, setup: Setup) -> Setup:
        input, output = self._contents.input_file, self._contents.output_file
        folder = None if input or output else setup.folder  # Named files need a fresh one.
        return replace(
            setup, include=self.include, input_file=input, output_file=output, folder=folder
        )


def checktestdata_script(program: Path) -> Path | None:
    return next((path for path in (program, *entries(program)) if path.suffix == ".ctd"), None)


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
