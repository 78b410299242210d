"""The time limit of a package that states none: a multiple of its slowest solution's time.

Timing them all takes far longer than judging. A run that ends within the least possible limit has
its verdict whatever the limit is, so nothing is timed until a run goes past that.
"""

import hashlib
import math
import platform
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.wording import printable, some
from upsolve.problems.folders.contents import (
    Bound,
    Contents,
    TestFiles,
    TimeRule,
    entries,
    folders_below,
)
from upsolve.problems.folders.programs import PackagePrograms
from upsolve.problems.interface import Test
from upsolve.problems.tools import TOOL_LIMITS, Tool
from upsolve.running.languages import cache
from upsolve.running.runs import Stop

DEFAULT_SECONDS = 10  # This serves where there is no submission to time.

_SUBMISSION_LIMITS = TOOL_LIMITS._replace(seconds=60)


class DerivedLimit:
    def __init__(
        self,
        rule: TimeRule,
        contents: Contents,
        programs: PackagePrograms,
        stored: Callable[[TestFiles], Test],
    ) -> None:
        self._rule, self._contents, self._programs, self._stored = rule, contents, programs, stored
        self._times: dict[Path, float] | None = None  # It has each submission's slowest run.
        self._digests: dict[str, str] = {}

    @property
    def seconds(self) -> float:
        """The limit, or the least that it can be if it has not been derived."""
        step = self._rule.resolution
        if self._times is None:
            return step
        if not self._times:
            return max(step, DEFAULT_SECONDS)
        steps = math.ceil(self._rule.multiplier * max(self._times.values()) / step)
        return round(max(1, steps) * step, 6)

    def derive(self, announce: Callable[[], object]) -> float:
        if self._times is None:
            announce()
            times = {bound.program: self._slowest(bound) for bound in self._rule.bounds}
            self._times = {path: time for path, time in times.items() if time is not None}
        return self.seconds

    @property
    def reason(self) -> str:
        multiple = f"{self._rule.multiplier:g} times"
        if self._times is None:
            return f"The time limit rises, if need be, to {multiple} its slowest solution's time."
        if not self._times:
            return "None of the solutions that set its time limit runs here."
        slowest, seconds = max(self._times.items(), key=lambda item: item[1])
        reason = f"That is {multiple} the {seconds:.2f} s of {_name(slowest)}, rounded up."
        names = [_name(b.program) for b in self._rule.bounds if b.program not in self._times]
        return f"{reason} It could not time {some(names, len(names))}." if names else reason

    def _slowest(self, bound: Bound) -> float | None:
        """The time of its slowest run, or None if it does not work here."""
        tests = {self._digest(files): files for files in bound.tests}  # Groups often share tests.
        with suppress(InputError):
            for tool in self._programs.tools("solution", bound.program):
                key = self._key(tool, bound.program, sorted(tests))
                no_files = tool.program.runner.new_folder()
                if facts := cache.load(key, no_files):
                    seconds: float | None = facts["seconds"]
                else:
                    seconds = self._time(tool, tests.values(), bound.is_accepted)
                    if seconds is None:
                        continue  # It may be Python 2, or lack something that is installed later.
                    cache.store(key, no_files, {"seconds": seconds}, (), 0)
                return seconds if seconds != math.inf else None
        return None

    def _time(self, tool: Tool, tests: Iterable[TestFiles], is_accepted: bool) -> float | None:
        """This is infinite if it is stopped, and None if it fails in a way that it should not."""
        slowest = 0.0
        for files in tests:
            run, _ = self._stored(files).run(tool.program, _SUBMISSION_LIMITS)
            if run.stop == Stop.CPU:
                return math.inf
            if run.timed_out or (is_accepted and not run.ok):
                return None
            slowest = max(slowest, run.seconds)
        return slowest

    def _key(self, tool: Tool, program: Path, tests: Sequence[str]) -> str:
        """It goes by contents, since a zip is unpacked in a new place each time."""
        contents = self._contents
        paths = [program, *contents.output_validators, *filter(None, [contents.include])]
        below = (file for path in paths for each in folders_below(path) for file in entries(each))
        files = [hashlib.sha256(p.read_bytes()).digest() for p in (*paths, *below) if p.is_file()]
        machine = platform.node(), tool.program.build.language
        return cache.key_of("time", machine, files, contents.constants, tests)

    def _digest(self, files: TestFiles) -> str:
        if files.name not in self._digests:
            digest = hashlib.sha256(self._stored(files).input)
            digest.update(ascii(files.rules.output_arguments).encode())
            self._digests[files.name] = digest.hexdigest()
        return self._digests[files.name]


def _name(submission: Path) -> str:
    return printable(f"{submission.parent.name}/{submission.name}")
