"""The page of a class's scores."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from upsolve.core.files import write_whole
from upsolve.judging import Cell, Counterexample, Scoreboard, Verdict
from upsolve.report.attachments import Attachments
from upsolve.report.failures import Drawings
from upsolve.report.pages import render


class _Entry(NamedTuple):
    """A cell whose program has failed."""

    anchor: str
    student: str
    cell: Cell

    def example(self) -> Counterexample | None:
        """The failure with all its output, which may be too large to keep for every cell."""
        example = self.cell.judgement.counterexample if self.cell.judgement else None
        return example and replace(example, output=self.cell.whole_output())


class _Card(NamedTuple):
    """Students who fail on the same input share a card, which holds that input once."""

    problem: str
    entries: list[_Entry]
    example: Counterexample | None


def scoreboard_html(board: Scoreboard) -> str:
    """One self-contained page for what ``judging.grade`` returns. Each failure opens on it.

    It has the failing cases only if the class was graded with ``shrink=True``. It holds each input
    once, and only a part of a large output.
    """
    return _page(board, Attachments())


def write_scoreboard(board: Scoreboard, path: str | os.PathLike[str]) -> Path | None:
    """Write that page, with its large inputs and outputs in a folder beside it.

    Return the folder, or None if the page needs none.
    """
    attachments = Attachments(Path(path))
    write_whole(Path(path), _page(board, attachments))
    return attachments.folder


def _page(board: Scoreboard, attachments: Attachments) -> str:
    cards = list(_cards(board))
    anchors = {entry.anchor for card in cards for entry in card.entries}
    values = {"attachments": attachments, "drawings": Drawings()}
    return render("scoreboard.html", board=board, cards=cards, anchors=anchors, **values)


def _cards(board: Scoreboard) -> Iterator[_Card]:
    for column, problem in enumerate(board.problems, 1):
        cards: dict[tuple[str, str], _Card] = {}
        for place, row in enumerate(board.rows, 1):
            cell = row.cells[problem]
            if cell.judgement and cell.verdict != Verdict.AC:
                entry = _Entry(f"cell-{place}-{column}", row.student, cell)
                example = cell.judgement.counterexample
                key = (example.input, "") if example else ("", entry.anchor)
                cards.setdefault(key, _Card(problem, [], example)).entries.append(entry)
        yield from sorted(cards.values(), key=lambda card: -len(card.entries))
