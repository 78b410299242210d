"""Compiling one program: which standard it needs, whose fault a failure is, and what is cached."""

import os
import re
import shlex
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from upsolve.core.wording import printable
from upsolve.running.languages import cache, cpp
from upsolve.running.languages.table import Values, fill
from upsolve.running.languages.toolchain import (
    COMPILER_LIMITS,
    CompileError,
    Toolchain,
    ToolchainError,
    messages,
    run_compiler,
)
from upsolve.running.runner import MB, Runner

# Compilers read these, so they are part of a build's key.
_VARIABLES = re.compile(
    r"CPATH|.*INCLUDE_PATH|LIBRARY_PATH|COMPILER_PATH|GCC_.*|SDKROOT|JAVA_HOME|JDK_JAVAC_OPTIONS"
    r"|GO(FLAGS|ARCH|OS|AMD64|PATH)|GHC_.*|DFLAGS|OCAML.*|MONO_PATH"
)
_LIBRARY_FLAGS = ("-L", "-Wl,-L", "--extern", "-cp", "-classpath", "--class-path", "-r:", "@")
_MACHINE_TROUBLE = re.compile(
    r"signal terminated program|terminated with signal|unable to execute command: Killed"
    r"|signal: killed|No space left on device|Disk quota exceeded|Cannot allocate memory"
    r"|virtual memory exhausted|out of memory allocating|internal compiler error"
)


class Compiled(NamedTuple):
    output: Path  # This folder holds what the compiler made.
    notes: Sequence[str] = ()
    warnings: str = ""


class _Attempt(NamedTuple):
    succeeded: bool
    messages: str
    output: Path
    dependencies: Sequence[str]


