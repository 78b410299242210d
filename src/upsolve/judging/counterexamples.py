"""Shrinks a failure, confirms the result by running it again, and says how that went."""

import time

from upsolve.core.strict import ContestSet
from upsolve.core.wording import plural
from upsolve.judging.probing import Prober
from upsolve.judging.sets import right_output
from upsolve.judging.shrinking import Shrinker
from upsolve.judging.trials import Contestant, Trial
from upsolve.judging.verdicts import Counterexample, Verdict
from upsolve.running.runner import Limits

DEFAULT_SHRINK_SECONDS = 10.0

_KEPT_OUTPUT = 1 << 20  # bytes; after an OLE the rest is of no use to anyone
_QUICK_SECONDS = 0.1
_QUICK_CONFIRMATIONS = 4  # a flaky program fails twice in a row often enough


def counterexample(
    contestant: Contestant, failure: Trial, contest_set: ContestSet, limits: Limits, seconds: float
) -> Counterexample:
    prober = Prober(contestant, failure, limits)
    deadline = time.monotonic() + seconds
    while True:
        shrinker = Shrinker(prober, failure, contest_set)
        finished = shrinker.shrink(deadline - time.monotonic())
        best = shrinker.best
        if best is failure and failure.verdict == Verdict.TLE:
            # Running to the limit once more would only double the wait.
            again, note = failure, "Not shrunk: no smaller input was found to be too slow."
            break
        again = _confirm(prober, best)
        if again.kind == failure.kind:
            best, note = again, _note(again, failure, prober.runs, finished)
            break
        if not prober.was_cut_short(best):
            note = (
                f"This failure does not repeat: the same input gave {again.verdict} on another "
                "run. Look for randomness, uninitialised memory or a race."
            )
            break
        prober.allow_for(again)  # the case was slow, not too slow: search with more patience
    output = best.run.output if best.verdict == Verdict.WA else best.run.output[:_KEPT_OUTPUT]
    return Counterexample(
        input=best.file.text.decode(),
        output=output.decode(errors="backslashreplace"),
        expected=b"".join(right_output(contestant.contest, best.file.cases)).decode(),
        reason=best.reason,
        stderr=best.run.stderr,
        case=best.suspects[0] if best.verdict == Verdict.WA else None,
        repeats=again.kind == failure.kind,
        note=note,
        runs=prober.runs,
    )


def _confirm(prober: Prober, failure: Trial) -> Trial:
    """Another run under the real limits: one that goes differently, if there is such a run."""
    for _ in range(_QUICK_CONFIRMATIONS if failure.run.seconds < _QUICK_SECONDS else 1):
        again = prober.attempt(failure.file)
        if again.kind != failure.kind or again.verdict == Verdict.TLE:
            break
    return again


def _note(best: Trial, failure: Trial, runs: int, finished: bool) -> str:
    count = len(best.file.cases)
    if best.file.text == failure.file.text:
        notes = ["No smaller failing input was found."]
    else:
        notes = [f"Shrunk to {plural(count, 'case')} and confirmed, in {plural(runs, 'run')}."]
    if not finished:
        notes.append("Time ran out, so a smaller input may fail too.")
    if count > 1 and (finished or count == 2) and best.verdict in (Verdict.WA, Verdict.RTE):
        notes.append("It takes these cases together: look for state left over between cases.")
    if best.verdict == Verdict.WA and not best.run.output.strip():
        notes.append("Nothing was printed: the program must use standard input and output.")
    return " ".join(notes)
