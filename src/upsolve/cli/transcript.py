"""A judgement, laid out for a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from upsolve.cli.failure import (
    block,
    compile_error,
    counterexample,
    mention_of_locate,
    standard_error,
    wrapped,
)
from upsolve.cli.options import green_or_red
from upsolve.core.notes import Progress, Stage
from upsolve.core.wording import abridge, plural, printable, series
from upsolve.judging import Judgement, SetResult, Verdict
from upsolve.judging.trial import FEW_TESTS
from upsolve.problems.builtin.problem import PuzzleProblem

_STATUS = {
    Stage.PREPARING: "making the tests of {subject}",
    Stage.TIMING: "timing the accepted solutions, to find the time limit",
    Stage.MEASURING: "measuring how the time grows",
    Stage.STRESSING: "{done} cases tried",
    Stage.DIAGNOSING: "looking for the cause",
    Stage.LOCATING: "looking for the faulty line",
    Stage.GRADING: "graded {done} of {total}",
}


def status(step: Progress) -> str:
    if step.stage == Stage.RUNNING and step.total:
        return f"running {printable(step.subject)}, test {step.done + 1} of {step.total}"
    return printable(_STATUS.get(step.stage, step.stage).format(**step._asdict()))


def write(judgement: Judgement) -> str:
    return "\n".join(_lines(judgement))


def tests(judgement: Judgement) -> str:
    return "\n".join([*map(printable, judgement.notes), *_tests(judgement)])


def _lines(judgement: Judgement) -> Iterator[str]:
    verdict = judgement.verdict
    headline = f"{green_or_red(verdict, verdict == Verdict.AC)}: {verdict.meaning}"
    if judgement.seed is not None:
        yield f"seed {judgement.seed}"
    yield from map(printable, judgement.notes)
    if verdict == Verdict.CE:
        yield from compile_error(headline, judgement.compiler_errors)
        return
    rows = [*_tests(judgement)]
    yield from [*rows, ""] if rows else ()
    yield from _table(judgement.sets)
    yield ""
    most_points = sum(result.max_points for result in judgement.sets)
    points = f"{judgement.points:g}{f' of {most_points:g}' if most_points else ''} points"
    if example := judgement.counterexample:
        if judgement.points:
            yield f"It earns {points}."
        failed = next(result for result in judgement.sets if result.reason)
        place = f"{failed.name}, {failed.reason}"
        if example.test not in ("", failed.test) and not example.shrunk:
            place = f"{example.test}: {example.reason}"
        yield f"{headline} on {printable(place)}"
        yield from counterexample(example)
        yield from mention_of_locate(judgement)
        if verdict == Verdict.WA and isinstance(judgement.problem, PuzzleProblem):
            name = judgement.puzzle
            yield f"\nStuck? `upsolve hint {name}` nudges. `upsolve explain {name}` gives it away."
        return
    if most_points or judgement.points:
        headline += f", {points}"
    if unchecked := sum(map(_unchecked, judgement.sets)):
        headline += f"; {plural(unchecked, 'test has', 'tests have')} no answer to check"
    yield headline
    if judgement.covered:
        yield from wrapped([_covered(judgement.covered)], "")
    if not rows:
        yield from standard_error(next((each.stderr for each in judgement.sets if each.stderr), ""))


def _unchecked(result: SetResult) -> int:
    """A set's own tests have rows. Of random ones, only the number is kept."""
    return sum(not row.verdict for row in result.tests) + result.unchecked


def _covered(ranges: Mapping[str, tuple[float, float]]) -> str:
    shown = {name: list(map(_number, dict.fromkeys(ends))) for name, ends in ranges.items()}
    spans = (f"{name} {'from ' * len(ends[1:])}{' to '.join(ends)}" for name, ends in shown.items())
    return f"The tests covered {series(spans)}."


def _number(value: float) -> str:
    return abridge(value) if isinstance(value, int) else f"{value:g}"


def _tests(judgement: Judgement) -> Iterator[str]:
    """A row for each sample and each input with no answer, with its own debug output beneath."""
    if isinstance(judgement.problem, PuzzleProblem):  # Each of its sets has a row already.
        return
    rows = [
        row
        for result in judgement.sets
        for row in result.tests
        if not row.verdict or (len(result.tests) <= FEW_TESTS and not result.max_points)
    ]
    width = max((len(printable(row.name)) for row in rows), default=0)
    example = judgement.counterexample
    for row in rows:
        verdict = (
            green_or_red(f"{row.verdict:3}", row.verdict == Verdict.AC) if row.verdict else "-  "
        )
        remark = row.reason if row.verdict else "it has no answer"
        measures = f"{row.seconds:5.2f} s {row.memory_mb:4.0f} MB"
        yield f"{printable(row.name):{width}}  {verdict} {measures}  {printable(remark)}".rstrip()
        is_shown_below = example and not example.shrunk and example.test == row.name
        details = [*(() if row.verdict else block("your output", row.output))]
        details += () if is_shown_below else standard_error(row.stderr)
        yield from (f"  {line}" for line in details)


def _table(sets: Sequence[SetResult]) -> Iterator[str]:
    width = max(len("set"), *(len(result.name) for result in sets))
    yield f"{'set':{width}}  verdict   cases      time    memory  points"
    for result in sets:
        points = f"{result.points:g}/{result.max_points:g}"
        points = points if result.max_points else f"{result.points:g}" if result.points else "-"
        if result.verdict is None:
            measures = f"{'skipped':35}"
        else:
            verdict = green_or_red(f"{result.verdict:7}", result.verdict == Verdict.AC)
            measures = (
                f"{verdict} {result.cases:7} {result.seconds:7.2f} s {result.memory_mb:6.0f} MB"
            )
        yield f"{printable(result.name):{width}}  {measures}  {points:>6}"
