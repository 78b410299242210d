"""Fills in the HTML templates. Every value is escaped, except the pictures and the styles."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from upsolve import __version__
from upsolve.canvas import svg
from upsolve.canvas.excerpts import capitalised
from upsolve.canvas.explainer import Explanation
from upsolve.canvas.panel import Panel
from upsolve.core.puzzle import load_puzzle
from upsolve.core.wording import plural, printable
from upsolve.display import excerpts, sentences
from upsolve.report import listings

_MOST_PARTS = 101  # The arrow keys reach this many parts of a picture: a contest garden's paths.
_MOST_WHOLE = 10_000  # An explained case's input is cut short past this many characters,
_MOST_WRITTEN = 10**6  # and it is left out past this many cells or numbers.


class Figure(NamedTuple):
    """What the macro ``figure`` of parts.html takes."""

    title: str
    note: str
    width: int
    svg: Markup
    parts: list[tuple[str, int, int]]  # Each has a label, and a top and a height in percent.
    narrow: "Figure | None"  # the same picture, for a phone

    @staticmethod
    def of(panel: Panel) -> "Figure":
        narrow = Figure.of(panel.narrow())._replace(title=panel.title) if panel.narrow else None
        drawing, parts = Markup(svg.inline(panel)), []
        for part in panel.parts[:_MOST_PARTS]:
            top, bottom = (100 * min(max(y / panel.height, 0), 1) for y in (part.top, part.bottom))
            parts.append((part.label, round(top), round(max(bottom - top, 0))))
        return Figure(panel.title, panel.note.strip(), panel.width, drawing, parts, narrow)

    @property
    def size(self) -> int:
        return len(self.svg) + (self.narrow.size if self.narrow else 0)


class DrawnStep(NamedTuple):
    number: int | None  # None for a note on steps that are left out
    words: str
    figure: Figure | None


def drawn_steps(case: Explanation) -> list[DrawnStep]:
    """What the macro ``steps`` of parts.html takes."""
    return [
        DrawnStep(number, step.words, Figure.of(step.picture.panel()) if step.picture else None)
        for number, step in case.numbered_steps()
    ]


class Entry(NamedTuple):
    """A case on a page. It holds only text, so that a large case need not stay in memory."""

    number: int
    status: str
    subject: str
    answer: str
    input: str = ""
    idea: str = ""
    steps: Sequence[DrawnStep] = ()
    words: str = ""
    spelled: str = ""
    figures: Sequence[Figure] = ()

    @staticmethod
    def listed(number: int, case: Explanation) -> "Entry":
        """Only the heading."""
        return Entry(number, case.status, case.subject, capitalised(case.answer))

    @staticmethod
    def explained(number: int, case: Explanation) -> "Entry":
        return Entry.listed(number, case)._replace(
            input=_input(case),
            idea=case.idea,
            steps=drawn_steps(case),
            words=case.words,
            spelled="\n".join(case.spelled()),
            figures=list(map(Figure.of, case.panels())),
        )

    @property
    def size(self) -> int:
        """The length of its texts and its pictures."""
        figures = [*self.figures, *(step.figure for step in self.steps)]
        return len(self.input) + len(self.spelled) + sum(f.size for f in figures if f)


def _input(explanation: Explanation) -> str:
    case = explanation.result.case
    if explanation.explainer.items(case) > _MOST_WRITTEN:
        return f"({explanation.subject}: too large to list)"
    text = load_puzzle(explanation.puzzle).write_case(case)
    return text.rstrip() if len(text) <= _MOST_WHOLE else listings.beginning(text)


def render(template: str, **values: Any) -> str:
    page = _environment().get_template(template).render(values)
    return page.encode(errors="backslashreplace").decode()  # UTF-8 cannot hold a lone surrogate.


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(printable=printable, plural=plural, copyable=listings.copyable)
    environment.filters.update(listing=listings.beginning, ending=listings.ending)
    environment.filters.update(opening=listings.opening, outputs=listings.outputs)
    environment.filters.update(conversation=listings.conversation, strips=listings.strips)
    environment.globals.update(sentences=sentences, speakers=excerpts.SPEAKERS)
    environment.globals.update(picture_style=Markup(svg.style()), version=__version__)
    environment.globals.update(most_parts=_MOST_PARTS)
    return environment
