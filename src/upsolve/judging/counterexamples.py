"""Shrinks a failure by running the program, confirms the result, and says how that went."""

import time

from upsolve.core.wording import plural
from upsolve.judging.advice import advise
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.shrinking import Outcome, Probe, Shrinker
from upsolve.judging.timeouts import QuickRuns
from upsolve.judging.verdicts import Counterexample, Verdict
from upsolve.problems.interface import Cases
from upsolve.running.runner import Limits

_KEPT_OUTPUT_BYTES = 1 << 20  # After an OLE, the rest is of no use to anyone.
_QUICK_SECONDS = 0.1
_QUICK_CONFIRMATIONS = 4  # A flaky program often fails twice in a row, so one is too few.


def counterexample(
    submission: Submission, failure: Attempt, limits: Limits, seconds: float, seed: int | None
) -> Counterexample:
    runs = QuickRuns(submission, failure, limits)
    deadline = time.monotonic() + seconds
    while True:
        best, finished = _shrink(runs, failure, deadline - time.monotonic(), seed)
        if best is failure and failure.verdict == Verdict.TLE:
            # Running to the limit once more would only double the wait.
            again, note = failure, "Not shrunk: no smaller input was found to be too slow."
            break
        again = _confirm(runs, best)
        if again.kind == failure.kind:
            best, note = again, _note(again, failure, runs.count, finished)
            break
        if not runs.was_cut_short(best):
            note = (
                f"This failure does not repeat: the same input gave {again.verdict} on another "
                "run. Look for randomness, uninitialised memory or a race."
            )
            break
        runs.allow_for(again)  # The case was slow but within the limit, so search again.
    output = best.run.output if best.verdict == Verdict.WA else best.run.output[:_KEPT_OUTPUT_BYTES]
    return Counterexample(
        input=best.test.input.decode(errors="surrogateescape"),
        output=output.decode(errors="backslashreplace"),
        expected=best.test.answer.decode(errors="surrogateescape"),
        reason=best.reason,
        stderr=best.run.stderr,
        case=best.suspects[0] if best.verdict == Verdict.WA else None,
        repeats=again.kind == failure.kind,
        note=note,
        runs=runs.count,
        validated=best.test.validated,
        advice=tuple(advise(submission, best, limits)),
    )


def _shrink(
    runs: QuickRuns, failure: Attempt, seconds: float, seed: int | None
) -> tuple[Attempt, bool]:
    """The smallest failure found, and whether the search ran to its end."""
    if (space := failure.test.space()) is None:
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
    """Run again under the real limits. If any of these runs goes differently, return that one."""
    for _ in range(_QUICK_CONFIRMATIONS if failure.run.seconds < _QUICK_SECONDS else 1):
        again = runs.full(failure.test)
        if again.kind != failure.kind or again.verdict == Verdict.TLE:
            break
    return again


def _note(best: Attempt, failure: Attempt, runs: int, finished: bool) -> str:
    count = best.test.case_count or 1
    if best.test.input == failure.test.input:
        notes = ["No smaller failing input was found."]
    else:
        notes = [f"Shrunk to {plural(count, 'case')} and confirmed, in {plural(runs, 'run')}."]
    if not finished:
        notes.append("Time ran out, so a smaller input may fail too.")
    if count > 1 and (finished or count == 2) and best.verdict in (Verdict.WA, Verdict.RTE):
        notes.append("It takes these cases together: look for state left over between cases.")
    return " ".join(notes)
