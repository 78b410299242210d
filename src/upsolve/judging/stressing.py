"""Judging on fresh random tests, on every core, until one fails or time runs out."""

import time
from dataclasses import replace
from itertools import chain, count
from typing import Any

from upsolve.core.notes import Stage
from upsolve.judging.attempts import Attempt
from upsolve.judging.trial import Trial, summary, tally
from upsolve.judging.verdicts import SetResult
from upsolve.judging.workers import in_parallel
from upsolve.problems.interface import RandomTests


def run_random(trial: Trial, tests: RandomTests, seed: int) -> None:
    options = trial.options
    limits = options.limits(tests.limits)
    quiet = Trial(trial.submission, replace(options, progress=None))
    deadline = time.monotonic() + options.seconds

    def run(number: int) -> tuple[SetResult, tuple[Any, ...] | None] | None:
        if number and time.monotonic() > deadline:
            return None
        attempt = quiet.attempt(tests.test(seed, number), limits)
        # A test cannot leave its worker, so a failing one comes back as its text.
        test, rest = attempt.test, attempt[1:]
        return (
            summary(attempt, "random"),
            (test.name, test.input, test.answer, *rest) if attempt.failed else None,
        )

    total = SetResult(name="random", verdict=None)
    first = run(0)  # It settles how the programs are run, and the workers inherit that.
    with in_parallel(run, count(1)) as reports:
        for latest, failure in iter(chain([first], reports).__next__, None):
            total = tally(total, latest)
            options.tell(Stage.STRESSING, done=total.cases)
            if failure:
                name, input, answer, *rest = failure
                test = tests.restore(input, answer)
                test.name = name
                trial.failure = Attempt(test, *rest)
                break
    trial.results.append(total)
