"""Builds changed copies of a program, and runs many changes on many tests in one process.

A harness in the copy reads upsolve.runs, whose lines give a change, a test and its microseconds.
Test N's input is upsolve.N. Each run's output is followed by a mark, with whether it failed and its
time. Change -1 is the program as it is, and logs the sites that it reaches to upsolve.log. Test -1
is one ordinary run, on the process's own streams.
"""

import copy
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from upsolve.diagnosis.locating.source import BYTES, Change, Family, Form, Source
from upsolve.running.building import CompileError
from upsolve.running.languages import cpp
from upsolve.running.languages.project import project_of
from upsolve.running.languages.table import language_named
from upsolve.running.programs import Program
from upsolve.running.runs import Request, Sandbox
from upsolve.running.system.runner import confinement_obstacle

TRACE = -1
MARK = re.compile(rb"\x1eupsolve (\d) (\d+)\x1e")
_SITE_BITS = 12  # A change's number is its site, and then this many bits that tell it from others.
_ERROR = r":(\d+):(?:\d+:)? +(?:error|required from)"
_MOST_BUILDS = 5


class Copy(Program):
    """Other code under the user's file name, in a folder of its own, and confined if possible."""

    def __init__(self, original: Program, code: str) -> None:
        built, setup, folder = original.build, original.setup, original.runner.new_folder()
        source, *companions = built.sources
        (folder / source.name).write_text(code, BYTES, newline="")
        project = project_of(source, language_named(built.language or ""), setup)
        beside = [source.parent] * (len(project.files) > 1)
        sandbox = setup.sandbox or (None if confinement_obstacle() else Sandbox())
        setup = replace(
            setup,
            language=built.language,
            standard=built.standard or None,
            libraries=[*beside, *setup.libraries, *project.libraries],
            companions=companions,
            flags=[*setup.flags, *["-Xmaxerrs", "999"] * (built.language == "java")],
            sandbox=sandbox and sandbox.reading(folder),
        )
        super().__init__(folder / source.name, original.runner, setup)
        self.named_files = copy.copy(original.named_files)
        self.named_files.is_settled = True
        self.files: Mapping[str, bytes] = {}  # The next run finds these in its folder.

    def request(self, *arguments: Any, **options: Any) -> Request:
        request = super().request(*arguments, **options)
        return request._replace(files={**request.files, **self.files})


def build(
    original: Program, source: Source, changes: Sequence[Change]
) -> tuple[Copy, dict[Change, int]]:
    """One copy with all the changes that compile, and their numbers. It may raise CompileError."""
    numbers = {c: (c.site or 0) << _SITE_BITS | index for index, c in enumerate(changes)}
    if source.language == "python":
        edits = {number: tuple(change.edits[0]) for change, number in numbers.items()}
        named = re.findall(r"(?m)^(?:import|from) (\w+)", source.code)
        modules = sorted({*named} & {*sys.stdlib_module_names, "numpy"})
        call = f"serve{(source.code, edits, modules)!a}"
        return Copy(original, f"{_harness('py')}\n{call}\n"), numbers
    sites = set(range(len(source.sites)))
    for left in reversed(range(_MOST_BUILDS)):
        pieces = list(_pieces(source, sites, numbers))
        program = Copy(original, "".join(text for text, _ in pieces))
        try:
            _ = program.build
            break
        except CompileError as error:
            owners = [owner for text, owner in pieces for _ in range(text.count("\n"))]
            places = re.findall(re.escape(Path(program.name).name) + _ERROR, error.long_text)
            blamed = {owners[min(int(line), len(owners)) - 1] for line in places}
            kept = {
                change: number
                for change, number in numbers.items()
                if not blamed & {change, change.site}
                # These can make another line unreachable, or leave a variable without a value.
                if None not in blamed or change.family not in (Family.DELETION, Family.JUMP)
            }
            if not left or (kept == numbers and not blamed & sites):
                raise
            numbers, sites = kept, sites - blamed
    return program, numbers


def _harness(suffix: str) -> str:
    return (files(__package__) / "harnesses" / f"batch.{suffix}").read_text("utf-8")


def _pieces(
    source: Source, sites: set[int], numbers: Mapping[Change, int]
) -> Iterator[tuple[str, Change | int | None]]:
    """The copy's code. Each piece comes with what to blame for an error in a line that it ends."""
    is_java, done = source.language == "java", 0
    own = "Upsolve.Batch." if is_java else "upsolve_"

    # The harness turns optimising off, and must come after a header that is precompiled.
    header = f"#include <{cpp.HEADER}>\n" * cpp.starts_with_header(source.code)
    moved = r"#\s*pragma\s+GCC\s+optimize.*" + r"|#\s*include\s*.bits/stdc\+\+\.h." * bool(header)

    def between(start: int, end: int) -> str:
        text = source.patched({e for e in source.fittings if start <= e.start < end}, start, end)
        return re.sub(moved, "", text)

    def caught(text: str) -> str:
        return text.replace("System.exit(", f"{own}exit(")

    if not is_java:
        yield header + _harness("c"), None
    for index in sorted(sites, key=lambda index: source.sites[index][1:3]):
        site = source.sites[index]
        if site.form is Form.CONSTANT or site.start < done:
            continue
        choice, last = "{} ? ({}) :\n", "({}))"
        first = f"{own}drop(" if site.form is Form.EFFECT else "("
        if site.form is Form.CONDITION:
            choice, last = "{} ? !!({}) :\n", "!!({}))"
        elif site.form is Form.STATEMENT:
            first, choice, last = "{", "if ({}) {{ {} }} else\n", "{{ {} }}}}"
        yield caught(between(done, site.start)), None
        yield first + choice.format(f"!{own}at({index})", text := caught(source.text(site))), index
        for change in (change for change in numbers if change.site == index):
            changed = caught(source.patched(change.edits, site.start, site.end))
            yield choice.format(f"{own}change == {numbers[change]}", changed), change
        yield last.format(text) + "\n", index
        done = site.end
    yield caught(between(done, len(source.code))) + "\n" + _harness("java") * is_java, None
