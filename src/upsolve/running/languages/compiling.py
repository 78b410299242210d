"""Compiling one program: which standard it needs, whose fault a failure is, and what is cached."""

import os
import re
import shlex
import shutil
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from upsolve.core.text import read_text
from upsolve.core.wording import printable, series
from upsolve.running.languages import cache, cpp, precompiled
from upsolve.running.languages.copies import copy_sources, with_own_names
from upsolve.running.languages.diagnostics import own_errors_first
from upsolve.running.languages.project import Project, code_in
from upsolve.running.languages.table import Values, file_values, fill
from upsolve.running.languages.toolchain import (
    CompileError,
    Toolchain,
    ToolchainError,
    Workshop,
    listed_dependencies,
    messages,
)
from upsolve.running.runs import Stop
from upsolve.running.setup import Setup
from upsolve.running.system import background

# Compilers read these, so they are part of a build's key.
_VARIABLES = re.compile(
    r"CPATH|.*INCLUDE_PATH|LIBRARY_PATH|COMPILER_PATH|GCC_.*|SDKROOT|JAVA_HOME|JDK_JAVAC_OPTIONS"
    r"|GO(FLAGS|ARCH|OS|AMD64|PATH)|GHC_.*|DFLAGS|OCAML.*|MONO_PATH"
)
_LIBRARY_FLAGS = ("-L", "-Wl,-L", "--extern", "-cp", "-classpath", "--class-path", "-r:", "@")
_MODULE_FLAGS = ("-I", "-i", "-J", "-Fu", "-Fi", "-sourcepath", "--source-path")
_MACHINE_TROUBLE = re.compile(
    r"signal terminated program|terminated with signal|unable to execute command: Killed"
    r"|signal: killed|No space left on device|Disk quota exceeded|Cannot allocate memory"
    r"|virtual memory exhausted|out of memory allocating|internal compiler error"
)


class Compiled(NamedTuple):
    output: Path  # This folder holds what the compiler made.
    notes: Sequence[str] = ()
    warnings: str = ""
    standard: str = ""


class _Attempt(NamedTuple):
    succeeded: bool
    messages: str
    output: Path
    standard: str
    extra: Sequence[str]  # These flags were added to the user's.
    dependencies: Sequence[str] = ()


