"""Runs changes on tests, a few tests at a time, and gives up on each change as early as it can."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from time import monotonic

from upsolve.diagnosis.locating.schemata import MARK, TRACE, Copy, build
from upsolve.diagnosis.locating.source import Change, Site, Source
from upsolve.problems.interface import Test
from upsolve.running.building import CompileError
from upsolve.running.programs import Program
from upsolve.running.runs import Limits, Run

FRESH = -1  # In a row, this stands for a later test, on which the patched source failed.
# A change is tried on this many failing and passing tests, and goes on if it fails at most so many.
_STAGES = (3, 0, 2), (6, 5, 4), (6, 14, 0), (20, 40, 0), (None, None, 0)
_MOST_RUNS = 1000  # The harness for C has room for this many.
_SLOWDOWN = 4
_LOGGED = re.compile(rb"(-?\d+) (\d+)\n")  # This test has reached this probe.


@dataclass(eq=False)
class Example:
    """A test, and how the unchanged program does on it."""

    test: Test
    limits: Limits
    fails: bool
    seconds: float | None  # A process takes this long, unless it is stuck.
    batch_seconds: float = 0
    reached: set[int] = field(default_factory=set)  # These are the probes of sites.
    checked: dict[int, bool] = field(default_factory=dict)

    def accepts(self, output: bytes) -> bool:
        """Most changes print what another has printed, and a checker may be slow."""
        if (key := hash(output)) not in self.checked:
            self.checked[key] = not self.test.is_checked or bool(self.test.check(output))
        return self.checked[key]


Result = tuple[bool, float]  # It says whether a run passed, and its seconds.
# It runs a program in the judge's own way, and says whether it passed.
Attempt = Callable[[Copy, Test, Limits], tuple[bool, Run]]
Row = dict[int, bool]  # It says which tests a change passed, by their places among the examples.


@dataclass
class Bench:
    examples: list[Example]
    attempt: Attempt
    seconds_left: Callable[[], float]
    batches: bool = True  # Without them, each run is a process.

    def run(self, program: Copy, pairs: Sequence[tuple[int, int]]) -> Iterator[Result]:
        """The result of each pair of a change's number and a test's place, while time lasts."""
        done = 0
        while done < len(pairs) and self.seconds_left() > 0:
            step = self._batch if self.batches else self._alone
            results = step(program, pairs[done : done + _MOST_RUNS])
            done += len(results)
            yield from results

    def _seconds(self, change: int, example: Example) -> float:
        """A change that takes far longer than the program did is taken to be stuck."""
        quick = self.batches and change != TRACE
        like, size = example, len(example.test.input)
        if example.seconds is None:  # A test of about its size says how long it should take.
            ended = (other for other in self.examples if other.seconds is not None)
            like = min(ended, key=lambda other: abs(len(other.test.input) - size), default=like)
        usual = like.batch_seconds if quick else like.seconds or 0
        return min(example.limits.seconds, (0.005 if quick else 0.2) + _SLOWDOWN * usual)

    def _alone(self, program: Copy, pairs: Sequence[tuple[int, int]]) -> list[Result]:
        change, example = pairs[0][0], self.examples[pairs[0][1]]
        program.files = {"upsolve.runs": b"%d -1 0\n" % change}
        limits = example.limits._replace(seconds=self._seconds(change, example))
        passed, run = self.attempt(program, example.test, limits)
        example.reached |= {int(p) for _, p in _LOGGED.findall(run.files.get("upsolve.log", b""))}
        return [(passed, run.seconds)]

    def _batch(self, program: Copy, pairs: Sequence[tuple[int, int]]) -> list[Result]:
        used = {at: self.examples[at] for _, at in pairs}
        runs = (b"%d %d %d\n" % (c, at, 1e6 * self._seconds(c, used[at])) for c, at in pairs)
        program.files = {f"upsolve.{at}": example.test.input for at, example in used.items()}
        program.files["upsolve.runs"] = b"".join(runs)
        limits = min(example.limits for example in used.values())
        run = program.run(b"", limits._replace(seconds=max(0.1, self.seconds_left())))
        for at, probe in _LOGGED.findall(run.files.get("upsolve.log", b"")):
            self.examples[int(at)].reached.add(int(probe))
        parts, results = MARK.split(run.output), []
        marks = zip(parts[::3], parts[1::3], parts[2::3], strict=False)
        for (_, at), (output, failed, time) in zip(pairs, marks, strict=False):
            results.append((failed == b"0" and used[at].accepts(output), int(time) / 1e6))
        # A run that ends a batch is to blame only if it comes first. Otherwise it starts the next.
        return results or [(False, 0)]

    def trace(self, original: Program, source: Source, seconds: float) -> bool:
        """Find what each test reaches, and keep those on which a shared build behaves the same."""
        try:
            program, _ = build(original, source, [])
        except CompileError:
            return False
        plan, pairs = program.named_files.plan, [(TRACE, at) for at in range(len(self.examples))]
        is_plain = not (plan.inputs or plan.output or self.examples[0].test.is_interactive)
        for self.batches in [True] * is_plain + [False]:
            end = min(seconds, self.seconds_left()) + monotonic()  # The build is not counted.
            brief = replace(self, seconds_left=lambda: end - monotonic())  # noqa: B023
            results = [*zip(self.examples, brief.run(program, pairs), strict=False)]
            same = {e: took for e, (passed, took) in results if e.fails != passed}
            if any(e.fails for e in same) and 4 * len(same) >= 3 * len(results):
                paths = [(example.fails, example.reached) for example in same]
                turns = {e: paths[:at].count(paths[at]) for at, e in enumerate(same)}
                self.examples = sorted(same, key=turns.__getitem__)  # Unlike paths come first.
                for example, took in same.items():
                    example.batch_seconds = min(took, example.seconds or 0)
                return True
        return False

    def rows(
        self, program: Copy, numbers: Mapping[Change, int], sites: Sequence[Site]
    ) -> dict[Change, Row]:
        """Try the changes on more and more tests. A test that cannot reach one need not run."""
        rows: dict[Change, Row] = defaultdict(dict)
        failing = [at for at, example in enumerate(self.examples) if example.fails]
        passing = [at for at, example in enumerate(self.examples) if not example.fails]

        def reaches(change: Change, at: int) -> bool:
            return not sites or sites[change.site or 0].probe in self.examples[at].reached

        alive = list(numbers)
        for some_failing, some_passing, most_wrong in _STAGES:
            pairs = []
            for change in alive:
                near = islice((at for at in passing if reaches(change, at)), some_passing)
                new = [at for at in (*failing[:some_failing], *near) if at not in rows[change]]
                pairs += [(change, at) for at in new if reaches(change, at)]
                rows[change] |= {at: False for at in new if not reaches(change, at)}
            results = self.run(program, [(numbers[change], at) for change, at in pairs])
            for (change, at), (passed, _) in zip(pairs, results, strict=False):
                rows[change][at] = passed
            wrong = {change: [*rows[change].values()].count(False) for change in alive}
            alive = [c for c in alive if wrong[c] <= most_wrong and wrong[c] < len(rows[c])]
        return {change: row for change, row in rows.items() if row}
