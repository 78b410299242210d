"""From what a user names as their program to a command that runs it. No shell is involved."""

import os
import re
import shutil
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.wording import printable, series
from upsolve.running.runner import MB, Limits, Runner

# A source file or an executable, or else a command with its arguments.
Program = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_COMPILER_LIMITS = Limits(seconds=120, memory=4096 * MB)


class CompileError(Exception):
    """Holds the compiler's messages."""


def prepare(words: Sequence[str], runner: Runner, memory_mb: int) -> list[str]:
    """The command to run, after compiling into the runner's folder if need be."""
    if not words:
        raise InputError("there is no program to run")
    path = Path(words[0]).absolute()  # so that no name can pass for an option
    if len(words) == 1 and path.is_file():
        if build := _LANGUAGES.get(path.suffix if path.suffix == ".C" else path.suffix.lower()):
            return build(path, runner, memory_mb)
        if not os.access(path, os.X_OK):
            raise InputError(
                f"{printable(words[0])} is not executable, and its name does not end in "
                f"{series(_LANGUAGES, 'or')}; to give a command, put it after --"
            )
        return [str(path)]
    if found := shutil.which(words[0]):
        return [os.path.abspath(found), *words[1:]]
    if path.is_file() and path.suffix in _LANGUAGES:
        raise InputError(f"a source file must be given alone, not with {printable(words[1])}")
    if path.exists():
        raise InputError(f"{printable(words[0])} is not an executable file")
    hint = "; to give a command, put it after -- with no quotes" if " " in words[0] else ""
    raise InputError(f"there is no file or command named {printable(words[0])}{hint}")


def _tool(language: str, *names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return os.path.abspath(found)
    raise InputError(f"a {language} program needs {series(names, 'or')}, which is not on the PATH")


def _compile(runner: Runner, *command: str | Path) -> None:
    run = runner.run(list(map(str, command)), b"", _COMPILER_LIMITS, head=True)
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
    compiler, binary = _tool("C", "gcc", "clang", "cc"), runner.folder / "program"
    _compile(runner, compiler, "-O2", "-DONLINE_JUDGE", "-x", "c", source, "-o", binary, "-lm")
    return [str(binary)]


def _cpp(source: Path, runner: Runner, memory_mb: int) -> list[str]:
    compiler, binary = _tool("C++", "g++", "clang++", "c++"), runner.folder / "program"
    flags = ["-O2", "-std=gnu++20", "-DONLINE_JUDGE", "-x", "c++"]
    _compile(runner, compiler, *flags, source, "-o", binary)
    return [str(binary)]


def _rust(source: Path, runner: Runner, memory_mb: int) -> list[str]:
    compiler, binary = _tool("Rust", "rustc"), runner.folder / "program"
    _compile(runner, compiler, "-O", "--edition=2021", "--crate-name=program", source, "-o", binary)
    return [str(binary)]


def _java(source: Path, runner: Runner, memory_mb: int) -> list[str]:
    compiler, machine = _tool("Java", "javac"), _tool("Java", "java")
    # javac wants the file named after its public class, whatever the user has called it.
    code = source.read_bytes().removeprefix(b"\xef\xbb\xbf")
    name = _public_class(code) or "Main"
    copy, classes = runner.folder / f"{name}.java", runner.folder / "classes"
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
