"""Runs changes on tests, a few tests at a time, and gives up on each change as early as it can."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from upsolve.diagnosis.locating.schemata import MARK, TRACE, Copy
from upsolve.diagnosis.locating.source import Change
from upsolve.problems.interface import Test
from upsolve.running.runs import Limits, Run

_MOST_RUNS = 1000  # The harness for C has room for this many.
_LEAST_SECONDS = 0.005
_SLOWDOWN = 4  # A change that takes this many times as long as the program is taken to be stuck.


@dataclass(eq=False)
class Example:
    """A test, and how the unchanged program does on it."""

    test: Test
    limits: Limits
    fails: bool
    seconds: float  # It is 0 if the program ran out of time.
    reached: set[int] = field(default_factory=set)  # These are the probes of sites.
    checked: dict[bytes, bool] = field(default_factory=dict)


class Result(NamedTuple):
    passed: bool
    seconds: float


# It runs a program in the judge's own way, and says whether it passed.
Attempt = Callable[[Copy, Test, Limits], tuple[bool, Run]]
Row = dict[int, bool]  # It says which tests a change passed, by their places among the examples.


@dataclass
class Bench:
    examples: Sequence[Example]
    attempt: Attempt
    seconds_left: Callable[[], float]
    batches: bool = True  # Without them, each run is a process.

    def run(self, program: Copy, pairs: Sequence[tuple[int, int]]) -> Iterator[Result]:
        """The result of each pair of a change's number and a test's place, while time lasts."""
        done = 0
        while done < len(pairs) and self.seconds_left() > 0:
            results = (self._batch if self.batches else self._alone)(
                program, pairs[done:][:_MOST_RUNS]
            )
            done += len(results)
            yield from results

    def _seconds(self, change: int, example: Example) -> float:
        usual = (
            example.seconds or sorted(e.seconds for e in self.examples)[len(self.examples) * 3 // 4]
        )
        spare = 0.2 if change == TRACE or not self.batches else _LEAST_SECONDS
        return min(example.limits.seconds, spare + _SLOWDOWN * usual)

    def _alone(self, program: Copy, pairs: Sequence[tuple[int, int]]) -> list[Result]:
        change, example = pairs[0][0], self.examples[pairs[0][1]]
        program.files = {"upsolve.runs": b"%d -1 0\n" % change}
        limits = example.limits._replace(seconds=self._seconds(change, example))
        passed, run = self.attempt(program, example.test, limits)
        for _, probe in _log(run):
            example.reached.add(probe)
        return [Result(passed, run.seconds)]

    def _batch(self, program: Copy, pairs: Sequence[tuple[int, int]]) -> list[Result]:
        used = {at: self.examples[at] for _, at in pairs}
        runs = (b"%d %d %d\n" % (c, at, 1e6 * self._seconds(c, used[at])) for c, at in pairs)
        program.files = {f"upsolve.{at}": example.test.input for at, example in used.items()}
        program.files["upsolve.runs"] = b"".join(runs)
        limits = min(example.limits for example in used.values())
        run = program.run(b"", limits._replace(seconds=max(0.1, self.seconds_left())))
        for at, probe in _log(run):
            self.examples[at].reached.add(probe)
        parts, results = MARK.split(run.output), []
        for (_, at), output, failed, time in zip(
            pairs, parts[::3], parts[1::3], parts[2::3], strict=False
        ):
            example = used[at]
            if failed == b"0" and output not in example.checked:
                example.checked[output] = not example.test.is_checked or bool(
                    example.test.check(output)
                )
            results.append(Result(failed == b"0" and example.checked[output], int(time) / 1e6))
        # A run that ends a batch is to blame only if it comes first. Otherwise it starts the next.
        return results or [Result(False, 0)]

    def rows(
        self, program: Copy, numbers: Mapping[Change, int], probe: Callable[[Change], int | None]
    ) -> dict[Change, Row]:
        """Try the changes on more and more tests. A test that cannot reach one need not run."""
        rows: dict[Change, Row] = defaultdict(dict)
        failing, passing = (
            [at for at, e in enumerate(self.examples) if e.fails == fails]
            for fails in (True, False)
        )
        marks = (0, 0), (3, 0), (6, 5), (6, 14), (20, 40), (None, None)
        alive: Iterable[Change] = numbers
        for stage, ((f, p), (next_f, next_p)) in enumerate(pairwise(marks)):
            pairs = []
            for change in alive:
                near = [at for at in passing if probe(change) in (None, *self.examples[at].reached)]
                for at in failing[f:next_f] + near[p:next_p]:
                    if probe(change) is None or probe(change) in self.examples[at].reached:
                        pairs.append((change, at))
                    else:
                        rows[change][at] = False
            results = self.run(program, [(numbers[change], at) for change, at in pairs])
            for (change, at), result in zip(pairs, results, strict=False):
                rows[change][at] = result.passed
            wrong = {change: sum(not ok for ok in rows[change].values()) for change in alive}
            most_wrong = [min(3, len(failing)) - 1, 4, 0, 0, 0][stage]
            alive = [change for change, count in wrong.items() if count <= most_wrong]
        return {change: row for change, row in rows.items() if row}


def _log(run: Run) -> Iterator[tuple[int, int]]:
    for test, probe in re.findall(rb"(-?\d+) (\d+)\n", run.files.get("upsolve.log", b"")):
        yield int(test), int(probe)