class Compiler:
    """A toolchain, with the flags and limits of one program."""

    def __init__(
        self,
        tools: Toolchain,
        shop: Workshop,
        values: Values,
        environment: Mapping[str, str],
        setup: Setup,
        project: Project,
    ) -> None:
        # Outside a contest, headers and names that the source lacks may be supplied.
        self.mends = not setup.strict and tools.language.family == "c"
        self.setup, self.project = setup, project
        self._lacking: dict[str, str] = {}  # These standards' precompiled headers are not made.
        self._trimming: Sequence[str] = ()  # These flags leave slow headers out of bits/stdc++.h.
        self.tools, self.language, self.shop = tools, tools.language, shop
        self._is_gcc = "Free Software Foundation" in tools.version
        self._uses_libstdcpp = self._is_gcc and {"c++", "{sources}"} <= {*tools.build}
        self._reads: list[Path] = []  # A confined compiler may read these precompiled headers.
        self.values = values
        self.flags = list(values["flags"])
        self.environment = environment
        self.path = tools.path if "{" in tools.build[0] else tools.build[0]

    def compile(self, sources: Sequence[Path]) -> Compiled:
        """Raise CompileError if the sources are at fault, and otherwise ToolchainError."""
        key = self._key(sources)
        output = self.shop.new_folder()
        if key and (facts := cache.load(key, output)):
            return Compiled(output, **facts)
        started = time.time_ns()
        files = sources
        if self.language.copy:
            files = copy_sources(self.language, sources, self.shop.new_folder())
        attempt, notes = self._try_dialects(sources, files)
        warned = "warning" in attempt.messages.lower() and any(
            file.name in attempt.messages for file in files
        )
        warnings = with_own_names(attempt.messages[: 1 << 14], files, sources) if warned else ""
        if key and key == self._key(sources):
            read = {*self._files_read(attempt, files), *filter(os.path.isfile, self.flags)}
            facts = {"notes": notes, "warnings": warnings, "standard": attempt.standard}
            cache.store(key, attempt.output, facts, read - {*map(str, sources)}, started)
        return Compiled(attempt.output, notes, warnings, attempt.standard)

    def _key(self, sources: Sequence[Path]) -> str | None:
        """The build's name in the cache, or None if we cannot know every file that it reads."""
        lists_them = any("{dependencies}" in word for word in self.tools.build)
        unlisted = _LIBRARY_FLAGS if lists_them else _LIBRARY_FLAGS + _MODULE_FLAGS
        if not (self.language.copy or lists_them):
            return None
        if any(flag.startswith(unlisted) for flag in self.flags):
            return None
        contents = [(str(source), source.read_bytes()) for source in sources]
        if sources[0].is_relative_to(scratch := self.shop.runner.folder):
            # A copy is at a new path each time, so it goes by all the files that were copied.
            top = scratch / sources[0].relative_to(scratch).parts[0]
            top = top / sources[0].relative_to(top).parts[0] if top == self.shop.folder else top
            copied = sorted(p for p in top.rglob("*") if p.is_file() and not p.is_symlink())
            contents = [(os.path.relpath(p, top), p.read_bytes()) for p in (*sources, *copied)]
        # A header that was not there last time is in no list of the files that were read.
        headers = cpp.local_headers(sources) if self.language.family == "c" else ()
        folders = filter(os.path.isdir, (flag.removeprefix("-I") for flag in self.flags))
        libraries = [
            os.path.relpath(path, sources[0].parent) if path.is_relative_to(scratch) else str(path)
            for path in (*self.setup.libraries, *self.project.libraries)
        ]
        return cache.key_of(
            self._identity(),
            self.setup.standard,
            libraries,
            len(self.project.files),
            self.mends,
            bool(self.shop.sandbox),
            contents,
            headers,
            [*map(cache.stamp, folders)],
        )

    def _files_read(self, attempt: _Attempt, files: Sequence[Path]) -> list[str]:
        read = [*attempt.dependencies]
        if self.language.family == "c":  # Each source's list overwrites the one before it.
            for file in files[:-1]:
                read += self._attempt([file], attempt.standard, ["-E", *attempt.extra]).dependencies
        if self.language.family == "java":  # javac makes a class of each source that it finds.
            classes = [path.relative_to(attempt.output) for path in attempt.output.rglob("*.class")]
            roots = *self.setup.libraries, *self.project.libraries
            paths = (str(root / name.with_suffix(".java")) for root in roots for name in classes)
            read += filter(os.path.isfile, paths)
        own = str(self.shop.runner.folder)
        read = [os.path.realpath(path) if path.startswith(own) else path for path in read]
        return [p for p in read if not p.startswith(own) and not p.endswith(precompiled.WRAPPER)]

    def _identity(self) -> object:
        """Everything but the sources that decides what the compiler makes."""
        return (
            self.language,
            self.path,
            cache.stamp(self.path),
            self.tools.version,
            self.flags,
            [self.values[n] for n in ("memory", "heap", "stack") if n in str(self.tools.build)],
            os.getcwd() if any(not re.match("-[DOWfglm]|-std", f) for f in self.flags) else None,
            sorted(item for item in os.environ.items() if _VARIABLES.fullmatch(item[0])),
        )

    def _try_dialects(
        self, sources: Sequence[Path], files: Sequence[Path]
    ) -> tuple[_Attempt, list[str]]:
        """The attempt that succeeded, and a sentence for each thing that it took."""
        code = "\n".join(map(read_text, files))
        notes, flags = [], []
        if self.language.family == "c" and sys.platform == "darwin":
            flags.append(cpp.MACOS_STACK)
        if "c++" in self.tools.build and cpp.HEADER in code and not self._is_gcc:
            flags += cpp.header_stand_in(self.shop.new_folder())
        if self._uses_libstdcpp and cpp.HEADER in code:
            self._trimming = cpp.trimming("\n".join([code, *map(code_in, self.project.files)]))
        attempts = self._try_standards(files, code, flags)
        names = cpp.windows_names(code) if self.mends else []
        if not attempts[-1].succeeded and any(name in attempts[0].messages for name in names):
            flags += cpp.windows_flags(names, self.shop.new_folder())
            attempts = self._try_standards(files, code, flags)
            notes.append(f"The program was built with stand-ins for Windows' {series(names)}.")
        headers: list[str] = []
        while self.mends and not attempts[-1].succeeded:
            missing = cpp.missing_headers(attempts[0].messages, "c++" in self.tools.build)
            if missing <= {*headers}:
                break
            headers = sorted({*headers, *missing})
            includes = [word for header in headers for word in ("-include", header)]
            attempts = self._try_standards(files, code, [*flags, *includes])
        if headers:
            notes.append(
                f"The program was built with {series(f'<{header}>' for header in headers)}, which "
                "it needs here and does not include. Another judge may give it a compile error."
            )
        default, last = attempts[0], attempts[-1]
        self._prepare_next_build(default.standard, (last if last.succeeded else default).standard)
        if last.succeeded:
            lead = f"The program was built with {last.standard}, since it"
            if last is not default:
                notes.append(f"{lead} does not compile with {default.standard}.")
            elif last.standard != self._standards("")[0]:
                notes.append(f"{lead} uses {cpp.feature_of_cpp23(code)}.")
            return last, notes
        best = self._most_useful(attempts, files)
        if not _error_lines(best.messages, files):
            self._check_compiler(files[0], best.standard)
        heading = f"With {best.standard}, which gets furthest:\n" if best is not default else ""
        errors = with_own_names(best.messages, files, sources)
        raise CompileError(heading + own_errors_first(errors, sources[0].parent), long_text=errors)

    def _try_standards(
        self, files: Sequence[Path], code: str, flags: Sequence[str] = ()
    ) -> list[_Attempt]:
        """Try the standards in turn, until one succeeds."""
        attempts: list[_Attempt] = []
        for standard in self._standards(code):
            if self._is_worth_trying(standard, attempts, files, code):
                attempts.append(self._try_standard(files, standard, flags))
                if attempts[-1].succeeded:
                    break
        return attempts

    def _try_standard(self, files: Sequence[Path], standard: str, flags: Sequence[str]) -> _Attempt:
        extra = [*self._search_flags(), *flags, *self._trimming, *self._header(files, standard)]
        run = self._quick_attempt if self._header_key(files, standard) else self._attempt
        attempt = run(files, standard, extra)
        if self._trimming and not attempt.succeeded and not cpp.trimming(attempt.messages):
            self._trimming = ()  # An installed library needs what was left out.
            return self._try_standard(files, standard, flags)
        return attempt

    def _search_flags(self) -> list[str]:
        """A library that was found, and not given, cannot hide a header of the system's."""
        given, found = self.setup.libraries, self.project.libraries
        if self.language.family == "java" and (given or found):
            return ["-sourcepath", os.pathsep.join(map(str, [*given, *found]))]
        if self.language.family != "c":
            return []
        return [*(f"-I{path}" for path in given), *(f"-idirafter{path}" for path in found)]

    def _is_worth_trying(
        self, standard: str, failures: Sequence[_Attempt], files: Sequence[Path], code: str
    ) -> bool:
        # An old compiler names the standard that it lacks, and says nothing of the source.
        known = [f.messages for f in failures if not _lacks_standard(f, files)]
        if not known:
            return True
        if not _error_lines(known[0], files) and not re.search(r":\d+: error", known[0]):
            # Linking failed. Only in C can a standard mend that, since C99 changed inline.
            return self.language.key == "c" and "inline" in code
        return self.language.family != "c" or cpp.could_mend(standard, known[0], code)

    def _most_useful(self, failures: Sequence[_Attempt], files: Sequence[Path]) -> _Attempt:
        """The standard that a source was written for gets further into it, with fewer errors."""
        best, *others = [f for f in failures if not _lacks_standard(f, files)] or failures
        for other in others if self.language.family == "c" else ():
            old, new = (_error_lines(failure.messages, files) for failure in (best, other))
            if old and new and new[0] >= old[0] and len(new) <= len(old) and new != old:
                best = other
        return best

    def _standards(self, code: str) -> Sequence[str]:
        standards = self.language.standards
        if self.setup.standard:
            return [self.setup.standard]
        if not standards or "{standard}" not in self.tools.build:
            return [""]
        option = re.split(r"=|(?<=^-[A-Z])", standards[0])[0].lstrip("-")
        chosen = any(re.match(f"--?{re.escape(option)}(?!lib)", flag) for flag in self.flags)
        if not chosen and self.language.key == "cpp" and cpp.feature_of_cpp23(code):
            return sorted(standards, key=lambda standard: not standard.endswith("++23"))
        return [""] if chosen else standards

    def _attempt(self, files: Sequence[Path], standard: str, extra: Sequence[str] = ()) -> _Attempt:
        """Run the compiler once. The words of ``extra`` go right before the sources."""
        output, scratch = self.shop.new_folder(), self.shop.new_folder()
        listing = scratch / "dependencies.d"
        values = {
            **self.values,
            **file_values(files, output),
            "sources": [*extra, *map(str, files)],
            "standard": shlex.split(standard),
            "scratch": str(scratch),
            "dependencies": str(listing),
        }
        environment = {**self.environment, "TMPDIR": str(scratch), "LANGUAGE": "en"}
        if self.shop.sandbox:
            environment["XDG_CACHE_HOME"] = str(self.shop.folder)
        elif not cache.is_writable():  # Go cannot build without a cache of its own.
            environment["XDG_CACHE_HOME"] = str(scratch)
        run = self.shop.run(fill(self.tools.build, values), environment, *self._reads)
        text, name = messages(run), os.path.basename(self.path)
        if run.ok:
            for made in output.iterdir():  # A confined compiler cannot change a file's mode.
                if not made.is_symlink():
                    made.chmod(0o700)
            return _Attempt(True, text, output, standard, extra, listed_dependencies(listing))
        if run.stop in (Stop.CPU, Stop.MEMORY):
            raise CompileError(f"{name} was stopped on this source: {run.ending}")
        if run.stop == Stop.OUTPUT:
            return _Attempt(False, text[: 1 << 14], output, standard, extra)
        was_killed = run.status < 0 or run.status in (126, 127, 137, 143)
        for line in text.splitlines() or ["it was killed, or it stalled"]:
            # Code that the compiler quotes is indented.
            if was_killed or (_MACHINE_TROUBLE.search(line) and line[0] != " "):
                raise ToolchainError(printable(f"{name} did not finish: {line}"))
        text = text or f"{name} failed with exit code {run.status}"
        return _Attempt(False, text, output, standard, extra)

    def _quick_attempt(
        self, files: Sequence[Path], standard: str, extra: Sequence[str]
    ) -> _Attempt:
        """Link with gold if it is there, which saves a seventh of a build with a ready header.

        Gold is never the judge of a program: if linking fails, the usual linker has its turn.
        """
        if not self.flags and shutil.which("ld.gold"):
            with suppress(ToolchainError):
                quick = self._attempt(files, standard, ["-fuse-ld=gold", *extra])
                if quick.succeeded or "collect2" not in quick.messages:
                    return quick
        return self._attempt(files, standard, extra)

    def _check_compiler(self, like: Path, standard: str) -> None:
        """Raise ToolchainError unless a program that is known to be right compiles."""
        if self.language.minimal is None:
            return
        source = self.shop.new_folder() / f"minimal{like.suffix}"
        source.write_text(self.language.minimal + "\n", encoding="utf-8")
        values = {**self.values, "main": "Main"}
        plain = Compiler(self.tools, self.shop, values, self.environment, self.setup, self.project)
        if not (attempt := plain._attempt([source], standard)).succeeded:
            flags = f" with {shlex.join(self.flags)}" if self.flags else ""
            cause = " ".join(attempt.messages.splitlines()[:2])
            name = os.path.basename(self.path)
            raise ToolchainError(printable(f"{name} cannot build any program{flags}: {cause}"))

    def _header_key(self, files: Sequence[Path], standard: str) -> str | None:
        """The name of the precompiled header that these files can use, if there can be one."""
        if self._uses_libstdcpp and all(cpp.starts_with_header(read_text(file)) for file in files):
            return cache.key_of(self._identity(), standard, self._trimming)
        return None

    def _header_command(self, standard: str) -> list[str]:
        places = ("source", "program", "output", "scratch", "dependencies")
        values = {**self.values, "standard": shlex.split(standard)}
        values |= {name: f"{{{name}}}" for name in places}
        return fill(self.tools.build, values | {"sources": [*self._trimming, "{sources}"]})

    def _header(self, files: Sequence[Path], standard: str) -> list[str]:
        """The flags that offer a precompiled header. Only a run of many builds waits for one."""
        if not (key := self._header_key(files, standard)):
            return []
        is_made = precompiled.is_made(key, self.shop)
        if not is_made and (self.setup.strict or self.setup.standard) and cache.is_writable():
            precompiled.make(key, self._header_command(standard), self.shop)
            is_made = precompiled.is_made(key, self.shop)
        if not is_made:
            self._lacking[standard] = key
            return []
        self._reads.append(precompiled.stored(key))
        return precompiled.offer(key, self.shop)

    def _prepare_next_build(self, *standards: str) -> None:
        """Have the headers that were missed made in the background, while the user edits."""
        for standard in self._lacking.keys() & standards if cache.is_writable() else ():
            command = self._header_command(standard)
            background.start(precompiled.make_once, self._lacking.pop(standard), *command)


def _error_lines(errors: str, files: Sequence[Path]) -> list[int]:
    """The lines of the sources at which the compiler places its errors."""
    names = "|".join(re.escape(file.name) for file in files)
    places = re.findall(rf'(?:{names})(?::|\(|"?,? (?:on )?line )(\d+)(.*)', errors)
    lines = [line for line, rest in places if re.search("error|Error|Fatal|required from", rest)]
    others = [line for line, rest in places if not re.search("(?i)warning|note", rest)]
    return list(map(int, lines or others))


def _lacks_standard(failure: _Attempt, files: Sequence[Path]) -> bool:
    named = failure.standard and failure.standard.rpartition("=")[2] in failure.messages
    return bool(named) and not _error_lines(failure.messages, files)
