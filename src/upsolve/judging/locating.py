"""Looks for a failing program's faulty line: gathers tests, tries changes, and confirms a fix."""

import re
import secrets
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count, islice, zip_longest
from random import Random
from time import monotonic

from upsolve.core.errors import InputError
from upsolve.core.text import without_mark
from upsolve.core.wording import plural
from upsolve.diagnosis.crashes import sanitizer_finding, trace
from upsolve.diagnosis.locating import braces, python, ranking, schemata
from upsolve.diagnosis.locating.changes import all_changes
from upsolve.diagnosis.locating.experiments import FRESH, Bench, Example, Row
from upsolve.diagnosis.locating.source import BYTES, Change, Family, Source, readable
from upsolve.diagnosis.suspects import LANGUAGES, Suspect
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.options import Options
from upsolve.judging.verdicts import Verdict
from upsolve.judging.workers import in_parallel
from upsolve.problems.interface import Dropped, Group, Problem, RandomTests, Test
from upsolve.running.building import CompileError
from upsolve.running.programs import Program
from upsolve.running.runs import Limits, Run
from upsolve.running.system.runner import confinement_obstacle

# Each step ends at this share of the time.
_FIXED, _GATHERED, _TRIED, _CONFIRMED = 0.08, 0.2, 0.7, 0.93
_TRACED, _STRESSED = 0.12, 0.15  # Tracing, and a fix's stress run, take about these shares.
_NEW_TESTS, _ENOUGH_FAILURES = 40, 8  # Each source gives this many tests, or more for failures.
_CHANGES_IN_A_BUILD, _MOST_CHANGES, _MOST_OWN_BUILDS = 500, 5000, 30
_MOST_CANDIDATES, _LEAST_STRESS, _MOST_STRESS = 4, 20, 600
_HARMFUL = r"""(?x) \b( system(?!\s*\(\s*"(?i:pause)") | popen | exec[lv]\w* | kill | unlink | rmdir
    | rename | f?truncate | shutil | subprocess | os\.remove | (?<![.>])remove(?=\([^,]*\);)
    | remove_all | delete(?=\(\)) | Files\.delete\w* | ProcessBuilder | getRuntime\(\)\.exec )\b"""


def locate(
    submission: Submission,
    failures: Sequence[Attempt],
    problem: Problem,
    groups: Sequence[Group],
    options: Options,
) -> tuple[tuple[Suspect, ...], str]:
    """Up to three suspects, and a sentence on what was tried. The shown failure comes first."""
    started, built, random = monotonic(), submission.program.build, None
    if built.language not in LANGUAGES:
        return (), "A faulty line can be sought only in a source file of C, C++, Java or Python 3."
    code = without_mark(built.sources[0].read_bytes()).decode(BYTES)
    if re.search(_HARMFUL, code) and (obstacle := confinement_obstacle()):
        cause = "the program can start commands or remove files, and cannot be confined here"
        return (), f"No faulty line was sought, since {cause}: {obstacle}."
    try:
        source = python.read(code) if "py" in built.language else braces.read(built.language, code)
    except (SyntaxError, ValueError, RecursionError):
        return (), "No faulty line was sought, since the source could not be parsed."
    with suppress(InputError):
        random = problem.random_tests(options.set or "large")
    fixed = [(test, options.limits(group.limits)) for group in groups for test in group.tests]
    search = Search(submission.program, source, fixed, random, options, started)
    crash = _crash_line(submission, failures[0])
    return search.run(failures, crash if crash <= source.line(len(code)) else 0)


def _crash_line(submission: Submission, failure: Attempt) -> int:
    """The line of the main source at which the run crashed, or else 0."""
    run, main = failure.run, submission.program.build.sources[:1]
    if failure.crash and submission.program.build.language in ("c", "cpp"):
        with suppress(CompileError, InputError):
            sanitized = submission if submission.is_sanitized else submission.counterpart
            run = sanitized.run_sanitized(failure.test, failure.limits, with_lines=True).run
    crash = sanitizer_finding(run.long_stderr, main) or trace(run.long_stderr, main, not run.ok)
    return crash.line if crash and crash.file == str(main[0]) else 0


