"""Looks for a failing program's faulty line: gathers tests, tries changes, and confirms a fix."""

import re
import secrets
from collections.abc import Callable, Iterator, Sequence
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
from upsolve.diagnosis.locating.ranking import PRIORS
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
_CHANGES_IN_A_BUILD, _MOST_OWN_BUILDS = 500, 30
_MOST_CANDIDATES, _LEAST_STRESS, _MOST_STRESS = 4, 20, 600
# A change could lead one of these calls to another file, command or process.
_HARMFUL = r"""(?x) \b( system(?!\("(?i:pause)") | popen | exec[lv]?p?e? | kill | rmdir | unlink
    | (?<![.>])remove(?=\([^,]*\);) | os\.remove | remove_all | rename | f?truncate
    | delete(?=\(\)) | Files\.\w+ | ProcessBuilder | (?:shutil|subprocess)\.\w+ ) \s*\("""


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
    if confinement_obstacle() and (risk := re.search(_HARMFUL, code)):
        return (), f"No changes were tried: `{risk[1]}` could do harm without confinement."
    try:
        source = python.read(code) if "py" in built.language else braces.read(built.language, code)
    except (SyntaxError, ValueError, RecursionError):
        return (), "No faulty line was sought, since the source could not be parsed."
    with suppress(InputError):
        random = problem.random_tests(options.set or "large")
    fixed = [(test, options.limits(group.limits)) for group in groups for test in group.tests]
    search = Search(submission.program, source, fixed, random, options, started)
    return search.run(failures, min(_crash_line(submission, failures[0]), source.line(len(code))))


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

    def left(self, share: float) -> float:
        return self.started + share * self.options.locate_seconds - monotonic()

    def run(self, failures: Sequence[Attempt], crash: int) -> tuple[tuple[Suspect, ...], str]:
        self.gather(failures)
        untried, source = self.try_changes(), self.source
        clean = [t.change for t in ranking.tallies(self.rows, self.examples) if t.is_clean]
        fix = next(filter(None, map(self.confirm, clean[:_MOST_CANDIDATES])), None)
        tallies = ranking.tallies(self.rows, self.examples)  # A stress run may have refuted some.
        ranked = ranking.suspects(source, tallies, self.examples, crash, has_fix=bool(fix))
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
        """Run the program on the shortest fixed tests, and on new ones near its failures."""
        attempts, shown = {attempt.test.input: attempt for attempt in failures}, failures[0]
        patience, late = min(0.3 + 4 * shown.run.seconds, 1, shown.limits.seconds), self.left(0)

        def add(test: Test | None, limits: Limits) -> None:
            if test and test.input not in attempts and test.is_checked >= shown.test.is_checked:
                attempt = Submission(self.program).attempt(test, limits._replace(seconds=patience))
                if shown.run.timed_out or not attempt.run.timed_out:
                    attempts[test.input] = attempt._replace(limits=limits)

        sources = [*self.new_tests([attempt.test for attempt in attempts.values()])]
        for test, limits in sorted(self.fixed, key=lambda pair: len(pair[0].input)):
            if self.left(_FIXED) > late:
                add(test, limits)
        for turn, makers in enumerate(islice(zip_longest(*sources), 8 * _NEW_TESTS)):
            has_enough = sum(attempt.failed for attempt in attempts.values()) >= _ENOUGH_FAILURES
            if (has_enough and turn >= _NEW_TESTS) or self.left(_GATHERED) <= 0:
                break
            for make in filter(None, makers):
                with suppress(InputError, Dropped):  # A generator or a reference may fail on it.
                    add(make(), shown.limits)
        for test, run, limits, verdict, *_ in attempts.values():
            seconds = None if run.timed_out else run.seconds
            self.examples.append(Example(test, limits, verdict != Verdict.AC, seconds))
            if verdict == Verdict.WA and len(self.words) < 4:
                words = (re.findall(r"-?\w+", t.decode(BYTES)) for t in (run.output, test.answer))
                self.words |= islice(((a, b) for a, b in zip(*words, strict=False) if a != b), 1)

    def new_tests(self, failing: Sequence[Test]) -> Iterator[Iterator[Callable[[], Test | None]]]:
        """Series of ways to make a test: variants of the failing inputs, and random ones."""
        seed = self.options.seed or secrets.randbelow(10**9)
        for space in filter(None, (test.space() for test in failing)):
            for batches in map(space.smaller, space.cases), space.fresh(Random(seed)):
                yield map(partial(partial, space.test), zip(chain.from_iterable(batches)))
        if self.random:
            yield map(partial(partial, self.random.test, seed), count())

    def try_changes(self) -> bool:
        """Fill in the rows, and say whether some changes were left untried."""
        source, shown = self.source, self.examples[0].test
        shared = Bench(self.examples, _attempt, partial(self.left, _TRIED))
        is_shared = shared.trace(self.program, source, _TRACED * self.options.locate_seconds)
        self.examples, changes = shared.examples, all_changes(source, self.words)
        coverage = [ranking.ochiai(site, self.examples) for site in source.sites]
        # A type or an array is rarely too small for a tiny input.
        is_large = len(shown.input) > 60 or re.search(rb"\d{4}", shown.input + shown.answer)
        changes = [change for change in changes if is_large or change.family != Family.WIDTH]
        changes.sort(key=lambda c: -PRIORS[c.family] - (c.site is None or 3 * coverage[c.site]))
        own = [[change] for change in changes if change.site is None][:_MOST_OWN_BUILDS]
        sited = [c for c in changes if c.site is not None and (coverage[c.site] or not is_shared)]
        size = len(sited) // (2 + len(sited) // _CHANGES_IN_A_BUILD) + 1 if is_shared else 1
        jobs = [sited[at : at + size] for at in range(0, len(sited), size)]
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
            self.rows = {change: row for rows in reports for change, row in rows.items()}
        return len(self.rows) < len(sited) + len(own)

    def confirm(self, change: Change) -> Suspect | None:
        """Build the patched source, and judge it on every test and then on fresh random ones."""
        if not (random := self.random) or self.left(_CONFIRMED) <= 0:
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
            _ = program.build  # The workers then share it.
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
