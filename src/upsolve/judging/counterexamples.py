"""Shrinks a failure by running the program, confirms the result, and says how that went."""

import time
from typing import NamedTuple

from upsolve.core.wording import plural
from upsolve.diagnosis.shrinking import Outcome, Probe, Shrinker
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.growth import duration
from upsolve.judging.verdicts import Counterexample, Verdict
from upsolve.problems.interface import Cases, CaseSpace, Test

_KEPT_OUTPUT_BYTES = 1 << 20  # After an OLE, the rest is of no use to anyone.
_QUICK_SECONDS = 0.1
_QUICK_CONFIRMATIONS = 4  # A flaky program often fails twice in a row, so one is too few.
_LEAST_SECONDS = 0.1
_MARGIN = 4  # The time-out is this many times the slowest run that has ended.


class QuickRuns:
    """Runs under a short time-out, which rises when a run that ends comes close to it."""

    def __init__(self, submission: Submission, failure: Attempt) -> None:
        self.count = 0
        self._submission = submission
        self._limits = limits = failure.limits
        self._timeout = min(_LEAST_SECONDS, limits.seconds)
        self.allow_for(failure)

    def quick(self, test: Test) -> Attempt:
        """A run whose TLE means only that it was unusually slow."""
        self.count += 1
        attempt = self._submission.attempt(test, self._limits._replace(seconds=self._timeout))
        self.allow_for(attempt)
        return attempt

    def full(self, test: Test) -> Attempt:
        """A run under the real limits."""
        self.count += 1
        return self._submission.attempt(test, self._limits)

    def allow_for(self, attempt: Attempt) -> None:
        if attempt.verdict != Verdict.TLE:
            took = max(attempt.run.seconds, attempt.run.wall_seconds / 2)
            needed = _LEAST_SECONDS + _MARGIN * took
            self._timeout = min(max(self._timeout, needed), self._limits.seconds)

    def was_cut_short(self, attempt: Attempt) -> bool:
        """Whether the short time-out stopped a run, and not the real limit."""
        return attempt.verdict == Verdict.TLE and attempt.limits != self._limits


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
        offers_file = verdict == Verdict.TLE and test.input != failure.test.input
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
            validated=test.validated,
            shrunk=not test.name and test.input != failure.test.input,
            test=test.name or test.origin or failure.test.name,
            original=_text(failure.test.input) if offers_file else None,
            original_expected=_text(failure.test.answer) if offers_file else None,
            slow_case=self.slow_case and _text(self.slow_case.test.input),
        )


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
    """Search for about ``seconds``, and confirm the result under the full limits."""
    runs = QuickRuns(submission, failure)
    if space := failure.test.space():
        space = space.verify_split(lambda test: _output(runs.quick(test)))
    count = failure.test.case_count or 1
    deadline = time.monotonic() + seconds
    while True:
        best, finished = _search(runs, failure, space, deadline - time.monotonic(), seed)
        why_not = f" {space.note}" if space and space.note else ""
        if best is failure and failure.verdict == Verdict.TLE:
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


def _output(attempt: Attempt) -> bytes | None:
    return attempt.run.output if attempt.verdict in (Verdict.AC, Verdict.WA) else None


def _search(
    runs: QuickRuns, failure: Attempt, space: CaseSpace | None, seconds: float, seed: int | None
) -> tuple[Attempt, bool]:
    """The smallest failure found, and whether the search ran to its end."""
    if space is None:
        return failure, True

    def predicate(cases: Cases) -> Probe[Attempt]:
        if (test := space.test(cases)) is None:
            return Probe(Outcome.OTHER, failure)
        attempt = runs.quick(test)
        if attempt.kind == failure.kind:
            return Probe(Outcome.FAILS, attempt, attempt.suspects)
        return Probe(Outcome.OTHER if attempt.failed else Outcome.PASSES, attempt)

    first = Probe(Outcome.FAILS, failure, failure.suspects)
    slow = failure.verdict == Verdict.TLE
    shrinker = Shrinker(space, first, predicate, failing_is_slow=slow, seed=seed)
    finished = shrinker.shrink(seconds)
    return shrinker.best.evidence, finished


def _confirm(runs: QuickRuns, failure: Attempt) -> Attempt:
    """Run again with no short time-out. If any of these runs goes differently, return that one."""
    for _ in range(_QUICK_CONFIRMATIONS if failure.run.seconds < _QUICK_SECONDS else 1):
        again = runs.full(failure.test)
        if again.kind != failure.kind or again.verdict == Verdict.TLE:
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
