"""The steps of a method: what one is, and the log that keeps their number within bounds.

A method takes optional callbacks, and calls them as it works. A puzzle's *narrator* for that method
runs it with callbacks that write to a ``StepLog``.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from upsolve.canvas.excerpts import capitalised
from upsolve.canvas.panel import Panel
from upsolve.core.wording import plural


class Picture(Protocol):
    """A copy of a small part of a method's state. It is drawn only when it is asked for."""

    def sketch(self) -> Iterable[str]: ...

    def panel(self) -> Panel: ...


@dataclass(frozen=True)
class Step:
    """One thing that a method did. If ``cut`` is set, it is a note on steps that are left out."""

    words: str
    picture: Picture | None = field(default=None, repr=False)
    cut: bool = False

    @property
    def sketch(self) -> str:
        """The picture in ASCII, or nothing if the step has none."""
        return "\n".join(map(str.rstrip, self.picture.sketch())) if self.picture else ""


class StepLog:
    """Collects steps. A loop asks ``admits`` before each of its own, so a long one is cut short.

    >>> log = StepLog()
    >>> for number in range(5):
    ...     if log.admits("try", "tries", most=2):
    ...         log.add(f"try {number}")
    >>> log.add("stop", "nothing works")
    >>> [step.words for step in log.steps]
    ['Try 0.', 'Try 1.', 'Cut short: 3 more tries left out.', 'Stop. Nothing works.']
    """

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._admitted: Counter[str] = Counter()
        self._refused: Counter[tuple[str, str]] = Counter()

    def admits(self, noun: str, nouns: str = "", *, most: int) -> bool:
        """Whether there is room for one more step of this kind. If not, the step is counted."""
        if self._admitted[noun] < most:
            self._admitted[noun] += 1
            return True
        self._refused[noun, nouns or f"{noun}s"] += 1
        return False

    def add(self, *sentences: str, picture: Picture | None = None) -> None:
        for (noun, nouns), count in self._refused.items():
            more = plural(count, f"more {noun}", f"more {nouns}")
            self.steps.append(Step(f"Cut short: {more} left out.", cut=True))
        self._refused.clear()
        self.steps.append(Step(paragraph(sentences), picture))


def paragraph(sentences: Iterable[str]) -> str:
    """Give each sentence its capital and its full stop. Empty ones are dropped."""
    return " ".join(f"{capitalised(sentence)}." for sentence in sentences if sentence)
