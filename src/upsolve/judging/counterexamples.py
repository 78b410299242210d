"""Shrinks a failure by running the program, confirms the result, and says how that went."""

import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType
from typing import NamedTuple

from upsolve.core.wording import plural
from upsolve.diagnosis.differences import find_difference
from upsolve.diagnosis.shrinking import Outcome, OutOfTime, Probe, Shrinker
from upsolve.formats.structures import Structure
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.growth import duration
from upsolve.judging.verdicts import Counterexample, Verdict
from upsolve.problems.interface import Basis, Cases, CaseSpace, Dropped, Test

_KEPT_OUTPUT_BYTES = 1 << 20  # After an OLE, the rest is of no use to anyone.
_QUICK_SECONDS = 0.1
_QUICK_CONFIRMATIONS = 4  # A flaky program often fails twice in a row, so one is too few.
_LEAST_SECONDS = 0.1
_SECONDS_ALONE = 0.25  # A search gets other processes to help it only after this long.
_MARGIN = 4  # The time-out is this many times the slowest run that has ended.


class QuickRuns:
    """Runs under a short time-out, which rises when a run that ends comes close to it."""

    def __init__(self, submission: Submission, failure: Attempt, deadline: float) -> None:
        self.count, self.deadline = 0, deadline
        self._submission = submission
        self._limits = limits = failure.limits
        self._timeout = min(_LEAST_SECONDS, limits.seconds)
        self.allow_for(failure)

    def quick(self, test: Test) -> Attempt:
        """A run whose TLE means only that it was unusually slow."""
        self.count += 1
        seconds = min(self._timeout, max(_LEAST_SECONDS, self.deadline - time.monotonic()))
        attempt = self._submission.attempt(test, self._limits._replace(seconds=seconds), warm=True)
        if attempt.is_slow and seconds < self._timeout:
            raise Dropped("the time for shrinking ran out")
        self.allow_for(attempt)
        return attempt

    def full(self, test: Test) -> Attempt:
        """A run under the real limits."""
        self.count += 1
        return self._submission.attempt(test, self._limits)

    def allow_for(self, attempt: Attempt) -> None:
        if not attempt.is_slow:
            took = max(attempt.run.seconds, attempt.run.wall_seconds / 2)
            needed = _LEAST_SECONDS + _MARGIN * took
            self._timeout = min(max(self._timeout, needed), self._limits.seconds)

    def was_cut_short(self, attempt: Attempt) -> bool:
        """Whether the short time-out stopped a run, and not the real limit."""
        return attempt.is_slow and attempt.limits != self._limits


class Finding(NamedTuple):
    """The run to show to the user, and how it was found. That run has failed on its own."""

    attempt: Attempt
    note: str
    runs: int = 0
    repeats: bool = True
    slow_case: Attempt | None = None

    def counterexample(self, failure: Attempt) -> Counterexample:
        """``failure`` is the run on one of the problem's tests with which the search began."""
        test, run, verdict = self.attempt.test, self.attempt.run, self.attempt.verdict
        output = run.output if verdict == Verdict.WA else run.output[:_KEPT_OUTPUT_BYTES]
        (basis, assumptions), first = test.standing, failure.test
        is_doubtful = not set(assumptions) <= set(first.standing.assumptions)
        offers_file = (self.attempt.is_slow or is_doubtful) and test.input != first.input
        is_plain = test.has_answer and not test.is_interactive
        return Counterexample(
            input=_text(test.input),
            output=output.decode(errors="backslashreplace"),
            expected=_text(test.answer),
            reason=self.attempt.reason,
            stderr=run.stderr,
            case=self.attempt.suspects[0] if verdict == Verdict.WA else None,
            repeats=self.repeats,
            note=self.note,
            runs=self.runs,
            validated=basis in (Basis.OFFICIAL, Basis.VALIDATOR),
            basis=basis,
            assumptions=assumptions,
            has_answer=test.has_answer,
            difference=find_difference(
                run.output, test.answer, self.attempt.checked if is_plain else None
            ),
            structures=_structures(test),
            shrunk=not test.name and test.input != failure.test.input,
            test=test.name or test.origin or failure.test.name,
            original=_text(failure.test.input) if offers_file else None,
            original_expected=_text(first.answer) if offers_file and first.has_answer else None,
            original_standing=first.standing,
            slow_case=self.slow_case and _text(self.slow_case.test.input),
        )


