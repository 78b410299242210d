"""Judging on fresh random tests, on every core, until one fails or time runs out."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, pairwise, repeat
from textwrap import shorten
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.notes import Note, Severity, Stage, Topic
from upsolve.core.wording import plural, printable, quote
from upsolve.judging.attempts import Attempt
from upsolve.judging.trial import Trial, summary, tally
from upsolve.judging.verdicts import SetResult
from upsolve.judging.workers import in_parallel
from upsolve.problems.interface import Dropped, RandomTests

_BATCH = 12  # A worker is handed this many tests at once, after the first few.
_MOST_IDLE = 2500  # If so many tries in a row give no test, there are no more to be had.
_MOST_IDLE_AT_FIRST = 400
_SHOWN_BYTES, _SHOWN_RULES = 200, 8


@dataclass
class _Report:
    """What came of some tests. A test cannot leave its worker, so a failing one comes as text."""

    result: SetResult = field(default_factory=lambda: SetResult(name="random", verdict=None))
    ranges: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    dropped: int = 0
    unchecked: int = 0  # Nothing could check the output of this many tests.
    cause: str = ""  # The first input was dropped for this.
    idle: int = 0  # This many tries have given no test since the last one that did.
    failure: tuple[Any, ...] | None = None
    tried: int = 0  # This is the number of the last try.
    doubted: list[tuple[bytes, str]] = field(default_factory=list)  # These failures do not count.

    def add(self, result: SetResult, ranges: Mapping[str, tuple[Any, Any]]) -> None:
        self.result, self.idle = tally(self.result, result), 0
        for name, (low, high) in ranges.items():
            least, most = self.ranges.get(name, (low, high))
            self.ranges[name] = min(least, low), max(most, high)


def run_random(trial: Trial, tests: RandomTests, seed: int) -> None:
    if tests.on_stress:
        tests.on_stress()
    options = trial.options
    limits = options.limits(tests.limits)
    quiet = Trial(trial.submission, replace(options, progress=None))
    deadline = time.monotonic() + options.seconds

    def run(numbers: tuple[int, int]) -> _Report:
        report = _Report()
        for number in range(*numbers):
            if report.failure or (number and time.monotonic() > deadline):
                break
            report.idle, report.tried = report.idle + 1, number
            try:
                if (test := tests.test(seed, number)) is None:
                    continue
                attempt = quiet.attempt(test, limits, warm=True)
            except Dropped as error:
                report.dropped, report.cause = report.dropped + 1, report.cause or str(error)
                continue
            if attempt.failed and (doubt := test.doubt_about(attempt.run)):
                report.doubted.append((test.input[:_SHOWN_BYTES], doubt))
                continue
            report.unchecked += not test.is_checked
            report.add(summary(attempt, "random"), test.ranges)
            if attempt.failed:
                answer = test.answer if test.has_answer else None
                report.failure = test.name, (test.input, answer, test.standing), *attempt[1:]
        return report

    total = _Report()
    first = run((0, 1))  # It settles how the programs are run, and the workers inherit that.
    batches = pairwise(accumulate(chain(repeat(1, 2 * _BATCH), repeat(_BATCH)), initial=1))
    with in_parallel(run, batches) as reports:
        for report in chain([first], reports):
            if report.result.verdict:
                total.add(report.result, report.ranges)
            total.idle, total.dropped = total.idle + report.idle, total.dropped + report.dropped
            total.unchecked += report.unchecked
            total.tried = max(total.tried, report.tried)
            total.doubted += report.doubted
            total.cause = total.cause or report.cause
            options.tell(Stage.STRESSING, done=total.result.cases)
            if report.failure:
                name, texts, *rest = report.failure
                trial.failure = Attempt(tests.restore(*texts), *rest)
                trial.failure.test.name = name
            is_late = report is not first and not (report.idle or report.result.verdict)
            most_idle = _MOST_IDLE if total.result.verdict else _MOST_IDLE_AT_FIRST
            if report.failure or is_late or total.idle > most_idle:
                break
    _record(trial, total)
    if not trial.failure:
        trial.notes += _reservations(total, tests)


def _reservations(total: _Report, tests: RandomTests) -> Iterator[Note]:
    """What a search that found nothing may have missed."""
    if total.doubted:
        input, doubt = min(total.doubted, key=lambda each: len(each[0]))
        shown = quote(input.decode(errors="replace").strip())
        text = (
            f"Warning: the program failed on {plural(len(total.doubted), 'input')} that may be no "
            f"fault of its own, such as {shown}: {doubt}."
        )
        yield Note(Topic.TOOLS, text, Severity.WARNING)
    if rules := tests.assumed(total.tried):
        shown = printable(", ".join(f"`{shorten(rule, 60)}`" for rule in rules[:_SHOWN_RULES]))
        more = f" and {len(rules) - _SHOWN_RULES} more" * (len(rules) > _SHOWN_RULES)
        text = f"Every input kept to what was only guessed: {shown}{more}. See `upsolve format`."
        yield Note(Topic.PROBLEM, text)


def _record(trial: Trial, total: _Report) -> None:
    if not total.result.verdict:
        cause = total.cause or "the constraints seem to allow no input"
        raise InputError(f"no input could be tested: {cause}. See `upsolve format`, or give --gen")
    if total.dropped:
        text = f"Dropped {plural(total.dropped, 'input')}, the first because {total.cause}."
        trial.notes.append(Note(Topic.TOOLS, text))
    trial.results.append(replace(total.result, unchecked=total.unchecked))
    trial.covered = {
        name: (low, high) if isinstance(low, int) else (float(low), float(high))
        for name, (low, high) in total.ranges.items()
    }
