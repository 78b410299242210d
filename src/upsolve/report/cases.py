"""One case as text or SVG, and many as a transcript or a page."""

from collections.abc import Iterable, Iterator
from textwrap import indent, wrap

from upsolve.canvas.explainer import Explanation, Walkthrough
from upsolve.canvas.sketch import WIDTH
from upsolve.core.errors import InputError
from upsolve.core.puzzle import Outcome, load_puzzle
from upsolve.report.pages import Entry, render

MOST_DRAWN = 500  # No contest file has more cases than this.
MOST_LISTED = 5000
MOST_PICTURE_BYTES = 10_000_000


def text(result: Outcome | Walkthrough) -> str:
    """A heading, a few sentences and a drawing, all in ASCII. It costs about as much as solving.

    >>> from upsolve import pipes
    >>> text(pipes.solve(pipes.Board(["A|A"]))).splitlines()[0]
    '1 x 3 board, 1 pair: 1 click'
    """
    explanation = Explanation.of(result)
    words = wrap(explanation.words, WIDTH, break_on_hyphens=False)
    drawing = [f"  {line}" if line else "" for line in explanation.sketch()]
    if spelled := explanation.spelled():
        drawing += ["", "The answer as text:", *spelled]
    return "\n".join([_heading(explanation), "", *_steps(explanation), *words, "", *drawing])


def _steps(explanation: Explanation) -> Iterator[str]:
    if explanation.steps:
        yield from (*wrap(explanation.idea, WIDTH), "")
    for number, step in explanation.numbered_steps():
        label, margin = f"{number}." if number else "", " " * 4
        yield from wrap(
            step.words,
            WIDTH,
            initial_indent=f"{label:4}",
            subsequent_indent=margin,
            break_on_hyphens=False,
        )
        yield ""
        if sketch := step.sketch:
            yield from (indent(sketch, margin), "")


def svg(result: Outcome | Walkthrough) -> str:
    """A picture that stands alone, in light and dark. It costs about as much as solving.

    >>> from upsolve import pipes
    >>> "1 pair. 1 click</title>" in svg(pipes.solve(pipes.Board(["A|A"])))
    True
    """
    return Explanation.of(result).svg()


def html(results: Iterable[Outcome | Walkthrough], *, source: str = "", first: int = 0) -> str:
    """One self-contained page. The results start at case ``first`` of the file named ``source``.

    The first 500 are drawn, while their pictures come to under 10 MB. The first 5000 are listed,
    and the rest are counted. Only one result is held at a time.

    >>> from upsolve import showdown
    >>> "Case 2" in html(map(showdown.solve, showdown.read("2\\n1 1 1 0\\n1 2 0 0")))
    True
    """
    entries: list[Entry] = []
    questions: dict[str, str] = {}  # by the puzzle's title
    count = size = 0
    for count, result in enumerate(results, 1):
        if count > MOST_LISTED:
            continue
        explanation = Explanation.of(result)
        questions[load_puzzle(explanation.puzzle).title] = explanation.explainer.question
        has_room = count <= MOST_DRAWN and size < MOST_PICTURE_BYTES
        entries.append((Entry.explained if has_room else Entry.listed)(first + count, explanation))
        size += entries[-1].size
    if not entries:
        raise InputError("there is no case to explain")
    drawn = sum(bool(entry.figures) for entry in entries)
    title, note = ", ".join(questions), _shortened(drawn, len(entries), count)
    return render(
        "cases.html",
        title=title,
        questions=questions.values(),
        source=source,
        count=count,
        entries=entries,
        note=note,
    )


def transcript(
    results: Iterable[Outcome | Walkthrough], first: int = 0
) -> Iterator[tuple[str, str]]:
    """The heading and the rest of each case's text, within the same bounds as a page."""
    count = 0
    for count, result in enumerate(results, 1):
        if count <= MOST_DRAWN:
            heading, _, rest = text(result).partition("\n")
            yield f"Case #{first + count}: {heading}", f"\n{rest}\n"
        elif count <= MOST_LISTED:
            yield f"Case #{first + count}: {_heading(Explanation.of(result))}", ""
    if count > MOST_DRAWN:
        yield "", _shortened(MOST_DRAWN, min(count, MOST_LISTED), count)


def _heading(explanation: Explanation) -> str:
    return f"{explanation.subject}: {explanation.answer}"


def _shortened(drawn: int, listed: int, count: int) -> str:
    if drawn == count:
        return ""
    rest = f", and the first {listed} are listed" if listed < count else ""
    hint = "--case K explains any one in full."
    return f"Summarised: only the first {drawn} of {count} cases are drawn{rest}. {hint}"