def _structures(test: Test) -> tuple[Structure, ...]:
    if (table := test.parsed()) is None:
        return ()
    from upsolve.formats.recognition import structures_of  # The five puzzles do without it.

    return structures_of(table)


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def slow_case(case: Attempt, failure: Attempt, runs: int) -> Finding:
    """The whole file, with one case that is slow but was not seen to pass the limit alone."""
    took = f"{'over ' * case.run.timed_out}{duration(case.run.seconds)}"
    cases = plural(failure.test.case_count or 1, "case")
    note = (
        f"The whole file of {cases} is over the limit of {failure.limits.seconds:g} s, so it is "
        f"not shrunk. The slow case takes {took} alone."
    )
    return Finding(failure, note, runs, slow_case=case)


def shrink(submission: Submission, failure: Attempt, seconds: float, seed: int | None) -> Finding:
    """Learn the format, search, and confirm the result under the full limits, in ``seconds``."""
    spare = min(seconds / 4, seconds / 20 + failure.run.seconds)  # This is for confirming.
    runs = QuickRuns(submission, failure, time.monotonic() + seconds - spare)
    try:
        with _interrupted_at(runs.deadline):
            space = failure.test.space()
    except OutOfTime:
        note = "Not shrunk: time ran out while its format was learnt. Raise --shrink-seconds."
        return Finding(failure, note)
    space = space and space.verify_split(lambda test: _output(runs, test))
    count = failure.test.case_count or 1
    while True:
        best, finished = _search(runs, failure, space, seed)
        why_not = f" {space.note}" if space and space.note else ""
        if best is failure and failure.is_slow:
            # Running to the limit once more would only double the wait.
            note = "Not shrunk: no smaller input was found to be too slow."
            return Finding(failure, note + why_not, runs.count)
        again = _confirm(runs, best)
        if again.kind == failure.kind:
            # Several cases are left. That tells of the program only if they could be cut apart.
            together = bool(space and space.most_cases > 1) and (again.test.case_count or 1) > 1
            note = _note(again, failure, runs.count, finished, together)
            return Finding(again, note + why_not, runs.count)
        if not runs.was_cut_short(best):
            note = (
                f"This failure does not repeat: the same input gave {again.verdict} on another "
                "run. Look for randomness, uninitialised memory or a race."
            )
            return Finding(best, note, runs.count, repeats=False)
        # The short time-out stopped a run that would have ended. One case that takes more than its
        # share of the limit is worth showing. Otherwise search again, with a longer time-out.
        if again.test.case_count == 1 and again.run.seconds * count > 2 * failure.limits.seconds:
            return slow_case(again, failure, runs.count)
        runs.allow_for(again)


@contextmanager
def _interrupted_at(deadline: float) -> Iterator[None]:
    """Work on a grammar raises OutOfTime after the deadline. It holds nothing to be cleaned up."""

    def interrupt(_: int, frame: FrameType | None) -> None:
        module = frame and frame.f_code.co_name != "<module>" and frame.f_globals.get("__name__")
        if str(module).startswith("upsolve.formats."):
            raise OutOfTime

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGALRM) != signal.SIG_DFL:
        yield  # The alarm is not ours to use.
        return
    signal.signal(signal.SIGALRM, interrupt)
    try:
        seconds = min(max(deadline - time.monotonic(), _LEAST_SECONDS), 1e6)
        signal.setitimer(signal.ITIMER_REAL, seconds, _LEAST_SECONDS / 5)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _output(runs: QuickRuns, test: Test) -> bytes | None:
    with suppress(Dropped):
        if (attempt := runs.quick(test)).verdict in (Verdict.AC, Verdict.WA):
            return attempt.run.output
    return None


