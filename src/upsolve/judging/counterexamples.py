"""Shrinks a failure by running the program, confirms the result, and says how that went."""

import time
from typing import NamedTuple

from upsolve.core.wording import plural
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.growth import duration
from upsolve.judging.shrinking import Outcome, Probe, Shrinker
from upsolve.judging.timeouts import QuickRuns
from upsolve.judging.verdicts import Counterexample, Verdict
from upsolve.problems.interface import Cases, CaseSpace
from upsolve.running.runner import Limits

_KEPT_OUTPUT_BYTES = 1 << 20  # After an OLE, the rest is of no use to anyone.
_QUICK_SECONDS = 0.1
_QUICK_CONFIRMATIONS = 4  # A flaky program often fails twice in a row, so one is too few.


class Finding(NamedTuple):
    """The run to show to the user, and how it was found."""

    attempt: Attempt
    note: str
    runs: int = 0
    repeats: bool = True

    def counterexample(self) -> Counterexample:
        test, run, verdict = self.attempt.test, self.attempt.run, self.attempt.verdict
        output = run.output if verdict == Verdict.WA else run.output[:_KEPT_OUTPUT_BYTES]
        return Counterexample(
            input=test.input.decode(errors="surrogateescape"),
            output=output.decode(errors="backslashreplace"),
            expected=test.answer.decode(errors="surrogateescape"),
            reason=self.attempt.reason,
            stderr=run.stderr,
            case=self.attempt.suspects[0] if verdict == Verdict.WA else None,
            repeats=self.repeats,
            note=self.note,
            runs=self.runs,
            validated=test.validated,
        )


def slow_case(attempt: Attempt, limits: Limits, count: int, runs: int) -> Finding:
    """One case that is slow, though it was not seen to pass the limit of a file of ``count``."""
    whole = f"The limit is {limits.seconds:g} s"
    whole += f" for a file of {plural(count, 'case')}." if count > 1 else "."
    if attempt.verdict == Verdict.TLE:
        return Finding(
            attempt, f"This smaller input was stopped before the limit, to save time. {whole}", runs
        )
    reason = f"this one case takes {duration(attempt.run.seconds)} of CPU time"
    return Finding(attempt._replace(reason=reason), f"This case is slow. {whole}", runs)


def shrink(
    submission: Submission,
    failure: Attempt,
    limits: Limits,
    seconds: float,
    seed: int | None,
    longest_wait: float,
) -> Finding:
    """Search for about ``seconds``. No run to confirm a time-out takes over ``longest_wait``."""
    is_slow = failure.verdict == Verdict.TLE
    waited = limits._replace(seconds=min(limits.seconds, longest_wait)) if is_slow else limits
    runs = QuickRuns(submission, failure, waited)
    if space := failure.test.space():
        space = space.vetted(lambda test: _output(runs.quick(test)))
    count = failure.test.case_count or 1
    deadline = time.monotonic() + seconds
    while True:
        best, finished = _search(runs, failure, space, deadline - time.monotonic(), seed)
        why_not = f" {space.note}" if space and space.note else ""
        if best is failure and is_slow:
            # Running to the limit once more would only double the wait.
            note = "Not shrunk: no smaller input was found to be too slow."
            return Finding(failure, note + why_not, runs.count)
        again = _confirm(runs, best)
        if again.kind == failure.kind:
            if waited != limits:
                return slow_case(again, limits, count, runs.count)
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
        if again.test.case_count == 1 and again.run.seconds * count > 2 * limits.seconds:
            return slow_case(again, limits, count, runs.count)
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
    else:
        size = plural(count, "case") if count else plural(len(best.test.input), "byte")
        notes = [f"Shrunk to {size} and confirmed, in {plural(runs, 'run')}."]
    if not finished:
        notes.append("Time ran out, so a smaller input may fail too.")
    if together and (finished or count == 2) and best.verdict in (Verdict.WA, Verdict.RTE):
        notes.append("It takes these cases together: look for state left over between cases.")
    return " ".join(notes)
