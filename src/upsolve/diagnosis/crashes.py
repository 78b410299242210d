"""Reads the cause and the place of a crash from a sanitizer's report, or a language's own trace."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

_REPORT = re.compile(r"==\d+==ERROR: \w+Sanitizer: (.*)|(?m:^)(\S.*?): runtime error: (.*)")
_PLACE = re.compile(r"""([^\s/"'(\[@]+\.\w+)(?::line |:|\(|"?,? (?:on )?line )(\d+)""")
_PYTHON_FRAME = re.compile(r'(?m)^  File "(.+)", line (\d+)')
_PYTHON_LIBRARY = re.compile(r"/lib(64)?/(python|pypy)|-packages/|^<frozen|/src/upsolve/")

# These are the usual assertions of the C++ library that fail.
_LIBRARY_CHECKS = {
    "'__n < this->size()'": "an index is outside a vector or array",
    "'__pos <= size()'": "an index is outside a string",
    "'!this->empty()'": "an element was taken from an empty container",
}

# A program that ended with status 0 has crashed only if one of its threads printed one of these.
_THREAD_TRACES = (r'^Exception in thread ".*?" (.+)', r"^thread '.*panicked at .*:\n(.+)")
_TRACES = (
    *_THREAD_TRACES,
    r"^(?:panic|fatal error): (.+)",  # Go
    r"^Unhandled [Ee]xception[:.]\s+(.+)",  # C#
    r"^.+:\d+: .*?(Assertion .+ failed)",  # C and C++
    r"^terminate called after throwing an instance of '(.+'\n.*what\(\):.*|.+)",  # C++
    r"^.+:\d+:in .+?': (.+ \([\w:]+\))$",  # Ruby
    r"^(?:.+:\d+\n.*\n.*\^\n+)?(\w*Error\b.*)(?=\n +at )",  # JavaScript
    r"^(?:PHP )?Fatal error: +(.+?) in /",  # PHP
    r"^(?:core|std|object)\.[\w.]+@.+?\(\d+\): (.+)",  # D
    r"^ERROR: (?:LoadError: )?(.+)",  # Julia
    r"^\S*lua[\w.]*: .+?:\d+: (.+)",  # Lua
    r"^program: (.+)",  # Haskell
    r"^Fatal error: exception (.+)",  # OCaml
    r"^(Runtime error \d+) at",  # Pascal
    r"^(.+) at \S+\.pl line \d+.*\n?\Z",  # Perl
)


class Crash(NamedTuple):
    cause: str
    file: str | None = None  # This is a file of the user's own, never one of a library.
    line: int = 0

    @property
    def place(self) -> str:
        return f"{os.path.basename(self.file)}:{self.line}" if self.file else ""


def sanitizer_finding(stderr: str, sources: Sequence[Path]) -> Crash | None:
    if not (report := _REPORT.search(stderr)):
        return None
    rest = stderr[report.start() :]
    cause = report[3] or _memory_error(report[1], rest)
    if cause.startswith(("ABRT", "ILL")):  # The library has said why it gave up.
        earlier = trace(stderr[: report.start()], sources, has_failed=True)
        cause = earlier.cause if earlier else "the program aborted"
        cause = _LIBRARY_CHECKS.get(cause.removeprefix("Assertion ").rpartition(" ")[0], cause)
    # Later paragraphs tell where the memory came from, which is not where it was misused.
    return _placed(re.sub(r" 0x[0-9a-f]+", "", cause), rest.partition("\n\n")[0], sources)


def _memory_error(headline: str, report: str) -> str:
    kind = re.split(r" on | \(|:", headline)[0]
    if kind == "SEGV":
        is_null = "zero page" in report
        return "a null pointer was used" if is_null else "an invalid address was used (SEGV)"
    access = re.search(r"(?m)^(READ|WRITE) of size", report)
    variable = re.search(r"global variable '(.+?)'|'(\w+)'[^'\n]*<== Memory access", report)
    return (
        kind
        + (f", on a {access[1].lower()}" if access else "")
        + (f" outside '{variable[1] or variable[2]}'" if variable else "")
    )


def without_clutter(stderr: str) -> str:
    """Standard error, without the raw addresses and the map of memory in a sanitizer's report."""
    if not (report := _REPORT.search(stderr)):
        return stderr
    headline, *lines = stderr[report.start() :].splitlines()
    facts = [line for line in lines if re.search(r"^(READ|WRITE) of|is located \d|<== Mem", line)]
    before = re.sub(r"(?m)^(=+|\w+Sanitizer:DEADLYSIGNAL)\n", "", stderr[: report.start()])
    return before[-4096:] + "\n".join([headline, *facts]) + "\n"


def trace(stderr: str, sources: Sequence[Path], has_failed: bool) -> Crash | None:
    """The uncaught exception. ``has_failed`` tells that the exit status was not 0."""
    before, heading, python = stderr.rpartition("Traceback (most recent call last):\n")
    if heading and (has_failed or "Exception in thread" in before):
        exception = re.search(r"(?m)^\S.*", python)
        own = [each for each in _PYTHON_FRAME.findall(python) if _is_users(each[0], sources)]
        file, line = own[-1] if own else (None, 0)
        file = next((str(s) for s in sources if file and s.name == Path(file).name), file)
        return Crash(exception[0], file, int(line)) if exception else None
    for pattern in _TRACES if has_failed else _THREAD_TRACES:
        if found := re.search(pattern, stderr, re.MULTILINE):
            cause, rest = found[1], stderr[found.start() :]
            if roots := list(re.finditer(r"(?m)^Caused by: (.+)", rest)):
                cause, rest = roots[-1][1], rest[roots[-1].start() :] + rest
            return _placed(re.sub(r"'\n.*what\(\): *", ": ", cause), rest, sources)
    return None


def _is_users(file: str, sources: Sequence[Path]) -> bool:
    return Path(file).name in (each.name for each in sources) or not _PYTHON_LIBRARY.search(file)


def _placed(cause: str, text: str, sources: Sequence[Path]) -> Crash:
    """A crash at the first place in the text that is in one of the user's files."""
    for line in text.splitlines():
        for source in sources:
            if found := re.search(rf"(?<![\w.-]){re.escape(source.name)}[:(](\d+)", line):
                return Crash(cause, str(source), int(found[1]))
        for name, number in _PLACE.findall(line):
            # Some compilers are given a copy, whose name has only letters and digits.
            for source in sources:
                plain = re.sub(r"[^A-Za-z0-9]", "", source.stem) + source.suffix
                is_header = name.endswith((".h", ".hpp")) and f"{source.parent}/{name}" in line
                if is_header or name in (source.name, plain, f"p{plain}"):
                    file = source.with_name(name) if is_header else source
                    return Crash(cause, str(file), int(number))
    return Crash(cause)
