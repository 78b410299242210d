"""A failing case, laid out for a terminal."""

import shutil
from collections.abc import Iterator, Sequence
from textwrap import wrap

from rich.cells import cell_len

from upsolve.cli.options import styled
from upsolve.core.wording import listing, printable
from upsolve.display import excerpts, sentences
from upsolve.display.sketches import sketches
from upsolve.judging import Counterexample, Judgement
from upsolve.problems.interface import Basis
from upsolve.running.runs import Sender

_WIDTH = 100
_GUTTER = 20  # This leaves room for the indent, a line's number and the marks of cuts.
_MOST_LINES = 30
_MOST_STDERR_LINES = 10
_MOST_COMPILER_LINES = 60
_MOST_CONVERSATION_LINES = 24
_IF_ILLEGAL = (
    "If it breaks a rule, your program may be right. Then assert that rule in the reference, or "
    "write it down after `upsolve format -o format.txt`, and run again."
)
_DIFF_COLOURS = {"+": "green", "-": "red"}


def counterexample(example: Counterexample) -> Iterator[str]:
    is_doubtful = sentences.is_doubtful(example)
    yield printable(example.note)
    yield styled(sentences.basis(example), fg="yellow" if is_doubtful else None)
    yield from wrapped(example.assumptions, "  - ")
    if example.assumptions and example.basis in (Basis.STATEMENT, Basis.SAMPLES):
        yield from wrapped([_IF_ILLEGAL], "")
    if example.original is not None:
        yield "The file that failed first is kept too: --save, --report and --json have it."
    yield ""
    yield from block("input (not validated)" if is_doubtful else "input", example.input)
    if example.slow_case is not None:
        yield from block("its slow case", example.slow_case)
    for title, lines in sketches(example):
        yield styled(title, bold=True)
        yield from ("  " + line for line in lines)
    yield from _conversation(example) if example.transcript else _outputs(example)
    yield from block("why", example.reason)
    yield from wrapped([sentences.difference(example)])
    if is_doubtful and example.original is not None:
        yield from block("the input that failed first", example.original)
    yield from _diagnosis(example)


def mention_of_locate(judgement: Judgement) -> Iterator[str]:
    if sentences.could_locate(judgement):
        yield "\nWith --locate, upsolve looks for the faulty line."


def compile_error(title: str, messages: str) -> Iterator[str]:
    return block(title, messages, _MOST_COMPILER_LINES)


def standard_error(text: str) -> Iterator[str]:
    if lines := text.strip().splitlines():
        cut = ["..."] if len(lines) > _MOST_STDERR_LINES else []
        yield from block("standard error", "\n".join(cut + lines[-_MOST_STDERR_LINES:]))


def block(title: str, text: str, most_lines: int = _MOST_LINES) -> Iterator[str]:
    yield styled(title, bold=True)
    yield from ("  " + line for line in listing(text.rstrip() or "(nothing)", most_lines))


def _room() -> int:
    """A line that the terminal wrapped would part a caret from its word."""
    return max(_GUTTER, shutil.get_terminal_size((_WIDTH, 0)).columns - _GUTTER)


def _outputs(example: Counterexample) -> Iterator[str]:
    theirs, ours = excerpts.outputs(example, _room(), reach=_room() * 3 // 4)
    has_carets = bool(sentences.difference(example))
    yield from _excerpt("your output", theirs, "red", has_carets)
    if sentences.has_answer(example):
        yield from _excerpt("right output", ours, "green", has_carets)
    if not (theirs.is_whole and ours.is_whole):
        yield "Only a part is shown: --report and --json have the outputs whole."
    yield from standard_error(example.stderr)


def _excerpt(title: str, excerpt: excerpts.Excerpt, colour: str, has_carets: bool) -> Iterator[str]:
    yield styled(title, bold=True) + (f" ({excerpt.note})" if excerpt.note else "")
    if not excerpt.rows:
        yield "  (nothing)"
    for number, before, alike, unlike, after in excerpt.rows:
        margin = blank = "  "
        if excerpt.is_numbered:
            digits = len(str(excerpt.rows[-1].number))
            margin, blank = f"  {number:{digits}} | ", f"  {'':{digits}} | "
        word = alike + unlike if after else (alike + unlike).rstrip()
        yield (margin + before + (word and styled(word, fg=colour, bold=True)) + after).rstrip()
        if unlike and has_carets:
            carets = "^" * cell_len(unlike)
            if alike:
                carets = "~" * cell_len(alike) + "^".ljust(cell_len(unlike), "~")
            yield blank + " " * cell_len(before) + styled(carets, fg=colour)


def _conversation(example: Counterexample) -> Iterator[str]:
    shown = excerpts.conversation(example.transcript, _MOST_CONVERSATION_LINES, _room())
    yield styled("conversation", bold=True)
    for said in shown:
        line = f"  {excerpts.SPEAKERS[said.sender]:>10} | {said.text}"
        yield styled(line, dim=True) if said.sender in (Sender.DEBUG, Sender.JUDGE) else line
    if len(example.transcript) > _MOST_CONVERSATION_LINES:
        yield "Only a part is shown: --report and --json have more of the conversation."
    # A crash's last words may have been cut from the conversation.
    last_words = printable(example.stderr.rstrip().rpartition("\n")[2])
    if not any(said.sender == Sender.DEBUG and said.text == last_words for said in shown):
        yield from standard_error(example.stderr)


def _diagnosis(example: Counterexample) -> Iterator[str]:
    if example.forecast:
        yield styled("growth", bold=True)
        yield f"  {'size':>9}  {'time':>10}"
        for row in example.growth:
            seconds = f"{row.seconds:.2f} s" if row.finished else f"> {row.seconds:.2f} s"
            yield f"  {row.size:9}  {seconds:>10}"
        yield styled("forecast", bold=True)
        yield from wrapped([example.forecast])
    if example.advice:
        yield styled("advice", bold=True)
        yield from wrapped(example.advice)
    if example.suspects is not None:
        yield styled("suspect lines", bold=True)
        for suspect in example.suspects:
            place = styled(printable(f"{suspect.file}:{suspect.line}"), bold=True)
            yield f"  {place}: {listing(suspect.text.strip(), 1)[0]}"
            yield from wrapped([suspect.evidence], "    ")
            for line in listing(suspect.fix.rstrip("\n"), _MOST_LINES) if suspect.fix else ():
                yield "      " + styled(line, fg=_DIFF_COLOURS.get(line[:1]))
        yield from wrapped([sentences.suspects_note(example)])


def wrapped(texts: Sequence[str], margin: str = "  ") -> Iterator[str]:
    for line in (line for text in texts for line in text.split("\n")):
        yield from wrap(
            printable(line),
            _WIDTH,
            initial_indent=margin,
            subsequent_indent=" " * len(margin),
            break_long_words=False,
            break_on_hyphens=False,
        )