def _attempt(program: Program, test: Test, limits: Limits) -> tuple[bool, Run]:
    attempt = Submission(program).attempt(test, limits)
    return not attempt.failed, attempt.run


@dataclass
class Search:
    program: Program
    source: Source
    fixed: Sequence[tuple[Test, Limits]]
    random: RandomTests | None
    options: Options
    started: float
    words: dict[str, str] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)
    rows: dict[Change, Row] = field(default_factory=dict)

    def left(self, share: float = 1) -> float:
        return self.started + share * self.options.locate_seconds - monotonic()

    def run(self, failures: Sequence[Attempt], crash: int) -> tuple[tuple[Suspect, ...], str]:
        self.gather(failures)
        untried, source = self.try_changes(), self.source
        clean = [t.change for t in ranking.tallies(self.rows, self.examples) if t.is_clean]
        fix = next(filter(None, map(self.confirm, clean[:_MOST_CANDIDATES])), None)
        tallies = ranking.tallies(self.rows, self.examples)  # A stress run may have refuted some.
        ranked = ranking.suspects(source, tallies, self.examples, crash)
        others = (self.suspect(*each) for each in ranked if not fix or each[0] != fix.line)
        found = tuple(islice(filter(None, chain([fix], others)), 3))
        failing = sum(example.fails for example in self.examples)
        inputs = f"{failing} failing and {plural(len(self.examples) - failing, 'passing input')}"
        note = f"upsolve tried {plural(len(self.rows), 'small change')}, with {inputs}."
        if not fix and (self.left(_CONFIRMED) <= 0 or (untried and self.left(_TRIED) <= 0)):
            note += " Time ran out, so more may be found with a larger --locate-seconds."
        return found, note if found else f"No line stands out. {note}"

    def suspect(self, line: int, evidence: str, change: Change | None = None) -> Suspect:
        name, text = self.program.build.sources[0].name, self.source.code.split("\n")[line - 1]
        fix, text = change and self.source.diff(change, name), readable(text).strip()
        return Suspect(file=name, line=line, text=text, evidence=evidence, fix=fix)

    def gather(self, failures: Sequence[Attempt]) -> None:
        """Run the program on the shortest fixed tests, and on new ones near its failure."""
        attempts, shown = {attempt.test.input: attempt for attempt in failures}, failures[0]
        patience = min(0.3 + 4 * shown.run.seconds, 1, shown.limits.seconds)

        def add(test: Test | None, limits: Limits) -> None:
            if (
                test
                and test.input not in attempts
                and (test.is_checked or not shown.test.is_checked)
            ):
                brief = limits._replace(seconds=patience)
                attempt = Submission(self.program).attempt(test, brief)
                if shown.run.timed_out or not attempt.run.timed_out:
                    attempts[test.input] = attempt._replace(limits=limits)

        for test, limits in sorted(self.fixed, key=lambda pair: len(pair[0].input)):
            if self.left(_FIXED) > 0:
                add(test, limits)
        for make in self.new_tests([*attempts.values()], attempts.values()):
            with suppress(InputError, Dropped):  # A generator or a reference may fail on it.
                add(make(), shown.limits)
        for attempt in attempts.values():
            seconds = None if attempt.run.timed_out else attempt.run.seconds
            self.examples.append(Example(attempt.test, attempt.limits, attempt.failed, seconds))
            if attempt.verdict == Verdict.WA and len(self.words) < 4:
                texts = attempt.run.output, attempt.test.answer
                words = zip(*(re.findall(r"-?\w+", t.decode(BYTES)) for t in texts), strict=False)
                self.words |= islice(
                    ((wrong, right) for wrong, right in words if wrong != right), 1
                )

    def new_tests(
        self, first: Sequence[Attempt], so_far: Collection[Attempt]
    ) -> Iterator[Callable[[], Test | None]]:
        """Ways to make variants of the first two failing inputs and random ones, in turns."""
        seed, sources = self.options.seed or secrets.randbelow(10**9), []
        for space in filter(
            None, (attempt.test.space() for attempt in first[:2] if attempt.failed)
        ):
            near = chain.from_iterable(map(space.smaller, space.cases))
            fresh = chain.from_iterable(space.fresh(Random(seed)))
            sources += [map(partial(partial, space.test), zip(cases)) for cases in (near, fresh)]
        if random := self.random:
            sources.append(partial(random.test, seed, number) for number in count())
        for turn, makers in enumerate(islice(zip_longest(*sources), 8 * _NEW_TESTS)):
            has_enough = turn >= _NEW_TESTS and sum(a.failed for a in so_far) >= _ENOUGH_FAILURES
            if has_enough or self.left(_GATHERED) <= 0:
                return
            yield from filter(None, makers)

    def try_changes(self) -> bool:
        """Fill in the rows, and say whether some changes were left untried."""
        source, shown = self.source, self.examples[0].test
        shared = Bench(self.examples, _attempt, partial(self.left, _TRIED))
        is_shared = shared.trace(self.program, source, _TRACED * self.options.locate_seconds)
        self.examples = shared.examples
        coverage: dict[int | None, float] = dict(
            enumerate(ranking.ochiai(site, self.examples) for site in source.sites)
        )
        # A type or an array is rarely too small for a tiny input.
        is_large = len(shown.input) > 60 or re.search(rb"\d{4}", shown.input + shown.answer)
        changes = [
            c for c in all_changes(source, self.words) if is_large or c.family != Family.WIDTH
        ]
        changes.sort(
            key=lambda change: -ranking.PRIORS[change.family] - 3 * coverage.get(change.site, 0.5)
        )
        own = [[change] for change in changes if change.site is None][:_MOST_OWN_BUILDS]
        sited = [c for c in changes if c.site is not None and (coverage[c.site] or not is_shared)]
        most = min(len(sited), _MOST_CHANGES)
        size = most // (2 + most // _CHANGES_IN_A_BUILD) + 1 if is_shared else 1
        jobs = [sited[at : at + size] for at in range(0, most, size)]
        jobs = [*jobs[:1], *own, *jobs[1:]] if is_large or not is_shared else jobs + own

        def try_out(job: list[Change]) -> dict[Change, Row]:
            with suppress(CompileError, InputError, Dropped):
                if self.left(_TRIED) > 0 and is_shared and job[0].site is not None:
                    return shared.rows(*schemata.build(self.program, source, job), source.sites)
                if self.left(_TRIED) > 0:
                    program = schemata.Copy(self.program, source.patched(job[0].edits))
                    return replace(shared, batches=False).rows(program, {job[0]: 0}, ())
            return {}

        with in_parallel(try_out, jobs) as reports:
            for rows in reports:
                self.rows |= rows
        return len(self.rows) < len(sited) + len(own)

    def confirm(self, change: Change) -> Suspect | None:
        """Build the patched source, and judge it on every test and then on fresh random ones."""
        random = self.random
        if not random or self.left(_CONFIRMED) <= 0 or not self.examples[0].test.is_checked:
            return None
        program = schemata.Copy(self.program, self.source.patched(change.edits))
        known = [*self.fixed, *((e.test, e.limits) for e in self.examples if e.fails)]
        seed, limits, fresh = secrets.randbelow(10**9), self.options.limits(random.limits), set()

        def judged(number: int) -> tuple[bool, int | None]:
            """Whether it passed, and a hash of the input if that is a random one."""
            if number < len(known):
                return _attempt(program, *known[number])[0], None
            with suppress(Dropped):
                if (test := random.test(seed, number - len(known))) and test.is_checked:
                    return _attempt(program, test, limits)[0], hash(test.input)
            return True, None

        with suppress(CompileError, InputError):
            _ = program.build
            enough = max(0, self.left(_CONFIRMED - _STRESSED))
            with in_parallel(judged, iter(range(len(known) + _MOST_STRESS))) as outcomes:
                for passed, input in outcomes:
                    if not passed:
                        self.rows[change][FRESH] = False
                        return None
                    fresh |= {input} - {None}
                    if self.left(_CONFIRMED) < (enough if len(fresh) >= _LEAST_STRESS else 0):
                        break
        tests = f"{plural(len(self.fixed), 'test')}, " * bool(self.fixed)
        inputs = f"{tests}every input that had failed, and {len(fresh)} fresh random ones"
        evidence = f"With this change it passed {inputs}. That is evidence, and not proof."
        line = self.source.line(change.edits[0].start)
        return self.suspect(line, evidence, change) if len(fresh) >= _LEAST_STRESS else None
