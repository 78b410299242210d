"""A judgement, laid out for a terminal."""

from collections.abc import Iterator, Sequence

from upsolve.cli.options import green_or_red, styled
from upsolve.core.wording import listing, printable
from upsolve.judging import Counterexample, Judgement, SetResult, Verdict

_MOST_LINES = 30
_MOST_STDERR_LINES = 10


def write(judgement: Judgement) -> str:
    return "\n".join(_lines(judgement))


def _lines(judgement: Judgement) -> Iterator[str]:
    verdict = judgement.verdict
    headline = f"{green_or_red(verdict, verdict == Verdict.AC)}: {verdict.meaning}"
    if verdict == Verdict.CE:
        yield from _block(headline, judgement.compiler_errors)
        return
    if judgement.seed is not None:
        yield f"seed {judgement.seed}"
    yield from map(printable, judgement.notes)
    yield from _table(judgement.sets)
    yield ""
    if judgement.counterexample:
        failed = next(result for result in judgement.sets if result.reason)
        yield f"{headline} on {failed.name}, {failed.reason}"
        yield from _counterexample(judgement.counterexample)
        return
    most_points = sum(result.max_points for result in judgement.sets)
    yield f"{headline}, {judgement.points} of {most_points} points" if most_points else headline
    yield from _stderr(next((result.stderr for result in judgement.sets if result.stderr), ""))


def _table(sets: Sequence[SetResult]) -> Iterator[str]:
    width = max(len("set"), *(len(result.name) for result in sets))
    yield f"{'set':{width}}  verdict   cases      time    memory  points"
    for result in sets:
        points = f"{result.points}/{result.max_points}" if result.max_points else "-"
        if result.verdict is None:
            measures = f"{'skipped':35}"
        else:
            verdict = green_or_red(f"{result.verdict:7}", result.verdict == Verdict.AC)
            measures = (
                f"{verdict} {result.cases:7} {result.seconds:7.2f} s {result.memory_mb:6.0f} MB"
            )
        yield f"{result.name:{width}}  {measures}  {points:>6}"


def _counterexample(example: Counterexample) -> Iterator[str]:
    yield example.note
    yield ""
    yield from _block("input", example.input)
    yield from _block("your output", example.output)
    yield from _block("right output", example.expected)
    yield from _stderr(example.stderr)
    yield from _block("why", example.reason)
    if example.advice:
        yield from _block("advice", "\n".join(example.advice))


def _stderr(text: str) -> Iterator[str]:
    if lines := text.strip().splitlines():
        cut = ["..."] if len(lines) > _MOST_STDERR_LINES else []
        yield from _block("standard error", "\n".join(cut + lines[-_MOST_STDERR_LINES:]))


def _block(title: str, text: str) -> Iterator[str]:
    yield styled(title, bold=True)
    yield from ("  " + line for line in listing(text.rstrip() or "(nothing)", _MOST_LINES))
