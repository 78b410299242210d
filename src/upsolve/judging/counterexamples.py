"""Shrinks a failure, confirms the result with one more run, and says how that went."""

from upsolve.judging.runner import Limits
from upsolve.judging.sets import right_output
from upsolve.judging.shrinking import Shrinker
from upsolve.judging.trials import Contestant, Trial
from upsolve.judging.verdicts import Counterexample, Verdict
from upsolve.strict import ContestSet
from upsolve.wording import plural

DEFAULT_SHRINK_SECONDS = 10.0

_KEPT_OUTPUT = 1 << 20  # bytes; after an OLE the rest is of no use to anyone


def counterexample(
    contestant: Contestant, failure: Trial, contest_set: ContestSet, limits: Limits, seconds: float
) -> Counterexample:
    probing = _probing_limits(failure, limits, seconds)
    shrinker = Shrinker(contestant, failure, contest_set, probing)
    finished = shrinker.shrink(seconds)
    best, runs = shrinker.best, shrinker.runs
    if best is failure and failure.verdict == Verdict.TLE:
        again = failure  # running to the limit once more would only double the wait
    else:
        again, runs = contestant.attempt(best.file, limits), runs + 1
    repeats = again.kind == failure.kind
    if repeats:
        best, note = again, _note(again, failure, runs, finished)
    elif failure.verdict == Verdict.TLE and probing != limits:
        best, repeats = failure, True
        note = "Not shrunk: smaller inputs are slow too, but they end within the limit."
    else:
        outcome = f"gave {again.verdict}" if again.failed else "passed"
        note = (
            f"This failure does not repeat: the same input {outcome} on another run. "
            "Look for randomness, uninitialised memory or a race."
        )
    return Counterexample(
        input=best.file.text.decode(),
        output=_shown_output(best),
        expected=b"".join(right_output(contestant.contest, best.file.cases)).decode(),
        reason=best.reason,
        stderr=best.run.stderr,
        case=best.suspects[0] if best.verdict == Verdict.WA else None,
        repeats=repeats,
        note=note,
        runs=runs,
    )


def _probing_limits(failure: Trial, limits: Limits, seconds: float) -> Limits:
    """A short leash, or one endless loop among the candidates would take all the time."""
    needed = 0 if failure.verdict == Verdict.TLE else 2 * failure.run.wall_seconds
    return limits._replace(seconds=min(limits.seconds, 0.5 + min(needed, seconds)))


def _note(best: Trial, failure: Trial, runs: int, finished: bool) -> str:
    count = len(best.file.cases)
    if best.file.text == failure.file.text:
        note = "No smaller failing input was found."
    else:
        note = f"Shrunk to {plural(count, 'case')} and confirmed, in {plural(runs, 'run')}."
    if not finished:
        return f"{note} Time ran out, so a smaller input may fail too."
    if count > 1 and best.verdict in (Verdict.WA, Verdict.RTE):
        return (
            f"{note} It takes these cases together: look for state left over from one to the next."
        )
    return note


def _shown_output(trial: Trial) -> str:
    output = trial.run.output if trial.verdict == Verdict.WA else trial.run.output[:_KEPT_OUTPUT]
    return output.decode(errors="backslashreplace")
