"""Looks for a failing program's faulty line: gathers tests, tries changes, and confirms a fix."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from random import Random
from time import monotonic

from upsolve.core.errors import InputError
from upsolve.core.text import without_mark
from upsolve.core.wording import plural
from upsolve.diagnosis.locating import braces, python, ranking, schemata
from upsolve.diagnosis.locating.changes import all_changes
from upsolve.diagnosis.locating.experiments import Bench, Example, Row
from upsolve.diagnosis.locating.source import BYTES, Change, Family, Source, readable
from upsolve.diagnosis.suspects import LANGUAGES, Suspect
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.options import Options
from upsolve.judging.verdicts import Verdict
from upsolve.judging.workers import in_parallel
from upsolve.problems.interface import Group, Problem, RandomTests, Test
from upsolve.running.building import CompileError
from upsolve.running.programs import Program
from upsolve.running.runs import Limits, Run

# Each step ends when this share of the time has gone.
_FIXED, _GATHERED, _TRIED = 0.08, 0.16, 0.72
_STRESSED = 0.15  # A fix's stress run lasts for about this share.
_NEW_TESTS = 50  # At most this many come from each source.
_SHARED_CHANGES, _MOST_SHARED, _MOST_OWN = 500, 5000, 30
_LEAST_STRESS, _MOST_STRESS = 20, 300
_MOST_CONFIRMED = 4


def locate(
    submission: Submission,
    failures: Sequence[Attempt],
    problem: Problem,
    groups: Sequence[Group],
    options: Options,
) -> tuple[tuple[Suspect, ...], str]:
    """Up to three suspects, and a sentence on what was tried. The shown failure comes first."""
    built = submission.program.build
    if built.language not in LANGUAGES:
        return (), "A faulty line can be sought only in a source file of C, C++, Java or Python 3."
    code = without_mark(built.sources[0].read_bytes()).decode(BYTES)
    try:
        is_python = built.language in ("python", "pypy")
        source = python.read(code) if is_python else braces.read(built.language, code)
    except (SyntaxError, ValueError, RecursionError):
        return (), "No faulty line was sought, since the source could not be parsed."
    random = None
    with suppress(InputError):
        random = problem.random_tests(options.set or "large")
    return Search(submission, source, groups, random, options).run(failures)


def _attempt(program: Program, test: Test, limits: Limits) -> tuple[bool, Run]:
    attempt = Submission(program).attempt(test, limits)
    return not attempt.failed, attempt.run


class Search:
    def __init__(
        self,
        submission: Submission,
        source: Source,
        groups: Sequence[Group],
        random: RandomTests | None,
        options: Options,
    ) -> None:
        self.submission, self.source, self.random, self.options = (
            submission,
            source,
            random,
            options,
        )
        self.fixed = [
            (test, options.limits(group.limits)) for group in groups for test in group.tests
        ]
        self.started, self.seed = monotonic(), options.seed or secrets.randbelow(10**9)
        self.words: dict[str, str] = {}
        self.examples: list[Example] = []
        self.rows: dict[Change, Row] = {}

    def left(self, share: float = 1) -> float:
        return self.started + share * self.options.locate_seconds - monotonic()

    def run(self, failures: Sequence[Attempt]) -> tuple[tuple[Suspect, ...], str]:
        self.gather(failures)
        self.try_changes()
        found = ranking.tallies(self.rows, self.examples)
        fix = None
        for tally in [tally for tally in found if tally.is_clean][:_MOST_CONFIRMED]:
            if self.random and self.left() > 0 and not fix:
                with suppress(CompileError, InputError):
                    fix = self.confirm(tally.change, self.random)
        found = ranking.tallies(self.rows, self.examples)
        lines = ranking.rank(self.source, self.examples, found)
        if fix:
            lines = list(dict.fromkeys([self.source.line(fix[0].edits[0].start), *lines]))
        suspects = tuple(
            self.suspect(line, found, None if at else fix) for at, line in enumerate(lines[:3])
        )
        failing = sum(example.fails for example in self.examples)
        note = (
            f"{plural(len(self.rows), 'small change')} had a try, on up to {failing} failing and "
            f"{plural(len(self.examples) - failing, 'passing input')}."
        )
        return suspects, note if suspects else f"No line stands out. {note}"

    def gather(self, failures: Sequence[Attempt]) -> None:
        """Run the program on the shortest fixed tests, and on new ones near its failure."""
        attempts = {attempt.test.input: attempt for attempt in failures}
        fixed = sorted(self.fixed, key=lambda pair: len(pair[0].input))
        patience = min(failures[0].limits.seconds, 0.3 + 4 * failures[0].run.seconds, 1)
        new = ((test, failures[0].limits) for test in self.new_tests(failures[0].test))
        for share, tests in (_FIXED, fixed), (_GATHERED, new):
            with suppress(InputError):  # A generator or a reference may fail on a new input.
                for test, limits in tests:
                    if self.left(share) < 0:
                        break
                    if (
                        test.input not in attempts
                        and test.is_checked >= failures[0].test.is_checked
                    ):
                        attempt = self.submission.attempt(
                            test, limits._replace(seconds=patience), warm=True
                        )
                        if not attempt.run.timed_out or failures[0].run.timed_out:
                            attempts[test.input] = attempt._replace(limits=limits)
        for attempt in attempts.values():
            seconds = 0 if attempt.run.timed_out else attempt.run.seconds
            self.examples.append(Example(attempt.test, attempt.limits, attempt.failed, seconds))
            if attempt.verdict == Verdict.WA and len(self.words) < 4:
                texts = attempt.run.output, attempt.test.answer
                pairs = zip(
                    *(re.findall(r"\w+", text.decode(BYTES)) for text in texts), strict=False
                )
                self.words |= islice(
                    ((wrong, right) for wrong, right in pairs if wrong != right), 1
                )

    def new_tests(self, failing: Test) -> Iterator[Test]:
        """Variants of the failing input and random ones, in turns."""
        sources: list[Iterator[Test | None]] = []
        if space := failing.space():
            near = (case for each in space.cases for case in space.smaller(each))
            fresh = (case for batch in space.fresh(Random(self.seed)) for case in batch[:12])
            sources += [(space.test((case,)) for case in cases) for cases in (near, fresh)]
        if random := self.random:
            sources.append(random.test(self.seed, number) for number in count())
        for _ in range(_NEW_TESTS):
            yield from filter(None, (next(source, None) for source in sources))

    def trace(self) -> Bench | None:
        """Find what each test reaches, in the quickest way that leaves the verdicts the same."""
        try:
            program, _ = schemata.build(self.submission.program, self.source, [])
        except CompileError:
            return None
        plan = program.named_files.plan
        is_plain = not (plan.inputs or plan.output or self.examples[0].test.is_interactive)
        for batches in [True] * is_plain + [False]:
            bench = Bench(self.examples, _attempt, lambda: self.left(_TRIED / 2), batches)
            results = [
                *bench.run(program, [(schemata.TRACE, at) for at in range(len(self.examples))])
            ]
            same = [
                (e, r) for e, r in zip(self.examples, results, strict=False) if e.fails != r.passed
            ]
            if any(e.fails for e, _ in same) and 4 * len(same) >= 3 * len(results):
                for example, result in same:
                    example.seconds = example.seconds and result.seconds
                self.examples = _varied([example for example, _ in same])
                return Bench(self.examples, _attempt, lambda: self.left(_TRIED), batches)
        return None

    def try_changes(self) -> None:
        source, original, shared = self.source, self.submission.program, self.trace()
        alone = Bench(self.examples, _attempt, lambda: self.left(_TRIED), batches=False)
        coverage = [ranking.ochiai(site.probe, self.examples) for site in source.sites]

        def promise(change: Change) -> float:
            return ranking.PRIORS[change.family] + (
                0 if change.site is None else 3 * coverage[change.site]
            )

        # A type or an array is rarely too small for a tiny input.
        shown = self.examples[0].test
        is_large = len(shown.input) > 60 or re.search(rb"\d{4}", shown.input + shown.answer)
        changes = sorted(all_changes(source, self.words), key=promise, reverse=True)
        changes = [change for change in changes if is_large or change.family != Family.WIDTH]
        sited = [c for c in changes if c.site is not None and (coverage[c.site] or not shared)]
        own = [[c] for c in changes if c.site is None][:_MOST_OWN]
        if shared:
            most = min(len(sited), _MOST_SHARED)
            size = most // (2 + most // _SHARED_CHANGES) + 1
            builds = [sited[at : at + size] for at in range(0, most, size)]
        else:
            builds = [[change] for change in sited[:_MOST_SHARED]]
        first = (
            own
            if not shared
            else [b for b in own if is_large and b[0].family in (Family.WIDTH, Family.SIZE)]
        )
        jobs = [*builds[:1], *first, *builds[1:], *(job for job in own if job not in first)]

        def try_out(job: list[Change]) -> dict[Change, Row]:
            with suppress(CompileError, InputError):
                if self.left(_TRIED) > 0 and shared and job[0].site is not None:
                    program, numbers = schemata.build(original, source, job)
                    return shared.rows(program, numbers, lambda c: source.sites[c.site or 0].probe)
                if self.left(_TRIED) > 0:
                    program = schemata.Copy(original, source.patched(job[0].edits))
                    return alone.rows(program, {job[0]: 0}, lambda _: None)
            return {}

        with in_parallel(try_out, jobs) as reports:
            for rows in reports:
                self.rows |= rows

    def confirm(self, change: Change, random: RandomTests) -> tuple[Change, str] | None:
        """Build the patched source, and judge it on every test and then on fresh random ones."""
        if not random.test(self.seed, 0).is_checked:
            return None
        program = schemata.Copy(self.submission.program, self.source.patched(change.edits))
        _ = program.build
        known = [*self.fixed, *((e.test, e.limits) for e in self.examples if e.fails)]
        seed, limits = secrets.randbelow(10**9), self.options.limits(random.limits)

        enough = max(0, self.left() - _STRESSED * self.options.locate_seconds)

        def passes(number: int) -> bool | None:
            if self.left() < (enough if number >= len(known) + _LEAST_STRESS else 0):
                return None
            test = known[number] if number < len(known) else (random.test(seed, number), limits)
            return _attempt(program, *test)[0]

        with in_parallel(passes, range(len(known) + _MOST_STRESS)) as outcomes:
            done, last = next(
                ((n, ok) for n, ok in enumerate(outcomes) if not ok),
                (len(known) + _MOST_STRESS, True),
            )
        if last is False:
            self.rows[change][ranking.FRESH] = False
        if last is False or done < len(known) + _LEAST_STRESS:
            return None
        return (
            change,
            f"{plural(len(self.fixed), 'test')} and {done - len(known)} fresh random ones",
        )

    def suspect(
        self, line: int, found: Sequence[ranking.Tally], fix: tuple[Change, str] | None
    ) -> Suspect:
        source, name = self.source, self.submission.program.build.sources[0].name
        best = next(t for t in found if source.line(t.change.edits[0].start) == line)
        edit = best.change.edits[0]
        start, end = (
            source.code.rfind("\n", 0, edit.start) + 1,
            f"{source.code}\n".find("\n", edit.end),
        )
        new = " ".join(readable(source.patched([edit], start, end)).split())
        what = f"Changing it to `{new}`" if new else "Leaving it out"
        evidence = (
            f"{what} mended {best.mended} of {plural(best.failing, 'failing input')}, "
            f"and broke {best.broken} of {plural(best.passing, 'passing one')}."
        )
        if fix:
            evidence = f"With this change it passed {fix[1]}. That is evidence, and not proof."
        text = readable(source.code.split("\n")[line - 1]).strip()
        return Suspect(
            file=name,
            line=line,
            text=text,
            evidence=evidence,
            fix=fix and source.diff(fix[0], name),
        )


def _varied(examples: list[Example]) -> list[Example]:
    """The first example on each path through the program, then the second on each, and so on."""
    paths = [(example.fails, example.reached) for example in examples]
    turns = [paths[:at].count(path) for at, path in enumerate(paths)]
    return [
        example
        for _, example in sorted(zip(turns, examples, strict=True), key=lambda pair: pair[0])
    ]
