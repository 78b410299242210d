"""Learn an input's grammar, and take the samples, from a problem's statement.

The statement becomes plain text (``markup``, ``page``) with one spelling of its formulas
(``spelling``). Its format block (``blocks``) or its prose (``prose``) gives readings of the layout,
and the samples choose one (``layouts``). Then each constraint becomes rules that the samples bear
out, or is listed as unread (``constraints``). The wording that it knows is in ``vocabulary.toml``.
"""

from collections.abc import Sequence
from dataclasses import replace

from upsolve.formats.grammar import Statement
from upsolve.formats.statements.page import Page, read_page
from upsolve.formats.statements.vocabulary import says


def read_outline(text: str, suffix: str = "") -> Statement:
    """The samples and the terms of judging, which are quick to read. It has no grammar."""
    return _outline(_page(text, suffix))


def read_statement(text: str, suffix: str = "", inputs: Sequence[bytes] = ()) -> Statement:
    """All that a statement says. ``inputs`` are legal inputs, besides its own samples.

    With no input to confirm it, there is no grammar. A statement past the sizes that ``page.py``
    states is a LimitError, and no other text is an error.
    """
    from upsolve.formats.statements.reading import Reading  # An outline needs none of it.

    page = _page(text, suffix)
    reading = Reading(page, dict.fromkeys(inputs) | {s.input: s.answer for s in page.samples})
    grammar = reading.grammar()
    return replace(_outline(page), grammar=grammar, unread=() if grammar else reading.unread())


def _page(text: str, suffix: str) -> Page:
    if (page := read_page(text, suffix)).samples or not page.joined:
        return page
    from upsolve.formats.statements.reading import split_samples  # Most outlines do without it.

    return page._replace(samples=split_samples(page))


def _outline(page: Page) -> Statement:
    text = "\n".join([page.story, page.limits, page.output])
    tolerance = says("tolerance", text)
    return Statement(
        grammar=None,
        samples=tuple(sample for sample in page.samples if sample.answer),
        seconds=_limit("seconds", text, 1000),
        memory_mb=_limit("megabytes", text, 1024),
        tolerance=float(f"1e-{tolerance[1] or tolerance[2]}") if tolerance else None,
        has_many_answers=bool(says("many_answers", text)),
        allows_no_answer=bool(says("no_answer", text)) or not page.output.strip(),
        allows_negatives=bool(says("negatives", text + page.input)),
        is_interactive=page.is_interactive,
    )


def _limit(unit: str, text: str, step: int) -> float | None:
    """A limit in its usual unit. The pattern's other groups find a smaller and a larger unit."""
    number, smaller, larger = match.groups() if (match := says(unit, text)) else (0, "", "")
    return float(number) * (1 / step if smaller else step if larger else 1) or None
