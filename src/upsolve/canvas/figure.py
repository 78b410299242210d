"""A figure in a statement or an editorial."""

from collections.abc import Sequence
from typing import NamedTuple

from upsolve.canvas.panel import Panel


class Figure(NamedTuple):
    """One idea drawn twice: in ASCII for the terminal and for LaTeX, and as panels for a page."""

    sketch: Sequence[str]
    panels: Sequence[Panel]

    @property
    def text(self) -> str:
        return "\n".join(map(str.rstrip, self.sketch)).strip("\n") + "\n"
