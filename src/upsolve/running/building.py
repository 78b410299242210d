"""From source files to the command that runs them."""

import os
import re
import shutil
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.wording import series
from upsolve.running.runner import MB, Limits, Runner
from upsolve.running.setup import Setup

_COMPILER_LIMITS = Limits(seconds=120, memory=4096 * MB)


class CompileError(Exception):
    """Holds the compiler's messages."""


class Build(NamedTuple):
    command: Sequence[str]
    language: str | None = None  # It is None for a program that was not given as source.
    sources: Sequence[Path] = ()
    notes: Sequence[str] = ()  # These are sentences, such as which standard built it.
    warnings: str = ""  # These are the compiler's.
    environment: Mapping[str, str] = MappingProxyType({})  # The program needs these variables.


def is_source(path: Path) -> bool:
    return _suffix(path) in _LANGUAGES


def build(sources: Sequence[Path], runner: Runner, setup: Setup) -> Build:
    """Build one program from its files, the main one first."""
    suffix = _suffix(sources[0])
    return Build(_LANGUAGES[suffix](sources[0], runner, setup.memory_mb), suffix[1:], sources)


def _suffix(path: Path) -> str:
    return path.suffix if path.suffix == ".C" else path.suffix.lower()


def _tool(language: str, *names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return os.path.abspath(found)
    raise InputError(f"a {language} program needs {series(names, 'or')}, which is not on the PATH")


def _compile(runner: Runner, *command: str | Path) -> None:
    run = runner.run(list(map(str, command)), b"", _COMPILER_LIMITS, stderr_from_start=True)
    if run.status != 0:
        messages = run.stderr + run.output.decode(errors="backslashreplace")
        raise CompileError(messages.strip() or "the compiler ran out of time or memory")


def _python(source: Path, runner: Runner, memory_mb: int) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source.read_bytes(), source, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise CompileError("".join(traceback.format_exception_only(error)).rstrip()) from None
    return [sys.executable, str(source)]


def _c(source: Path, runner: Runner, memory_mb: int) -> list[str]:
    compiler, binary = _tool("C", "gcc", "clang", "cc"), runner.new_folder() / "program"
    _compile(runner, compiler, "-O2", "-DONLINE_JUDGE", "-x", "c", source, "-o", binary, "-lm")
    return [str(binary)]


def _cpp(source: Path, runner: Runner, memory_mb: int) -> list[str]:
    compiler, binary = _tool("C++", "g++", "clang++", "c++"), runner.new_folder() / "program"
    flags = ["-O2", "-std=gnu++20", "-DONLINE_JUDGE", "-x", "c++"]
    _compile(runner, compiler, *flags, source, "-o", binary)
    return [str(binary)]


def _rust(source: Path, runner: Runner, memory_mb: int) -> list[str]:
    compiler, binary = _tool("Rust", "rustc"), runner.new_folder() / "program"
    _compile(runner, compiler, "-O", "--edition=2021", "--crate-name=program", source, "-o", binary)
    return [str(binary)]


def _java(source: Path, runner: Runner, memory_mb: int) -> list[str]:
    compiler, machine = _tool("Java", "javac"), _tool("Java", "java")
    # javac wants the file named after its public class, whatever the user has called it.
    code = source.read_bytes().removeprefix(b"\xef\xbb\xbf")
    name = _public_class(code) or "Main"
    folder = runner.new_folder()
    copy, classes = folder / f"{name}.java", folder / "classes"
    copy.write_bytes(code)
    _compile(runner, compiler, "-encoding", "UTF-8", "-d", classes, copy)
    mains = [path for path in sorted(classes.rglob("*.class")) if b"\0\4main" in path.read_bytes()]
    if not mains:
        raise CompileError("no class has a main method")
    main = min(mains, key=lambda path: (path.stem != name, "$" in path.stem))
    flags = [f"-Xmx{memory_mb}m", f"-Xss{min(memory_mb, 512)}m", "-XX:+UseSerialGC"]
    entry = ".".join(main.relative_to(classes).with_suffix("").parts)
    return [machine, *flags, "-DONLINE_JUDGE=true", "-cp", str(classes), entry]


def _public_class(code: bytes) -> str | None:
    """The name of the public type that is outside all braces, comments and literals."""
    skipped = rb"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
    declared = rb"\bpublic\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+(\w+)"
    depth = 0
    for match in re.finditer(skipped + rb"|[{}]|" + declared, code, re.DOTALL):
        depth += (match[0] == b"{") - (match[0] == b"}")
        if match[1] and depth == 0:
            return match[1].decode()
    return None


_LANGUAGES: dict[str, Callable[[Path, Runner, int], list[str]]] = {
    ".py": _python,
    ".c": _c,
    ".cpp": _cpp,
    ".cc": _cpp,
    ".cxx": _cpp,
    ".C": _cpp,
    ".java": _java,
    ".rs": _rust,
}
