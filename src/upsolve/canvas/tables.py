"""A table of short values, in ASCII and as a panel."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from upsolve.canvas.panel import Panel, hue, text_width
from upsolve.canvas.sketch import columns

_PITCH = 21
_LONGEST_BAR = 20  # in characters
_BAR_ROOM = 110  # in pixels


class Row(NamedTuple):
    cells: Sequence[object]
    mark: str = ""  # A word that picks the row out, such as "best".
    bad: bool = False  # whether the mark is that of a fault
    share: float | None = None  # the length of the row's bar, from 0 to 1


class Table(NamedTuple):
    title: str
    heading: Sequence[object]
    rows: Sequence[Row]
    note: str = ""

    def sketch(self) -> Iterator[str]:
        heading, *lines = columns([self.heading, *(row.cells for row in self.rows)])
        yield heading
        for line, row in zip(lines, self.rows, strict=True):
            bar = "=" * round((row.share or 0) * _LONGEST_BAR)
            yield "  ".join(filter(None, [line, bar, row.mark and f"<- {row.mark}"]))
        if self.note:
            yield self.note

    def panel(self) -> Panel:
        panel = Panel(self.title, self.note)
        grid = [self.heading, *(row.cells for row in self.rows)]
        widths = [max(map(text_width, column)) + 12 for column in zip(*grid, strict=True)]
        bars = _BAR_ROOM if any(row.share is not None for row in self.rows) else 0
        marks = max(text_width(row.mark) for row in self.rows)
        scale = min((panel.width - 16) / (sum(widths) + bars + marks), 1)
        size, edges = 11 * scale, [edge * scale for edge in accumulate(widths)]
        for x, name in zip(edges, self.heading, strict=True):
            panel.text((x, 9), name, "muted", size, "end")
        panel.line((1, _PITCH - 1), (panel.width - 1, _PITCH - 1), ink="faint")
        for place, row in enumerate(self.rows, 1):
            y, ink = (place + 0.6) * _PITCH, "bad" if row.bad else hue(2)
            if row.mark:
                panel.box((1, y - _PITCH / 2), panel.width - 2, _PITCH, "tint", ink)
                panel.text((panel.width - 5, y), row.mark, f"strong {ink}", size, "end")
            for x, cell in zip(edges, row.cells, strict=True):
                if cell != "":
                    panel.text((x, y), cell, "", size, "end")
            if row.share:
                length = max(row.share * (bars - 10) * scale, 1)
                panel.box((edges[-1] + 8, y - 5), length, 10, ink=ink if row.mark else hue(0))
        return panel