class Compiler:
    """A toolchain, with the flags and limits of one program."""

    def __init__(
        self, tools: Toolchain, runner: Runner, values: Values, environment: Mapping[str, str]
    ) -> None:
        self.tools = tools
        self.language = tools.language
        self.runner = runner
        self.values = values
        self.flags = list(values["flags"])
        self.environment = environment
        self.path = tools.path if "{" in tools.build[0] else tools.build[0]

    def compile(self, sources: Sequence[Path]) -> Compiled:
        """Raise CompileError if the sources are at fault, and otherwise ToolchainError."""
        key = self._key(sources)
        output = self.runner.new_folder()
        if key and (facts := cache.load(key, output)):
            return Compiled(output, **facts)
        started = time.time_ns()
        files = self._copies(sources) if self.language.copy else sources
        attempt, notes = self._try_standards(sources, files)
        warnings = attempt.messages if "warning" in attempt.messages.lower() else ""
        facts = {"notes": notes, "warnings": _renamed(warnings, files, sources)}
        if key and key == self._key(sources):
            read = {*attempt.dependencies, *filter(os.path.isfile, self.flags)}
            cache.store(key, attempt.output, facts, read - {*map(str, sources)}, started)
        return Compiled(attempt.output, **facts)

    def _key(self, sources: Sequence[Path]) -> str | None:
        """The build's name in the cache, or None if we cannot know every file that it reads."""
        lists_them = any("{dependencies}" in word for word in self.tools.build)
        if not (self.language.copy or (lists_them and len(sources) == 1)):
            return None
        if any(flag.startswith(_LIBRARY_FLAGS) for flag in self.flags):
            return None
        contents = [(str(source), source.read_bytes()) for source in sources]
        headers = cpp.local_headers(sources) if self.language.family == "c" else ()
        return cache.key_of(self._identity(), contents, headers)

    def _identity(self) -> object:
        """Everything but the sources that decides what the compiler makes."""
        return (
            self.language,
            self.path,
            cache.stamp(self.path),
            self.tools.version,
            self.flags,
            [self.values[name] for name in ("memory", "stack") if name in str(self.tools.build)],
            os.getcwd() if any(not re.match("-[DOWfglm]|-std", f) for f in self.flags) else None,
            sorted(item for item in os.environ.items() if _VARIABLES.fullmatch(item[0])),
        )

    def _copies(self, sources: Sequence[Path]) -> list[Path]:
        """The sources as plain UTF-8, under names that the compiler accepts."""
        copies = []
        for source in sources:
            code = source.read_text(encoding="utf-8-sig", errors="replace")
            # Go gives a meaning to an underscore in a name, and D wants an identifier.
            stem = re.sub(r"^(?![A-Za-z])", "p", re.sub(r"[^A-Za-z0-9]", "", source.stem))
            if self.language.family == "java":
                code, stem = _java_copy(code, source.stem, alone=len(sources) == 1)
            suffix = self.language.extensions[0] if self.language.extensions else source.suffix
            copies.append(self.runner.new_folder() / f"{stem}{suffix}")
            if len(copies) > 1 and not (beside := copies[0].with_name(copies[-1].name)).exists():
                copies[-1] = beside
            copies[-1].write_text(code, encoding="utf-8")
        return copies

    def _try_standards(
        self, sources: Sequence[Path], files: Sequence[Path]
    ) -> tuple[_Attempt, list[str]]:
        standards = self._standards()
        failures: dict[str, str] = {}
        for standard in standards:
            header = self._header(files, standard, create=not failures)
            attempt = self._attempt(files, standard, header)
            if attempt.succeeded:
                if not failures:
                    return attempt, []
                self._header(files, standard, create=True)  # The next edit will need it.
                note = (
                    f"It was built with {standard}, since it does not compile with {standards[0]}."
                )
                return attempt, [note]
            failures[standard] = attempt.messages
            if not self._may_be_the_standard(standard, attempt.messages, files):
                break
        # The standard that got furthest into the source is the one that it was written for.
        best = max(failures, key=lambda standard: _first_line(failures[standard], files))
        if not _first_line(failures[best], files):
            self._check_compiler(files[0], best)
        heading = f"With {best}, which gets furthest:\n" if best != standards[0] else ""
        raise CompileError(heading + _renamed(failures[best], files, sources))

    def _standards(self) -> Sequence[str]:
        standards = self.language.standards
        if not standards or "{standard}" not in self.tools.build:
            return [""]
        option = re.split(r"=|(?<=^-[A-Z])", standards[0])[0].lstrip("-")
        chosen = any(re.match(f"--?{re.escape(option)}(?!lib)", flag) for flag in self.flags)
        return [""] if chosen else standards

    def _may_be_the_standard(self, standard: str, errors: str, files: Sequence[Path]) -> bool:
        if not _first_line(errors, files):  # The compiler lacks this standard, or linking failed.
            return standard.rpartition("=")[2] in errors or (
                "undefined reference to" in errors
                and (
                    self.language.key == "c"  # What inline means changed after C89.
                )
            )
        if self.language.family != "c" or standard != self._standards()[0]:
            return True
        return not cpp.is_typo(errors, "\n".join(map(cpp.text_of, files)))

    def _attempt(
        self, files: Sequence[Path], standard: str, before: Sequence[str] = ()
    ) -> _Attempt:
        """Run the compiler once. The words of ``before`` go right before the sources."""
        output, scratch = self.runner.new_folder(), self.runner.new_folder()
        listing = scratch / "dependencies.d"
        values = {
            **self.values,
            **file_values(files, output),
            "sources": [*before, *map(str, files)],
            "standard": shlex.split(standard),
            "scratch": str(scratch),
            "dependencies": str(listing),
        }
        environment = {**self.environment, "TMPDIR": str(scratch)}
        if not cache.is_writable():  # Go cannot build without a cache of its own.
            environment["XDG_CACHE_HOME"] = str(scratch)
        run = run_compiler(self.runner, fill(self.tools.build, values), environment)
        text, name = messages(run), os.path.basename(self.path)
        if run.status == 0:
            return _Attempt(True, text, output, _dependencies(listing))
        if run.seconds >= COMPILER_LIMITS.seconds:
            raise CompileError(f"{name} needs over {COMPILER_LIMITS.seconds} s for this source")
        if run.memory >= COMPILER_LIMITS.memory:
            raise CompileError(
                f"{name} needs over {COMPILER_LIMITS.memory // MB} MB for this source"
            )
        if len(run.output) > COMPILER_LIMITS.output:
            return _Attempt(False, text[: 1 << 14], output, ())
        if run.status < 0 or run.status in (126, 127, 137, 143):
            cause = text.partition("\n")[0] or "it was killed, or it stalled"
            raise ToolchainError(printable(f"{name} did not finish: {cause}"))
        for line in text.splitlines():
            if _MACHINE_TROUBLE.search(line) and not line.startswith(
                " "
            ):  # Quoted code is indented.
                raise ToolchainError(printable(f"{name} did not finish: {line}"))
        return _Attempt(False, text or f"{name} failed with exit code {run.status}", output, ())

    def _check_compiler(self, like: Path, standard: str) -> None:
        """Raise ToolchainError unless a program that is known to be right compiles."""
        if self.language.minimal is None:
            return
        source = self.runner.new_folder() / f"minimal{like.suffix}"
        source.write_text(self.language.minimal + "\n", encoding="utf-8")
        plain = Compiler(self.tools, self.runner, {**self.values, "main": "Main"}, self.environment)
        if not (attempt := plain._attempt([source], standard)).succeeded:
            flags = f" with {shlex.join(self.flags)}" if self.flags else ""
            cause = " ".join(attempt.messages.splitlines()[:2])
            name = os.path.basename(self.path)
            raise ToolchainError(printable(f"{name} cannot build any program{flags}: {cause}"))

    def _header(self, files: Sequence[Path], standard: str, create: bool) -> list[str]:
        """The flags that offer GCC a precompiled bits/stdc++.h, where that is safe and of use.

        The folder that they name holds only a link into the cache. If the link has died, or GCC
        finds the header unfit for this source, it reads the real header as usual.
        """
        if not (
            self.language.family == "c"
            and "c++" in self.tools.build
            and "{sources}" in self.tools.build
            and "Free Software Foundation" in self.tools.version
            and all(cpp.starts_with_header(cpp.text_of(file)) for file in files)
        ):
            return []
        key = cache.key_of(self._identity(), standard, cpp.HEADER)
        stored, folder = cache.folder() / f"{key}.gch", self.runner.new_folder()
        facts, stamp = cache.load(key, folder), cache.stamp(str(stored))
        if not (facts and stamp and facts["bytes"] == stamp[0]):
            if not (create and cache.is_writable()):
                return []
            started, wrapper = time.time_ns(), self.runner.new_folder() / "all.h"
            wrapper.write_text(f"#include <{cpp.HEADER}>\n")
            try:
                attempt = self._attempt([wrapper], standard, ["-c", "-x", "c++-header"])
            except ToolchainError:  # The header needs far more room than the program does.
                return []
            if not (attempt.succeeded and (made := attempt.output / "program").is_file()):
                return []
            wrapper.unlink()
            cache.store_large(stored.name, made)
            read = {*attempt.dependencies} - {str(wrapper)}
            cache.store(key, folder, {"bytes": made.stat().st_size}, read, started)
            made.unlink()
        cache.mark_used(stored.name)
        link = folder / f"{cpp.HEADER}.gch"
        link.parent.mkdir()
        link.symlink_to(stored)
        return [f"-I{folder}", "-fpch-deps"]


