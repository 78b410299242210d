"""Fills in the HTML templates. Every value is escaped, except the pictures and the styles."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from upsolve import __version__
from upsolve.canvas import svg
from upsolve.canvas.excerpts import capitalised
from upsolve.canvas.explainer import Explanation
from upsolve.canvas.panel import Panel
from upsolve.core.wording import listing, plural, printable

_MOST_LINES = 60


class Figure(NamedTuple):
    title: str
    note: str
    width: int
    svg: Markup

    @staticmethod
    def of(panel: Panel) -> "Figure":
        return Figure(panel.title, panel.note.strip(), panel.width, Markup(svg.inline(panel)))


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
    words: str
    figures: list[Figure]
    idea: str
    steps: list[DrawnStep]

    @staticmethod
    def of(number: int, case: Explanation, panels: Iterable[Panel]) -> "Entry":
        """With no panels, the case is only listed."""
        figures = list(map(Figure.of, panels))
        words, steps = (case.words, drawn_steps(case)) if figures else ("", [])
        heading = number, case.status, case.subject, capitalised(case.answer)
        return Entry(*heading, words, figures, case.idea, steps)

    @property
    def size(self) -> int:
        """The length of its pictures."""
        figures = [*self.figures, *(step.figure for step in self.steps)]
        return sum(len(figure.svg) for figure in figures if figure)


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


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
    environment.filters.update(printable=printable, plural=plural, listing=_listing)
    environment.globals.update(picture_style=Markup(svg.style()), version=__version__)
    return environment


def _listing(text: str) -> str:
    return "\n".join(listing(text.rstrip("\r\n"), _MOST_LINES))
