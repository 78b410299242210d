"""Panels as SVG: together on a sheet that stands alone, or one at a time inside a page.

No element has an id, and every CSS rule is scoped to one class, so pictures can share a page.
"""

import html
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from textwrap import wrap

import drawsvg

from upsolve.canvas.panel import FULL, GUTTER, HALF, Panel

_MARGIN = 28
_ADVANCE = 0.58  # A generous mean width of a sans-serif character, as a share of the font size.


@cache
def style() -> str:
    return files(__package__).joinpath("picture.css").read_text(encoding="utf-8")


def inline(panel: Panel) -> str:
    """One panel alone. The page around it supplies the title, the note and the style."""
    drawing = _drawing(panel.width, panel.height, aria_label=html.escape(panel.title))
    drawing.append(panel.group)
    return str(drawing.as_svg(header=""))


def sheet(
    subject: str, question: str, heading: str, description: str, panels: Sequence[Panel]
) -> str:
    """A whole picture, with its panels in rows below a heading."""
    rows = list(_rows(panels))
    width = max(HALF, *map(_width, rows))
    body = drawsvg.Group(transform=f"translate({_MARGIN} {_MARGIN - 6})")
    y = _prose(body, question, 0, 0, width, 12, "ink")
    y = _prose(body, subject, 0, y + 8, width, 12, "muted")
    y = _prose(body, heading, 0, y + 2, width * 0.85, 19, "strong")
    for row in rows:
        x, top = 0, y + 14
        body.append(drawsvg.Line(0, top, width, top, class_="rule"))
        for panel in row:
            below = _prose(body, panel.title, x, top + 10, panel.width, 13, "strong")
            below = _prose(body, panel.lead, x, below, panel.width, 12, "ink") + 10
            place = f"translate({x} {below})"
            body.append(drawsvg.Group([panel.group], transform=place, class_="panel"))
            below += panel.height + 4
            y = max(y, _prose(body, panel.note, x, below, panel.width, 11, "muted"))
            x += panel.width + GUTTER
    size = width + 2 * _MARGIN, y + 2 * _MARGIN - 10
    drawing = _drawing(*size)
    drawing.append(drawsvg.Title(f"{subject}. {heading}"))
    drawing.append(_Description(description))
    drawing.append_css(style())
    drawing.append(drawsvg.Rectangle(0.5, 0.5, size[0] - 1, size[1] - 1, rx=12, class_="sheet"))
    drawing.append(body)
    return f"{drawing.as_svg(header='')}\n"


class _Description(drawsvg.Title):  # type: ignore[misc]
    TAG_NAME = "desc"


def _drawing(width: int, height: int, **attributes: str) -> drawsvg.Drawing:
    return drawsvg.Drawing(width, height, class_="upsolve", role="group", **attributes)


def _rows(panels: Sequence[Panel]) -> Iterator[list[Panel]]:
    row: list[Panel] = []
    for panel in panels:
        if _width([*row, panel]) > FULL:
            yield row
            row = []
        row.append(panel)
    yield row


def _width(row: Sequence[Panel]) -> int:
    return sum(panel.width + GUTTER for panel in row) - GUTTER


def _prose(
    group: drawsvg.Group, words: str, x: int, y: int, width: float, size: int, ink: str
) -> int:
    """Write wrapped lines from y down, and give the y below them."""
    for line in wrap(words, int(width / size / _ADVANCE)):
        y += round(1.4 * size)
        group.append(drawsvg.Text(line, size, x, y - size // 3, class_=f"prose start {ink}"))
    return y