def file_values(sources: Sequence[Path], output: Path) -> Values:
    return {
        "source": str(sources[0]),
        "sources": list(map(str, sources)),
        "output": str(output),
        "program": str(output / "program"),
    }


def _java_copy(code: str, stem: str, alone: bool) -> tuple[str, str]:
    """javac wants a public class in a file of its name, whatever the user has called the file."""
    from upsolve.running.languages.jvm import public_class

    public = public_class(code)
    if not public or public[1] == stem:
        return code, stem
    if not alone:
        return code, public[1]
    # A lone class need not be public, and stack traces then name the user's own file.
    return code[: public.start()] + code[public.start() :].removeprefix("public"), stem


def _first_line(errors: str, files: Sequence[Path]) -> int:
    """The line of the first error that is placed in a source, or 0 if there is none."""
    names = "|".join(re.escape(file.name) for file in files)
    places = re.findall(rf'(?:{names})(?::|\(|"?,? line )(\d+)(.*)', errors)
    lines = [line for line, rest in places if re.search("error|Error|Fatal|required from", rest)]
    lines += [line for line, rest in places if not re.search("(?i)warning|note", rest)]
    return int(lines[0]) if lines else 0


def _renamed(text: str, copies: Sequence[Path], sources: Sequence[Path]) -> str:
    """The compiler's messages, naming the user's files in place of our copies."""
    for copy, source in zip(copies, sources, strict=True):
        if copy != source:
            place = rf"(?:[^\s\"']*{copy.parent.name}/|(?m:^)){re.escape(copy.name)}"
            text = re.sub(place, str(source).replace("\\", r"\\"), text)
    return text


def _dependencies(listing: Path) -> list[str]:
    """The files that the first rule of a Makefile depends on."""
    if not listing.exists():
        return []
    rule = os.fsdecode(listing.read_bytes()).replace("\\\n", " ").partition("\n")[0]
    words = re.findall(r"(?:\\ |\S)+", rule.partition(": ")[2])
    return [os.path.abspath(re.sub(r"\\([ #])|\$(\$)", r"\1\2", word)) for word in words]
