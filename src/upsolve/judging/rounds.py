"""A stress test's rounds, one random file each, and the worker process that plays its share."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from upsolve.core.contest import Contest, load_contest
from upsolve.core.errors import UpsolveError
from upsolve.core.strict import ContestSet
from upsolve.judging.sets import InputFile, input_file
from upsolve.judging.trials import Contestant, Trial
from upsolve.judging.verdicts import SetResult
from upsolve.problems.generation import deal, seeded, sizes_up_to
from upsolve.running.runner import Limits, Runner

_CYCLE = 5  # odd, so that two workers share the large rounds evenly


class Assignment(NamedTuple):
    puzzle: str
    command: Sequence[str]
    set: ContestSet
    limits: Limits
    seed: int
    seconds: float


class Report(NamedTuple):
    summary: SetResult
    failure: Trial | None


def round_file(contest: Contest[Any], limits: ContestSet, seed: int, number: int) -> InputFile:
    """Most rounds are small, where cases are cheap and most bugs show. Some reach the limits."""
    small = contest.sets[0]
    match number % _CYCLE:
        case 0 | 1:
            size, cases = small.size, small.cases
        case 2 | 3:
            size, cases = min(limits.size, 3 * small.size), small.cases
        case _:
            size, cases = limits.size, min(limits.cases, 3 * len(contest.families))
    dealt = deal(contest.families, sizes_up_to(contest, size), cases, seeded(seed, number))
    return input_file(contest, list(dealt))


def _play(assignment: Assignment, first: int, step: int) -> Iterator[Report]:
    contest = load_contest(assignment.puzzle)
    deadline = time.monotonic() + assignment.seconds
    with Runner() as runner:
        contestant = Contestant(contest, assignment.command, runner)
        for number in count(first, step):
            file = round_file(contest, assignment.set, assignment.seed, number)
            trial = contestant.attempt(file, assignment.limits)
            yield Report(trial.summary(), trial if trial.failed else None)
            if trial.failed or time.monotonic() > deadline:
                return


def work() -> None:
    """Read an assignment from standard input, and write reports, then None, to standard output."""
    signal.signal(signal.SIGTERM, _stop)
    share = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_follow_the_judge, daemon=True).start()
    with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as reports:
        try:
            for report in _play(*share):
                pickle.dump(report, reports)
                reports.flush()
            pickle.dump(None, reports)
        except UpsolveError as error:
            pickle.dump(error, reports)


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one must not cut the clean-up short
    sys.exit()


def _follow_the_judge() -> None:
    """Stop when the judge does, even if it was killed outright."""
    os.read(sys.stdin.fileno(), 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
