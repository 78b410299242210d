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


class Entry(NamedTuple):
    """A case on a page. It holds only text, so that a large case need not stay in memory."""

    number: int
    status: str
    subject: str
    answer: str
    words: str
    figures: list[Figure]

    @staticmethod
    def of(number: int, case: Explanation, panels: Iterable[Panel]) -> "Entry":
        """With no panels, the case is only listed."""
        figures = [Figure(p.title, p.note.strip(), p.width, Markup(svg.inline(p))) for p in panels]
        words = case.words if figures else ""
        return Entry(number, case.status, case.subject, capitalised(case.answer), words, figures)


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
