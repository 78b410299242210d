"""The time limit of a package that states none: a multiple of its slowest accepted solution's time.

To build and run every accepted solution before each verdict would take far longer than judging. So
the limit starts at the least that the rule allows, and solutions are timed only when a program goes
over it. Each runs on the test in question, and then on the longest tests for about a second.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from upsolve.core.wording import printable
from upsolve.problems.folders.contents import TimeRule
from upsolve.problems.folders.programs import PackagePrograms
from upsolve.problems.interface import Test
from upsolve.problems.tools import TOOL_LIMITS, ToolError

DEFAULT_SECONDS = 10  # This serves where there is no solution to time.

_SECONDS_FOR_A_SOLUTION = 1.0
_MOST_TESTS = 30
_SOLUTION_LIMITS = TOOL_LIMITS._replace(seconds=60)


class DerivedLimit:
    def __init__(self, rule: TimeRule, programs: PackagePrograms, tests: Sequence[Test]) -> None:
        """``tests`` has the longest first."""
        self.least = rule.resolution * math.ceil(1 / rule.resolution)
        self._rule, self._programs, self._tests = rule, programs, tests[:_MOST_TESTS]
        self._times: dict[tuple[Path, str], float] = {}
        self._has_tried = False

    def derive(self, slow: Test) -> float:
        """A higher limit for a program that is too slow on this test, or else the final one."""
        enough = 2 * self.seconds  # The program may well pass then, so it gets another try.
        # The likeliest to be slow go first, and Python before all since it needs no building.
        solutions = sorted(self._programs.solutions(), key=lambda path: path.suffix == ".py")
        for solution in reversed(solutions):
            if self.seconds >= enough:
                break
            with suppress(ToolError):
                spent = 0.0
                for test in (slow, *self._tests):
                    spent += self._time(solution, test)
                    if spent > _SECONDS_FOR_A_SOLUTION:
                        break
        self._has_tried = True
        return self.seconds

    @property
    def seconds(self) -> float:
        if not self._times:
            return DEFAULT_SECONDS if self._has_tried else self.least
        steps = self._rule.multiplier * max(self._times.values()) / self._rule.resolution
        return max(self.least, round(math.ceil(steps) * self._rule.resolution, 6))

    @property
    def reason(self) -> str:
        multiple = f"{self._rule.multiplier:g} times"
        if not self._has_tried:
            return f"The time limit rises, if need be, to {multiple} an accepted solution's time."
        if not self._times:
            return "None of its accepted solutions runs here."
        (solution, _), seconds = max(self._times.items(), key=lambda item: item[1])
        return (
            f"The time limit is {multiple} the {seconds:.2f} s of the accepted solution "
            f"{printable(solution.name)}, rounded up."
        )

    def _time(self, solution: Path, test: Test) -> float:
        if (solution, test.name) not in self._times:
            tool = next(self._programs.tools("solution", solution))
            if not (run := tool.run(test.input, limits=_SOLUTION_LIMITS, warm=False)).ok:
                raise tool.failure(run, test.name)
            self._times[solution, test.name] = run.seconds
        return self._times[solution, test.name]