def _search(
    runs: QuickRuns, failure: Attempt, space: CaseSpace | None, seed: int | None
) -> tuple[Attempt, bool]:
    """The smallest failure found, and whether the search ran to its end."""
    if space is None:
        return failure, True
    is_made_up = failure.test.standing.basis in (Basis.STATEMENT, Basis.SAMPLES)

    def predicate(cases: Cases) -> Probe[Attempt]:
        try:
            attempt = runs.quick(test) if (test := space.test(cases)) else None
        except Dropped:
            attempt = None
        if attempt is None:
            return Probe(Outcome.OTHER, failure)
        if attempt.kind == failure.kind:
            is_doubted = is_made_up and attempt.test.doubt_about(attempt.run)
            return Probe(Outcome.OTHER if is_doubted else Outcome.FAILS, attempt, attempt.suspects)
        return Probe(Outcome.OTHER if attempt.failed else Outcome.PASSES, attempt)

    with ExitStack() as stack:
        screen = _Screen(lambda cases: predicate(cases).outcome, runs, stack)
        first, slow = Probe(Outcome.FAILS, failure, failure.suspects), failure.is_slow
        shrinker = Shrinker(space, first, predicate, screen=screen, failing_is_slow=slow, seed=seed)
        finished = False
        with suppress(OutOfTime), _interrupted_at(runs.deadline):
            finished = shrinker.shrink(runs.deadline - time.monotonic())
    return shrinker.best.evidence, finished


class _Screen:
    """Tries candidates on every core, once the search has lasted long enough to repay that."""

    def __init__(
        self, outcome: Callable[[Cases], Outcome], runs: QuickRuns, stack: ExitStack
    ) -> None:
        self._outcome, self._runs, self._stack = outcome, runs, stack
        self._start = time.monotonic() + _SECONDS_ALONE
        self._map: Callable[[Iterable[Cases]], Iterable[Outcome | None]] | None = None

    def __call__(self, candidates: Sequence[Cases]) -> Iterator[Outcome | None]:
        from upsolve.judging.workers import pool_of, worker_count  # They load multiprocessing.

        if len(candidates) == 1 or worker_count() == 1 or time.monotonic() < self._start:
            yield from [None] * len(candidates)
            return
        self._map = self._map or self._stack.enter_context(pool_of(self._in_time))
        for outcome in self._map(candidates):
            self._runs.count += 1
            yield outcome

    def _in_time(self, cases: Cases) -> Outcome | None:
        return self._outcome(cases) if time.monotonic() < self._runs.deadline else None


def _confirm(runs: QuickRuns, failure: Attempt) -> Attempt:
    """Run again with no short time-out. If any of these runs goes differently, return that one."""
    for _ in range(_QUICK_CONFIRMATIONS if failure.run.seconds < _QUICK_SECONDS else 1):
        try:
            again = runs.full(failure.test)
        except Dropped:  # The checker has failed this time, which shows nothing new.
            return failure
        if again.kind != failure.kind or again.is_slow:
            break
    return again


def _note(best: Attempt, failure: Attempt, runs: int, finished: bool, together: bool) -> str:
    count = best.test.case_count
    if best.test.input == failure.test.input:
        notes = ["No smaller failing input was found."]
    elif best.test.name:
        notes = [f"{failure.test.name} failed first, but this test is the smallest that fails."]
    else:
        origin = best.test.origin
        other = f" from {origin}" if origin not in ("", failure.test.name) else ""
        size = plural(count, "case") if count else plural(len(best.test.input), "byte")
        notes = [f"Shrunk{other} to {size} and confirmed, in {plural(runs, 'run')}."]
    if not finished:
        notes.append("Time ran out, so a smaller input may fail too.")
    if together and (finished or count == 2) and best.verdict in (Verdict.WA, Verdict.RTE):
        notes.append("It takes these cases together: look for state left over between cases.")
    return " ".join(notes)
