"""A failing case, laid out for a terminal."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from upsolve.cli.options import styled
from upsolve.core.wording import listing, printable
from upsolve.judging import Counterexample

_MOST_LINES = 30
_MOST_STDERR_LINES = 10


def counterexample(example: Counterexample) -> Iterator[str]:
    yield printable(example.note)
    if not example.validated:
        yield "This input is not validated: check that it keeps to the problem's rules."
    if example.original is not None:
        yield "The file that failed first is kept too: --save, --report and --json have it."
    yield ""
    if example.slow_case is not None:
        yield from block("slow case", example.slow_case)
    yield from block("input", example.input)
    yield from block("your output", example.output)
    yield from block("right output", example.expected)
    yield from standard_error(example.stderr)
    yield from block("why", example.reason)
    if example.forecast:
        yield styled("growth", bold=True)
        yield f"  {'size':>9}  {'time':>10}"
        for row in example.growth:
            seconds = f"{row.seconds:.2f} s" if row.finished else f"> {row.seconds:.2f} s"
            yield f"  {row.size:9}  {seconds:>10}"
        yield from _paragraphs("forecast", [example.forecast])
    if example.advice:
        yield from _paragraphs("advice", example.advice)


def _paragraphs(title: str, texts: Sequence[str]) -> Iterator[str]:
    yield styled(title, bold=True)
    for line in (line for text in texts for line in text.split("\n")):
        yield from wrap(
            printable(line),
            100,
            initial_indent="  ",
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )


def standard_error(text: str) -> Iterator[str]:
    if lines := text.strip().splitlines():
        cut = ["..."] if len(lines) > _MOST_STDERR_LINES else []
        yield from block("standard error", "\n".join(cut + lines[-_MOST_STDERR_LINES:]))


def block(title: str, text: str) -> Iterator[str]:
    yield styled(title, bold=True)
    yield from ("  " + line for line in listing(text.rstrip() or "(nothing)", _MOST_LINES))
