"""A judgement, laid out for a terminal."""

from collections.abc import Iterator, Sequence

from upsolve.cli.failure import block, counterexample, standard_error
from upsolve.cli.options import green_or_red
from upsolve.core.notes import Progress, Stage
from upsolve.core.wording import printable
from upsolve.judging import Judgement, SetResult, Verdict
from upsolve.problems.builtin.problem import PuzzleProblem

_STATUS = {
    Stage.PREPARING: "making the tests of {subject}",
    Stage.TIMING: "timing the accepted solutions, to find the time limit",
    Stage.MEASURING: "measuring how the time grows",
    Stage.STRESSING: "{done} cases tried",
    Stage.DIAGNOSING: "looking for the cause",
    Stage.GRADING: "graded {done} of {total}",
}


def status(step: Progress) -> str:
    if step.stage == Stage.RUNNING and step.total:
        return f"running {printable(step.subject)}, test {step.done + 1} of {step.total}"
    return printable(_STATUS.get(step.stage, step.stage).format(**step._asdict()))


def write(judgement: Judgement) -> str:
    return "\n".join(_lines(judgement))


def _lines(judgement: Judgement) -> Iterator[str]:
    verdict = judgement.verdict
    headline = f"{green_or_red(verdict, verdict == Verdict.AC)}: {verdict.meaning}"
    if judgement.seed is not None:
        yield f"seed {judgement.seed}"
    yield from map(printable, judgement.notes)
    if verdict == Verdict.CE:
        yield from block(headline, judgement.compiler_errors)
        return
    yield from _table(judgement.sets)
    yield ""
    if example := judgement.counterexample:
        failed = next(result for result in judgement.sets if result.reason)
        place = f"{failed.name}, {failed.reason}"
        if example.test not in ("", failed.test) and not example.shrunk:
            place = f"{example.test}: {example.reason}"
        yield f"{headline} on {printable(place)}"
        yield from counterexample(example)
        if verdict == Verdict.WA and isinstance(judgement.problem, PuzzleProblem):
            name = judgement.puzzle
            yield f"\nStuck? `upsolve hint {name}` nudges. `upsolve explain {name}` gives it away."
        return
    most_points = sum(result.max_points for result in judgement.sets)
    yield f"{headline}, {judgement.points:g} of {most_points:g} points" if most_points else headline
    yield from standard_error(
        next((result.stderr for result in judgement.sets if result.stderr), "")
    )


def _table(sets: Sequence[SetResult]) -> Iterator[str]:
    width = max(len("set"), *(len(result.name) for result in sets))
    yield f"{'set':{width}}  verdict   cases      time    memory  points"
    for result in sets:
        points = f"{result.points:g}/{result.max_points:g}" if result.max_points else "-"
        if result.verdict is None:
            measures = f"{'skipped':35}"
        else:
            verdict = green_or_red(f"{result.verdict:7}", result.verdict == Verdict.AC)
            measures = (
                f"{verdict} {result.cases:7} {result.seconds:7.2f} s {result.memory_mb:6.0f} MB"
            )
        yield f"{printable(result.name):{width}}  {measures}  {points:>6}"
